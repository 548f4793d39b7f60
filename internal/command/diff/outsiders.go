package diff

import (
	"cmp"
	"context"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/flow"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// outsider is an exported function that takes a type with state and looks into it, though it is
// no part of that type's story.
type outsider struct {
	name string
	// told is its own story, if it has one.
	told *load.Story
}

// outsidersOf lists those of a type's story that both versions have.
func (a *arena) outsidersOf(told *load.Story) (outsiders []outsider) {
	pkg, old := packageIn(a.scopes[impact.New], a.dir), packageIn(a.scopes[impact.Old], a.dir)
	if !told.IsType() || told.Object == nil || storyNamed(pkg, told.Name) == nil {
		return nil
	}
	told = storyNamed(pkg, told.Name)
	player, subject := pkg.Player(told, false).Body, told.Operations.Subject()
	var takers []*ssa.Function
	for _, fn := range pkg.Funcs {
		takes := slices.ContainsFunc(input.Params(fn.Origin), func(v *types.Var) bool { return leadsTo(v.Type(), subject, map[types.Type]bool{}) })
		if takes && fn.Origin.Exported() && !fn.Ignored && named(old.Funcs, fn.Name) != nil {
			takers = append(takers, pkg.SSA.Prog.FuncValue(fn.Origin))
		}
	}
	for _, fn := range flow.Outsiders(player, takers, subject) {
		outsiders = append(outsiders, outsider{load.NameOf(fn), storyOf(pkg, named(pkg.Funcs, load.NameOf(fn)))})
	}
	return outsiders
}

// leadsTo reports whether a value of one type can hold one of another.
func leadsTo(t types.Type, wanted *types.Named, seen map[types.Type]bool) bool {
	if named, ok := types.Unalias(t).(*types.Named); seen[t] || ok && named.Origin() == wanted.Origin() {
		return !seen[t]
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return leadsTo(field.Type(), wanted, seen) })
	case interface{ Elem() types.Type }:
		return leadsTo(u.Elem(), wanted, seen)
	}
	return false
}

// judgeOutsiders is given the proof of a type's story, and returns what stands once the stories
// of its outsiders are played too.
func (r *session) judgeOutsiders(ctx context.Context, g *group, proof *finding, keys []impact.Key, opts compare.Options) *finding {
	played := map[*load.Story]bool{}
	for _, o := range g.arena.outsiders[g.told.Name] {
		if played[o.told] {
			continue
		}
		f := &finding{Result: &compare.Result{Reason: reason.Unplayable}}
		if played[o.told] = true; o.told != nil && o.told.Name != g.told.Name && slices.ContainsFunc(o.told.Operations.Holds(), func(t *types.Named) bool { return t.Obj().Name() == g.told.Name }) {
			f = r.compare(ctx, g.arena, storyKey(o.told), keys, opts)
		}
		if len(f.differences) > 0 {
			return f
		}
		if !f.isSame() {
			shared := reason.Outsider.Of(o.name)
			if f.Reason = shared.Because(f.Reason); f.entry.Status != "" {
				f.entry.Stop(report.Partial, shared.Because(f.entry.Reason))
			}
			return f
		}
		proof.Bounds = narrowed(proof.Bounds, f.Bounds)
	}
	return proof
}

// narrowed returns the bounds within which two proofs both hold.
func narrowed(bounds, others []string) []string {
	for _, other := range others {
		kind, _, _ := strings.Cut(other, " up to ")
		switch at := slices.IndexFunc(bounds, func(bound string) bool { return bound == other || strings.HasPrefix(bound, kind+" up to ") }); {
		case at < 0:
			bounds = append(bounds, other)
		case cmp.Or(len(other)-len(bounds[at]), strings.Compare(other, bounds[at])) < 0:
			bounds[at] = other
		}
	}
	return bounds
}
