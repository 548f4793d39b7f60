package needs

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// facts are the needs of one declaration alone.
type facts struct {
	Needs
	// named are the functions and variables that it names, and methods those of the types that it builds.
	named   []types.Object
	methods []*types.Func
	// values are the functions of the module that it names without calling them.
	values []*types.Func
	// forwards are the parameters that it uses as keys.
	forwards []use
	// insists says that it may panic for want of a value.
	insists bool
	// isFirm is false while it is read, and stays so if it rests on functions that call each other.
	// What is found of those depends on which is read first.
	isFirm bool
}

// scanner reads one declaration.
type scanner struct {
	*Reader
	*facts
	pkg  *types.Package
	root ast.Node
	info *types.Info
	// signature is nil for a variable.
	signature *types.Signature
	// isCircular is set once it has used facts that are not firm.
	isCircular *bool
}

func (r *Reader) factsOf(obj types.Object) *facts {
	if f := r.facts[obj]; f != nil {
		return f
	} else if f := r.shared[obj]; f != nil && obj.Pkg() != r.Home {
		return f
	}
	f := &facts{Needs: Needs{Invoked: map[string]bool{}}}
	r.facts[obj] = f
	node, info := r.Find(obj)
	s := scanner{Reader: r, facts: f, pkg: obj.Pkg(), root: node, info: info, isCircular: new(false)}
	if fn, ok := obj.(*types.Func); ok {
		s.signature = fn.Signature()
	}
	if node != nil {
		s.scan(node)
	}
	if f.isFirm = !*s.isCircular || r.ignoresKeys; f.isFirm && obj.Pkg() != r.Home {
		r.shared[obj] = f
	}
	return f
}

func (s scanner) scan(root ast.Node) {
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		for _, sensor := range s.Sensors {
			if sensor.OnNode != nil {
				sensor.OnNode(s.viewFor(sensor), node)
			}
		}
		s.insists = s.insists || s.mayPanic(node)
		switch node := node.(type) {
		case *ast.Ident:
			s.name(node, stack)
		case *ast.CallExpr:
			s.call(node, stack)
		case *ast.IndexExpr:
			s.index(node)
		case *ast.CompositeLit:
			return s.builds(s.info.TypeOf(node))
		case *ast.GoStmt:
			s.Starts = true
		}
		return true
	})
}

func (s scanner) name(name *ast.Ident, stack []ast.Node) {
	switch obj := s.info.Uses[name].(type) {
	case *types.Func:
		s.escapes(obj, name, stack)
		switch recv := obj.Signature().Recv(); {
		case recv != nil && types.IsInterface(recv.Type()):
			s.Invoked[obj.Name()] = true
		case s.IsStandard(obj.Pkg()):
			s.standard(library.Symbol(obj))
		default:
			s.named = append(s.named, obj.Origin())
		}
	case *types.Var:
		_, isFunc := obj.Type().Underlying().(*types.Signature)
		switch {
		case obj.IsField() && isFunc:
			s.Invoked[obj.Name()] = true
		case obj.Kind() != types.PackageVar || types.Identical(obj.Type(), errorType):
		case s.IsStandard(obj.Pkg()):
			s.standard(obj.Pkg().Path(), obj.Name())
		default:
			s.variable(obj, name, stack)
		}
	}
}

var errorType = types.Universe.Lookup("error").Type()

func (s scanner) standard(path, name string) {
	s.Starts = s.Starts || library.Starts.Covers(path, name)
	effect := library.Effect(path, name)
	at := slices.IndexFunc(s.Sensors, func(sensor *Sensor) bool { return sensor.Claims == effect })
	if effect == reason.None || at < 0 {
		s.Effect = cmp.Or(s.Effect, effect)
		return
	}
	sensor := s.Sensors[at]
	if s.World |= sensor.Part; sensor.OnClaim != nil {
		sensor.OnClaim(s.viewFor(sensor), name)
	}
}

// builds notes a literal, and reports whether what is in it can run.
func (s scanner) builds(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if ok && named.Obj().Pkg() != nil && !s.IsStandard(named.Obj().Pkg()) {
		s.methods = slices.AppendSeq(s.methods, named.Origin().Methods())
	}
	return !ok || !library.Dials.Covers(library.Symbol(named.Obj()))
}

// written returns the package variables that some code assigns to, in whole or in part,
// or takes the address of.
func written(root ast.Node, info *types.Info) (variables []*types.Var) {
	var note func(e ast.Expr)
	note = func(e ast.Expr) {
		switch e := ast.Unparen(e).(type) {
		case *ast.Ident:
			if v, ok := info.Uses[e].(*types.Var); ok && v.Kind() == types.PackageVar {
				variables = append(variables, v)
			}
		case *ast.SelectorExpr:
			note(e.X)
			note(e.Sel)
		case *ast.IndexExpr:
			note(e.X)
		case *ast.StarExpr:
			note(e.X)
		}
	}
	for node := range ast.Preorder(root) {
		for _, target := range Targets(node) {
			note(target)
		}
	}
	return variables
}

// Targets returns the expressions that a node assigns to, or takes the address of.
func Targets(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return node.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			return []ast.Expr{node.X}
		}
	}
	return nil
}
