package pin

import (
	"context"
	"encoding/json"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/reach"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// What a job finds follows from three things: the program's declarations, the bodies that it runs,
// and its premises. Those are whatever planning has made of the other bodies. An analysis that
// reads a body which the job does not run must add its answer to them, or a cache will miss an edit.

// Premises returns what spells out those of each runnable target in a package. No line number is among them.
func Premises(s *scope.Scope, pkg *load.Package) func(*Target) string {
	shared := fmt.Sprintln(effect.Variables(s.Prog, pkg), setByTests(pkg, pkg.ParseOwnTests()), pkg.Hooks)
	return func(t *Target) string {
		var premises strings.Builder
		summary := t.summary
		summary.Fences = nil
		search := t.search()
		data, _ := json.Marshal(struct { // It is all plain data.
			Signature value.Signature
			Summary   effect.Summary
		}{t.Signature, summary})
		for _, args := range slices.Concat(search.Real, t.tested) {
			premises.WriteString(value.Key(args...))
		}
		// JSON would lose the bytes of a sample that are not UTF-8.
		fmt.Fprintf(&premises, "%#v", search.Norm)
		for i := range t.Signature.Params {
			fmt.Fprintln(&premises, value.Key(t.held[i]...))
		}
		fmt.Fprintln(&premises, shared, t.Name, t.Object, string(data), t.Entry.Status, t.Entry.Reason.Text())
		fmt.Fprintln(&premises, pkg.PlayersAmong([]*types.Func{t.call.Native}))
		for _, story := range pkg.Stories {
			if story.Func == t.Func {
				premises.WriteString(story.Operations.Premises())
			}
		}
		var fences []string
		for at, world := range t.summary.Fences {
			fences = append(fences, fmt.Sprintln(t.placeOf(at), world))
		}
		slices.Sort(fences)
		fmt.Fprintln(&premises, fences)
		var holders []string
		for _, fn := range t.Unit.Members() {
			holders = append(holders, fn.Name)
		}
		for _, site := range t.Sites {
			holders = append(holders, site.Func, site.Text)
		}
		fmt.Fprintln(&premises, holders, t.unsupplied())
		for _, name := range t.summary.Helpers {
			fmt.Fprint(&premises, (&Explorer{Target: t}).isOnlyCaller(name, nil))
		}
		return premises.String()
	}
}

// placeOf gives a position by the function that holds it, if one does.
func (t *Target) placeOf(pos token.Pos) string {
	for _, fn := range t.pkg.Funcs {
		if fn.Decl.Pos() <= pos && pos < fn.Decl.End() {
			return fmt.Sprintln(fn.Name, pos-fn.Decl.Pos())
		}
	}
	return t.scope.Position(pos)
}

// noteRuns sets Ran once a target's job is done, if the context has a log to tell.
func (t *Target) noteRuns(ctx context.Context, machine *interp.Machine) {
	log := reach.LogOf(ctx)
	if log == nil {
		return
	}
	t.Ran = reach.Follow(t.scope.Prog, t.pkg.Types, reach.Runs{
		Entry: t.call.Entry, Passed: input.Passed(&t.Signature, t.pkg.Types), Called: input.Called(t.Object, &t.Signature),
		Entered:  machine.HasEntered,
		IsFenced: func(at token.Pos) bool { return t.summary.Fences[at]&^t.Signature.World != 0 },
	})
	if t.Ran != nil {
		// These give sites and hints even where they do not run.
		for _, fn := range slices.Concat(t.Unit.Members(), t.helpers()) {
			t.Ran.Add(fn.File.Path, fn.Decl.Name.Name)
		}
		t.Ran.Words = t.portability.Wording.Sought()
	}
	log.Add(t.Ran)
}
