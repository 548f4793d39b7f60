package effect

import (
	"cmp"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// walker follows trails, and adds up what is on them.
type walker struct {
	*atlas
	home    *types.Package
	summary Summary
	queue   []*task
	walked  int
	named   map[string]bool
	// seen, followed and traced hold the tasks, the shared trails and the variables so far.
	seen     map[*task]bool
	followed map[*trail]bool
	traced   map[*ssa.Global]bool
	// world holds what the effects so far are about.
	world value.World
	// passOver, where set, says which functions another walk will see to.
	passOver func(*task) bool
}

func newWalker(prog *load.Program, home *types.Package) *walker {
	return &walker{
		atlas: atlasOf(prog), home: home, named: map[string]bool{},
		seen: map[*task]bool{}, followed: map[*trail]bool{}, traced: map[*ssa.Global]bool{},
	}
}

// drain walks what has been added, and all that it leads to.
func (w *walker) drain() {
	for ; w.walked < len(w.queue) && (w.passOver == nil || !w.world.Has(value.Elsewhere)); w.walked++ {
		w.walk(w.queue[w.walked])
	}
}

// findsEffect walks only until there is an effect, and reports whether there is.
func (w *walker) findsEffect() bool {
	for ; w.walked < len(w.queue) && w.summary.Effect == reason.None; w.walked++ {
		w.walk(w.queue[w.walked])
	}
	return w.summary.Effect != reason.None
}

func (w *walker) add(t *task) {
	if !w.seen[t] && (w.passOver == nil || !w.passOver(t)) {
		w.seen[t] = true
		w.queue = append(w.queue, t)
	}
}

func (w *walker) found(effect reason.Reason, part value.World) {
	w.summary.Effect, w.world = cmp.Or(w.summary.Effect, effect), w.world|part
}

func (w *walker) walk(t *task) {
	if t.owner == w.home && t.when != starting {
		if name := load.NameOf(t.fn); !w.named[name] {
			w.named[name], w.summary.Helpers = true, append(w.summary.Helpers, name)
		}
	}
	w.follow(t.trail())
}

func (w *walker) follow(t *trail) {
	w.summary.Traits |= t.traits
	w.summary.Rounds, w.summary.Unordered, w.world = w.summary.Rounds || t.rounds, w.summary.Unordered || t.unordered, w.world|t.world
	for _, s := range t.steps {
		switch {
		case s.task != nil:
			w.add(s.task)
		case s.methods != nil:
			w.followOnce(s.methods)
		case s.variable != nil:
			w.global(s.variable, s.when)
		default:
			w.found(t.effect, 0)
		}
	}
}

func (w *walker) followOnce(t *trail) {
	if !w.followed[t] {
		w.followed[t] = true
		w.follow(t)
	}
}

// methods adds what could be called on a value that is passed in an interface.
func (w *walker) methods(t types.Type) { w.followOnce(w.methodsOf(t, calling)) }

// global leaves to a story the variables that it or the set-up assigns to, where there are fences.
func (w *walker) global(g *ssa.Global, when phase) {
	home := w.prog.Named(w.home)
	switch {
	case home != nil && home.IsLoaded(g.Object()):
		w.found(reason.Unloaded, when.allows(facilities.All.PartOf(reason.Unloaded)))
	case when == filling && home != nil && home.IsSetting(g.Object()):
		// A memo would keep what one story set for the next.
		w.found(reason.SharedState, value.Elsewhere)
	case w.passOver == nil || home == nil:
		w.variable(g)
	case home.IsSetUp(g.Object()):
	case home.IsOutsideSetting(g.Object()):
		w.found(reason.Environment, when.allows(value.Settings))
	default:
		w.variable(g)
	}
}
