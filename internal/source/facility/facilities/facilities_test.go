package facilities_test

import (
	"go/types"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/clock"
	"github.com/fencepost-go/fencepost/internal/source/facility/env"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/facility/files"
	"github.com/fencepost-go/fencepost/internal/source/facility/goroutines"
	"github.com/fencepost-go/fencepost/internal/source/facility/secrets"
	"github.com/fencepost-go/fencepost/internal/source/facility/web"
	"github.com/fencepost-go/fencepost/internal/source/facility/zone"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

func TestStoriesSupplyWhatTheCodeNeeds(t *testing.T) {
	prog, err := load.Packages(t.Context(), load.Config{Patterns: []string{"./testdata/needs", "./testdata/racing", "./testdata/tested"}, StandIns: "package standin"})
	if err != nil {
		t.Fatal(err)
	}
	type supply struct {
		world    value.World
		obstacle reason.Reason
		// operations counts the function's own call too.
		operations int
	}
	got := map[string]supply{}
	for _, pkg := range prog.Packages {
		for _, story := range pkg.Stories {
			signature := input.SignatureOf(story.Object, prog.Sizes, input.Usage{})
			story.Operations.Refine(&signature)
			got[story.Name] = supply{signature.World &^ value.Subtest, story.Operations.Obstacle(), story.Operations.Size()}
		}
	}
	for name, want := range map[string]supply{
		"Computes":      {},
		"HourOf":        {},
		"IsRoot":        {},
		"Expired":       {clock.Facility.Part, reason.None, 2},
		"IsNight":       {clock.Facility.Part | zone.Facility.Part, reason.None, 2},
		"Expire":        {clock.Facility.Part | files.Facility.Part | files.Current.Part, reason.None, 3},
		"Port":          {env.Facility.Part, reason.None, 2},
		"Computed":      {},
		"Token":         {secrets.Facility.Part, reason.None, 1},
		"Serve":         {zone.Facility.Part, reason.None, 1},
		"Fetch":         {web.Facility.Part | zone.Facility.Part, reason.None, 5},
		"GivenClient":   {web.Facility.Part | zone.Facility.Part, reason.None, 4},
		"far.Write":     {0, reason.None, 2},
		"near.Write":    {},
		"RacesForToken": {0, reason.Races.Of("rand.Reader").Because(reason.Secrets), 1},
		"RacesToFetch":  {web.Facility.Part | zone.Facility.Part, reason.Races.Of("http.DefaultTransport").Because(reason.Requests), 1},
	} {
		if got[name] != want {
			t.Errorf("%s: got %+v, want %+v", name, got[name], want)
		}
	}
	for _, f := range facilities.All {
		if f.Model != nil {
			checkModel(t, f.Model, prog.Models[f.Model].Pkg)
		}
	}
}

func checkModel(t *testing.T, model *facility.Model, pkg *types.Package) {
	t.Helper()
	methods := types.NewMethodSet(types.NewPointer(pkg.Scope().Lookup("State").Type()))
	for _, names := range []map[string]string{model.Calls, model.Controls} {
		for function, method := range names {
			if methods.Lookup(pkg, method) == nil {
				t.Errorf("the model of %s has no method %s", function, method)
			}
		}
	}
}

func TestNoTwoClaimOneEffect(t *testing.T) {
	for i, f := range facilities.All {
		if f.Effect() != reason.None && slices.ContainsFunc(facilities.All[:i], func(other *facility.Facility) bool { return other.Effect() == f.Effect() }) {
			t.Errorf("two facilities stand in for code that %s", f.Effect().Text())
		}
	}
}

func TestWhatIsWithinALackingFacilityLacksToo(t *testing.T) {
	if got, want := facilities.All.Lacking(facility.Package{Env: &goenv.Env{Version: "go1.24.1"}}), clock.Facility.Part|zone.Facility.Part|goroutines.Facility.Part; got&want != want || got.Has(env.Facility.Part) {
		t.Errorf("got %b, want %b", got, want)
	}
}
