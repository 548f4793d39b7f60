package literal

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Parser reads the expressions of one file that a Scope wrote. A constant
// stands for the value that it has today, as it would if the file were run.
type Parser struct {
	fset    *token.FileSet
	pkg     *types.Package
	imports map[string]string
	// env holds the package's names and the file's imports in one scope.
	env *types.Package
	// MaxCount bounds a length or a count of repeats that is read.
	MaxCount int
}

// NewParser returns a parser for a file of pkg. Imports gives the file's import
// paths by the names that it uses for them.
func NewParser(fset *token.FileSet, pkg *types.Package, imports map[string]string) *Parser {
	known := map[string]*types.Package{"math": mathLimits()}
	for queue := []*types.Package{pkg}; len(queue) > 0; queue = queue[1:] {
		for _, imported := range queue[0].Imports() {
			if known[imported.Path()] == nil {
				known[imported.Path()] = imported
				queue = append(queue, imported)
			}
		}
	}
	env := types.NewPackage(pkg.Path(), pkg.Name())
	for name, importPath := range imports {
		if imported := known[importPath]; imported != nil {
			env.Scope().Insert(types.NewPkgName(token.NoPos, env, name, imported))
		}
	}
	for _, name := range pkg.Scope().Names() {
		env.Scope().Insert(pkg.Scope().Lookup(name))
	}
	return &Parser{fset: fset, pkg: pkg, imports: imports, env: env, MaxCount: maxCount}
}

// Import is the Imports of the file as it stands, so that what a Scope wrote there can be spelt again.
func (p *Parser) Import(path, name string) string {
	for _, given := range slices.Sorted(maps.Keys(p.imports)) {
		if p.imports[given] == path {
			return given
		}
	}
	return name
}

// mathLimits stands in for package math, which the user's code may not import.
func mathLimits() *types.Package {
	pkg := types.NewPackage("math", "math")
	for _, limit := range limits {
		c := constant.MakeUint64(limit.magnitude)
		if limit.negative {
			c = constant.UnaryOp(token.SUB, c, 0)
		}
		pkg.Scope().Insert(types.NewConst(token.NoPos, pkg, limit.name, types.Typ[types.UntypedInt], c))
	}
	for _, limit := range intLimits {
		c := constant.MakeUint64(limit.bits)
		if limit.signed {
			c = constant.MakeInt64(int64(limit.bits))
		}
		pkg.Scope().Insert(types.NewConst(token.NoPos, pkg, limit.name, types.Typ[types.UntypedInt], c))
	}
	for f, name := range floatLimits {
		pkg.Scope().Insert(types.NewConst(token.NoPos, pkg, name, types.Typ[types.UntypedFloat], constant.MakeFloat64(f)))
	}
	return pkg
}

func (p *Parser) check(expr ast.Expr) (types.TypeAndValue, error) {
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	err := types.CheckExpr(p.fset, p.env, token.NoPos, expr, info)
	if problem, ok := errors.AsType[types.Error](err); ok {
		err = errors.New(problem.Msg)
	}
	return info.Types[expr], err
}

// Type returns the type that an expression names.
func (p *Parser) Type(expr ast.Expr) (types.Type, error) {
	checked, err := p.check(expr)
	if err == nil && !checked.IsType() {
		err = fmt.Errorf("%s is not a type", types.ExprString(expr))
	}
	return checked.Type, err
}

// Symbol returns the sentinel or error type that an expression names. It is
// zero for any other expression.
func (p *Parser) Symbol(expr ast.Expr) value.Symbol {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		symbol := p.Symbol(expr.X)
		symbol.Pointer = true
		return symbol
	case *ast.Ident:
		return value.Symbol{Ident: expr.Name}
	case *ast.SelectorExpr:
		if qualifier, ok := expr.X.(*ast.Ident); ok && p.imports[qualifier.Name] != "" {
			return value.Symbol{Package: p.imports[qualifier.Name], Ident: expr.Sel.Name}
		}
	}
	return value.Symbol{}
}

// Composite returns the composite literal that an expression is, or takes the address of, or nil.
func Composite(expr ast.Expr) *ast.CompositeLit {
	if address, ok := expr.(*ast.UnaryExpr); ok && address.Op == token.AND {
		expr = address.X
	}
	lit, _ := expr.(*ast.CompositeLit)
	return lit
}

// callOf returns the arguments of a call of the named function, such as
// "math.Inf", if it has that many.
func (p *Parser) callOf(expr ast.Expr, name string, count int) (args []ast.Expr, ok bool) {
	call, ok := expr.(*ast.CallExpr)
	if !ok || len(call.Args) != count || p.Symbol(call.Fun).Name() != name {
		return nil, false
	}
	return call.Args, true
}

// constant evaluates a constant that is assigned to a variable of type t.
func (p *Parser) constant(expr ast.Expr, t types.Type) (constant.Value, error) {
	checked, err := p.check(expr)
	if err == nil && (checked.Value == nil || !types.AssignableTo(checked.Type, t)) {
		err = misfit(expr, t)
	}
	return checked.Value, err
}

func misfit(expr ast.Expr, t types.Type) error {
	return fmt.Errorf("%s is not a value of type %s", shorten(types.ExprString(expr)), typeName(t))
}

func typeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
