package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A Report is what the benchmarks read of any command's JSON.
type Report struct {
	Functions []Function
	Files     []File
}

// A File is one that the command wrote or removed.
type File struct{ Path string }

// A Function is one entry of a report. Each command fills its own fields.
type Function struct {
	Package, Name, Position, Status, Reason string
	// Code is absent from older binaries' reports.
	Code string `json:"reason_code"`

	Rows, Dropped int
	Borders       Borders
	Comparisons   []Comparison
	Mutants       []struct{ Result string }
	Findings      []Finding

	// Kind is set on an entry of diff that is no function, such as a constant.
	Kind, Verdict string
	Bounds        []string
	Differences   []struct {
		Kind, Old, New string
		Witness        Witness
		PathTesting    string `json:"path_testing"`
		Basis          string `json:"path_testing_basis"`
	}
}

// Borders counts borders by their verdict.
type Borders struct {
	Total       int `json:"total"`
	Pinned      int `json:"pinned"`
	Unreachable int `json:"unreachable"`
	Unpinned    int `json:"unpinned"`
}

// Plus returns the sum of two counts.
func (b Borders) Plus(c Borders) Borders {
	return Borders{b.Total + c.Total, b.Pinned + c.Pinned, b.Unreachable + c.Unreachable, b.Unpinned + c.Unpinned}
}

// A Comparison is a border, with the results of its shifts.
type Comparison struct {
	Position, Verdict string
	Shifts            []struct {
		To, Result string
		Witness    *Witness
	}
}

// A Finding is a fault, with the call that shows it.
type Finding struct {
	Kind     string  `json:"kind"`
	Position string  `json:"position"`
	Message  string  `json:"message"`
	Witness  Witness `json:"witness"`
}

// A Witness is Go source that shows something.
type Witness struct {
	Setup []string `json:"setup"`
	Call  string   `json:"call"`
}

func (w Witness) String() string { return strings.Join(append(slices.Clip(w.Setup), w.Call), "; ") }

// NeedsValue begins the reason of a function that cannot be given arguments.
const NeedsValue = "needs a value of type "

var qualifier = regexp.MustCompile(`\w+\.`)

// GeneralReason returns the reason's words, without the part that is particular to one function.
func (f Function) GeneralReason() string {
	if name, ok := strings.CutPrefix(f.Reason, NeedsValue); ok {
		return NeedsValue + cmp.Or(qualifier.FindString(name), ".") + ".."
	}
	for _, start := range []string{"its new test was not written", "fencepost panicked"} {
		if strings.HasPrefix(f.Reason, start) {
			return start + " ..."
		}
	}
	return f.Reason
}

// Report runs a command of fencepost without its cache, and passes on its warnings.
func (e *Env) Report(ctx context.Context, dir, command string, args ...string) (Report, Cost, error) {
	var report Report
	run, err := Measure(Command(ctx, dir, e.Fencepost, append([]string{command, "--json", "--no-cache"}, args...)...))
	// These two exit with 1 when they find what they look for.
	if found := run.Exit == 1 && (command == "check" || command == "diff"); err != nil && !found {
		return report, run.Cost, err
	}
	fmt.Fprintf(os.Stderr, "%s", run.Stderr)
	if err := json.Unmarshal(run.Stdout, &report); err != nil {
		return report, run.Cost, fmt.Errorf("read the JSON of fencepost %s: %w", command, err)
	}
	return report, run.Cost, nil
}
