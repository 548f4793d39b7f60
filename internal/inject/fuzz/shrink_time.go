package fuzz

import "github.com/fencepost-go/fencepost/internal/inject/value"

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	// zeroTimeCost keeps time.Time{} for the arguments that need it.
	zeroTimeCost = 20 * letterCost
)

// floor returns the last multiple of unit that is not after seconds.
func floor(seconds, unit int64) int64 { return seconds - (seconds%unit+unit)%unit }

// secondsCost charges for the distance in days, and for each part of the clock.
func secondsCost(seconds int64) int {
	midnight, cost := floor(seconds, day), 0
	if days := midnight / day; days < 0 {
		cost = 2*letterCost + 2*logarithm(uint64(-days))
	} else if days > 0 {
		cost = letterCost/2 + 2*logarithm(uint64(days))
	}
	clock := seconds - midnight
	for i, part := range []int64{clock / hour, clock % hour / minute, clock % minute} {
		if part != 0 {
			cost += (2+i)*letterCost/2 + logarithm(uint64(part))
		}
	}
	return cost
}

// roundSeconds offers times that keep something of the given one: its clock, its
// weekday, its day of the year, or its date.
func roundSeconds(seconds int64, add func(uint64)) {
	for _, unit := range []int64{minute, hour, day, 7 * day, (4*365 + 1) * day, 146_097 * day} {
		down := floor(seconds, unit)
		for _, near := range []int64{unit, seconds - down, down, down + unit, seconds - unit, seconds + unit} {
			add(uint64(near))
		}
	}
	for days := seconds / day / 2; days != 0; days /= 2 {
		add(uint64(seconds - days*day))
	}
}

// shrinkTime tries the zero time and the plainest date, each in place of any other.
func (d *shrinker) shrinkTime(at int) {
	epoch := value.To(value.Zero(d.changing.At(0)))
	_ = d.put(at, value.Zero(d.changing)) || d.put(at, epoch)
}
