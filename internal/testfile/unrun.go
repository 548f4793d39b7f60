package testfile

import (
	"bytes"
	"fmt"
	"go/ast"
	"os"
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

// IdleMain returns the position of a TestMain that never runs the tests, or "". It passes over
// one that only some builds have.
func IdleMain(testFiles []string) string {
	for _, path := range testFiles {
		content, _ := os.ReadFile(path) // The go command reports a file that cannot be read.
		if !bytes.Contains(content, []byte("func TestMain(")) {
			continue
		}
		f, err := parse(path, Clean(content))
		if err != nil {
			continue
		}
		constraints, _ := f.heading()
		main, found := first(f.syntax, func(fn *ast.FuncDecl) bool { return fn.Name.Name == "TestMain" && fn.Recv == nil && fn.Body != nil })
		if found && len(constraints) == 0 && !mentions(main.Body, testingName(main)) {
			return f.fset.PositionFor(main.Name.Pos(), false).String()
		}
	}
	return ""
}
