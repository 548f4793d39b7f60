package interp

import (
	"go/types"
	"math"
	"time"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// siteCall compiles a call of a library function that is a site.
func (c *compiler) siteCall(site *border.Site, call *ssa.CallCommon) native {
	if site.Form.Rounds() {
		round := applying(rounders[site.Form])
		return func(m *Machine, args []Value) Value {
			return round(m, []Value{m.rounded(site, term.Float64, args[0])})
		}
	}
	if site.Form == border.Min || site.Form == border.Max {
		fn := c.m.function(call.StaticCallee())
		return func(m *Machine, args []Value) Value {
			args[0], args[1] = m.choices(site, term.Float64, args[0], args[1])
			return m.call(fn, args, nil)
		}
	}
	t, predicate := c.typeOf(call.Args[0]), call.Signature().Results().At(0).Type() == types.Typ[types.Bool]
	return func(m *Machine, args []Value) Value {
		o := m.order(site, t, args[0], args[1])
		if predicate {
			return o.holds
		}
		// The sign that a Call gives is only tested, and holds settles that test.
		if m.decide(Branch, o.holds); site.Form == border.ThreeWay && !m.decide(Branch, o.equal) {
			m.decide(Branch, o.less)
		}
		return intValue(o.sign)
	}
}

// choices visits a min or max of floats, and returns the arguments to give it. The
// site may be nil.
func (m *Machine) choices(site *border.Site, sort term.Sort, x, y Value) (Value, Value) {
	if site == nil || (m.visitNumbers(site, sort, x, y).Bits != 0) == site.Op.Holds(x.float()-y.float()) || x.float() == y.float() {
		return x, y
	}
	// Only a wider shift gets here, and its run has no terms.
	chosen, _ := border.Choices(site.Op, x.float(), y.float(), true)
	return Value{Bits: math.Float64bits(chosen)}, Value{Bits: math.Float64bits(chosen)}
}

// order is how two values compare. A shift changes only holds and sign.
type order struct {
	less, equal, holds Value
	sign               int
}

// order visits a comparison that is a call.
func (m *Machine) order(site *border.Site, t *rtype, x, y Value) (o order) {
	var gap float64
	switch {
	case site.Operands == border.Times:
		o, gap = m.orderTimes(site, t, x, y)
	case t.kind == kindScalar:
		if t.sort.Kind == term.KindFloat {
			x, y = m.withoutNaN(t.sort, x, y)
		}
		gap = border.Gap(operandsOf(t.sort), x.Bits, y.Bits)
		o = order{less: m.binary(term.Lt, t.sort, x, y), equal: m.binary(term.Eq, t.sort, x, y), holds: m.visitNumbers(site, t.sort, x, y)}
	default:
		if t.kind == kindSlice {
			x, y = m.stringOf(x), m.stringOf(y)
		}
		gap = border.StringGap(x.string(), y.string())
		if o.holds = m.visitStrings(site, x, y); site.Form == border.ThreeWay {
			// This decides the whole order, so less and equal need no terms.
			m.compareStrings(border.Lt, x, y)
		}
	}
	if m.isMoved(site) {
		gap = m.Mutant.Moved(site.Operands, gap)
	}
	o.sign = border.Sign(gap)
	return o
}

func (m *Machine) withoutNaN(sort term.Sort, x, y Value) (Value, Value) {
	numberX, numberY := m.decide(Branch, m.binary(term.Eq, sort, x, x)), m.decide(Branch, m.binary(term.Eq, sort, y, y))
	if numberX && numberY {
		return x, y
	}
	a, b := border.WithoutNaN(x.float(), y.float())
	return Value{Bits: math.Float64bits(a)}, Value{Bits: math.Float64bits(b)}
}

// instant is a time, in seconds since the year 1 and nanoseconds. No run reads the
// clock, so none has a monotonic reading.
type instant struct{ seconds, nanos Value }

var unixEpoch = -time.Time{}.Unix()

func (m *Machine) instantOf(t *rtype, v Value) instant {
	get := func(method string) Value { return m.call(m.method(t, nil, method), []Value{v}, nil) }
	return instant{m.binary(term.Add, term.Int64, get("Unix"), Value{Bits: uint64(unixEpoch)}), get("Nanosecond")}
}

func (i instant) time() time.Time {
	return time.Unix(int64(i.seconds.Bits)-unixEpoch, int64(i.nanos.Bits))
}

func (m *Machine) orderTimes(site *border.Site, t *rtype, x, y Value) (o order, gap float64) {
	a, b := m.instantOf(t, x), m.instantOf(t, y)
	sameSecond := m.binary(term.Eq, term.Int64, a.seconds, b.seconds)
	before := func(a, b instant) Value {
		within := m.and(sameSecond, m.binary(term.Lt, term.Int64, a.nanos, b.nanos))
		return m.binary(term.Or, term.Bool, m.binary(term.Lt, term.Int64, a.seconds, b.seconds), within)
	}
	o = order{less: before(a, b), equal: m.and(sameSecond, m.binary(term.Eq, term.Int64, a.nanos, b.nanos))}
	switch o.holds = o.equal; site.Op {
	case border.Lt, border.Ge:
		o.holds = o.less
	case border.Gt, border.Le:
		o.holds = before(b, a)
	}
	var visit Visit
	if a.seconds.Sym != nil || a.nanos.Sym != nil || b.seconds.Sym != nil || b.nanos.Sym != nil {
		visit = Visit{X: m.termOf(a.seconds, term.Int64), Y: m.termOf(b.seconds, term.Int64)}
		visit.near = &[3]*term.Term{m.justAfter(b, a), m.termOf(o.equal, term.Bool), m.justAfter(a, b)}
	}
	gap = border.TimeGap(a.time(), b.time())
	negated := site.Op == border.Ne || site.Op == border.Ge || site.Op == border.Le
	if m.visit(site, gap, uint64(a.time().UnixNano()), uint64(b.time().UnixNano()), visit) != negated {
		o.holds = m.not(o.holds)
	}
	return o, gap
}

// justAfter returns the condition that one instant is a nanosecond after another.
func (m *Machine) justAfter(late, early instant) *term.Term {
	b := m.terms
	seconds := Visit{X: m.termOf(late.seconds, term.Int64), Y: m.termOf(early.seconds, term.Int64)}
	nanos := Visit{X: m.termOf(late.nanos, term.Int64), Y: m.termOf(early.nanos, term.Int64)}
	carries := b.And(b.Eq(nanos.X, b.Int(term.Int64, 0)), b.Eq(nanos.Y, b.Int(term.Int64, int64(time.Second-1))))
	return b.Or(b.And(seconds.HasGap(b, 0), nanos.HasGap(b, 1)), b.And(seconds.HasGap(b, 1), carries))
}
