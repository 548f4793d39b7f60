package testfile

import (
	"fmt"
	"go/ast"
)

// SkipMark is in the output of a test that FailingOnSkip made fail.
const SkipMark = "fencepost: this was skipped"

// FailingOnSkip returns a rendered file whose tests and subtests fail where they would be
// skipped, by whatever means. Its lines keep their numbers.
func FailingOnSkip(content []byte) []byte {
	f, err := parse("", content)
	if err != nil {
		return content
	}
	var edits []edit
	watch := func(t string, body *ast.BlockStmt) {
		text := fmt.Sprintf("defer func() { if %s.Skipped() && !%[1]s.Failed() { %[1]s.Error(%q) } }();", t, SkipMark)
		edits = append(edits, edit{body.Lbrace + 1, body.Lbrace + 1, text})
	}
	for _, test := range f.Tests {
		t := testingName(test.decl)
		watch(t, test.decl.Body)
		for node := range ast.Preorder(test.decl.Body) {
			if call, ok := node.(*ast.CallExpr); ok && (calleeIs(call, "Run") || calleeIs(call, "Test")) && len(call.Args) == 2 {
				if run, ok := call.Args[1].(*ast.FuncLit); ok && mentions(run.Type, t) {
					watch(t, run.Body)
				}
			}
		}
	}
	return []byte(f.with(f.syntax.FileStart, f.syntax.FileEnd, edits...))
}
