package diff

import (
	"context"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/flow"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// fieldUser is an exported function that takes a type with state and looks into it, though it is
// no part of that type's story.
type fieldUser struct {
	name string
	// story is its own, if it has one.
	story *load.Story
}

// fieldUsersOf lists those of a type's story that both versions have.
func (v *versions) fieldUsersOf(story *load.Story) (fieldUsers []fieldUser) {
	pkg, old := packageIn(v.scopes[impact.New], v.dir), packageIn(v.scopes[impact.Old], v.dir)
	if !story.IsType() || story.Object == nil || storyNamed(pkg, story.Name) == nil {
		return nil
	}
	story = storyNamed(pkg, story.Name)
	player, err := pkg.Player(story, false)
	if err != nil {
		return nil
	}
	subject := story.Operations.Subject()
	var takers []*ssa.Function
	for _, fn := range pkg.Funcs {
		takes := slices.ContainsFunc(input.Params(fn.Origin), func(v *types.Var) bool { return leadsTo(v.Type(), subject, map[types.Type]bool{}) })
		if takes && fn.Origin.Exported() && !fn.Ignored && named(old.Funcs, fn.Name) != nil {
			takers = append(takers, pkg.SSA.Prog.FuncValue(fn.Origin))
		}
	}
	for _, fn := range flow.FieldUsers(v.scopes[impact.New].Prog, player.Body, takers, subject) {
		fieldUsers = append(fieldUsers, fieldUser{load.NameOf(fn), storyOf(pkg, named(pkg.Funcs, load.NameOf(fn)))})
	}
	return fieldUsers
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

// judgeFieldUsers is given the proof of a type's story, and returns what stands once the stories
// of its field users are played too.
func (r *session) judgeFieldUsers(ctx context.Context, g *group, proof *result, keys []impact.Key, opts compare.Options) *result {
	played := map[*load.Story]bool{}
	for _, user := range g.versions.fieldUsers[g.story.Name] {
		if played[user.story] {
			continue
		}
		res := &result{Result: &compare.Result{Reason: reason.Unplayable}}
		if played[user.story] = true; user.story != nil && user.story.Name != g.story.Name && slices.ContainsFunc(user.story.Operations.Holds(), func(t *types.Named) bool { return t.Obj().Name() == g.story.Name }) {
			res = r.compare(ctx, g.versions, storyKey(user.story), keys, opts)
		}
		if len(res.differences) > 0 {
			return res
		}
		if !res.isSame() {
			shared := reason.Outsider.Of(user.name)
			if res.Reason = shared.Because(res.Reason); res.entry.Status != "" {
				res.entry.Stop(report.Partial, shared.Because(res.entry.Reason))
			}
			return res
		}
		proof.Bounds = narrowed(proof.Bounds, res.Bounds)
	}
	return proof
}
