package fuzz

import (
	"math/bits"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// bulkySize counts the elements and bytes that make an input a risk, and
	// hugeInteger is the size that makes an integer one.
	bulkySize   = 300
	hugeInteger = 2000
	// slowWork is the work past which a run is wasteful.
	slowWork work = 25_000
	// longRun is the steps past which a run has used more than short fuel.
	longRun = 2000
)

// risks is a set of reasons for which an input may be slow. Bit 0 is its size,
// and the others are huge integers, by their position among the fields.
type risks uint64

// throttle keeps slow inputs to a share of the work. It rules none out, since
// some borders lie among them.
type throttle struct {
	// runs counts those with each risk, and slow those of them that were slow.
	runs, slow [64]int
	// leastSize and leastWork are what even the blank input takes, which is much
	// where it has a long array.
	leastSize int
	leastWork work
	// wasted is the work of slow runs, and long that of their steps alone.
	wasted, long work
}

func newThrottle(blank []value.Value) throttle {
	elems, _ := inputSize(blank)
	// A run may copy the input in and out, both plain and mutated.
	return throttle{leastSize: elems, leastWork: 5 * handling(blank)}
}

func (t *throttle) assess(shape *value.Shape, args []value.Value, size int) risks {
	r := integersPast(hugeInteger, shape, args, 0)
	if size > t.leastSize+bulkySize {
		r |= 1
	}
	return r
}

// integersPast marks the positions of the integers that are larger than limit.
func integersPast(limit uint64, s *value.Shape, elems []value.Value, path uint) (r risks) {
	for i, field := 0, 0; i < len(elems); i, field = i+1, field+1 {
		if field == len(s.Parts) {
			field = 0
		}
		part, at := &s.Parts[field], path*7+uint(field)+1
		if isInteger(part) {
			if size, _ := magnitude(part, elems[i]); size > limit {
				r |= 2 << (at % 63)
			}
		} else if len(elems[i].Elems) > 0 {
			r |= integersPast(limit, part, elems[i].Elems, at)
		}
	}
	return r
}

func (t *throttle) allows(r risks, spent work) bool {
	if t.wasted < spent/5 {
		return true
	}
	for ; r != 0; r &= r - 1 {
		if i := bits.TrailingZeros64(uint64(r)); 8*t.slow[i] > t.runs[i] {
			return false
		}
	}
	return true
}

// allowsLongRun reports whether a run may have all the fuel of a row.
func (t *throttle) allowsLongRun(spent work) bool { return t.long <= spent/16 }

func (t *throttle) record(r risks, cost work, steps int) {
	if steps > longRun {
		t.long += perStep * work(steps)
	}
	slow := 0
	if cost > t.leastWork+slowWork && r != 0 {
		t.wasted += cost
		slow = 1
	}
	for ; r != 0; r &= r - 1 {
		i := bits.TrailingZeros64(uint64(r))
		t.runs[i]++
		t.slow[i] += slow
	}
}
