package diff

import (
	"context"
	"errors"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// rest is the side of a third version: the whole change, where New has one hunk of it.
const rest = impact.New + 1

// arena runs the versions of one package side by side. Nothing is built until it is first used.
type arena struct {
	dir string
	// scopes has two versions, or three.
	scopes []*scope.Scope
	// reference, where set, stands in for the old version of every function.
	reference *load.Func
	// hunks, where set, is all that the second version has of the change.
	hunks []*impact.Hunk
	duels map[unitKey]*duel
	order []unitKey
	// outsiders are by the name of a type's story.
	outsiders map[string][]outsider

	open   sync.Once
	builds []*pin.Build
}

// unitKey names a function, or a story.
type unitKey struct {
	name    string
	isStory bool
	// instance picks one of a generic function's other Instances.
	instance string
}

func storyKey(told *load.Story) unitKey { return unitKey{name: told.Name, isStory: true} }

// duel is the versions of one unit, ready to compare unless there is an obstacle.
type duel struct {
	targets  []*pin.Target
	fit      *compare.Fit
	obstacle report.Entry
}

func newArena(dir string, scopes ...*scope.Scope) *arena {
	return &arena{dir: dir, scopes: scopes, duels: map[unitKey]*duel{}, outsiders: map[string][]outsider{}}
}

// enter adds a function, and its story if it has one. It must come before the first fight.
func (a *arena) enter(name string, told *load.Story) {
	a.order = append(a.order, unitKey{name: name})
	if fn := named(packageIn(a.scopes[impact.New], a.dir).Funcs, name); fn != nil {
		for _, instance := range fn.Instances {
			a.order = append(a.order, unitKey{name: name, instance: instance.Instance()})
		}
	}
	if told == nil {
		return
	}
	if _, known := a.outsiders[told.Name]; !known {
		a.outsiders[told.Name] = a.outsidersOf(told)
	}
	for _, o := range append([]outsider{{told: told}}, a.outsiders[told.Name]...) {
		if o.told != nil && !slices.Contains(a.order, storyKey(o.told)) {
			a.order = append(a.order, storyKey(o.told))
		}
	}
}

func (a *arena) prepare(ctx context.Context) {
	targets := make([][]*pin.Target, len(a.scopes))
	for _, u := range a.order {
		a.duels[u] = a.newDuel(u)
		for side, t := range a.duels[u].targets {
			targets[side] = append(targets[side], t)
		}
	}
	for side, s := range a.scopes {
		if impact.Side(side) != impact.New {
			quiet := *s
			quiet.Progress, s = muted{s.Progress}, &quiet
		}
		if len(targets[side]) > 0 {
			a.builds = append(a.builds, pin.NewBuild(ctx, s, packageIn(s, a.dir), targets[side]))
		}
	}
}

// muted keeps one timeout from being announced for each version.
type muted struct{ scope.Progress }

func (muted) Warn(string) {}

func (a *arena) close() {
	for _, build := range a.builds {
		build.Close()
	}
	a.builds = nil
}

func blocked(why reason.Reason) *duel {
	return &duel{obstacle: report.Entry{Status: report.Skipped, Reason: why}}
}

func (a *arena) newDuel(u unitKey) *duel {
	d := &duel{}
	for side, s := range a.scopes {
		found := a.find(u, impact.Side(side))
		if found == nil {
			return blocked(reason.OtherCalls)
		}
		t := pin.NewTarget(s, packageIn(s, a.dir), found)
		if d.targets = append(d.targets, t); !t.Runnable() {
			return &duel{obstacle: t.Entry}
		}
	}
	fit, err := a.fit(d.targets, impact.New)
	if errors.Is(err, compare.ErrChoices) && a.shareChoices(d.targets) {
		fit, err = a.fit(d.targets, impact.New)
	}
	if err != nil {
		return blocked(reason.FromError(err, reason.Unmatched))
	}
	d.fit = fit
	return d
}

// find returns one version of a unit, or nil if that cannot be given the old version's inputs.
func (a *arena) find(key unitKey, side impact.Side) unit.Unit {
	prog, pkg := a.scopes[side].Prog, packageIn(a.scopes[side], a.dir)
	if key.isStory {
		old, own := storyNamed(packageIn(a.scopes[impact.Old], a.dir), key.name), storyNamed(pkg, key.name)
		if old == nil || own == nil || !playAlike(old.Operations, own.Operations) {
			return nil
		}
		return unit.Story(prog, pkg, own)
	}
	fn := named(pkg.Funcs, key.name)
	if side == impact.Old && a.reference != nil {
		fn = a.reference
	}
	if key.instance != "" {
		fn = instanceOf(fn, key.instance)
	}
	if fn == nil {
		return nil
	}
	return unit.Table(prog, pkg, fn)
}

func playAlike(a, b *story.Operations) bool {
	return slices.Equal(a.Script(), b.Script()) && slices.Equal(a.Failures(), b.Failures())
}

// fit matches the old version with another.
func (a *arena) fit(targets []*pin.Target, other impact.Side) (*compare.Fit, error) {
	var (
		funcs  [2]*types.Func
		bodies [2]*ssa.Function
		sigs   [2]*value.Signature
	)
	for i, side := range []impact.Side{impact.Old, other} {
		t := targets[side]
		funcs[i], bodies[i], sigs[i] = t.Object, t.Body(), &t.Signature
	}
	return compare.NewFit(funcs, bodies, sigs, a.scopes[other].Prog.IsStandard)
}

// shareChoices gives all versions the interface types of the one that tries the most, of those
// whose types all have. It reports whether there is one.
func (a *arena) shareChoices(targets []*pin.Target) bool {
	var (
		best *pin.Target
		most int
	)
	for _, t := range targets {
		count, shared := 0, true
		for _, shape := range slices.Concat(t.Signature.Params, t.Signature.Results) {
			shape.Walk(func(part *value.Shape) {
				count++
				shared = shared && (part.Symbol == nil || !slices.ContainsFunc(targets, func(other *pin.Target) bool { return !hasAlike(other, t, part) }))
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

// hasAlike reports whether a target's package has an alternative of another's, with the same structure.
func hasAlike(t, from *pin.Target, alternative *value.Shape) bool {
	mine, theirs := input.Lookup(*alternative.Symbol, t.Object.Pkg()), input.Lookup(*alternative.Symbol, from.Object.Pkg())
	spell := func(obj types.Object) string { return types.TypeString(obj.Type().Underlying(), (*types.Package).Name) }
	return theirs == nil || mine != nil && spell(mine) == spell(theirs)
}
