package compare

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// maxBorderSites bounds the borders at which inputs are sought in one version.
	maxBorderSites = 24
	// The slowdowns give fuzzing over both versions a few times the time of a native one.
	interpretedSlowdown, nativeSlowdown = 12, 150
)

// fuzz looks by trial for inputs on which the versions differ: first with the literals and on
// the borders that the change touches, and then by mutation.
func (c *comparison) fuzz(s *search) []*piece {
	native := len(s.unfollowed) > len(s.agreeing)/4 && slices.ContainsFunc(unit.Spread(s.unfollowed, maxCrossChecks), c.runsNatively)
	if s.ended == 0 && s.Partial == reason.None && !native && len(s.unfollowed) > 0 {
		// Every path stops short of a side effect, so no trial could show anything.
		return nil
	}
	literal := c.withLiterals(s)
	if pieces := c.witnessesAmong(literal); len(pieces) > 0 {
		return pieces
	}
	c.tried(len(literal), "input", "with the literals of the change")
	var seeds [][]value.Value
	for _, v := range []*Version{c.New, c.Old} {
		borderInputs := c.borderInputs(v)
		if pieces := c.witnessesAmong(borderInputs); len(pieces) > 0 {
			return pieces
		}
		seeds = append(seeds, borderInputs...)
	}
	c.tried(len(seeds), "input", "on the borders")
	for _, agreeing := range unit.Spread(s.agreeing, maxCrossChecks) {
		seeds = append(seeds, agreeing.args)
	}
	t := &pairSubject{comparison: c, native: native}
	request := fuzz.Request{
		Sides: []border.Side{t.goal()}, Insists: true, Seeds: slices.Concat(seeds, s.seeds, unit.Spread(s.unfollowed, maxCrossChecks)),
		Hints: c.New.Hints(), Effort: c.New.Solver.Effort, Slowdown: interpretedSlowdown,
	}
	if t.native {
		request.Slowdown = nativeSlowdown
	}
	old := c.Old.Hints()
	request.Hints = fuzz.Hints{
		Ints: slices.Concat(request.Hints.Ints, old.Ints), Floats: slices.Concat(request.Hints.Floats, old.Floats), Strings: slices.Concat(request.Hints.Strings, old.Strings),
	}
	t.target().Fuzz(request)
	c.tried(t.compared, "input", "by mutation")
	return c.witnessesAmong(t.differing)
}

// borderInputs returns inputs on the borders that the change touches in one version.
func (c *comparison) borderInputs(v *Version) (borderInputs [][]value.Value) {
	for _, args := range v.BorderInputs(c.changedSites(v)) {
		borderInputs = append(borderInputs, convert(args, v.params, (*input.View).Shared))
	}
	return borderInputs
}

func (c *comparison) runsNatively(args []value.Value) bool { return isKnown(c.New.natively(args)) }

// changedSites returns the sites on changed lines, or failing those the rest of their functions'.
func (c *comparison) changedSites(v *Version) []*border.Site {
	var on, around []*border.Site
	for i := range v.Sites {
		site := &v.Sites[i]
		switch at := sitePosition(site); {
		case len(c.hunksOn(v, at)) > 0:
			on = append(on, site)
		case slices.ContainsFunc(c.Hunks, func(h *impact.Hunk) bool { return h.Around[v.side].Holds(at) }), len(c.Hunks) == 0 && site.Func == v.Object.Name():
			around = append(around, site)
		}
	}
	if len(on) == 0 {
		on = around
	}
	return on[:min(len(on), maxBorderSites)]
}

// pairSubject is a fuzz.Subject that runs both versions. Its sites are the new one's, the old one's,
// and last one that holds where the input is what is sought.
type pairSubject struct {
	*comparison
	native bool
	// meets, where set, says what is sought, and nothing else is run. Otherwise it is any difference.
	meets func(args []value.Value) bool

	outcome   value.Outcome
	compared  int
	differing [][]value.Value
}

func (t *pairSubject) goal() border.Side {
	return border.Side{Site: border.ID(len(t.New.Sites) + len(t.Old.Sites)), Holds: true}
}

func (t *pairSubject) target() *fuzz.Target {
	sites := slices.Concat(t.New.Sites, t.Old.Sites, []border.Site{{Form: border.Condition}})
	for i := range sites {
		sites[i].ID = border.ID(i)
	}
	signature := t.Mapping.Signature
	if t.Mapping.isMethod && !t.Mapping.expectsNil && signature.Params[0].Kind == value.Pointer {
		signature.Params = slices.Clone(signature.Params)
		signature.Params[0].NonNil = true
	}
	return &fuzz.Target{Subject: t, Signature: &signature, Sites: sites}
}

// Run implements fuzz.Subject.
func (t *pairSubject) Run(args []value.Value, _ border.Mutant, _ int) (result fuzz.Run) {
	// The fuzzer only keeps what ends well, and here a fault is as good as a result.
	t.outcome = value.Outcome{End: value.Panicked, Message: "any outcome"}
	sought := false
	switch {
	case t.ctx.Err() != nil:
		result.Steps = fuzz.RowFuel
	case t.meets != nil:
		sought, result.Steps = t.meets(args), shrinkingSteps
	default:
		sought = t.runBoth(args, &result)
	}
	goal := border.Reach{Site: t.goal().Site}
	goal.Count(sought)
	result.End, result.Reached = t.outcome.End, append(result.Reached, goal)
	return result
}

// shrinkingSteps is what one try costs the shrinker.
const shrinkingSteps = 2000

func (t *pairSubject) runBoth(args []value.Value, result *fuzz.Run) (differ bool) {
	var outcomes [2]value.Outcome
	for side, v := range t.versions() {
		var reached []border.Reach
		if t.native {
			verdict := v.Natively(input.Canonical(v.Signature.Params, v.own(args)))
			outcomes[side], reached = v.shared(verdict.Outcome), verdict.Reached
			for _, r := range reached {
				result.Steps += int(r.True+r.False) / nativeSlowdown
			}
		} else {
			trace := v.trace(args, interp.Call{})
			outcomes[side], reached, result.Steps = trace.Outcome, trace.Reached, result.Steps+trace.Steps/10
		}
		for _, r := range reached {
			if v == t.Old {
				r.Site += border.ID(len(t.New.Sites))
			}
			result.Reached = append(result.Reached, r)
		}
	}
	old, now := outcomes[impact.Old], outcomes[impact.New]
	if isKnown(old) && isKnown(now) {
		t.compared++
	}
	stalls := (old.End == value.Hung) != (now.End == value.Hung)
	if differ = t.Mapping.differ(old, now); (differ || stalls && len(t.differing) < 2) && len(t.differing) < maxCrossChecks {
		t.differing = append(t.differing, args)
	}
	if !differ {
		t.outcome = now
	}
	if t.outcome.End == value.TooLarge {
		t.outcome.End = value.Stopped
	}
	return differ
}

// Outcome implements fuzz.Subject.
func (t *pairSubject) Outcome() value.Outcome { return t.outcome }
