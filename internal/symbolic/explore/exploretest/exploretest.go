// Package exploretest loads source for a test that searches its paths.
package exploretest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Func is a function, ready to be explored under its directives.
type Func struct {
	explore.Target
	Source *load.Func
	// Subject runs it concretely.
	Subject *interp.Subject
}

// Load returns the program of one package m, whose file holds source after its package clause,
// and the functions by name.
func Load(t *testing.T, source string) (*load.Program, map[string]Func) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module m\ngo 1.24\n", "m.go": "package m\n" + source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	prog, err := load.Packages(t.Context(), load.Config{Dir: dir, Patterns: []string{"."}, StandIns: interp.StandIns, Scratch: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	pkg, funcs := prog.Packages[0], map[string]Func{}
	machine := interp.New(prog, pkg, effect.Constants(pkg))
	for _, fn := range pkg.Funcs {
		entry := pkg.Callable(fn, false).Entry
		signature, _ := effect.Survey(prog, fn.Object, entry)
		funcs[fn.Name] = Func{
			Target: explore.Target{Machine: machine, Func: entry, Signature: &signature, Sites: pkg.Sites.Sites, Solver: solve.Options{Effort: 1}},
			Source: fn, Subject: &interp.Subject{Machine: machine, Func: entry, Signature: &signature},
		}
	}
	return prog, funcs
}
