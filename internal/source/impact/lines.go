package impact

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

var hunkHeader = regexp.MustCompile(`^@@ -(\d+),\d+ \+(\d+),`)

// differingRuns compares lines without their indentation, so that wrapping a block in a
// condition changes only the lines of the condition.
func differingRuns(spans [2]Span, lines [2][]string) (hunks []*Hunk) {
	var trimmed [2][]byte
	for side := range lines {
		for _, line := range lines[side] {
			trimmed[side] = append(trimmed[side], strings.TrimSpace(line)+"\n"...)
		}
	}
	var (
		at   [2]int
		open *Hunk
	)
	patch := strings.Split(string(diff.Diff("old", trimmed[Old], "new", trimmed[New])), "\n")
	for _, line := range patch[min(3, len(patch)):] {
		side := Side(strings.IndexByte("-+", (line + " ")[0]))
		if header := hunkHeader.FindStringSubmatch(line); header != nil {
			for side := range at {
				first, _ := strconv.Atoi(header[side+1]) // The pattern allows only digits.
				at[side] = first - 1
			}
			open = nil
			continue
		}
		if side < 0 {
			at[Old], at[New], open = at[Old]+1, at[New]+1, nil
			continue
		}
		if open == nil {
			open = &Hunk{}
			for side, span := range spans {
				open.Spans[side] = Span{span.File, span.First + at[side], span.First + at[side] - 1}
			}
			hunks = append(hunks, open)
		}
		open.Text[side] = append(open.Text[side], lines[side][at[side]])
		open.Spans[side].Last++
		at[side]++
	}
	return hunks
}

// finestRuns compares each run again. Only lines that are unique anchor a comparison, and a
// lone brace may be that within a run.
func finestRuns(spans [2]Span, lines [2][]string) (hunks []*Hunk) {
	for _, h := range differingRuns(spans, lines) {
		if h.Spans == spans || len(h.Text[Old]) == 0 || len(h.Text[New]) == 0 {
			hunks = append(hunks, h)
		} else {
			hunks = append(hunks, finestRuns(h.Spans, h.Text)...)
		}
	}
	return hunks
}

// changedLines compares a file with its old version, which may have had another path.
func changedLines(overlay load.Overlay, oldPath, path string) []*Hunk {
	var (
		spans [2]Span
		lines [2][]string
	)
	old, _ := overlay.ReadFile(oldPath) // One that is absent is empty.
	now, _ := os.ReadFile(path)
	for side, content := range [][]byte{old, now} {
		lines[side] = slices.Collect(strings.Lines(string(content)))
		spans[side] = Span{path, 1, len(lines[side])}
	}
	if len(old) == 0 {
		return []*Hunk{{Spans: spans, Text: lines, Whole: true}}
	}
	return finestRuns(spans, lines)
}

// withCode drops the hunks that change only comments or layout, unless that is all of them:
// within a raw string, what looks like those is not.
func withCode(hunks []*Hunk) []*Hunk {
	kept := slices.DeleteFunc(slices.Clone(hunks), func(h *Hunk) bool {
		code := func(side Side) string {
			return tokens([]byte(strings.Join(h.Text[side], "\n")), 0, nil)
		}
		return code(Old) == code(New)
	})
	if len(kept) == 0 {
		return hunks
	}
	return kept
}
