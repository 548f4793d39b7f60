package text

import (
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

func markdown(t *testing.T, d *report.Diff) string {
	t.Helper()
	var out strings.Builder
	if err := WriteMarkdown(&out, d); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func differing(name, call string) report.Compared {
	return report.Compared{Entry: report.Entry{Name: name}, Verdict: report.Different, Differences: []report.Difference{{
		Kind: report.DomainError, Contrast: report.Contrast{Witness: literal.Witness{Call: call}},
	}}}
}

func TestMarkdownKeepsSourceAsText(t *testing.T) {
	bounds := []string{"a|b <i> @me"}
	got := markdown(t, &report.Diff{
		Base:      "a`b",
		Functions: []report.Compared{differing("F", "F(\"```\")"), {Entry: report.Entry{Name: "G"}, Verdict: report.Same, Bounds: bounds}},
		Hunks:     []report.HunkVerdict{{Verdict: report.Same, Bounds: bounds}},
	})
	for _, want := range []string{
		"Compared with `` a`b ``.",
		"````go\nF(\"```\")\n",
		"| `G` | same | given a\\|b \\<i\\> `@`me |\n",
		"alters nothing, given a|b \\<i\\> `@`me.\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	d := &report.Diff{}
	for range 100 {
		d.Functions = append(d.Functions, differing("F", strings.Repeat("x", 1000)))
	}
	if got := markdown(t, d); len(got) > 65_536 || !strings.Contains(got, "too long for a comment") || strings.Count(got, "```")%2 != 0 {
		t.Errorf("got %d bytes, which end in %q", len(got), got[len(got)-200:])
	}
}
