package probe

import (
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	recorder "github.com/fencepost-go/fencepost/internal/inject/monitor"
)

// Calendar visits a step of calendar arithmetic. Its mutants overlook a change of the clocks, each in one direction.
type Calendar struct {
	Site          recorder.Site
	Forward, Back border.Flags
}

// overlooked returns by how much the clocks change between two times, if the run's mutant overlooks
// that. Only a recent past year in a zone that is named after a city counts, as no other is the same everywhere.
func (c Calendar) overlooked(from, to time.Time) time.Duration {
	_, before := from.Zone()
	_, after := to.Zone()
	var mutants border.Flags
	switch {
	case before == after || to.Year() < 2008 || to.Year() > 2024 || !strings.Contains(to.Location().String(), "/"):
	case isNearChange(from) || isNearChange(to):
	case after > before:
		mutants = c.Forward
	default:
		mutants = c.Back
	}
	if !Mutated(c.Site, mutants) {
		return 0
	}
	return time.Duration(after-before) * time.Second
}

// isNearChange reports whether a time of day may not exist, or may come twice. Go does not say which instant that is.
func isNearChange(t time.Time) bool {
	_, before := t.Add(-90 * time.Minute).Zone()
	_, after := t.Add(90 * time.Minute).Zone()
	return before != after
}

// shifted leaves a time as it is, down to its monotonic reading, unless there is a change.
func shifted(t time.Time, change time.Duration) time.Time {
	if change == 0 {
		return t
	}
	return t.Add(change)
}

// Clock takes the result of time.Date. Its mutants add the time of day to midnight.
func (c Calendar) Clock(t time.Time) time.Time {
	year, month, day := t.Date()
	return shifted(t, c.overlooked(time.Date(year, month, day, 0, 0, 0, 0, t.Location()), t))
}

// Midnight takes the result of time.Date with no time of day. Its mutants add 24 hours to the midnight before.
func (c Calendar) Midnight(t time.Time) time.Time {
	return shifted(t, c.overlooked(t.AddDate(0, 0, -1), t))
}

// Read takes a time whose date is about to be read. Its mutants keep the offset of the day before.
func (c Calendar) Read(t time.Time) time.Time {
	return shifted(t, -c.overlooked(t.Add(-24*time.Hour), t))
}

// From takes the receiver of AddDate.
func (c Calendar) From(t time.Time) Start { return Start{c, t} }

// Start is such a receiver.
type Start struct {
	calendar Calendar
	time     time.Time
}

// AddDate is that of the time. Its mutants take every day to have 24 hours.
func (s Start) AddDate(years, months, days int) time.Time {
	t := s.time.AddDate(years, months, days)
	return shifted(t, s.calendar.overlooked(s.time, t))
}

// OnCalendar returns the Calendar of a site. A literal could not stand in the head of an if.
func OnCalendar(site recorder.Site, forward, back border.Flags) Calendar {
	return Calendar{site, forward, back}
}
