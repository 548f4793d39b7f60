package compare_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

func (w *writer) text(depth int) string {
	if depth == 0 {
		return w.pick("s", "s", "string(b)")
	}
	x := w.text(depth - 1)
	switch w.IntN(5) {
	case 0:
		return w.either(fmt.Sprintf(`strings.TrimPrefix(%s, "a")`, x), fmt.Sprintf(`strings.TrimLeft(%s, "a")`, x), fmt.Sprintf(`strings.TrimPrefix(%s, "a"[:])`, x))
	case 1:
		return w.either("("+x+` + "b")`, `("b" + `+x+")", fmt.Sprintf(`string(append([]byte(%s), 'b'))`, x))
	case 2:
		return w.either(x+"[1:]", fmt.Sprintf("%s[min(1, len(%[1]s)):]", x), fmt.Sprintf("%s[1:len(%[1]s)]", x))
	case 3:
		return w.either(x, fmt.Sprintf("string([]byte(%s))", x), fmt.Sprintf("%s[:min(2, len(%[1]s))]", x), fmt.Sprintf("%s[0:]", x))
	}
	return x
}

func (w *writer) edit() string {
	switch x := w.text(1); w.IntN(4) {
	case 0:
		return fmt.Sprintf("if %s { return %s, nil }", w.either(x+` == ""`, "len("+x+") == 0", "len("+x+") < 2"), w.text(1))
	case 1:
		return fmt.Sprintf("if len(b) > 1 { %s }", w.either("b[0], b[1] = b[1], b[0]", "b[1], b[0] = b[0], b[1]", "b[0] = b[1]"))
	case 2:
		return fmt.Sprintf("b = %s", w.either("b[:len(b)/2]", "b[:len(b)>>1]", "b[len(b)/2:]"))
	default:
		return fmt.Sprintf(`if len(s) == 1 { return fmt.Sprintf(%s, %s), b }`, w.either(`"%q"`, `("%q")`, `"%s"`), x)
	}
}

// TestTextAgainstBruteForce covers what is named in a symbolic outcome and not spelt out: arguments,
// parts of them, and formatted text.
func TestTextAgainstBruteForce(t *testing.T) {
	const head = `import ("fmt"; "strings")
var _, _ = fmt.Sprint, strings.Cut
`
	sources, texts := randomPairs(head, *pairs/2, func(w *writer, i int) string {
		w.edited = 1 + i%3
		return fmt.Sprintf("//fencepost:assume len(s) <= 3 && len(b) <= 3\nfunc F%d(s string, b []byte) (string, []byte) {\n%s\nreturn %s, b\n}\n", i, w.edit(), w.text(2))
	})
	words := []string{""}
	for at := 0; len(words[at]) < 3; at++ {
		words = append(words, words[at]+"a", words[at]+"b")
	}
	results, all := compareAll(t, sources, nil)
	same := 0
	for name, result := range results {
		differ := false
		for _, s := range words {
			for _, b := range words {
				args := []value.Value{{Text: s}, {Text: b}}
				old, now := all[name].Old.Natively(args).Outcome, all[name].New.Natively(args).Outcome
				differ = differ || old.End != now.End || value.Key(slices.Concat(old.Results, old.Args)...) != value.Key(slices.Concat(now.Results, now.Args)...)
			}
		}
		if differ && len(result.Differences) == 0 {
			t.Errorf("no difference was found (same: %t) in\n%s", result.Same, texts[name])
		}
		same += int(term.Truth(result.Same))
	}
	if t.Logf("%d of %d are the same", same, len(results)); same < len(results)/5 || same > len(results)*9/10 {
		t.Errorf("%d of %d pairs are the same; want some of each", same, len(results))
	}
}
