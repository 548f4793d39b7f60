package text_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/render/text"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

func entry(pkg int, name string, why reason.Reason) report.Entry {
	return report.Entry{
		Package: fmt.Sprintf("m/p%02d", pkg), Name: name, Position: fmt.Sprintf("p%02d/%s.go:1:1", pkg, name),
		Status: report.Partial, Reason: why,
	}
}

// generated is gen's result for one package of a large module.
func generated(pkg int) report.Analysis {
	g := report.NewGen()
	add := func(e report.Entry, unpinned int) *report.Generated {
		f := report.Generated{Entry: e, Rows: 1}
		borders := []report.Border{{Verdict: report.Pinned}}
		for range unpinned {
			borders = append(borders, report.Border{Verdict: report.Unpinned})
		}
		f.SetBorders(borders)
		g.Functions = append(g.Functions, f)
		return &g.Functions[len(g.Functions)-1]
	}
	add(entry(pkg, "Load", reason.NeedsValue.Of(fmt.Sprint("T", min(pkg, 1)))), 2).Hint = fmt.Sprint("Provide a T", min(pkg, 1), ".")
	f := add(entry(pkg, "Parse", reason.TooManyPaths), 1)
	if pkg%3 == 0 {
		f.Findings = []report.Finding{{Kind: "index", Position: f.Position, Message: "out of range", Witness: literal.Witness{Call: "Parse(nil)"}}}
	}
	if pkg == 38 {
		f.Changes = []report.Change{{Witness: literal.Witness{Call: "Parse(1)"}, Old: "true", New: "false"}}
	}
	g.Files = []report.File{{Path: fmt.Sprint(pkg, "_fencepost_test.go"), Action: report.Written}}
	return g
}

// audited is audit's result for one. No test reaches those from the fifth on.
func audited(pkg int) report.Analysis {
	a := report.NewAudit()
	for i := range 10 {
		b := report.Border{Position: fmt.Sprintf("p%02d/a.go:%d:1", pkg, i), Text: "n > 0", Verdict: report.Unreached, Shifts: []report.Shift{{To: "n >= 0", Result: report.Missed}}}
		if pkg < 4 {
			b.Verdict = report.Loose
		}
		if pkg == 3 && i == 7 {
			b.Shifts[0].Call = &report.Call{Witness: literal.Witness{Call: "F7(0)"}, Outcome: "false"}
		}
		a.Add(report.Audited{Entry: entry(pkg, fmt.Sprint("F", i), reason.Files), Comparisons: []report.Border{b}})
	}
	return a
}

// checked is check's, with a finding in every tenth.
func checked(pkg int) report.Analysis {
	c := report.NewCheck()
	c.Functions = []report.Checked{{Entry: entry(pkg, "Load", reason.NeedsValue.Of(fmt.Sprint("T", pkg)))}, {Entry: entry(pkg, "Parse", reason.TooManyPaths)}}
	if f := &c.Functions[1]; pkg%10 == 0 {
		f.Findings = []report.Finding{{Kind: "index", Position: f.Position, Message: "out of range", Witness: literal.Witness{Call: "Parse(nil)"}}}
	}
	return c
}

// explained is that of paths.
func explained(pkg int) report.Analysis {
	p := report.NewPaths("lean")
	p.Functions = []report.Explained{
		report.NewExplained(entry(pkg, "Load", reason.NeedsValue.Of(fmt.Sprint("T", pkg)))), report.NewExplained(entry(pkg, "Parse", reason.TooManyPaths)),
	}
	p.Functions[1].Paths = []report.ExplainedPath{{Domain: "n > 0"}}
	return p
}

// compared is diff's. Only the last of forty has a difference, and the first five have a suspect.
func compared(pkg int) report.Analysis {
	d := &report.Diff{Functions: []report.Compared{
		{Entry: entry(pkg, "Load", reason.NeedsValue.Of(fmt.Sprint("T", pkg))), Verdict: report.Unproved, Tried: []string{"100 calls"}},
		{Entry: entry(pkg, "Parse", reason.None), Verdict: report.Same},
	}}
	contrast := report.Contrast{Witness: literal.Witness{Call: fmt.Sprintf("Call(%d)", pkg)}, Old: "true", New: "false"}
	if f := &d.Functions[1]; pkg == 39 {
		f.Verdict, f.Differences = report.Different, []report.Difference{{Kind: report.DomainError, Position: f.Position, Contrast: contrast}}
	} else if pkg < 5 {
		d.Functions[0].Suspect = &contrast
	}
	return d
}

// run returns what a run over some packages prints, having checked that merge would print the same.
func run(t *testing.T, part func(int) report.Analysis, packages int, style text.Style) string {
	t.Helper()
	var streamed, merged strings.Builder
	stream, whole := text.NewStream(&streamed, style), part(0)
	for i := 0; i < packages && packages > 1; i++ {
		if err := stream.Part(part(i)); err != nil {
			t.Fatal(err)
		}
		if i > 0 {
			if err := report.Join(whole, part(i)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := stream.End(whole); err != nil {
		t.Fatal(err)
	}
	if err := text.Write(&merged, whole, style); err != nil {
		t.Fatal(err)
	}
	if streamed.String() != merged.String() {
		t.Errorf("in parts:\n%s\nwhole:\n%s", &streamed, &merged)
	}
	return streamed.String()
}

func TestLength(t *testing.T) {
	const table, advice = "  Parse  1/2 borders pinned", "add -v or name one package"
	tests := []struct {
		name       string
		part       func(int) report.Analysis
		packages   int
		style      text.Style
		most       int
		want, omit []string
	}{
		{name: "gen", part: generated, packages: 40, most: 60, omit: []string{table, "_fencepost_test.go"}, want: []string{
			"p00/Parse.go:1:1: Parse panics: out of range\n    Parse(nil)\n", "p39/Parse.go:1:1: Parse panics", "Parse(1)\n        old: true\n",
			"   80  needs a value of type T1 (78), or the like: p01.Load and 39 more\n         Provide a T1.\n   40  has more paths",
			"Wrote 40 files.", "Met 14 findings", "run again with --accept", advice,
		}},
		{name: "gen, few packages", part: generated, packages: 3, most: 50, want: []string{table, "Wrote 2_fencepost_test.go"}, omit: []string{advice}},
		{name: "gen, verbose", part: generated, packages: 40, style: text.Style{Verbose: true}, most: 1000, want: []string{table}, omit: []string{advice}},
		{name: "gen, narrow", part: generated, packages: 40, style: text.Style{Narrow: true}, most: 1000, want: []string{table}, omit: []string{advice}},
		{name: "audit", part: audited, packages: 40, most: 40, want: []string{
			"m/p03 has 10 borders: 10 loose\n", "No test reaches any border of 36 packages: p04 (10), ",
			"Gaps to start with\np03/a.go:7:1: n > 0 is loose\n    add: F7(0)", advice,
		}},
		{name: "check", part: checked, packages: 40, most: 30, omit: []string{"Partly explored"}, want: []string{
			"p30/Parse.go:1:1: Parse panics: out of range\n    Parse(nil)\n", "   40  has more paths", "4 findings in 80 functions", "To see every reason, add -v.",
		}},
		{name: "check, verbose", part: checked, packages: 40, style: text.Style{Verbose: true}, most: 100, want: []string{"type T39: p39.Load"}, omit: []string{"add -v"}},
		{name: "paths", part: explained, packages: 60, most: 70, omit: []string{"Partly explored"}, want: []string{
			"p00/Parse.go:1:1: Parse: 1 path", "p59/Parse.go:1:1: Parse: 1 path", "Functions not explored in full\n   60  needs a value of type",
		}},
		{name: "diff", part: compared, packages: 40, most: 40, omit: []string{"100 calls", "Call(3)"}, want: []string{
			"Parse has a border that moved", "Call(39)\n      old: true\n", "Call(2)", "needs a value of type T3, or the like: ", advice,
		}},
		{name: "diff, verbose", part: compared, packages: 40, style: text.Style{Verbose: true}, most: 200, want: []string{"100 calls", "Call(4)"}, omit: []string{advice}},
		{name: "audit, one package", part: audited, packages: 1, most: 50, want: []string{"p00/a.go:9:1: n > 0 is loose"}, omit: []string{advice}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := run(t, tt.part, tt.packages, tt.style)
			if lines := strings.Count(got, "\n"); lines > tt.most {
				t.Errorf("%d lines, want at most %d", lines, tt.most)
			}
			for _, want := range tt.want {
				if !strings.Contains(got, want) {
					t.Errorf("no %q", want)
				}
			}
			for _, omit := range tt.omit {
				if strings.Contains(got, omit) {
					t.Errorf("has %q", omit)
				}
			}
			if t.Failed() {
				t.Log("\n" + got)
			}
		})
	}
}
