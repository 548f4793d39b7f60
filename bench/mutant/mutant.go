// Package mutant lists the smallest moves of a package's comparisons, as edits
// of its source text. It shares no code with the engine that it helps to judge.
//
// An ordering of integers moves one step each way, an ordering of floats opens
// or closes, and an equality or inequality with an integer constant moves by
// one each way. Constant comparisons and the values of switch cases stay put.
package mutant

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"regexp"

	"golang.org/x/tools/go/packages"
)

// A Func is a declared function, closures within it included.
type Func struct {
	Name   string // Func or Type.Method
	Shifts []*Shift

	decl   *ast.FuncDecl
	syntax *ast.File
	file   *token.File
	source []byte // of the whole file
}

// A Shift is one move of one comparison.
type Shift struct {
	Func     *Func
	Position token.Position // of the operator
	Start    token.Position // of the comparison
	From, To string         // the comparison before and after

	// IllTyped is set when To is not valid Go, as when a constant leaves the
	// range of its type.
	IllTyped bool

	expr *ast.BinaryExpr
}

// Load returns, in source order, the functions of the package in dir whose
// names match.
func Load(dir string, match *regexp.Regexp) ([]*Func, error) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax}, ".")
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", dir, err)
	}
	if len(loaded) == 0 {
		return nil, fmt.Errorf("load %s: no package in a module", dir)
	}
	pkg := loaded[0]
	var failure error
	for _, e := range pkg.Errors {
		failure = errors.Join(failure, e)
	}
	if failure != nil {
		return nil, fmt.Errorf("load %s: %w", dir, failure)
	}

	var funcs []*Func
	for _, syntax := range pkg.Syntax {
		file := pkg.Fset.File(syntax.Pos())
		source, err := os.ReadFile(file.Name())
		if err != nil {
			return nil, err
		}
		for _, d := range syntax.Decls {
			decl, ok := d.(*ast.FuncDecl)
			if !ok || decl.Body == nil || !match.MatchString(funcName(decl)) {
				continue
			}
			fn := &Func{Name: funcName(decl), decl: decl, syntax: syntax, file: file, source: source}
			fn.findShifts(pkg)
			funcs = append(funcs, fn)
		}
	}
	return funcs, nil
}

func funcName(decl *ast.FuncDecl) string {
	if decl.Recv != nil {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return receiver.Name + "." + decl.Name.Name
			}
		}
	}
	return decl.Name.Name
}

func (f *Func) findShifts(pkg *packages.Package) {
	for node := range ast.Preorder(f.decl.Body) {
		expr, ok := node.(*ast.BinaryExpr)
		if !ok {
			continue
		}
		for _, to := range f.moves(expr, pkg.TypesInfo) {
			_, err := types.Eval(pkg.Fset, pkg.Types, expr.Pos(), to)
			f.Shifts = append(f.Shifts, &Shift{
				Func:     f,
				Position: f.file.Position(expr.OpPos),
				Start:    f.file.Position(expr.Pos()),
				From:     f.text(expr.Pos(), expr.End()),
				To:       to,
				IllTyped: err != nil,
				expr:     expr,
			})
		}
	}
}

// orderings gives the operator that opens or closes each border, and the step
// of the right operand that moves the border the other way.
var orderings = map[token.Token]struct {
	toggled token.Token
	step    int
}{
	token.LSS: {token.LEQ, -1},
	token.LEQ: {token.LSS, +1},
	token.GTR: {token.GEQ, +1},
	token.GEQ: {token.GTR, -1},
}

// moves returns the shifted texts of expr, if it is a comparison that has any.
func (f *Func) moves(expr *ast.BinaryExpr, info *types.Info) []string {
	left, right := info.Types[expr.X], info.Types[expr.Y]
	if info.Types[expr].Value != nil {
		return nil
	}
	x, y := f.text(expr.X.Pos(), expr.X.End()), f.text(expr.Y.Pos(), expr.Y.End())

	// A constant takes the step if there is one, since a variable could wrap
	// around. An operand needs no brackets: it binds at least as tightly as +.
	stepped := func(step int) string {
		if left.Value != nil {
			return fmt.Sprintf("%s%s %s %s", x, plus(-step), expr.Op, y)
		}
		return fmt.Sprintf("%s %s %s%s", x, expr.Op, y, plus(step))
	}

	integers := is(left.Type, types.IsInteger) && is(right.Type, types.IsInteger)
	ordering, ordered := orderings[expr.Op]
	toggled := fmt.Sprintf("%s %s %s", x, ordering.toggled, y)
	switch {
	case ordered && integers:
		return []string{toggled, stepped(ordering.step)}
	case ordered && is(left.Type, types.IsFloat):
		return []string{toggled}
	case (expr.Op == token.EQL || expr.Op == token.NEQ) && integers && (left.Value != nil || right.Value != nil):
		return []string{stepped(-1), stepped(+1)}
	}
	return nil
}

func plus(step int) string { return fmt.Sprintf("%+d", step) }

func is(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func (f *Func) text(from, to token.Pos) string {
	return string(f.source[f.file.Offset(from):f.file.Offset(to)])
}
