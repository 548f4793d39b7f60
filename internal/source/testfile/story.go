package testfile

import (
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Story is a subtest that makes a sequence of calls.
type Story struct {
	Name string
	Width
	// Body writes its statements, given the name of the *testing.T.
	Body func(scope *literal.Scope, t string) string
}

func (test *Test) storySource(scope *literal.Scope, name string) (string, error) {
	t, testingT := scope.Local("t"), scope.Std("testing", "T")
	rows := make([]Row, len(test.Stories))
	for i, story := range test.Stories {
		rows[i].Name = story.Name
	}
	var subtests strings.Builder
	for _, line := range test.Prelude(scope, t) {
		fmt.Fprintln(&subtests, line)
	}
	for i, name := range rowNames(rows) {
		var body string
		if scope.NeedsWideInt(func() { body = test.Stories[i].Body(scope, t) }) || test.Stories[i].Width == Wide {
			body = skipNarrow(scope, t, "") + body
		}
		fmt.Fprintf(&subtests, "%[1]s.Run(%s, func(%[1]s *%[3]s) {\n%s\n})\n", t, literal.Quote(name), testingT, body)
	}
	helpers := strings.Join(append(scope.Helpers(), ""), "\n")
	return fmt.Sprintf("func %s(%s *%s) {\n%s%s}\n", name, t, testingT, helpers, &subtests), scope.Err()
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

// EachStory gives each of the test's stories to read, until one fails.
func (s *Stored) EachStory(pkg *types.Package, read func(name string, parser *literal.Parser, body *ast.BlockStmt) error) error {
	parser := literal.NewParser(s.file.fset, pkg, s.file.imports)
	for _, statement := range s.decl.Body.List {
		if name, body := subtest(statement); body != nil {
			if err := read(name, parser, body); err != nil {
				return err
			}
		}
	}
	return nil
}
