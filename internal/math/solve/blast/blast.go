// Package blast decides queries bit by bit, with a SAT solver.
//
// Only the constraints that a candidate violates are encoded, round by round,
// and bits that intervals have settled are constants. Integer operations have
// exact circuits. So do the operations on floats that do not round: comparison,
// choice and change of sign, with NaN and -0. Any other result, and a circuit
// that the budget has no room for, is opaque: free bits within its range, about
// which true facts are added when a candidate gets them wrong. The clauses thus
// allow every solution, and their refutation is a proof.
package blast

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/interval"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Blaster solves one query at a time, reusing its memory. The zero value is
// ready for use.
type Blaster struct {
	circuit
	q        *query.Query
	box      interval.Box
	words    []word // by node
	opaque   []int32
	required []bool // by node
}

const (
	// patience is the conflicts spent on staying near before any solution will do.
	patience = 4
	// maxCorrections ends a search that would try a float's values one by one.
	maxCorrections = 16
)

// Solve decides a query whose solutions are all in the box.
func (b *Blaster) Solve(q *query.Query, box interval.Box) (query.Status, query.Point) {
	b.reset(q, box)
	point := q.Start()
	box.Nearest(q, point)
	var samples []sample
	for corrections := 0; !q.Check(point); {
		if !b.requireViolated(point) {
			if corrections++; corrections > maxCorrections || !b.correctOpaque(samples) {
				return query.Unknown, nil
			}
		}
		if status := b.sat.Solve(b.nearBits(), patience); status != query.Sat {
			return status, nil
		}
		b.readPoint(point)
		samples = b.samples()
	}
	return query.Sat, b.polish(point)
}

func (b *Blaster) reset(q *query.Query, box interval.Box) {
	b.q, b.box, b.Meter, b.opaque = q, box, q.Meter, b.opaque[:0]
	b.words, b.required = query.Extend(b.words[:0], len(q.Nodes)), query.Extend(b.required[:0], len(q.Nodes))
	// Clearing the map would cost as much as the largest query so far.
	b.gates = map[gate]lit{}
	b.sat.Reset(q.Meter)
}

// requireViolated reports whether p violates a constraint not yet encoded.
func (b *Blaster) requireViolated(p query.Point) (added bool) {
	for _, root := range b.q.Roots {
		if p[root] == 0 && !b.required[root] {
			b.sat.Add(b.word(root)[0])
			b.required[root], added = true, true
		}
	}
	return added
}

// nearBits lists the variables' bits as they are at the near point, the most
// significant first.
func (b *Blaster) nearBits() []lit {
	var lits []lit
	encoded := slices.DeleteFunc(slices.Clone(b.q.Vars), func(v int32) bool { return b.words[v] == nil })
	near := make([]uint64, len(encoded))
	for i, v := range encoded {
		near[i] = b.box[v].Clamp(b.q.Nodes[v].Sort, b.q.Near[v])
	}
	for k := 63; k >= 0; k-- {
		for i, v := range encoded {
			if w := b.words[v]; k < len(w) {
				lits = append(lits, b.xor(w[k], constantBit(^near[i], k)))
			}
		}
	}
	b.Spend(20 + len(lits) + 8*len(encoded))
	return lits
}

// read returns a node's value in the last solution of the clauses.
func (b *Blaster) read(i int32) (value uint64) {
	for k, l := range b.words[i] {
		value |= term.Truth(b.sat.Value(l)) << k
	}
	b.Spend(1 + len(b.words[i])/6)
	if s := b.q.Nodes[i].Sort; s.IsInteger() {
		return s.Wrap(value)
	}
	return value
}

func (b *Blaster) readPoint(p query.Point) {
	for _, v := range b.q.Vars {
		if b.words[v] == nil {
			continue
		}
		if p[v] = b.read(v); b.q.Nodes[v].Sort == term.Float32 {
			p[v] = term.Float32.Round(term.Float32.Number(p[v]))
		}
	}
}

// polish spends a little more on a solution whose high bits are the near point's.
func (b *Blaster) polish(found query.Point) query.Point {
	const steps = 100_000
	b.Limit(steps)
	nearer := slices.Clone(found)
	for b.sat.Solve(b.nearBits(), steps) == query.Sat {
		if b.readPoint(nearer); b.q.Check(nearer) {
			return nearer
		}
		if !b.requireViolated(nearer) {
			break
		}
	}
	return found
}
