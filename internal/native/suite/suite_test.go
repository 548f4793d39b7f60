package suite

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

func TestShop(t *testing.T) {
	f := mustLoad(t, "shop", ".")
	result := f.check(t)
	if result.Tests != 24 || len(result.Flaky) > 0 {
		t.Errorf("got %d tests and the flaky ones %q, want 24 and none", result.Tests, result.Flaky)
	}

	adult := f.site(t, "Adult", "age >= 18")
	want := border.Reach{Site: adult, True: 1, False: 1, Below: 6, Above: 12, X: 12, Y: 18}
	if got := result.Sites[adult].Reach; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}

	for id, want := range map[border.ID]*Slack{
		adult:                               {Extent{By: 5, Value: "13"}, Extent{By: 12, Value: "30"}},
		f.site(t, "Senior", "65 < age"):     {Extent{By: 5, Value: "60"}, Extent{By: 4, Value: "69"}},
		f.site(t, "Touched", "n > 10"):      {Extent{By: 7, Value: "3"}, Extent{By: 29, Value: "39"}},
		f.site(t, "Warm", "degrees > 20.5"): {Extent{By: 10.25, Value: "10.25"}, Extent{By: 9.5, Value: "30", Open: true}},
		f.site(t, "Fits", "size <= room"):   {Extent{By: 7}, Extent{Bound: Unbounded}},
		f.site(t, "Halve", "n > 0"):         {Extent{Value: "0"}, Extent{Bound: Unbounded}},
		f.site(t, "Pinned", "n >= 18"):      nil,
	} {
		if diff := cmp.Diff(want, result.Sites[id].Slack); diff != "" {
			t.Errorf("the slack in %s: -want +got:\n%s", f.Package.Sites.Sites[id].Func, diff)
		}
	}

	sites := []border.ID{f.site(t, "Grade", "n < 0"), f.site(t, "Grade", "bonus"), f.site(t, "Grade", "passes()")}
	for decisions, want := range map[string]bool{"T": true, "FTF": true, "FTT": false, "FF": false, "FT": false, "": false} {
		var path []border.Side
		for i, decision := range decisions {
			path = append(path, border.Side{Site: sites[i], Holds: decision == 'T'})
		}
		if entered, known := result.Entered("Grade", path); entered != want || !known {
			t.Errorf("path %q: got %t, known %t, want %t", decisions, entered, known, want)
		}
	}
	if _, known := result.Entered("Halve", nil); known {
		t.Error("the paths of a loop are said to be known")
	}
}

func needCgo(t *testing.T) {
	t.Helper()
	if output, _ := exec.CommandContext(t.Context(), "go", "env", "CGO_ENABLED").Output(); strings.TrimSpace(string(output)) != "1" {
		t.Skip("cgo is off")
	}
}

func TestProbesDoNotRace(t *testing.T) {
	needCgo(t)
	f := mustLoad(t, "shop", ".")
	t.Parallel()
	f.TestFlags = []string{"-race", "-run", "Parallel"}
	shared := f.site(t, "Shared", "n > 100")
	f.Mutants = f.Package.Sites.Sites[shared].Shifts()
	result, err := f.run(t.Context(), t)
	must(t, err)
	site := result.Sites[shared]
	if site.Reach.True != 4 || site.Reach.False != 4 || describe(site.Trials[border.ShiftOf(shared, 1)]) != "TestParallelB failure" || f.warnings != nil {
		t.Errorf("got %+v and the warnings %q", site, f.warnings)
	}
}

func TestMutantsOtherThanShifts(t *testing.T) {
	f := mustLoad(t, "awkward", "./others")
	t.Parallel()
	sites := f.Package.Sites.Sites
	f.Mutants = slices.DeleteFunc(slices.Concat(sites[0].Mutants, sites[1].Mutants), func(m border.Mutant) bool { return m.Operator == border.Shift })
	result, err := f.run(t.Context(), t)
	must(t, err)
	var got []string
	for _, m := range f.Mutants {
		got = append(got, instrument.Describe(&sites[m.Site], m)+": "+describe(result.Sites[m.Site].Trials[m]))
	}
	if diff := cmp.Diff([]string{"n: missed", "0: TestMinutes failure", "false: TestShort failure", "true: untouched"}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestCgo(t *testing.T) {
	needCgo(t)
	f := mustLoad(t, "awkward", "./cgo")
	t.Parallel()
	if f.check(t); !f.Package.Cgo || f.Package.SSA != nil {
		t.Error("the package is not marked as cgo")
	}
}

func TestFlakyTestGivesNoCatch(t *testing.T) {
	for name, failsAt := range map[string]byte{"at once": 0, "later": 1} {
		t.Run(name, func(t *testing.T) {
			coin := listen(t, "COIN")
			go func() {
				for toss := byte(0); ; toss++ {
					conn, err := coin.Accept()
					if err != nil {
						return
					}
					if toss%2 == failsAt {
						_, _ = conn.Write([]byte{1})
					}
					_ = conn.Close()
				}
			}()
			if got := mustLoad(t, "awkward", "./flaky").check(t).Flaky; !slices.Equal(got, []string{"TestShaky"}) {
				t.Errorf("got the flaky tests %q", got)
			}
		})
	}
}

func TestShiftChangesNothingAndARefusalIsNoCatch(t *testing.T) {
	if !sandbox.Notices() {
		t.Skip("no supervisor can run here")
	}
	outside := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(outside, nil, 0o600))
	t.Setenv("OUTSIDE", outside)
	mustLoad(t, "awkward", "./deletes").check(t)
	if info, err := os.Stat(outside); err != nil || info.Mode() != 0o600 || info.Size() != 0 {
		t.Errorf("the file outside is now %v, %v", info, err)
	}
}

// It mostly waits for clocks to run out, so the tests that mostly build run beside it.
func TestCutOffIsNoCatch(t *testing.T) {
	f := mustLoad(t, "awkward", "./cutoff")
	t.Parallel()
	f.Slack = false
	f.check(t)
}

func TestNetworkIsClosedUnlessAskedFor(t *testing.T) {
	if !sandbox.Notices() {
		t.Skip("no supervisor can run here")
	}
	service, err := net.Listen("unix", filepath.Join(t.TempDir(), "s"))
	must(t, err)
	defer func() { must(t, service.Close()) }()
	t.Setenv("SERVICE", service.Addr().String())
	f := mustLoad(t, "awkward", "./offline")
	f.check(t, "TestService tries to reach "+service.Addr().String()+" (--network allows that)")

	f.Network = true
	result, err := f.run(t.Context(), t)
	must(t, err)
	for fn, want := range map[string]string{"Report": "missed", "Big": "TestService failure"} {
		id := f.site(t, fn, "n > 2")
		if got := describe(result.Sites[id].Trials[border.ShiftOf(id, -1)]); got != want {
			t.Errorf("%s: got %s, want %s", fn, got, want)
		}
	}
}

func TestTestsThatWriteGetACopy(t *testing.T) {
	var warnings []string
	if sandbox.ConfinesWrites() {
		warnings = []string{"they run in a copy"}
	}
	must(t, os.MkdirAll(filepath.Join(modules, "fixtures", "a.txt"), 0o700))
	mustLoad(t, "awkward", "./writes").check(t, warnings...)
}

func TestTestThatWritesElsewhereIsLeftOut(t *testing.T) {
	if !sandbox.ConfinesWrites() {
		t.Skip("writing is not confined here")
	}
	t.Setenv("OUTSIDE", filepath.Join(t.TempDir(), "file"))
	mustLoad(t, "awkward", "./outside").check(t, "TestBig ")
}

func TestTestThatFeelsProbesIsLeftOut(t *testing.T) {
	result := mustLoad(t, "awkward", "./allocs").check(t, "TestAllocs "+reason.FeelsProbes.Text())
	if _, known := result.Entered("Kind", nil); known {
		t.Error("a path is known not to be entered, though a test was cut short")
	}
}

func TestSlowSuiteIsPooled(t *testing.T) { mustLoad(t, "awkward", "./slow").check(t) }

func TestHeavySuiteGetsLessSlack(t *testing.T) {
	f := mustLoad(t, "awkward", "./heavy")
	result := f.check(t)
	for id, want := range map[border.ID]*Slack{
		f.site(t, "Started", "n > 1"): {Extent{Bound: Unbounded}, Extent{Bound: AtLeast, By: 3, Value: "4"}},
		// Parallel tests visit it, which does not make it start-up code.
		f.site(t, "Large", "n > 10"): {Extent{By: 7, Value: "3"}, Extent{Bound: AtLeast, By: 19, Value: "29"}},
	} {
		if diff := cmp.Diff(want, result.Sites[id].Slack); diff != "" {
			t.Errorf("the slack in %s: -want +got:\n%s", f.Package.Sites.Sites[id].Func, diff)
		}
	}
}

func TestFlagsReachTheTests(t *testing.T) {
	f := mustLoad(t, "awkward", "./flags")
	f.Tags = "extra"
	t.Setenv("GOFLAGS", "-short")
	f.TestFlags = []string{"-run", "Chosen/yes", "-count=1", "--timeout", "1m", "-cover", "-size", "2"}
	f.check(t, "-cover has no effect")
}

func TestBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"-run":          "-run needs a value",
		"-fuzz F":       "-fuzz cannot be used",
		"-timeout soon": "-timeout: time: invalid duration",
		"-short ./...":  "./... is not a test flag",
	} {
		if _, err := parseFlags("", strings.Fields(args), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}

func TestPackageWithoutTests(t *testing.T) {
	if result := mustLoad(t, "awkward", "./untested").check(t); result.Tests != 0 || result.Sites[0].Reach != (border.Reach{}) {
		t.Errorf("got %+v", result)
	}
}

func TestFailingTestsAreNamed(t *testing.T) {
	_, err := mustLoad(t, "awkward", "./failing").run(t.Context(), t)
	failing, ok := errors.AsType[*FailingError](err)
	if !ok || !slices.Equal(failing.Tests, []string{"TestBad"}) || !strings.Contains(failing.Output, "p_test.go:6: the sum is off") {
		t.Errorf("got %v", err)
	}
}

func TestTestThatTimesOutIsNamed(t *testing.T) {
	f := mustLoad(t, "awkward", "./slow")
	f.TestFlags = []string{"-timeout=30ms", "-run=NoLeaks"}
	_, err := f.run(t.Context(), t)
	if failing, ok := errors.AsType[*FailingError](err); !ok || !strings.Contains(failing.Output, "TestNoLeaks") {
		t.Errorf("got %v", err)
	}
}

func TestCompilerSpeaksOfTheFilesAsWritten(t *testing.T) {
	_, err := mustLoad(t, "awkward", "./broken").run(t.Context(), t)
	if err == nil || !strings.Contains(err.Error(), "p_test.go:5:33: undefined: missing") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsEveryProcess(t *testing.T) {
	watch := listen(t, "WATCH")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() {
		defer cancel()
		conn, err := watch.Accept()
		if err == nil {
			cancel()
			_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
			_, err = io.ReadAll(conn)
			_ = conn.Close()
		}
		ended <- err
	}()
	if _, err := mustLoad(t, "awkward", "./stuck").run(ctx, t); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if errors.Is(<-ended, os.ErrDeadlineExceeded) {
		t.Error("a process that a test started is still running")
	}
}
