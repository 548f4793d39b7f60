// Package scopetest opens a scope for a test.
package scopetest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/report"
)

// strict takes a warning for a failure.
type strict struct{ t *testing.T }

func (strict) Expect(int)            {}
func (strict) Start(int)             {}
func (strict) Done()                 {}
func (s strict) Warn(message string) { s.t.Error(message) }

// Open loads the package in a folder, with the options that the command line has by default.
func Open(t *testing.T, folder string) *scope.Scope {
	t.Helper()
	dir, err := filepath.Abs(folder)
	if err != nil {
		t.Fatal(err)
	}
	s, err := scope.Open(t.Context(), scope.Options{
		Dir: dir, Patterns: []string{"."}, Shard: 1, Shards: 1, Jobs: 2, Timeout: 2 * time.Minute, Solver: solve.Options{Effort: 1}, Progress: strict{t},
		Omit: func([]report.NotDone) { t.FailNow() },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}
