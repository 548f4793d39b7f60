package diff

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// rest is the side of a third version: the whole change, where New has one hunk of it.
const rest = impact.New + 1

// versions holds those of one package, to be run side by side. Nothing is built until it is first used.
type versions struct {
	dir string
	// scopes has two versions, or three.
	scopes []*scope.Scope
	// reference, where set, stands in for the old version of every function.
	reference *load.Func
	// hunks, where set, is all that the second version has of the change.
	hunks    []*impact.Hunk
	pairings map[unitKey]*pairing
	order    []unitKey
	// fieldUsers are by the name of a type's story.
	fieldUsers map[string][]fieldUser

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

func storyKey(story *load.Story) unitKey { return unitKey{name: story.Name, isStory: true} }

// pairing is the targets of one unit in each version, ready to compare unless there is an obstacle.
type pairing struct {
	targets  []*pin.Target
	mapping  *compare.Mapping
	obstacle report.Entry
}

func newVersions(dir string, scopes ...*scope.Scope) *versions {
	return &versions{dir: dir, scopes: scopes, pairings: map[unitKey]*pairing{}, fieldUsers: map[string][]fieldUser{}}
}

// add takes in a function, and its story if it has one. It must come before the first comparison.
func (v *versions) add(name string, story *load.Story) {
	v.order = append(v.order, unitKey{name: name})
	if fn := named(packageIn(v.scopes[impact.New], v.dir).Funcs, name); fn != nil {
		for _, instance := range fn.Instances {
			v.order = append(v.order, unitKey{name: name, instance: instance.Instance()})
		}
	}
	if story == nil {
		return
	}
	if _, known := v.fieldUsers[story.Name]; !known {
		v.fieldUsers[story.Name] = v.fieldUsersOf(story)
	}
	for _, user := range append([]fieldUser{{story: story}}, v.fieldUsers[story.Name]...) {
		if user.story != nil && !slices.Contains(v.order, storyKey(user.story)) {
			v.order = append(v.order, storyKey(user.story))
		}
	}
}

func (v *versions) prepare(ctx context.Context) {
	targets := make([][]*pin.Target, len(v.scopes))
	for _, u := range v.order {
		v.pairings[u] = v.newPairing(u)
		for side, t := range v.pairings[u].targets {
			targets[side] = append(targets[side], t)
		}
	}
	for side, s := range v.scopes {
		if impact.Side(side) != impact.New {
			quiet := *s
			quiet.Progress, s = withoutWarnings{s.Progress}, &quiet
		}
		if len(targets[side]) > 0 {
			v.builds = append(v.builds, pin.NewBuild(ctx, s, packageIn(s, v.dir), targets[side]))
		}
	}
}

// withoutWarnings keeps one timeout from being announced for each version.
type withoutWarnings struct{ scope.Progress }

func (withoutWarnings) Warn(string) {}

func (v *versions) close() {
	for _, build := range v.builds {
		build.Close()
	}
	v.builds = nil
}

func blocked(why reason.Reason) *pairing {
	return &pairing{obstacle: report.Entry{Status: report.Skipped, Reason: why}}
}

func (v *versions) newPairing(u unitKey) *pairing {
	p := &pairing{}
	for side, s := range v.scopes {
		found := v.find(u, impact.Side(side))
		if found == nil {
			return blocked(reason.OtherCalls)
		}
		t := pin.NewTarget(s, packageIn(s, v.dir), found)
		if p.targets = append(p.targets, t); !t.Runnable() {
			return &pairing{obstacle: t.Entry}
		}
	}
	mapping, err := v.mapping(p.targets, impact.New)
	if errors.Is(err, compare.ErrChoices) && shareChoices(p.targets) {
		mapping, err = v.mapping(p.targets, impact.New)
	}
	if err != nil {
		return blocked(reason.FromError(err, reason.Unmatched))
	}
	p.mapping = mapping
	return p
}

// find returns one version of a unit, or nil if that cannot be given the old version's inputs.
func (v *versions) find(key unitKey, side impact.Side) unit.Unit {
	prog, pkg := v.scopes[side].Prog, packageIn(v.scopes[side], v.dir)
	if key.isStory {
		old, own := storyNamed(packageIn(v.scopes[impact.Old], v.dir), key.name), storyNamed(pkg, key.name)
		if old == nil || own == nil || !playAlike(old.Operations, own.Operations) {
			return nil
		}
		return unit.Story(prog, pkg, own)
	}
	fn := named(pkg.Funcs, key.name)
	if side == impact.Old && v.reference != nil {
		fn = v.reference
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
