package pin

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// callSites is how a package's source uses its own functions.
type callSites struct {
	info *types.Info
	// operands has those of each call, with the receiver first. It is nil for a call that spreads a result.
	operands map[*types.Func][][]ast.Expr
	// uses counts the mentions of each function, and writes the assignments to each variable.
	uses   map[*types.Func]int
	writes map[types.Object]int
	values map[types.Object]ast.Expr
	params map[types.Object]parameter
}

type callSitesKey struct{ pkg *load.Package }

type parameter struct {
	fn    *types.Func
	index int
}

func callsIn(pkg *load.Package) *callSites {
	c := &callSites{
		info: pkg.Info, operands: map[*types.Func][][]ast.Expr{}, uses: map[*types.Func]int{},
		writes: map[types.Object]int{}, values: map[types.Object]ast.Expr{}, params: map[types.Object]parameter{},
	}
	for _, fn := range pkg.Funcs {
		for i, param := range input.Params(fn.Origin) {
			c.params[param] = parameter{fn.Origin, i}
		}
	}
	for _, file := range pkg.Files {
		for node := range ast.Preorder(file.Syntax) {
			c.note(node)
		}
	}
	return c
}

func (c *callSites) note(node ast.Node) {
	switch node := node.(type) {
	case *ast.Ident:
		if fn, ok := c.info.Uses[node].(*types.Func); ok {
			c.uses[fn.Origin()]++
		}
	case *ast.CallExpr:
		fn := typeutil.StaticCallee(c.info, node)
		if fn == nil {
			return
		}
		operands := node.Args
		if method, ok := ast.Unparen(node.Fun).(*ast.SelectorExpr); ok && c.info.Selections[method] != nil && c.info.Selections[method].Kind() == types.MethodVal {
			operands = append([]ast.Expr{method.X}, operands...)
		}
		if len(operands) != len(input.Params(fn)) || fn.Signature().Variadic() {
			operands = nil
		}
		c.operands[fn.Origin()] = append(c.operands[fn.Origin()], operands)
	case *ast.ValueSpec:
		for i, name := range node.Names {
			if len(node.Values) == len(node.Names) {
				c.values[c.info.Defs[name]] = node.Values[i]
			}
		}
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			if name, ok := target.(*ast.Ident); ok && c.info.Defs[name] != nil && len(node.Lhs) == len(node.Rhs) {
				c.values[c.info.Defs[name]] = node.Rhs[i]
			} else {
				c.noteWrite(target)
			}
		}
	case *ast.IncDecStmt:
		c.noteWrite(node.X)
	case *ast.UnaryExpr:
		// What is given the address of a package's table seldom changes it.
		if name, ok := node.X.(*ast.Ident); ok && node.Op == token.AND && c.info.Uses[name].Parent() != c.info.Uses[name].Pkg().Scope() {
			c.noteWrite(name)
		}
	}
}

func (c *callSites) noteWrite(target ast.Expr) {
	for node := range ast.Preorder(target) {
		if name, ok := node.(*ast.Ident); ok {
			c.writes[c.info.Uses[name]]++
			return
		}
	}
}

// sources returns the expressions that a parameter gets, and whether they are all constant. Those
// in asked are being asked about already.
func (c *callSites) sources(fn *types.Func, index int, asked []parameter) (all []ast.Expr, isConstant bool) {
	if slices.Contains(asked, parameter{fn, index}) {
		return nil, true
	}
	if fn.Exported() || len(c.operands[fn]) == 0 || len(c.operands[fn]) < c.uses[fn] {
		return nil, false
	}
	for _, operands := range c.operands[fn] {
		if operands == nil {
			return nil, false
		}
		some, ok := c.constants(operands[index], append(slices.Clip(asked), parameter{fn, index}))
		if !ok {
			return nil, false
		}
		all = append(all, some...)
	}
	return all, true
}

// constants follows an expression to those that give it its values, if it has only constant ones.
func (c *callSites) constants(expr ast.Expr, asked []parameter) (sources []ast.Expr, ok bool) {
	if c.info.Types[expr].Value != nil || c.info.Types[expr].IsNil() {
		return []ast.Expr{expr}, true
	}
	switch e := ast.Unparen(expr).(type) {
	case *ast.Ident:
		variable := c.info.Uses[e]
		if param, isParam := c.params[variable]; isParam && c.writes[variable] == 0 {
			return c.sources(param.fn, param.index, asked)
		} else if c.values[variable] != nil && c.writes[variable] == 0 {
			return c.constants(c.values[variable], asked)
		}
	case *ast.UnaryExpr:
		_, ok := c.constants(e.X, asked)
		return []ast.Expr{e}, ok && e.Op == token.AND
	case *ast.KeyValueExpr:
		return c.constants(e.Value, asked)
	case *ast.CompositeLit:
		// An empty one is there to be filled.
		return []ast.Expr{e}, len(e.Elts) > 0 && !slices.ContainsFunc(e.Elts, func(element ast.Expr) bool {
			_, ok := c.constants(element, asked)
			return !ok
		})
	}
	return nil, false
}
