package testfile

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// Traits are what a stored test shows of the code that it was written for.
type Traits struct {
	// Texts are those of its own borders and conditions, and Helpers names the functions that hold the rest.
	Texts, Helpers []string
	// Params and Types are the columns of a table's arguments, and Results the types of what it expects.
	Params, Types, Results []string
	// Literals are those that a table expects.
	Literals []string
	// Calls names the function that a table calls, or all that stories call.
	Calls []string
}

// Traits describes the code under test.
func (s *Stored) Traits() (t Traits) {
	for _, label := range s.Labels() {
		for _, text := range label.placedTexts() {
			if match := inHelper.FindStringSubmatch(text); match == nil || strings.HasPrefix(match[1], s.Name+".") {
				t.Texts = append(t.Texts, inHelper.ReplaceAllString(text, ""))
			} else if !slices.Contains(t.Helpers, match[1]) {
				t.Helpers = append(t.Helpers, match[1])
			}
		}
	}
	t.Texts = slices.Compact(slices.Sorted(slices.Values(t.Texts)))
	l, err := layoutOf(s)
	if err != nil {
		for node := range ast.Preorder(s.decl.Body) {
			if call, ok := node.(*ast.CallExpr); ok && !mentions(call.Fun, testingName(s.decl)) && !slices.Contains(t.Calls, calleeName(call)) {
				t.Calls = append(t.Calls, calleeName(call))
			}
		}
		return t
	}
	t.Calls = []string{calleeName(l.call)}
	for _, column := range l.order {
		if typ := types.ExprString(l.columns[column]); slices.Contains(l.argColumns(), column) {
			t.Params, t.Types = append(t.Params, strings.TrimSuffix(column, "Arg")), append(t.Types, typ)
		} else if column == "want" {
			t.Results = append(t.Results, typ)
		}
	}
	for _, cells := range l.rows {
		if want, ok := cells["want"].(*ast.BasicLit); ok && len(want.Value) > 1 && want.Value != `""` && !slices.Contains(t.Literals, want.Value) {
			t.Literals = append(t.Literals, want.Value)
		}
	}
	return t
}
