package compare

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// joint builds the path of two runs together.
type joint struct {
	terms *term.Builder
	runs  [2]run
	// pending holds what each run has yet to add, and made all the conditions of each.
	pending [2][]interp.Decision
	made    [2]map[*term.Term]bool

	decisions []interp.Decision
	added     map[*term.Term]bool
	// urgent holds the edges at which the versions may part.
	urgent map[interp.Edge]bool
	// parting holds each run's first branch that the other does not make.
	parting [2]interp.Edge
	// returned holds what is so of each run's boolean result, once that is split.
	returned [2]*term.Term
	// truncated says that the outcomes are no part of the path.
	truncated bool
}

// The salts keep apart the edges of the two versions, and that of the outcomes. They are
// even, since the last bit of an edge is its side.
const (
	newSalt     interp.Edge = 0x5bd1e9955bd1e994
	outcomeSalt interp.Edge = 0x27d4eb2f165667c4
)

func newJoint(terms *term.Builder, runs [2]run) *joint {
	j := &joint{terms: terms, runs: runs, added: map[*term.Term]bool{}, urgent: map[interp.Edge]bool{}}
	for side, r := range runs {
		j.pending[side], j.made[side] = r.Decisions, make(map[*term.Term]bool, len(r.Decisions))
		for _, d := range r.Decisions {
			j.made[side][d.Cond] = true
		}
	}
	return j
}

func (j *joint) add(decisions ...interp.Decision) {
	for _, d := range decisions {
		if !j.added[d.Cond] && !d.Cond.IsConst() {
			j.added[d.Cond], j.decisions = true, append(j.decisions, d)
		}
	}
}

// addAssumed adds the decisions that a run made before it entered the user's code.
func (j *joint) addAssumed(side impact.Side) {
	if r := j.runs[side]; len(r.decided) == 0 && isExcluded(r.Outcome) {
		j.add(r.Decisions...)
	} else {
		j.add(r.Decisions[:r.assumed()]...)
	}
}

// interleave takes the runs' decisions by turns, so that a border and its moved counterpart lie side
// by side in the tree, with nothing that comes later to stand in the solver's way.
func (j *joint) interleave() {
	for len(j.pending[impact.Old])+len(j.pending[impact.New]) > 0 {
		for side := range j.pending {
			for len(j.pending[side]) > 0 && j.added[j.pending[side][0].Cond] {
				j.pending[side] = j.pending[side][1:]
			}
			if len(j.pending[side]) > 0 {
				j.take(side)
			}
		}
	}
	for _, r := range j.runs {
		if r.Symbolic != nil && !j.truncated {
			j.add(r.Symbolic.Pins...)
		}
	}
}

func (j *joint) take(side int) {
	d := j.pending[side][0]
	if !j.made[1-side][d.Cond] {
		if j.parting[side] == 0 && d.Kind == interp.Branch {
			j.parting[side] = d.Edge
		}
		d.Edge ^= newSalt << side
		j.urgent[d.Edge] = d.Kind != interp.Pin
	}
	j.add(d)
	j.pending[side] = j.pending[side][1:]
}

// ask returns whether the outcomes differ under a model, and on request makes that a decision.
func (j *joint) ask(differs *term.Term, model term.Model, decide bool) bool {
	holds := term.Eval(differs, model) != 0
	d := interp.Decision{Cond: differs, Edge: interp.Edge(mix(j.runs[impact.Old].Route, j.runs[impact.New].Route)%61<<1) ^ outcomeSalt ^ 1}
	if !holds {
		d.Cond, d.Edge = j.terms.Not(differs), d.Edge.Other()
	}
	if j.urgent[d.Edge] = true; decide {
		j.add(d)
	}
	return holds
}

// splitTruths decides two booleans that the versions return, each way of disagreeing being a
// piece of its own. It returns the conditions of the path, with those in place of their disagreement.
func (j *joint) splitTruths(truths [2]*term.Term, model term.Model) []*term.Term {
	disagree := j.terms.Not(j.terms.Identical(truths[0], truths[1]))
	for side, truth := range truths {
		d := interp.Decision{Cond: truth, Edge: outcomeSalt ^ newSalt<<side ^ 1}
		if term.Eval(truth, model) == 0 {
			d.Cond, d.Edge = j.terms.Not(truth), d.Edge.Other()
		}
		if j.add(d); !truth.IsConst() {
			j.returned[side] = d.Cond
		}
	}
	if truths[0].IsConst() || truths[1].IsConst() {
		return interp.Conditions(j.decisions)
	}
	return slices.DeleteFunc(interp.Conditions(j.decisions), func(cond *term.Term) bool { return cond == disagree })
}

// endAtSkippedStep drops what a story decides after a step that both versions pass over, and
// reports whether there is one. The story without that step is explored in its own right.
func (j *joint) endAtSkippedStep(space *input.Space) bool {
	at := story.FirstSkipped(&j.runs[impact.Old].Outcome)
	if at < 0 || at != story.FirstSkipped(&j.runs[impact.New].Outcome) {
		return false
	}
	b := j.terms
	goesOn := b.Binary(term.Lt, b.Int(term.Int64, int64(at+1)), b.Convert(term.Int64, space.Params[0].Var))
	var ends [2]int
	for side, r := range j.runs {
		ends[side] = slices.IndexFunc(r.Decisions, func(d interp.Decision) bool { return d.Cond == goesOn || d.Cond == b.Not(goesOn) })
		if ends[side] < 0 || r.Inexact != reason.None {
			return false
		}
	}
	for side, end := range ends {
		j.pending[side] = j.pending[side][:end]
	}
	j.truncated = true
	return true
}

func (j *joint) identity() (hash uint64) {
	for _, d := range j.decisions {
		hash = mix(hash, uint64(d.Cond.ID))
	}
	return hash
}
