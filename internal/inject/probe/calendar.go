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

// counts visits the site, and reports whether a time is in a recent past year, in a zone that is named
// after a city. No other is the same on every machine.
func (c Calendar) counts(t time.Time) bool {
	Mutated(c.Site, 0)
	return recorder.Watches(c.Site) && strings.Contains(t.Location().String(), "/") && 2008 <= t.Year() && t.Year() <= 2024
}

// overlooked returns by how much the clocks change between two times, if the run's mutant overlooks that.
func (c Calendar) overlooked(from, to time.Time) time.Duration {
	_, before := from.Zone()
	_, after := to.Zone()
	mutants := c.Forward
	if after < before {
		mutants = c.Back
	}
	if before == after || isNearChange(from) || isNearChange(to) || !Mutated(c.Site, mutants) {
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

// Clock takes the result of time.Date. Its mutants add the time of day to midnight.
func (c Calendar) Clock(t time.Time) time.Time {
	if !c.counts(t) {
		return t
	}
	year, month, day := t.Date()
	return t.Add(c.overlooked(time.Date(year, month, day, 0, 0, 0, 0, t.Location()), t))
}

// Midnight takes the result of time.Date with no time of day. Its mutants add 24 hours to the midnight before.
func (c Calendar) Midnight(t time.Time) time.Time {
	if !c.counts(t) {
		return t
	}
	return t.Add(c.overlooked(t.AddDate(0, 0, -1), t))
}

// Read takes a time whose date is about to be read. Its mutants keep the offset of the day before.
func (c Calendar) Read(t time.Time) time.Time {
	if !c.counts(t) {
		return t
	}
	return t.Add(-c.overlooked(t.Add(-24*time.Hour), t))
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
	if !s.calendar.counts(t) {
		return t
	}
	return t.Add(s.calendar.overlooked(s.time, t))
}

// OnCalendar returns the Calendar of a site. A literal could not stand in the head of an if.
func OnCalendar(site recorder.Site, forward, back border.Flags) Calendar {
	return Calendar{site, forward, back}
}
