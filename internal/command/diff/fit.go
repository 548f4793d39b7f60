package diff

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"golang.org/x/tools/go/ssa"
)

// mapping matches the old version with another.
func (v *versions) mapping(targets []*pin.Target, other impact.Side) (*compare.Mapping, error) {
	var (
		funcs  [2]*types.Func
		bodies [2]*ssa.Function
		sigs   [2]*value.Signature
	)
	for i, side := range []impact.Side{impact.Old, other} {
		t := targets[side]
		funcs[i], bodies[i], sigs[i] = t.Object, t.Body(), &t.Signature
	}
	return compare.NewMapping(funcs, bodies, sigs, v.scopes[other].Prog.IsStandard)
}

// shareChoices gives all versions the interface types of the one that tries the most, of those
// whose types all have. It reports whether there is one.
func shareChoices(targets []*pin.Target) bool {
	var (
		best *pin.Target
		most int
	)
	for _, t := range targets {
		count, shared := 0, true
		for _, shape := range slices.Concat(t.Signature.Params, t.Signature.Results) {
			shape.Walk(func(part *value.Shape) {
				count++
				shared = shared && (part.Symbol == nil || !slices.ContainsFunc(targets, func(other *pin.Target) bool { return !hasCounterpart(other, t, part) }))
			})
		}
		if shared && count > most {
			best, most = t, count
		}
	}
	for _, t := range targets {
		if best != nil && t != best {
			t.Borrow(best)
		}
	}
	return best != nil
}

// hasCounterpart reports whether a target's package has an alternative of another's, with the same structure.
func hasCounterpart(t, from *pin.Target, alternative *value.Shape) bool {
	mine, theirs := input.Lookup(*alternative.Symbol, t.Object.Pkg()), input.Lookup(*alternative.Symbol, from.Object.Pkg())
	spell := func(obj types.Object) string { return types.TypeString(obj.Type().Underlying(), (*types.Package).Name) }
	return theirs == nil || mine != nil && spell(mine) == spell(theirs)
}
