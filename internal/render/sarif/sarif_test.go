package sarif

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// standardSchema reads the schema from the library's source. Its own Validate would check what
// it writes of a log, and not our bytes.
var standardSchema = sync.OnceValues(func() (*gojsonschema.Schema, error) {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		return nil, err
	}
	_, text, _ := strings.Cut(string(source), "`")
	return gojsonschema.NewSchema(gojsonschema.NewStringLoader(strings.TrimRight(text, "`\n")))
})

// written returns the results for a module below the root of a repository, once they
// are seen to fit the schema.
func written(t *testing.T, result report.Analysis, name, source string) []*sarif.Result {
	t.Helper()
	root := t.TempDir()
	dir := filepath.Join(root, "my módule")
	must(t, os.Mkdir(filepath.Join(root, ".git"), 0o700))
	must(t, os.Mkdir(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600))
	var out bytes.Buffer
	must(t, Write(&out, result, Options{Dir: dir, Version: "v1", Warn: func(warning string) { t.Error(warning) }}))
	log, err := sarif.FromBytes(out.Bytes(), sarif.WithStrictValidation())
	must(t, err)
	standard, err := standardSchema()
	must(t, err)
	verdict, err := standard.Validate(gojsonschema.NewBytesLoader(out.Bytes()))
	if must(t, err); !verdict.Valid() {
		t.Error(verdict.Errors())
	}
	if !*log.Runs[0].Invocations[0].ExecutionSuccessful || !IsOwn(out.Bytes()) {
		t.Error("the log would be refused")
	}
	return log.Runs[0].Results
}

func checked(call string, positions ...string) *report.Check {
	c := report.NewCheck()
	for _, position := range positions {
		c.Functions = append(c.Functions, report.Checked{
			Entry:    report.Entry{Package: "m", Name: "F", Position: position, Status: report.Error, Reason: reason.Fault.Of("why")},
			Findings: []report.Finding{{Kind: "division", Position: position, Message: "by zero", Witness: literal.Witness{Call: call}}},
		})
	}
	return c
}

func fingerprints(results []*sarif.Result) (all []string) {
	for _, r := range results {
		all = append(all, r.PartialFingerprints[fingerprintKey]+" "+r.PartialFingerprints[gitHubKey])
	}
	return all
}

func TestLocationAndMessage(t *testing.T) {
	results := written(t, checked("F[int](T{N: 1})", "a.go:2:32", "a.go:2:32"), "a.go", "package m\nfunc F(n int) { _ = \"😀é\"[1/n] }\n")
	if len(results) != 1 {
		t.Fatalf("got %d results for one fault", len(results))
	}
	at := results[0].Locations[0].PhysicalLocation
	if uri, column := *at.ArtifactLocation.URI, *at.Region.StartColumn; uri != "my%20m%C3%B3dule/a.go" || column != 29 {
		t.Errorf("got %s, column %d", uri, column)
	}
	if got := *results[0].Message.Text; got != "F panics: by zero\nF\\[int\\](T{{N: 1}})" {
		t.Errorf("got %q", got)
	}
}

func TestFingerprintsOutliveEdits(t *testing.T) {
	before := fingerprints(written(t, checked("F(0)", "a.go:3:7", "a.go:4:7", "a.go:7:7"), "a.go",
		"package m\nfunc F(n int) {\n_ = 1/n\n_ = 1/n\n}\nfunc G(n int) {\n_ = 1/n\n}\n"))
	if before[0] != "56b7d2c1798cdd92a1c2d7e13db74378 56b7d2c1798cdd92:1" || len(slices.Compact(slices.Sorted(slices.Values(before)))) != 3 {
		t.Errorf("want three, and the first as it has always been; got %q", before)
	}
	// F is put right, and G is moved, laid out afresh and saved on Windows.
	after := fingerprints(written(t, checked("G(0)", "b.go:5:8"), "b.go", "\ufeffpackage m\r\n\r\n// G.\r\nfunc G(n int) {\r\n\t_ = 1 / n\r\n}\r\n"))
	if after[0] != before[2] {
		t.Errorf("got %s, want %s", after[0], before[2])
	}
}

func TestEachCommandHasItsRules(t *testing.T) {
	const at = "a.go:1:1"
	entry := report.Entry{Package: "m", Name: "F", Position: at}
	loose := report.Border{Position: at, Text: "n > 1", Verdict: report.Loose, Shifts: []report.Shift{{Result: report.Missed, Call: &report.Call{}}}}
	var got []string
	for _, result := range []report.Analysis{
		report.NewCheck(),
		&report.Audit{Functions: []report.Audited{{Entry: entry, Comparisons: []report.Border{loose, {Verdict: report.Pinned}}, Unentered: []report.Path{{}}}}},
		&report.Diff{Functions: []report.Compared{
			{Entry: entry, Verdict: report.Different, Differences: []report.Difference{{Kind: report.DomainError, Position: at}}},
			{Entry: entry, Verdict: report.Unproved}, {Entry: entry, Verdict: report.Same},
		}},
		&report.Gen{Functions: []report.Generated{{Entry: entry, Changes: []report.Change{{}}}}, Stale: []report.Staleness{{Position: at}}},
		&report.Paths{Functions: []report.Explained{{Entry: entry, Constants: []report.Constant{{Position: at}}}}},
	} {
		for _, r := range written(t, result, "a.go", "package m\n") {
			got = append(got, *r.RuleID)
		}
	}
	want := []string{"audit/loose", "audit/unentered", "diff/domain", "diff/unknown", "gen/changed", "gen/stale", "paths/constant"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
