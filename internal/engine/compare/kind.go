package compare

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxFlips bounds the visits to changed conditions that are flipped, one at a time.
const maxFlips = 32

// classify says what kind of error a witness shows, and which conditions are to blame.
//
// It is in a domain if one version gives the other's outcome once it is steered the other's
// way. If a single condition does that and the other version lacks one, a case was added or
// lost. If the two take the same way unsteered, it is in the computation.
func (c *comparison) classify(args []value.Value, runs [2]run) (kind report.ErrorKind, culprits [2]ssa.Instruction) {
	a := c.align(runs)
	if !c.Mapping.differ(runs[impact.Old].Outcome, runs[impact.New].Outcome) {
		return a.guess(), culprits
	}
	for side, v := range c.versions() {
		culprits[side] = c.flip(v, args, runs[side], runs[1-side].Outcome, a.changed[side])
	}
	if culprits[impact.Old] != nil && culprits[impact.New] != nil {
		return report.DomainError, culprits
	}
	for side, culprit := range culprits {
		if culprit != nil && len(a.changed[side]) > len(a.changed[1-side]) {
			return report.SubcaseError, culprits
		}
	}
	steered := false
	for side, v := range c.versions() {
		first, outcome := c.steerAlong(v, args, runs[1-side].controlFlow, a)
		if steered = steered || first != nil; first != nil && c.Mapping.agree(outcome, runs[1-side].Outcome) {
			culprits[side], culprits[1-side] = first, a.counterpart[first]
			return report.DomainError, culprits
		}
	}
	switch {
	case culprits != [2]ssa.Instruction{}:
		return report.DomainError, culprits
	case !steered || c.sharesDomain(args):
		return report.ComputationError, culprits
	}
	return report.MixedError, culprits
}

// guess goes by the source alone, for a difference that the interpreter cannot see.
func (a alignment) guess() report.ErrorKind {
	switch old, now := len(a.changed[impact.Old]), len(a.changed[impact.New]); {
	case old != now:
		return report.SubcaseError
	case now > 0:
		return report.DomainError
	}
	return report.ComputationError
}

// flip returns a changed condition that gives the wanted outcome if it goes the other way at
// one visit, or at all those like it.
func (c *comparison) flip(v *Version, args []value.Value, r run, want value.Outcome, changed []ssa.Instruction) ssa.Instruction {
	tries, everywhere := 0, map[choice]bool{}
	for n, t := range slices.Backward(r.choices) {
		if !slices.Contains(changed, t.condition) {
			continue
		}
		once := func(at int, visit choice) bool { return visit.holds != (at == n) }
		always := func(_ int, visit choice) bool { return visit.holds != (visit == t) }
		if tries++; tries <= maxFlips && c.Mapping.agree(v.watched(args, once).Outcome, want) ||
			!everywhere[t] && c.Mapping.agree(v.watched(args, always).Outcome, want) {
			return t.condition
		}
		everywhere[t] = true
	}
	return nil
}

// steerAlong runs a version with each condition going as its counterpart did in another run. It
// returns the first that had to be steered, if any did.
func (c *comparison) steerAlong(v *Version, args []value.Value, other *controlFlow, a alignment) (first ssa.Instruction, outcome value.Outcome) {
	went := map[ssa.Instruction][]bool{}
	for _, t := range other.choices {
		went[t.condition] = append(went[t.condition], t.holds)
	}
	outcome = v.watched(args, func(_ int, t choice) bool {
		counterpart := a.counterpart[t.condition]
		if len(went[counterpart]) == 0 {
			return t.holds
		}
		holds := went[counterpart][0]
		if went[counterpart] = went[counterpart][1:]; holds != t.holds && first == nil {
			first = t.condition
		}
		return holds
	}).Outcome
	return first, outcome
}

// sharesDomain reports whether an input's paths in the two versions are proved to have one
// domain, however differently they are written.
func (c *comparison) sharesDomain(args []value.Value) bool {
	space := input.NewSpace(c.Mapping.Signature.Params)
	p, model := newProver(c.ctx, space, c.New.Solver), space.Model(args)
	var domains [2][]*term.Term
	for side, v := range c.versions() {
		trace := v.trace(args, interp.Call{Space: space.Through(v.params)})
		if cmp.Or(trace.Stop, trace.Inexact) != reason.None {
			return false
		}
		for _, d := range trace.Decisions {
			domains[side] = append(domains[side], d.Cond)
		}
	}
	p.near = model
	return p.implies(domains[0], p.all(domains[1])) && p.implies(domains[1], p.all(domains[0]))
}
