package paths_test

import (
	"fmt"
	"go/token"
	"go/types"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/command/paths/testdata/quoted"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/report"
)

// evaluate reads an expression of a quoted table for one input. The calls in it are made natively.
func evaluate(t *testing.T, text, s string, n int) string {
	t.Helper()
	bracket := strings.Contains(s, "(")
	text = strings.NewReplacer(
		`strings.HasPrefix(s, "a")`, strconv.FormatBool(strings.HasPrefix(s, "a")),
		`strings.Contains(s, "(")`, strconv.FormatBool(bracket),
		`utf8.RuneCountInString(s)`, strconv.Itoa(utf8.RuneCountInString(s)),
		`c == '(' /* in some round */`, strconv.FormatBool(bracket),
		`c != '(' /* in every round */`, strconv.FormatBool(!bracket),
		`err != nil /* Recurs(s+"(", 0) */`, "true",
		`12 / n panics`, "n == 0",
	).Replace(text)
	text = regexp.MustCompile(`\bn\b`).ReplaceAllLiteralString(text, fmt.Sprintf("(%d)", n))
	text = regexp.MustCompile(`\bs\b`).ReplaceAllLiteralString(text, strconv.Quote(s))
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return result.Value.String()
}

func outcomeOf(f func(string, int) (int, error), s string, n int) (outcome string) {
	defer func() {
		if recover() != nil {
			outcome = "that panic"
		}
	}()
	result, _ := f(s, n)
	return strconv.Itoa(result)
}

// The first row that holds for an input gives what the compiled code does, in full and in brief.
func TestQuotedTablesAgreeWithTheCode(t *testing.T) {
	explained, r := open(t, "quoted")(strategy.Path), rand.New(rand.NewPCG(1, 1))
	for name, native := range map[string]func(string, int) (int, error){
		"Guards": quoted.Guards, "Cases": quoted.Cases, "Scans": quoted.Scans, "Recurs": quoted.Recurs, "Divides": quoted.Divides,
	} {
		rows := explained[name].Paths
		if slices.ContainsFunc(rows, func(row report.ExplainedPath) bool { return !row.AsWritten || row.Outcome == "" }) {
			t.Errorf("%s has a row that is not quoted, or not confirmed: %+v", name, rows)
		}
		for range 150 {
			s, n := "", r.IntN(8)-2
			for range r.IntN(5) {
				s += []string{"a", "(", "é", "\xff"}[r.IntN(4)]
			}
			full := slices.IndexFunc(rows, func(row report.ExplainedPath) bool { return evaluate(t, row.Domain, s, n) == "true" })
			brief := slices.IndexFunc(rows, func(row report.ExplainedPath) bool { return evaluate(t, row.Brief, s, n) == "true" })
			if full < 0 || brief != full {
				t.Fatalf("%s(%q, %d) is in row %d, and in brief in row %d: %+v", name, s, n, full+1, brief+1, rows)
			}
			got, _, isResult := strings.Cut(rows[full].Computation, ", ")
			if isResult {
				got = evaluate(t, got, s, n)
			}
			if want := outcomeOf(native, s, n); got != want {
				t.Fatalf("%s(%q, %d) = %s, but row %d gives %s: %+v", name, s, n, want, full+1, got, rows)
			}
		}
	}
}
