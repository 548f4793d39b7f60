package needs

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// facts are the needs of one declaration alone.
type facts struct {
	Needs
	// named are the functions and variables that it names, and methods those of the types that it builds.
	named   []types.Object
	methods []*types.Func
	// forwards are the parameters that it uses as keys.
	forwards []use
}

// scanner reads one declaration.
type scanner struct {
	*Reader
	*facts
	info *types.Info
	// signature is nil for a variable.
	signature *types.Signature
}

func (r *Reader) factsOf(obj types.Object) *facts {
	if r.facts[obj] == nil {
		r.facts[obj] = &facts{Needs: Needs{Invoked: map[string]bool{}}}
		node, info := r.Find(obj)
		s := scanner{Reader: r, facts: r.facts[obj], info: info}
		if fn, ok := obj.(*types.Func); ok {
			s.signature = fn.Signature()
		}
		if node != nil {
			s.scan(node)
		}
	}
	return r.facts[obj]
}

func (s scanner) scan(root ast.Node) {
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			s.name(node, stack)
		case *ast.CallExpr:
			s.call(node)
		case *ast.IndexExpr:
			if nameOf(s.info.TypeOf(node.X)) == "net/url.Values" {
				s.key(Query, node.Index)
			}
		case *ast.CompositeLit:
			s.builds(s.info.TypeOf(node))
		case *ast.GoStmt:
			s.Effect, s.Starts = cmp.Or(s.Effect, reason.Concurrency), true
		case *ast.SendStmt:
			s.Effect = cmp.Or(s.Effect, reason.Concurrency)
		}
		return true
	})
}

func (s scanner) name(name *ast.Ident, stack []ast.Node) {
	switch obj := s.info.Uses[name].(type) {
	case *types.Func:
		switch recv := obj.Signature().Recv(); {
		case recv != nil && types.IsInterface(recv.Type()):
			s.Invoked[obj.Name()] = true
		case s.IsStandard(obj.Pkg()):
			s.standard(obj.Pkg().Path(), memberName(obj))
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

// zoneFree are the methods of time.Time whose results do not show a zone.
var zoneFree = strings.Fields("UTC In Unix UnixMilli UnixMicro UnixNano Before After Equal Compare Sub IsZero Add Truncate Round")

func (s scanner) standard(path, name string) {
	effect := library.Effect(path, name)
	if part := library.WorldOf(effect); part == value.Elsewhere || part == value.Zone {
		s.Effect = cmp.Or(s.Effect, effect)
	} else {
		s.World |= part
	}
	s.Starts = s.Starts || name == "AfterFunc" || name == "WaitGroup.Go"
	method, ofTime := strings.CutPrefix(name, "Time.")
	switch {
	case effect.Is(reason.Clock):
		s.Waits = s.Waits || !slices.Contains([]string{"Now", "Since", "Until"}, name)
	case effect.Is(reason.Requests):
		s.OwnClient = s.OwnClient || !strings.HasPrefix(name, "Client.")
	case path == "time" && (ofTime && !slices.Contains(zoneFree, method) || library.Risk(path, name) != reason.None):
		s.World |= value.Zone
	}
}

func (s scanner) builds(t types.Type) {
	if nameOf(t) == "net/http.Client" {
		s.OwnClient = true
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && !s.IsStandard(named.Obj().Pkg()) {
		s.methods = slices.AppendSeq(s.methods, named.Origin().Methods())
		if showsTime(named) {
			s.World |= value.Zone
		}
	}
}

// showsTime reports whether a struct has a time that is written as JSON.
func showsTime(t types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if nameOf(fields.Field(i).Type()) == "time.Time" && strings.Contains(fields.Tag(i), "json:") {
			return true
		}
	}
	return false
}

// nameOf returns the path and name of a type, or of the one that it points to, or "".
func nameOf(t types.Type) string { return strings.TrimPrefix(input.LibraryName(t), "*") }

// memberName returns Func or Type.Method.
func memberName(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		owner := nameOf(recv.Type())
		return owner[strings.LastIndex(owner, ".")+1:] + "." + fn.Name()
	}
	return fn.Name()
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
