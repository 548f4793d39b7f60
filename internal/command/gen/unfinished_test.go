package gen

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/scope/scopetest"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// cutAfterOne cuts a run off as soon as a function is done.
type cutAfterOne struct {
	scope.Progress
	cutoff *scope.Cutoff
}

func (c cutAfterOne) Done() { c.cutoff.Cut(reason.OutOfBudget) }

func TestACutRunKeepsWhatItFinishedAndTheOldTestsOfTheRest(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	generate := func(limit string, isCut bool) (*report.Gen, string) {
		source := "package m\n\nfunc A(n int) bool { return n > N }\n\nfunc B(n int) bool { return n < N }\n"
		must(os.WriteFile(filepath.Join(dir, "m.go"), []byte(strings.ReplaceAll(source, "N", limit)), 0o600))
		s := scopetest.Open(t, dir)
		ctx, cutoff := scope.WithCutoff(t.Context())
		if isCut {
			s.Cores, s.Progress = make(chan struct{}, 1), cutAfterOne{s.Progress, cutoff}
		}
		proposal, err := Run(ctx, s, Options{Accept: true, FileStates: new(FileStates)})
		must(err)
		result, err := proposal.Apply(report.Style{Accepted: true}, s.Progress.Warn)
		must(err)
		content, err := os.ReadFile(filepath.Join(dir, "m_fencepost_test.go"))
		must(err)
		return result, string(content)
	}
	must(os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module m\n\ngo 1.24\n"), 0o600))
	_, before := generate("10", false)
	result, after := generate("70", true)

	_, oldB, found := strings.Cut(before, "func TestFencepostB")
	if newA, newB, _ := strings.Cut(after, "func TestFencepostB"); !found || newB != oldB || !strings.Contains(newA, "71") {
		t.Errorf("want a new test of A and the old one of B, got:\n%s", after)
	}
	if a, b := result.Functions[0], result.Functions[1]; a.Status != report.Complete || !b.IsUnfinished() || b.Borders.Unpinned != 1 {
		t.Errorf("want A complete and B unfinished, got:\n%+v\n%+v", a, b)
	}
}
