package partition

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// pathReader turns a trace into the steps of its path.
type pathReader struct {
	*Partition
	*Path
	// settled holds each term with its choices made as they are on this path.
	settled map[*term.Term]*term.Term
	taken   map[*term.Term]bool
}

// run returns the path of an input.
func (p *Partition) run(point term.Model) *Path {
	trace := p.session.Run(point, interp.Call{Space: p.space, Explain: true})
	r := pathReader{p, &Path{Example: p.space.Complete(point), ran: point, Folded: trace.Folded, trace: trace}, map[*term.Term]*term.Term{}, map[*term.Term]bool{}}
	for _, reach := range trace.Reached {
		for _, holds := range []bool{false, true} {
			if reach.Took(holds) {
				p.Sides[border.Side{Site: reach.Site, Holds: holds}] = true
			}
		}
	}
	visits := trace.Visits
	for i := 0; i <= len(trace.Decisions); i++ {
		for ; len(visits) > 0 && visits[0].After == i; visits = visits[1:] {
			r.visit(visits[0])
		}
		if i < len(trace.Decisions) {
			d := trace.Decisions[i]
			r.add(step{cond: r.settle(d.Cond), holds: d.Edge&1 == 1 != (d.Kind == interp.Check), place: d.Edge | 1, isCheck: d.Kind == interp.Check})
		}
	}
	if told := trace.Explanation; told != nil {
		for i := range told.Results {
			r.split(told.Results[i].Term)
			r.settleAll(&told.Results[i])
		}
		for i := range told.Args {
			r.settleChanges(&told.Args[i])
		}
	}
	return r.Path
}

func (r pathReader) add(s step) {
	if !s.cond.IsConst() && !r.taken[s.cond] {
		r.steps, r.taken[s.cond] = append(r.steps, s), true
	}
}

// held returns a condition or its negation, whichever is true on the path.
func (r pathReader) held(cond *term.Term) (*term.Term, bool) {
	if r.valueAt(cond, r.Example) == 0 {
		return r.space.Terms.Not(cond), false
	}
	return cond, true
}

// decide makes a step of a condition that the program does not branch on.
func (r pathReader) decide(cond *term.Term) bool {
	held, holds := r.held(cond)
	r.add(step{cond: held, holds: holds, place: interp.Edge(cond.ID)<<33 | 1})
	return holds
}

func (r pathReader) split(result *term.Term) {
	if result != nil && result.Sort == term.Bool {
		r.decide(r.settle(result))
	}
}

func (r pathReader) visit(visit interp.Visit) {
	site := &r.Sites[visit.Site]
	s := step{site: site, visit: visit, place: interp.Edge(site.ID) << 1}
	switch {
	case site.Form.Rounds():
		return
	case site.Operands == border.Times:
		// Only the decision that follows has the comparison of whole instants.
		reach := r.trace.Reached[slices.IndexFunc(r.trace.Reached, func(reach border.Reach) bool { return reach.Site == site.ID })]
		if visit.After == len(r.trace.Decisions) || reach.True+reach.False != 1 {
			return
		}
		s.cond, s.holds = r.settle(r.trace.Decisions[visit.After].Cond), reach.Took(true)
		r.printer.Call(s.cond, site.Holding(s.holds))
	default:
		s.visit.X, s.visit.Y = r.settle(visit.X), r.settle(visit.Y)
		r.printer.Written(s.visit.X, s.visit.Y)
		s.cond, s.holds = r.held(formula.Comparison{Op: site.Op, X: s.visit.X, Y: s.visit.Y}.Term(r.space.Terms))
	}
	r.add(s)
}

// settleChanges is settleAll for an argument. A part that still holds an input keeps it, so
// that what the path knows of that input is not taken for an assignment.
func (r pathReader) settleChanges(s *interp.Dependence) {
	if s.Term != nil && s.Term.Op != term.Var {
		r.settleAll(s)
		return
	}
	for i := range s.Elems {
		r.settleChanges(&s.Elems[i])
	}
}

func (r pathReader) settleAll(s *interp.Dependence) {
	if s.Term = r.settle(s.Term); s.Term != nil && r.taken[s.Term] {
		s.Term = r.space.Terms.Bool(true)
	} else if s.Term != nil && s.Term.Sort == term.Bool && r.taken[r.space.Terms.Not(s.Term)] {
		s.Term = r.space.Terms.Bool(false)
	}
	for i := range s.Elems {
		r.settleAll(&s.Elems[i])
	}
}

// settle replaces each choice within a term, as from min or max, by the side that this path takes.
func (r pathReader) settle(t *term.Term) *term.Term {
	if t == nil || t.Op == term.Const || t.Op == term.Var {
		return t
	}
	if r.settled[t] == nil {
		r.settled[t] = r.rebuild(t)
	}
	return r.settled[t]
}

func (r pathReader) rebuild(t *term.Term) *term.Term {
	b, x := r.space.Terms, r.settle(t.A)
	switch t.Op {
	case term.Ite:
		if r.decide(x) {
			return r.settle(t.B)
		}
		return r.settle(t.C)
	case term.Not, term.Neg, term.BitNot:
		return b.Unary(t.Op, x)
	case term.Convert:
		return b.Convert(t.Sort, x)
	case term.Bitcast:
		return b.Bitcast(x)
	case term.Select:
		return b.Select(t.Sort, t.Table.Values, x)
	case term.Apply:
		return b.Apply(term.Func(t.Value), x, r.settle(t.B))
	}
	return b.Binary(t.Op, x, r.settle(t.B))
}
