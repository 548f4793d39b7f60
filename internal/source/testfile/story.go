package testfile

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Stories writes each row as a subtest that makes a sequence of calls. Its functions are given the
// name of the *testing.T.
type Stories struct {
	// Prelude writes the statements before the subtests, and Bodies those of each.
	Prelude func(scope *literal.Scope, t string) []string
	Bodies  []func(scope *literal.Scope, t string) string
}

func (s Stories) source(test *Test, scope *literal.Scope, name string, _ bool) (string, error) {
	t, testingT := scope.Local("t"), scope.Std("testing", "T")
	var subtests strings.Builder
	prelude := s.Prelude(scope, t)
	for i, name := range rowNames(test.Rows) {
		var body string
		if scope.NeedsWideInt(func() { body = s.Bodies[i](scope, t) }) || test.Rows[i].Width == Wide {
			body = skipNarrow(scope, t, "") + body
		}
		fmt.Fprintf(&subtests, "%[1]s.Run(%s, func(%[1]s *%[3]s) {\n%s\n})\n", t, literal.Quote(name), testingT, body)
	}
	before := slices.Concat(scope.Helpers(), wrapperSettings(scope, t, subtests.String()), prelude, []string{""})
	return fmt.Sprintf("func %s(%s *%s) {\n%s%s}\n", name, t, testingT, strings.Join(before, "\n"), &subtests), scope.Err()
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
		if _, body := subtest(statement); body != nil {
			return true
		}
	}
	return false
}

// EachStory gives each of the test's stories to read.
func (s *Stored) EachStory(pkg *types.Package, read func(parser *literal.Parser, body *ast.BlockStmt)) {
	parser := literal.NewParser(s.file.fset, pkg, s.file.imports)
	for _, statement := range s.decl.Body.List {
		if _, body := subtest(statement); body != nil {
			read(parser, body)
		}
	}
}
