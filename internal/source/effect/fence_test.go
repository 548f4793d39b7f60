package effect

import (
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility/clock"
	"github.com/fencepost-go/fencepost/internal/source/facility/env"
	"github.com/fencepost-go/fencepost/internal/source/facility/files"
	"github.com/fencepost-go/fencepost/internal/source/facility/goroutines"
	"github.com/fencepost-go/fencepost/internal/source/facility/zone"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

func TestFencesStandBeforeEachEffect(t *testing.T) {
	prog, err := load.Packages(t.Context(), load.Config{Patterns: []string{"./testdata/fences"}, StandIns: "package standin"})
	if err != nil {
		t.Fatal(err)
	}
	funcs := map[string]*load.Func{}
	for _, fn := range prog.Packages[0].Funcs {
		funcs[fn.Name] = fn
	}
	marked := markedLines(t, "testdata/fences/fences.go")
	line := func(at token.Pos) int { return prog.Fset.Position(at).Line }
	for name, want := range map[string]Summary{
		"Computes":       {},
		"Logs":           {},
		"Polls":          {},
		"Keys":           {Unordered: true},
		"Wave":           {Rounds: true},
		"OneBranch":      {Effect: reason.Folder},
		"ThroughHelper":  {Effect: reason.Exit},
		"ThroughPackage": {Effect: reason.Folder},
		"Counts":         {Effect: reason.SharedState},
		"Spawns":         {Effect: reason.Concurrency},
		"Supplied":       {Effect: reason.Concurrency},
		"Both":           {Effect: reason.Environment},
		"Hour":           {Effect: reason.TimeZone},
		"SinceStart":     {Effect: reason.Clock},
		"Lazy":           {Effect: reason.Clock},
		"Locks":          {Effect: reason.Folder},
		"DefersUnlock":   {Effect: reason.Folder},
		"Boxes":          {Effect: reason.Folder},
	} {
		t.Run(name, func(t *testing.T) {
			_, got := Survey(prog, funcs[name].Object, prog.SSA.FuncValue(funcs[name].Object))
			if got.Effect != want.Effect || got.Unordered != want.Unordered || got.Rounds != want.Rounds || got.Unfenced != 0 {
				t.Errorf("got %+v, want %+v", got, want)
			}
			fenced, wanted := map[int]value.World{}, maps.Clone(marked)
			for at, world := range got.Fences {
				fenced[line(at)] |= world
			}
			maps.DeleteFunc(wanted, func(at int, _ value.World) bool {
				return !slices.ContainsFunc(got.Helpers, func(name string) bool {
					return funcs[name] != nil && line(funcs[name].Decl.Pos()) <= at && at <= line(funcs[name].Decl.End())
				})
			})
			if !maps.Equal(fenced, wanted) {
				t.Errorf("the fences by line are %v, want %v", fenced, wanted)
			}
		})
	}
}

// markedLines returns the parts of the world that the comment at the end of each line names.
func markedLines(t *testing.T, path string) map[int]value.World {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]value.World{"elsewhere": value.Elsewhere, "clock": clock.Facility.Part, "environment": env.Facility.Part, "zone": zone.Facility.Part, "folder": files.Facility.Part}
	parts["goroutines"] = goroutines.Facility.Part
	marked := map[int]value.World{}
	for i, line := range strings.Split(string(source), "\n") {
		_, comment, _ := strings.Cut(line, " // ")
		for name := range strings.FieldsSeq(comment) {
			marked[i+1] |= parts[name]
		}
	}
	return marked
}
