package instrument

import (
	"go/token"
	"regexp"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

func TestFencesStandBeforeEveryWayToAnEffect(t *testing.T) {
	fence := regexp.MustCompile(`fencepostProbeRun\.Fence\(\d+, \d+\);\s*(.*)`)
	for body, follows := range map[string]string{
		"n++\nharm()":                                     "harm()",
		"if n > 0 {\nharm()\n}":                           "harm()",
		"if n > 0 {\n} else if harm() {\n}":               "if ",
		"for ; n > 0; harm() {\n}":                        "for ",
		"switch {\ncase n > 0:\ncase harm():\n}":          "switch ",
		"switch {\ncase n > 0:\nharm()\n}":                "harm()",
		"defer func() {\nharm()\n}()":                     "harm()",
		"outer:\nfor harm() {\nbreak outer\n}":            "outer:",
		"goto last\nlast:\nharm()":                        "",
		"_ = func() bool { return n > 0 && harm() }\nn++": "return ",
	} {
		text := "package p\n\nfunc harm() bool { return true }\n\nfunc f(n int) {\n" + body + "\n}\n"
		src := source(t, text)
		at := src.Files[0].FileStart + token.Pos(strings.LastIndex(text, "harm()")+len("harm"))
		rewritten := string(Find(src).Rewrite("probe", Fences{at: value.Elsewhere})["p.go"])
		_, rest, _ := strings.Cut(rewritten, "func f(")
		if follows == "" {
			// A goto could jump over any later place.
			rest, _, _ = strings.Cut(rest, "\n")
		}
		if found := fence.FindAllStringSubmatch(rest, -1); len(found) != 1 || !strings.HasPrefix(found[0][1], follows) {
			t.Errorf("want one fence, before %q, in:\n%s", follows, rewritten)
		}
	}
}
