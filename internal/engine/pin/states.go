package pin

import (
	"context"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// unreachedMark ends the name of a row whose state no sequence of calls reached.
const unreachedMark = " [unreached state]"

// stateSample is what sequences of calls reached in one type. A state that it lacks may
// still be possible.
type stateSample struct {
	typ    *types.Named
	states []value.Value
	sites  map[border.ID]bool
}

// SampleStates searches the sequences of calls of each type with state that the targets take,
// so that their jobs can mark the states that were only set directly.
func SampleStates(ctx context.Context, s *scope.Scope, pkg *load.Package, targets []*Target) error {
	var (
		stories []*Target
		taken   []*load.Story
	)
	for _, played := range pkg.Stories {
		if slices.ContainsFunc(targets, func(t *Target) bool { return t.takes(played) }) {
			stories, taken = append(stories, NewTarget(s, pkg, unit.Story(s.Prog, pkg, played))), append(taken, played)
		}
	}
	own, found := SitesByFunc(pkg), make([]stateSample, len(stories))
	quiet := *s
	quiet.Progress = uncounted{s.Progress}
	err := Each(ctx, &quiet, pkg, stories, func(i int, j *Job) {
		var sites []*border.Site
		for _, fn := range taken[i].Members {
			sites = append(sites, own[fn.Name]...)
		}
		found[i] = sampleStates(j, taken[i], j.BorderInputs(sites))
	})
	for _, t := range targets {
		t.samples = found
	}
	return err
}

// TakesState reports whether SampleStates has anything to mark in the target's rows.
func (t *Target) TakesState() bool {
	return slices.ContainsFunc(t.pkg.Stories, t.takes)
}

func (t *Target) takes(played *load.Story) bool {
	return played.IsType() && t.Runnable() && !t.Signature.Constructs() &&
		slices.ContainsFunc(input.Params(t.Object), func(v *types.Var) bool { return isOf(v, played.Operations.Subject()) })
}

// uncounted is the progress of work that was not announced.
type uncounted struct{ scope.Progress }

func (uncounted) Done() {}

func isOf(v *types.Var, t *types.Named) bool {
	named := story.NamedOf(v.Type())
	return named != nil && t != nil && types.Identical(named, t)
}

func sampleStates(j *Job, played *load.Story, inputs [][]value.Value) stateSample {
	c := stateSample{typ: played.Operations.Subject(), sites: map[border.ID]bool{}}
	viewer, err := j.pkg.Viewer(played)
	if err != nil {
		return stateSample{}
	}
	signature := j.Signature
	signature.Results = append(slices.Clip(signature.Results), input.ShapeOf(types.NewPointer(c.typ), j.Object.Pkg(), j.scope.Prog.Sizes, signature.Choices))
	subject := interp.Subject{Machine: j.Explorer.symbolic.Machine, Func: viewer, Signature: &signature}
	for _, args := range inputs {
		for _, reach := range j.Chooser.Row(args).Reached {
			c.sites[reach.Site] = true
		}
		for steps := range min(story.Steps(args), input.MaxSymbolic) {
			if played := subject.Trace(story.Prefix(args, steps+1), border.Mutant{}, false).Outcome; played.End == value.Returned {
				c.states = append(c.states, played.Results[len(played.Results)-1].Elems...)
			}
		}
	}
	return c
}

// isUnreached reports whether an argument has a state that no sequence of calls reached.
func (t *Target) isUnreached(args []value.Value) bool {
	if len(t.samples) == 0 || t.Signature.Constructs() {
		return false
	}
	for i, param := range input.Params(t.Object) {
		state, shape := args[i], &t.Signature.Params[i]
		if shape.Kind == value.Pointer && !state.Nil {
			state, shape = state.Elems[0], shape.At(0)
		}
		for _, c := range t.samples {
			if isOf(param, c.typ) && !state.Nil && !slices.ContainsFunc(c.states, func(known value.Value) bool { return isAlike(shape, known, state) }) {
				return true
			}
		}
	}
	return false
}

// isAlike reports whether two states have the same numbers, flags and lengths. What a
// collection holds is mostly the caller's choice, so it is left out.
func isAlike(shape *value.Shape, a, b value.Value) bool {
	if a.Bits != b.Bits || len(a.Text) != len(b.Text) || len(a.Elems) != len(b.Elems) {
		return false
	}
	for i := 0; i < len(a.Elems) && shape.Kind != value.Slice && shape.Kind != value.Map; i++ {
		if !isAlike(shape.At(i), a.Elems[i], b.Elems[i]) {
			return false
		}
	}
	return true
}

// isOnlyBlind reports whether rows visit a site, but only from states that no sequence
// reached, and whether no sequence visits it either.
func (t *Target) isOnlyBlind(site *border.Site, rows []*Row) bool {
	if len(t.samples) == 0 {
		return false
	}
	visiting := slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return r.Reach(site.ID) == nil })
	return len(visiting) > 0 && !slices.ContainsFunc(visiting, func(r *Row) bool { return !t.isUnreached(r.Args) }) &&
		!slices.ContainsFunc(t.samples, func(c stateSample) bool { return c.sites[site.ID] })
}
