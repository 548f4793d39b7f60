package testfile

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// Stories writes each row as a subtest that makes a sequence of calls.
type Stories struct {
	// Prelude writes the statements before the subtests, given the name of the *testing.T.
	Prelude   func(scope *literal.Scope, t string) []string
	Sequences []*story.Checked
}

func (s Stories) source(test *Test, scope *literal.Scope, name string, _ bool) (string, error) {
	t, testingT := scope.Local("t"), scope.Std("testing", "T")
	prelude := s.Prelude(scope, t)
	subtests := folder{Stories: s, test: test, scope: scope, t: t, row: scope.Local("tt")}.source()
	before := slices.Concat(scope.Helpers(), wrapperSettings(scope, t, subtests), prelude, []string{""})
	return fmt.Sprintf("func %s(%s *%s) {\n%s%s}\n", name, t, testingT, strings.Join(before, "\n"), subtests), scope.Err()
}

// subtest returns the name and body of a statement that runs one.
func subtest(statement ast.Stmt) (name string, body *ast.BlockStmt) {
	expr, ok := statement.(*ast.ExprStmt)
	if !ok {
		return "", nil
	}
	call, ok := expr.X.(*ast.CallExpr)
	if !ok || len(call.Args) != 2 {
		return "", nil
	}
	name, err := strconv.Unquote(types.ExprString(call.Args[0]))
	if fn, ok := call.Args[1].(*ast.FuncLit); ok && err == nil {
		return name, fn.Body
	}
	return "", nil
}

// IsStory reports whether the test is made of stories, and has no table.
func (s *Stored) IsStory() bool {
	if _, err := layoutOf(s); err == nil {
		return false
	}
	for _, statement := range s.decl.Body.List {
		if _, body := subtest(statement); body != nil || s.file.storyTableOf(statement) != nil {
			return true
		}
	}
	return false
}

// EachStory gives each of the test's stories to read.
func (s *Stored) EachStory(pkg *types.Package, read func(parser *literal.Parser, body *ast.BlockStmt)) {
	s = s.unfolded(false)
	parser := literal.NewParser(s.file.fset, pkg, s.file.imports)
	for _, statement := range s.decl.Body.List {
		if _, body := subtest(statement); body != nil {
			read(parser, body)
		}
	}
}
