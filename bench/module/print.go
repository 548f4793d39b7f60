package module

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/bench/harness"
)

func (s *summary) write(w io.Writer) error {
	results := s.Modules
	if len(results) > 1 {
		results = append(slices.Clip(results), s.Total)
	}
	var text strings.Builder
	// A table with no rows is left out.
	table := func(heading string, rows []string) {
		if len(rows) > 0 {
			_ = harness.Table(&text, heading+"\n"+strings.Join(rows, "\n")+"\n").Flush() // A Builder takes every write.
		}
	}
	each := func(results []*result, rowsOf func(*result) []string) (rows []string) {
		for _, r := range results {
			for _, row := range rowsOf(r) {
				rows = append(rows, r.Name+"\t"+row)
			}
		}
		return rows
	}
	table("module\tborders\tpinned\tshare\ttested\tidle\trows\tlines\tfindings\t  with the generated tests", each(results, genRows))
	table("borders\tpinned\tunreachable\tunpinned\t  cause", causeRows(s.Total.Gen))
	table("module\tcommand\t"+timingHeading+"  ", each(results, timingRows))
	table("module\tcommit\tdifferent\tsame\tunknown\tother\t"+timingHeading+"revert\t  subject", each(s.Modules, commitRows))
	if verdicts := s.Total.Verdicts; len(verdicts) > 0 {
		fmt.Fprintf(&text, "Functions in the commits: %s. Of those compared, %s are unknown.\n",
			verdicts, harness.Percent(verdicts["unknown"], verdicts["different"]+verdicts["same"]+verdicts["unknown"]))
	}
	if reverts := s.Total.Reverts; len(reverts) > 0 {
		fmt.Fprintf(&text, "Reverts of %d fixes: %s.\n", reverts.total(), reverts)
	}
	fmt.Fprintf(&text, "%s; Go's build cache: %s\n", s.Machine, s.GoCache)
	for _, problem := range s.Total.Problems {
		fmt.Fprintln(&text, "FAIL", problem)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (c counts) String() string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(c)) {
		parts = append(parts, fmt.Sprint(c[key], " ", key))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

func outcome(failing []string) string {
	if len(failing) == 0 {
		return "all pass"
	}
	return fmt.Sprintf("%d failing: %.100s", len(failing), strings.Join(failing, " "))
}

func genRows(r *result) []string {
	g := r.Gen
	if g == nil || g.Unfinished && g.Borders.Total == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d\t%d\t%s\t%d\t%d\t%d\t%d\t%d\t  %s", g.Borders.Total, g.Borders.Pinned, harness.Percent(g.Borders.Pinned, g.Borders.Total),
		g.Tested, g.Idle, g.Rows, g.Lines, len(g.Findings), outcome(g.Failing))}
}

// causeRows puts first the cause that leaves most borders unpinned.
func causeRows(g *generation) (rows []string) {
	if g == nil {
		return nil
	}
	for _, cause := range slices.SortedFunc(maps.Keys(g.Causes), func(a, b string) int {
		return cmp.Or(g.Causes[b].Unpinned-g.Causes[a].Unpinned, cmp.Compare(a, b))
	}) {
		if b := g.Causes[cause]; b.Total > 0 {
			rows = append(rows, fmt.Sprintf("%d\t%d\t%d\t%d\t  %s", b.Total, b.Pinned, b.Unreachable, b.Unpinned, cause))
		}
	}
	return rows
}

const timingHeading = "wall s\tCPU s\tpeak MiB\ttree MiB\tx wall\t"

// beside returns the cells of timingHeading. The last is the wall time over a yardstick's.
func (t timing) beside(yardstick timing) string {
	least, ratio := "", "-"
	if t.Unfinished {
		least = ">"
	}
	if yardstick.Wall > 0 && !yardstick.Unfinished {
		ratio = fmt.Sprintf("%s%.2f", least, t.Wall/yardstick.Wall)
	}
	return fmt.Sprintf("%s%.2f\t%.2f\t%s\t%s\t%s\t", least, t.Wall, t.CPU, harness.MiB(t.Peak), harness.MiB(t.TreePeak), ratio)
}

func timingRows(r *result) (rows []string) {
	row := func(command string, t, yardstick timing, note string) {
		if t.Wall > 0 {
			rows = append(rows, command+"\t"+t.beside(yardstick)+"  "+note)
		}
	}
	row("go test", r.Test.timing, timing{}, outcome(r.Test.Failing))
	if r.Gen != nil {
		row("gen", r.Gen.timing, r.Test.timing, "")
		row("gen, unchanged", r.Gen.Unchanged, r.Gen.timing, "beside the cold gen")
	}
	if r.Check != nil {
		row("check", r.Check.timing, r.Test.timing, fmt.Sprint("findings: ", len(r.Check.Findings)))
	}
	if a := r.Audit; a != nil {
		row("audit", a.Cold, r.Test.timing, fmt.Sprintf("shifts: %s; other mutants: %s", a.Shifts, a.Mutants))
		row("audit, unchanged", a.Unchanged, a.Cold, "beside the cold audit")
	}
	for _, e := range r.Edits {
		row("go test, edited", e.Test, timing{}, e.Function)
		row("gen, edited", e.Gen, e.Test, "beside go test, edited")
	}
	if e := r.Edit; e != nil {
		row("gen, median edit", e.Gen, e.Test, e.Function)
	}
	return rows
}

func commitRows(r *result) (rows []string) {
	for _, c := range r.Commits {
		different, same, unknown := c.Verdicts["different"], c.Verdicts["same"], c.Verdicts["unknown"]
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%d\t%d\t%s%s\t  %.50s", c.Name, different, same, unknown, len(c.Entries)-different-same-unknown,
			c.Diff.beside(r.Test.timing), cmp.Or(c.Revert, "-"), c.Subject))
	}
	return rows
}
