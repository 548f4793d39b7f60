// Package domain decides constraints on a single byte or boolean by trying
// every value. Each constraint is tried once and kept as a set of 256 bits, so
// a conjunction of them costs a few machine words.
package domain

import (
	"iter"
	"math/bits"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Narrow reports whether a Set can hold the values of a sort.
func Narrow(s term.Sort) bool { return s.Bits <= 8 }

// Set holds values of a narrow sort, as the bits that are ruled out, counted
// from the sort's least value. The zero Set therefore allows everything.
type Set [4]uint64

// Intersect rules out what other rules out.
func (d *Set) Intersect(other Set) {
	for i := range d {
		d[i] |= other[i]
	}
}

// Values yields the allowed values in ascending order.
func (d Set) Values(s term.Sort) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for word, excluded := range d {
			for left := ^excluded; left != 0; left &= left - 1 {
				offset := uint64(word*64 + bits.TrailingZeros64(left))
				if offset>>s.Bits != 0 || !yield(s.Min()+offset) {
					return
				}
			}
		}
	}
}

// Ends returns the least and the greatest allowed value, and false if nothing
// is allowed.
func (d Set) Ends(s term.Sort) (low, high uint64, found bool) {
	for v := range d.Values(s) {
		if !found {
			low, found = v, true
		}
		high = v
	}
	return low, high, found
}

// Has reports whether a value is allowed.
func (d Set) Has(s term.Sort, v uint64) bool {
	offset := v - s.Min()
	return offset>>s.Bits == 0 && d[offset/64]>>(offset%64)&1 == 0
}

// Nearest returns the allowed value that is the least change from near, and
// false if nothing is allowed.
func (d Set) Nearest(s term.Sort, near uint64) (best uint64, found bool) {
	var least float64
	for step := uint64(0); step>>s.Bits == 0 && (!found || float64(step) < least); step++ {
		for _, v := range [...]uint64{near + step, near - step} {
			if !d.Has(s, v) {
				continue
			}
			if change := query.Change(s, near, v); !found || change < least {
				best, least, found = v, change, true
			}
		}
	}
	return best, found
}

// Filter remembers which values each constraint allows.
type Filter struct {
	query query.Query
	byID  []*Set
}

// NewFilter returns a filter that counts its work on a meter.
func NewFilter(meter *query.Meter) *Filter {
	return &Filter{query: query.Query{Meter: meter}}
}

// Allowed returns the values that satisfy a constraint whose only variable is
// narrow. The model only has to be long enough to hold that variable.
func (f *Filter) Allowed(constraint *term.Term, model term.Model) Set {
	f.byID = query.Extend(f.byID, int(constraint.ID)+1)
	if f.byID[constraint.ID] == nil {
		f.byID[constraint.ID] = f.tryAll(constraint, model)
	}
	return *f.byID[constraint.ID]
}

func (f *Filter) tryAll(constraint *term.Term, model term.Model) *Set {
	q := &f.query
	q.Load([]*term.Term{constraint}, model)
	v, p := q.Vars[0], q.Near
	s, cone := q.Nodes[v].Sort, q.Cone(v)
	var set Set
	for offset := range uint64(1) << s.Bits {
		p[v] = s.Min() + offset
		q.Update(p, cone)
		set[offset/64] |= (p[q.Roots[0]] ^ 1) << (offset % 64)
	}
	return &set
}
