package batch

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

func checked(path string) *report.Check {
	result := report.NewCheck()
	result.Functions = append(result.Functions, report.Checked{Entry: report.Entry{Package: path, Status: report.Complete}})
	return result
}

func TestResultsAreShownInOneOrderAsSoonAsTheyCan(t *testing.T) {
	paths, random := []string{"a", "b", "c", "d", "e"}, rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var shown []string
		r := NewResults(report.NewCheck(), scope.CutoffOf(t.Context()), func(part report.Analysis) { shown = append(shown, part.Entries()[0].Package) })
		for _, i := range random.Perm(len(paths)) {
			r.Expect(paths[i])
		}
		done := make([]bool, len(paths)+1)
		for _, i := range random.Perm(len(paths)) {
			must(t, r.Add(func() (report.Analysis, error) { return checked(paths[i]), nil }, paths[i]))
			done[i] = true
			if want := paths[:slices.Index(done, false)]; !slices.Equal(shown, want) {
				t.Fatalf("with %v done, %v were shown, want %v", done, shown, want)
			}
		}
	}
}

func TestNothingIsDeliveredOnceTheResultIsClosed(t *testing.T) {
	cutoff := scope.CutoffOf(t.Context())
	r := NewResults(report.NewCheck(), cutoff, nil)
	r.Expect("a")
	cutoff.Cut(reason.Interrupted)
	result, err := r.Close(false)
	must(t, err)
	if r.Add(func() (report.Analysis, error) { t.Error("a file might be written"); return checked("a"), nil }, "a") == nil {
		t.Error("the work was not told to stop")
	}
	if got := result.Made().Unfinished; got == nil || !slices.Equal(got.Packages, []string{"a"}) {
		t.Errorf("unfinished is %v, want a", got)
	}
}

// quiet is progress that nobody hears of.
type quiet struct{ scope.Progress }

func (quiet) Expect(int) {}

func TestABudgetGoesToTheMostBordersFirst(t *testing.T) {
	m := newModule(t)
	m.append("other/other.go", "func F(n int) bool { return n > 1 }\n")
	m.append("user/user.go", "func G(n int) bool { return n > 1 && n < 5 }\n")
	m.append("p/p.go", "func H(n int) bool { return n > 1 && n < 5 && n != 3 }\n")
	s := Options{Options: scope.Options{Dir: m.dir, Patterns: []string{"./other", "./p", "./user"}, Progress: quiet{}, Hurried: true}}
	ctx, cutoff := scope.WithCutoff(t.Context())
	s.Results = NewResults(report.NewCheck(), cutoff, func(report.Analysis) {})
	var order []string
	// With no jobs, one package is begun at a time.
	must(t, Each(ctx, s, Task[report.Check]{
		Work: func(_ context.Context, s *scope.Scope) (*report.Check, error) {
			if order = append(order, s.Packages[0].Path); len(order) == 2 {
				cutoff.Cut(reason.OutOfBudget)
			}
			return checked(s.Packages[0].Path), nil
		},
		Deliver: func(c *report.Check, _ func(string)) (report.Analysis, error) { return c, nil },
	}))
	result, err := s.Results.Close(true)
	must(t, err)
	if want := []string{"m/p", "m/user"}; !slices.Equal(order, want) {
		t.Errorf("%v were done, want %v", order, want)
	}
	if left := result.Entries()[0]; left.Name != "F" || left.Status != report.Partial || !left.IsUnfinished() {
		t.Errorf("got %+v, want F unfinished", left)
	}
}
