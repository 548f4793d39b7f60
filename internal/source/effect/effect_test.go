package effect

import (
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

func TestFindsTheEffectThatEachCaseNames(t *testing.T) {
	prog, err := load.Packages(t.Context(), load.Config{Patterns: []string{"./testdata/cases"}, StandIns: "package standin"})
	if err != nil {
		t.Fatal(err)
	}
	for _, fn := range prog.Packages[0].Funcs {
		_, summary := Survey(prog, fn.Object, prog.SSA.FuncValue(fn.Object))
		if want := strings.TrimSpace(fn.Decl.Doc.Text()); fn.Object.Exported() && summary.Effect.Text() != want {
			t.Errorf("%s: got %q, want %q", fn.Name, summary.Effect.Text(), want)
		}
	}
}
