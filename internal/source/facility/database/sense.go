package database

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// The keys of code that asks more of a driver than to run statements.
const (
	begins   = "begins"
	prepares = "prepares"
	// lists is for a slice that is an argument, which some drivers accept.
	lists = "lists"
)

// sense notes the rows that the code scans.
func sense(s needs.Scan, node ast.Node) {
	switch node := node.(type) {
	case *ast.CompositeLit:
		// Such a list is on its way to Scan, perhaps in another function.
		if targets := targetsIn(s, node); len(targets) > 1 {
			notePositional(s, targets)
		}
	case *ast.CallExpr:
		senseCall(s, node)
	}
}

func senseCall(s needs.Scan, call *ast.CallExpr) {
	switch callee := typeutil.Callee(s.Info, call).(type) {
	case *types.Builtin:
		if callee.Name() == "append" {
			senseAppend(s, call)
		}
	case *types.Var, *types.Func:
		if isScan(callee) && len(call.Args) > 0 && !call.Ellipsis.IsValid() {
			notePositional(s, call.Args)
		} else if fn, ok := callee.(*types.Func); ok && fn.Pkg() != nil {
			senseStatement(s, fn, call)
		}
	}
}

// isScan goes by the signature, since code often scans through an interface or a function value.
func isScan(callee types.Object) bool {
	if !strings.EqualFold(callee.Name(), "Scan") {
		return false
	}
	signature, ok := callee.Type().Underlying().(*types.Signature)
	return ok && signature.Variadic() && signature.Params().Len() == 1 && signature.Results().Len() == 1 && isList(signature.Params().At(0).Type())
}

// isList reports whether a type is []any.
func isList(t types.Type) bool {
	list, ok := t.(*types.Slice)
	if !ok {
		return false
	}
	elem, ok := list.Elem().Underlying().(*types.Interface)
	return ok && elem.Empty()
}

// targetsIn returns the elements of a literal list that are mostly addresses, or else nil.
func targetsIn(s needs.Scan, expr ast.Expr) []ast.Expr {
	list, ok := expr.(*ast.CompositeLit)
	if !ok || len(list.Elts) == 0 || !isList(s.Info.TypeOf(list)) || !areTargets(list.Elts) {
		return nil
	}
	return list.Elts
}

func areTargets(exprs []ast.Expr) bool {
	others := slices.DeleteFunc(slices.Clone(exprs), func(expr ast.Expr) bool {
		address, ok := expr.(*ast.UnaryExpr)
		return ok && address.Op == token.AND
	})
	return 2*len(others) < len(exprs)
}

// senseAppend notes a list of targets that gets more at either end.
func senseAppend(s needs.Scan, call *ast.CallExpr) {
	if len(call.Args) < 2 || !isList(s.Info.TypeOf(call)) {
		return
	}
	more := call.Args[1:]
	if call.Ellipsis.IsValid() {
		more = targetsOf(s, more[0])
	}
	if !areTargets(more) {
		return
	}
	if first := targetsOf(s, call.Args[0]); first != nil {
		notePositional(s, slices.Concat(first, more))
	}
}

// targetsOf is targetsIn, also for a variable that starts as such a list.
func targetsOf(s needs.Scan, expr ast.Expr) []ast.Expr {
	name, isVariable := expr.(*ast.Ident)
	if !isVariable {
		return targetsIn(s, expr)
	}
	for node := range ast.Preorder(s.Declaration) {
		if set, ok := node.(*ast.AssignStmt); ok && set.Tok == token.DEFINE && s.Info.Uses[name] != nil && set.Lhs[0].Pos() == s.Info.Uses[name].Pos() {
			return targetsIn(s, set.Rhs[0])
		}
	}
	return nil
}

// senseStatement notes what a call of one of the libraries, or of an interface that stands for one, asks of a driver.
func senseStatement(s needs.Scan, fn *types.Func, call *ast.CallExpr) {
	path, recv := fn.Pkg().Path(), fn.Signature().Recv()
	if recv != nil && types.IsInterface(recv.Type()) && sends(fn) {
		s.Uses()
	} else if path != sqlPath && path != sqlxPath && path != gormPath {
		return
	}
	// Gorm wraps each change in a transaction.
	if strings.Contains(fn.Name(), "Begin") || path == gormPath {
		s.Key(library.Statement, begins)
	} else if strings.HasPrefix(fn.Name(), "Prepare") {
		s.Key(library.Statement, prepares)
	}
	params := fn.Signature().Params()
	for i, arg := range call.Args {
		t := s.Info.TypeOf(arg)
		switch isLast := i >= params.Len()-1 && fn.Signature().Variadic(); {
		case t == nil:
		case isLast:
			if _, isSlice := t.(*types.Slice); isSlice && path != gormPath && !call.Ellipsis.IsValid() && !isBytes(t) {
				s.Key(library.Statement, lists)
			}
		case i < params.Len() && path != sqlPath && slices.Contains([]string{"dest", "count"}, params.At(i).Name()):
			noteNamed(s, t, path)
		}
	}
}
