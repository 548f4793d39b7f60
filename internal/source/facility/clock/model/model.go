// Package model is the fake clock, for the interpreter.
package model

import (
	"time"

	"github.com/fencepost-go/fencepost/internal/source/facility/machine"
)

// State holds the nanoseconds since the clock started.
type State struct{ elapsed int64 }

// Time is a time.Time with no monotonic reading. To build one so takes no branch.
type Time struct {
	nanoseconds uint64
	seconds     int64
	zone        *time.Location
}

// Now is time.Now.
func (s *State) Now() Time {
	const second, year2000 = 1_000_000_000, 63_082_281_600
	return Time{uint64(s.elapsed % second), year2000 + s.elapsed/second, time.Local}
}

// Since is time.Since.
func (*State) Since(t time.Time) time.Duration { return time.Now().Sub(t) } //nolint:staticcheck // It stands in for time.Since.

// Until is time.Until.
func (*State) Until(t time.Time) time.Duration { return t.Sub(time.Now()) } //nolint:staticcheck // It stands in for time.Until.

// Sleep is time.Sleep.
func (s *State) Sleep(duration int64) {
	if duration > 0 {
		s.elapsed += duration
	}
	if s.elapsed < 0 {
		machine.GiveUp()
	}
}
