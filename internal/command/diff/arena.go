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
	"github.com/fencepost-go/fencepost/internal/inject/value"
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
	duels map[unit]*duel
	order []unit
	// outsiders are by the name of a type's story.
	outsiders map[string][]outsider

	open    sync.Once
	benches []*pin.Bench
}

// unit names a function, or a story.
type unit struct {
	name    string
	isStory bool
	// instance picks one of a generic function's other Instances.
	instance string
}

func storyUnit(told *load.Func) unit { return unit{name: told.Name, isStory: true} }

// duel is the versions of one unit, ready to compare unless there is an obstacle.
type duel struct {
	targets  []*pin.Target
	fit      *compare.Fit
	obstacle report.Entry
}

func newArena(dir string, scopes ...*scope.Scope) *arena {
	return &arena{dir: dir, scopes: scopes, duels: map[unit]*duel{}, outsiders: map[string][]outsider{}}
}

// enter adds a function, and its story if it has one. It must come before the first fight.
func (a *arena) enter(name string, told *load.Func) {
	a.order = append(a.order, unit{name: name})
	if fn := named(packageIn(a.scopes[impact.New], a.dir).Funcs, name); fn != nil {
		for _, instance := range fn.Instances {
			a.order = append(a.order, unit{name: name, instance: instance.Instance()})
		}
	}
	if told == nil {
		return
	}
	if _, known := a.outsiders[told.Name]; !known {
		a.outsiders[told.Name] = a.outsidersOf(told)
	}
	for _, o := range append([]outsider{{told: told}}, a.outsiders[told.Name]...) {
		if o.told != nil && !slices.Contains(a.order, storyUnit(o.told)) {
			a.order = append(a.order, storyUnit(o.told))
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
			a.benches = append(a.benches, pin.NewBench(ctx, s, packageIn(s, a.dir), targets[side]))
		}
	}
}

// muted keeps one timeout from being announced for each version.
type muted struct{ scope.Progress }

func (muted) Warn(string) {}

func (a *arena) close() {
	for _, bench := range a.benches {
		bench.Close()
	}
	a.benches = nil
}

func blocked(reason string) *duel {
	return &duel{obstacle: report.Entry{Status: report.Skipped, Reason: reason}}
}

func (a *arena) newDuel(u unit) *duel {
	d := &duel{}
	for side, s := range a.scopes {
		pkg := packageIn(s, a.dir)
		fn := named(pkg.Funcs, u.name)
		if u.isStory {
			fn = named(pkg.Stories, u.name)
		}
		if impact.Side(side) == impact.Old && a.reference != nil {
			fn = a.reference
		}
		if u.instance != "" {
			fn = instanceOf(fn, u.instance)
		}
		if fn == nil || side > 0 && u.isStory && !playAlike(d.targets[0].Operations, fn.Operations) {
			return blocked("cannot be given the same sequence of calls in both versions")
		}
		t := pin.NewTarget(s, pkg, fn)
		if d.targets = append(d.targets, t); !t.Runnable() {
			return &duel{obstacle: t.Entry}
		}
	}
	fit, err := a.fit(d.targets, impact.New)
	if errors.Is(err, compare.ErrChoices) && a.shareChoices(d.targets) {
		fit, err = a.fit(d.targets, impact.New)
	}
	if err != nil {
		return blocked(err.Error())
	}
	d.fit = fit
	return d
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
		funcs[i], bodies[i], sigs[i] = t.Object, packageIn(a.scopes[side], a.dir).Callable(t.Func, false).Body, &t.Signature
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
