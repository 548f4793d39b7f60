package impact

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHunksTurnTheOldLinesIntoTheNew(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 0))
	// Some of these read like the lines of a patch.
	choices := []string{"a", "b", "c", "}", "", "-x", "+x", "@@ -1,1 +1,1 @@"}
	for range 2000 {
		var (
			spans [2]Span
			lines [2][]string
		)
		for side := range lines {
			for range 1 + r.IntN(14) {
				lines[side] = append(lines[side], choices[r.IntN(len(choices))])
			}
			spans[side] = Span{"f", 1, len(lines[side])}
		}
		patched := slices.Clone(lines[Old])
		for _, h := range slices.Backward(finestRuns(spans, lines)) {
			for side, span := range h.Spans {
				if !slices.Equal(h.Text[side], lines[side][span.First-1:span.Last]) {
					t.Fatalf("%q: %v does not hold %q", lines, span, h.Text[side])
				}
			}
			patched = slices.Replace(patched, h.Spans[Old].First-1, h.Spans[Old].Last, h.Text[New]...)
		}
		if !slices.Equal(patched, lines[New]) {
			t.Fatalf("%q: got %q", lines, patched)
		}
	}
}
