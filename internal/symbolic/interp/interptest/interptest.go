// Package interptest loads source for a test that interprets it.
package interptest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Load returns the program of one package m, whose file holds source after its package clause.
func Load(t *testing.T, source string) *load.Program {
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
	return prog
}
