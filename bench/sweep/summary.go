package sweep

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// A tally counts functions and their borders.
type tally struct{ functions, borders, pinned int }

func (t tally) plus(u tally) tally {
	return tally{t.functions + u.functions, t.borders + u.borders, t.pinned + u.pinned}
}

func (t tally) row(label string) string {
	share := 100 * float64(t.pinned) / float64(max(t.borders, 1))
	return fmt.Sprintf("%d\t%d\t%d\t%.1f%%\t  %s\n", t.functions, t.borders, t.pinned, share, label)
}

type summary struct {
	packages       int
	wall, cpu      float64
	largest        *result
	all, withoutIO tally
	// callable is the part of withoutIO for whose parameters gen has values.
	callable tally
	statuses map[string]tally
	// reasons counts only the functions without I/O.
	reasons map[string]tally
	faults  []string
}

func summarise(results []*result, code code) *summary {
	s := &summary{packages: len(results), statuses: map[string]tally{}, reasons: map[string]tally{}}
	s.largest = slices.MaxFunc(results, func(a, b *result) int { return cmp.Compare(a.Peak, b.Peak) })
	for _, r := range results {
		s.wall, s.cpu = s.wall+r.Wall, s.cpu+r.CPU
		for _, fault := range r.Faults {
			s.faults = append(s.faults, r.Package+": "+fault)
		}
		borders := bordersByDeclaration(r.Gen.Functions, code)
		for _, f := range r.Gen.Functions {
			d := code.at(f.Position)
			s.add(f, borders[d].plus(tally{functions: 1}), d != nil && d.doesIO)
		}
	}
	return s
}

// bordersByDeclaration counts each border for the function that holds it, though
// a caller's rows may be what pins it.
func bordersByDeclaration(functions []harness.Function, code code) map[*declaration]tally {
	borders := map[*declaration]tally{}
	for _, f := range functions {
		for _, b := range f.Comparisons {
			one := tally{borders: 1}
			if b.Verdict == "pinned" {
				one.pinned = 1
			}
			borders[code.at(b.Position)] = borders[code.at(b.Position)].plus(one)
		}
	}
	return borders
}

func (s *summary) add(f harness.Function, t tally, doesIO bool) {
	s.all, s.statuses[f.Status] = s.all.plus(t), s.statuses[f.Status].plus(t)
	if !doesIO {
		reason := strings.TrimSuffix(f.Status+": "+f.GeneralReason(), ": ")
		s.withoutIO, s.reasons[reason] = s.withoutIO.plus(t), s.reasons[reason].plus(t)
		if !strings.HasPrefix(f.Reason, harness.NeedsValue) {
			s.callable = s.callable.plus(t)
		}
	}
	if f.Status == "error" || strings.Contains(f.Reason, "--timeout") {
		s.faults = append(s.faults, fmt.Sprintf("%s: %s: %.300s", f.Position, f.Name, strings.ReplaceAll(f.Reason, "\n", " ")))
	}
	if f.Dropped > 0 {
		s.faults = append(s.faults, fmt.Sprintf("%s: %s: dropped %d", f.Position, f.Name, f.Dropped))
	}
}

func (s *summary) write(out io.Writer, maxReasons int) error {
	const heading = "\nfunctions\tborders\tpinned\tshare\t  "
	text := []string{fmt.Sprintf("%d packages in %.0f s, with %.0f s of CPU. Peak memory: %d MiB, for %s.\n",
		s.packages, s.wall, s.cpu, s.largest.Peak, s.largest.Package)}
	text = append(text, heading+"\n"+s.all.row("all")+s.withoutIO.row("without I/O")+s.callable.row("without I/O, and given arguments")+heading+"status\n")
	for _, status := range []string{"complete", "partial", "skipped", "error"} {
		text = append(text, s.statuses[status].row(status))
	}
	text = append(text, heading+"reason, without I/O, by borders left\n")
	left := func(reason string) int { return s.reasons[reason].borders - s.reasons[reason].pinned }
	reasons := slices.SortedFunc(maps.Keys(s.reasons), func(a, b string) int { return cmp.Or(left(b)-left(a), cmp.Compare(a, b)) })
	for _, reason := range reasons[:min(max(maxReasons, 0), len(reasons))] {
		text = append(text, s.reasons[reason].row(reason))
	}
	table := harness.Table(out, strings.Join(text, ""))
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintln(out, strings.Join(append([]string{fmt.Sprintf("Faults: %d", len(s.faults))}, s.faults...), "\n"))
	return err
}
