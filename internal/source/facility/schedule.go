package facility

import "github.com/fencepost-go/fencepost/internal/inject/value"

// Scheduling returns what a run must be supplied with to start goroutines.
func (l List) Scheduling() value.World {
	return l.where(func(f *Facility) bool { return f.Schedules }).parts()
}
