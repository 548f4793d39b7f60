package blast

import (
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// leaveOpaque records a node without a circuit. Arithmetic passes NaN on.
func (b *Blaster) leaveOpaque(i int32, result word) {
	b.opaque = append(b.opaque, i)
	if n := &b.q.Nodes[i]; n.Sort.Kind == term.KindFloat && n.Op >= term.Add && n.Op <= term.Div {
		b.sat.Add(b.or(b.isNaN(b.words[n.X]), b.isNaN(b.words[n.Y])).Not(), b.isNaN(result))
	}
}

// sample is what a solution of the clauses gives an opaque node and its operands.
type sample struct {
	node         int32
	x, y, result uint64
}

// correctOpaque adds a true fact for each opaque node that the last solution
// got wrong, and reports whether there were any.
func (b *Blaster) correctOpaque(samples []sample) (corrected bool) {
	for k, at := range samples {
		n, result := &b.q.Nodes[at.node], b.words[at.node]
		if b.Exhausted() {
			break
		}
		b.Spend(1 + k/2)
		for _, other := range samples[:k] {
			if m := &b.q.Nodes[other.node]; at.x == other.x && at.y == other.y && at.result != other.result && sameFunction(n, m) {
				b.sat.Add(b.operandsAre(n, b.words[m.X], b.words[m.Y]).Not(), b.equal(result, b.words[other.node]))
				corrected = true
			}
		}
		want := term.Step(n.Term, at.x, at.y, 0)
		if want == at.result || query.IsNaN(n.Sort, want) && query.IsNaN(n.Sort, at.result) {
			continue
		}
		var right lit
		if query.IsNaN(n.Sort, want) {
			right = b.isNaN(result) // its payload is up to the processor
		} else {
			right = b.equal(result, b.constant(len(result), want))
		}
		b.sat.Add(b.operandsAre(n, b.constant(len(b.words[n.X]), at.x), b.constant(len(b.words[n.Y]), at.y)).Not(), right)
		corrected = true
	}
	return corrected
}

func (b *Blaster) samples() []sample {
	samples := make([]sample, 0, len(b.opaque))
	for _, i := range b.opaque {
		// A choice is opaque only where the budget has run out.
		if n := &b.q.Nodes[i]; n.Op != term.Ite {
			samples = append(samples, sample{i, b.read(n.X), b.read(n.Y), b.read(i)})
		}
	}
	return samples
}

func (b *Blaster) operandsAre(n *query.Node, x, y word) lit {
	return b.and(b.equal(b.words[n.X], x), b.equal(b.words[n.Y], y))
}

func sameFunction(n, m *query.Node) bool {
	return n.Op == m.Op && n.Value == m.Value && n.Table == m.Table && n.Sort == m.Sort &&
		n.A.Sort == m.A.Sort && (n.B == nil || n.B.Sort == m.B.Sort)
}
