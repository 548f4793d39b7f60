package blast

import (
	"github.com/fencepost-go/fencepost/internal/math/solve/cdcl"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
)

type lit = cdcl.Lit

const yes, no = cdcl.True, cdcl.False

// circuit makes gates, folding constants and sharing equal ones. A gate's
// phase is its value at the phases of its inputs.
type circuit struct {
	*query.Meter
	sat   cdcl.Solver
	gates map[gate]lit
}

type gate struct {
	kind    int32
	a, b, c lit
}

const (
	andGate = iota
	xorGate
	muxGate
	majorityGate
)

// output returns a gate's literal, and whether its clauses are yet to be added.
func (c *circuit) output(g gate, phase bool) (out lit, fresh bool) {
	c.Spend(6)
	out, known := c.gates[g]
	if !known {
		out = c.sat.NewVar(phase)
		c.gates[g] = out
	}
	return out, !known
}

func (c *circuit) and(a, b lit) lit {
	a, b = c.sat.Simplify(a), c.sat.Simplify(b)
	switch a, b = min(a, b), max(a, b); a {
	case no, b.Not():
		return no
	case yes, b:
		return b
	}
	out, fresh := c.output(gate{kind: andGate, a: a, b: b}, c.sat.Value(a) && c.sat.Value(b))
	if fresh {
		c.sat.Add(out.Not(), a)
		c.sat.Add(out.Not(), b)
		c.sat.Add(out, a.Not(), b.Not())
	}
	return out
}

func (c *circuit) or(a, b lit) lit { return c.and(a.Not(), b.Not()).Not() }

func (c *circuit) xor(a, b lit) lit {
	a, b = c.sat.Simplify(a), c.sat.Simplify(b)
	switch a, b = min(a, b), max(a, b); {
	case a == yes:
		return b.Not()
	case a == b:
		return no
	case a.Negated():
		return c.xor(a.Not(), b).Not()
	case b.Negated():
		return c.xor(a, b.Not()).Not()
	}
	out, fresh := c.output(gate{kind: xorGate, a: a, b: b}, c.sat.Value(a) != c.sat.Value(b))
	if fresh {
		c.equalIf(a, out, b.Not())
		c.equalIf(a.Not(), out, b)
	}
	return out
}

func (c *circuit) equalIf(condition, a, b lit) {
	c.sat.Add(condition.Not(), a.Not(), b)
	c.sat.Add(condition.Not(), a, b.Not())
}

// mux returns a where the condition holds, and b elsewhere.
func (c *circuit) mux(condition, a, b lit) lit {
	switch condition, a, b = c.sat.Simplify(condition), c.sat.Simplify(a), c.sat.Simplify(b); {
	case condition == yes || a == b:
		return a
	case condition.Negated():
		return c.mux(condition.Not(), b, a)
	case a == yes || a == no || b == yes || b == no:
		return c.or(c.and(condition, a), c.and(condition.Not(), b))
	case a == b.Not():
		return c.xor(condition, b)
	}
	taken := b
	if c.sat.Value(condition) {
		taken = a
	}
	out, fresh := c.output(gate{muxGate, condition, a, b}, c.sat.Value(taken))
	if fresh {
		c.equalIf(condition, out, a)
		c.equalIf(condition.Not(), out, b)
		// Redundant, but they propagate before the condition is known.
		c.sat.Add(a.Not(), b.Not(), out)
		c.sat.Add(a, b, out.Not())
	}
	return out
}

func (c *circuit) majority(x, y, z lit) lit {
	x, y, z = c.sat.Simplify(x), c.sat.Simplify(y), c.sat.Simplify(z)
	low, high := min(x, y, z), max(x, y, z)
	middle := x ^ y ^ z ^ low ^ high
	switch {
	case low == yes:
		return c.or(middle, high)
	case low == no:
		return c.and(middle, high)
	case middle == low || middle == high:
		return middle
	case middle == low.Not():
		return high
	case middle == high.Not():
		return low
	case low.Negated():
		return c.majority(x.Not(), y.Not(), z.Not()).Not()
	}
	phase := c.sat.Value(z)
	if c.sat.Value(x) == c.sat.Value(y) {
		phase = c.sat.Value(x)
	}
	out, fresh := c.output(gate{majorityGate, low, middle, high}, phase)
	if fresh {
		for _, pair := range [...][2]lit{{x, y}, {x, z}, {y, z}} {
			c.sat.Add(pair[0].Not(), pair[1].Not(), out)
			c.sat.Add(pair[0], pair[1], out.Not())
		}
	}
	return out
}
