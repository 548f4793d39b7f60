package web

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

func TestMessagesAreReadAsTheyWereWritten(t *testing.T) {
	n := &needs.Needs{Keys: []needs.Key{
		{Kind: library.Query, Name: "page"}, {Kind: library.Header, Name: "Accept"}, {Kind: library.Cookie, Name: "session"}, {Kind: library.PathValue, Name: "id"},
		{Kind: library.Credentials, Name: "Basic"}, {Kind: library.Part, Name: "URL.Query"},
	}}
	const body = `{"a":1}` + "\n"
	for name, tt := range map[string]struct {
		input          facility.Input
		choice, method uint64
		path           string
		words, notes   []string
	}{
		"request": {newRequest(n), 0, 3, "a b", []string{"2 3", "text/*", "x", "7", "ann", "secret"}, []string{body, "PUT /a%20b?page=2+3", ""}},
		"slashes": {newRequest(n), 0, 2, "//a", []string{"", "", "", "7", "", "secret"}, []string{body, "POST //a", ""}},
		"reply":   {newReply(n), 404, 0, "", []string{"text/*"}, []string{body}},
	} {
		t.Run(name, func(t *testing.T) {
			home := types.NewPackage("p", "p")
			shape := input.ShapeOf(tt.input.Type(), home, types.SizesFor("gc", "amd64"), nil)
			want := value.Zero(&shape)
			want.Elems[fieldChoice].Bits, want.Elems[fieldMethod].Bits = tt.choice, tt.method
			want.Elems[fieldPath].Text, want.Elems[fieldBody].Text = tt.path, body
			for i, word := range tt.words {
				want.Elems[fieldWords].Elems[i].Text = word
			}
			statements, arg := tt.input.Write(literal.NewScope(home, nil), &shape, want, tt.notes, func(name string) string { return name })
			source := strings.Join(statements, "\n") + "\nsend(" + arg + ")"
			written, args := parse(t, home, source)
			if got, err := tt.input.Read(written, &shape, args); err != nil || value.Key(got) != value.Key(want) {
				t.Errorf("%s\nis read as %v, %v; want %v", source, got, err, want)
			}
			if _, err := tt.input.Read(written, &shape, []ast.Expr{ast.NewIdent("theirs")}); err == nil {
				t.Error("a variable of the user's is read as a message")
			}
		})
	}
}

// parse returns what some statements say, and the arguments of the last.
func parse(t *testing.T, home *types.Package, source string) (w facility.Written, args []ast.Expr) {
	t.Helper()
	fset := token.NewFileSet()
	fn, err := parser.ParseExprFrom(fset, "", "func() {\n"+source+"\n}", 0)
	if err != nil {
		t.Fatal(err)
	}
	w = facility.Written{Parser: literal.NewParser(fset, home, nil), Values: map[string]ast.Expr{}, Calls: map[string][]*ast.CallExpr{}}
	for _, statement := range fn.(*ast.FuncLit).Body.List {
		switch s := statement.(type) {
		case *ast.AssignStmt:
			w.Values[types.ExprString(s.Lhs[0])] = s.Rhs[0]
		case *ast.ExprStmt:
			call := s.X.(*ast.CallExpr)
			owner, _, _ := strings.Cut(types.ExprString(call.Fun), ".")
			w.Calls[owner], args = append(w.Calls[owner], call), call.Args
		}
	}
	return w, args
}
