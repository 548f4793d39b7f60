package testfile

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strconv"
)

// IdleMain returns the position of a TestMain that passes without running the tests, or "". It
// passes over one that only some builds have. It reads the environment through getenv.
func IdleMain(testFiles []string, getenv func(name string) string) string {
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
		if !found || len(constraints) > 0 {
			continue
		}
		// It may set the environment that it asks about, or load it from a file.
		if (calls(main, "Setenv") || calls(main, "Load")) && mentions(main.Body, testingName(main)) {
			continue
		}
		if (&opening{getenv, map[string]string{}}).isIdle(main.Body, testingName(main)) {
			return f.fset.PositionFor(main.Name.Pos(), false).String()
		}
	}
	return ""
}

// opening follows a TestMain up to its use of the *testing.M, as far as only the environment decides.
type opening struct {
	getenv func(string) string
	// known has the values of local variables. A boolean is "true" or "false".
	known map[string]string
}

func (o *opening) isIdle(body *ast.BlockStmt, m string) bool {
	for _, statement := range body.List {
		branch, isIf := statement.(*ast.IfStmt)
		if !isIf {
			if isUsed := mentions(statement, m); isUsed || passes(statement) {
				return !isUsed
			}
			o.assign(statement)
			continue
		}
		o.assign(branch.Init)
		switch holds, isKnown := o.eval(branch.Cond); {
		case holds == "true" && !mentions(branch.Body, m) && slices.ContainsFunc(branch.Body.List, passes):
			return true
		case isKnown && holds == "false" && branch.Else == nil:
		case mentions(branch, m):
			return false
		default:
			o.assign(branch)
		}
	}
	return true
}

// passes reports whether a statement ends TestMain with success.
func passes(statement ast.Stmt) bool {
	_, returns := statement.(*ast.ReturnStmt)
	return returns || callIn(statement) != nil && types.ExprString(callIn(statement)) == "os.Exit(0)"
}

// assign notes what a statement gives to variables, and forgets those that it only may set.
func (o *opening) assign(statement ast.Stmt) {
	if statement == nil {
		return
	}
	for node := range ast.Preorder(statement) {
		assign, ok := node.(*ast.AssignStmt)
		if !ok {
			continue
		}
		text, isKnown := o.eval(assign.Rhs[0])
		for _, target := range assign.Lhs {
			delete(o.known, types.ExprString(target))
		}
		if isKnown && assign == statement && (assign.Tok == token.DEFINE || assign.Tok == token.ASSIGN) {
			if o.known[types.ExprString(assign.Lhs[0])] = text; len(assign.Lhs) > len(assign.Rhs) {
				o.known[types.ExprString(assign.Lhs[1])] = strconv.FormatBool(text != "")
			}
		}
	}
}

func (o *opening) eval(expr ast.Expr) (text string, isKnown bool) {
	switch e := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.Ident:
		text, isKnown = o.known[e.Name]
	case *ast.CallExpr:
		if called := types.ExprString(e.Fun); (called == "os.Getenv" || called == "os.LookupEnv") && len(e.Args) == 1 {
			if name, ok := o.eval(e.Args[0]); ok {
				return o.getenv(name), true
			}
		}
	case *ast.UnaryExpr:
		if x, ok := o.eval(e.X); ok && e.Op == token.NOT {
			return strconv.FormatBool(x == "false"), true
		}
	case *ast.BinaryExpr:
		x, hasX := o.eval(e.X)
		y, hasY := o.eval(e.Y)
		switch decisive := strconv.FormatBool(e.Op == token.LOR); {
		case (e.Op == token.LOR || e.Op == token.LAND) && (x == decisive || y == decisive):
			return decisive, true
		case !hasX || !hasY:
		case e.Op == token.LOR || e.Op == token.LAND:
			return x, true
		case e.Op == token.EQL || e.Op == token.NEQ:
			return strconv.FormatBool(x == y == (e.Op == token.EQL)), true
		}
	}
	return text, isKnown
}
