package fuzz

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// sample is a dimension's position with the residual there.
type sample struct {
	position uint64
	residual float64
}

// solver looks for the position of one dimension at which a residual is 0.
type solver struct {
	dimension
	// probe runs an input and returns its residual, if it has one.
	probe func(args []value.Value) (residual float64, ok bool)
	// probes is how many more it may make.
	probes int
}

func (s *solver) sample(position uint64) (sample, bool) {
	s.probes--
	residual, ok := s.probe(s.set(position))
	return sample{position, residual}, ok
}

// solve starts with a move by delta and goes on by secants, which settle a
// linear residual at once, until it has a root or a change of sign to bisect.
func (s *solver) solve(residual, delta float64) (root uint64, ok bool) {
	best := sample{s.at, residual}
	position := s.moved(s.at, delta)
	if position == s.at {
		position = s.moved(s.at, -delta)
	}
	for setbacks := 0; setbacks < 2 && s.probes > 0 && position != best.position; {
		next, ok := s.sample(position)
		switch {
		case !ok:
			setbacks++
			position = s.moved(best.position, -s.span(best.position, position))
			continue
		case next.residual == 0:
			return position, true
		case next.residual == best.residual:
			return 0, false
		case next.residual < 0 != (best.residual < 0):
			return s.bisect(best, next)
		case math.Abs(next.residual) < math.Abs(best.residual):
			best, next = next, best
		default:
			setbacks++
		}
		position = s.secant(best, next)
	}
	return 0, false
}

// secant returns where the line through two samples meets 0. It steps from the
// nearer one, whose residual is the more exact.
func (s *solver) secant(a, b sample) uint64 {
	if math.Abs(b.residual) < math.Abs(a.residual) {
		a, b = b, a
	}
	return s.moved(a.position, float64(s.span(a.position, b.position)*(a.residual/(a.residual-b.residual))))
}

// bisect narrows a change of sign, by secants and halving in turn.
func (s *solver) bisect(low, high sample) (root uint64, ok bool) {
	if low.position > high.position {
		low, high = high, low
	}
	for halve := false; s.probes > 0 && high.position-low.position > 1; halve = !halve {
		position := s.secant(low, high)
		if halve || position <= low.position || position >= high.position {
			position = low.position + (high.position-low.position)/2
		}
		middle, ok := s.sample(position)
		switch {
		case !ok:
			return 0, false
		case middle.residual == 0:
			return position, true
		case middle.residual < 0 == (low.residual < 0):
			low = middle
		default:
			high = middle
		}
	}
	return 0, false
}
