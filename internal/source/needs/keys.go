package needs

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

// use says that a function looks something up by one of its arguments, or decodes into it.
type use struct {
	kind library.Key
	// at counts parameters, or from -1 down the type parameters.
	at int
	// all is the lookup's All. In and typ are those of a value that is Carried.
	all bool
	in  string
	typ types.Type
}

func (u use) String() string { return fmt.Sprint(u.kind, u.at, u.all, u.in, u.typ) }

func (u use) keys(name string) []Key {
	if u.all {
		return []Key{{u.kind, name}, {library.Repeated, name}}
	}
	return []Key{{u.kind, name}}
}

func (s scanner) note(u use, name string) { s.Keys = append(s.Keys, u.keys(name)...) }

func (s scanner) index(e *ast.IndexExpr) {
	if named, ok := types.Unalias(s.info.TypeOf(e.X)).(*types.Named); ok {
		if lookup, ok := library.LookupOf(library.Symbol(named.Obj())); ok {
			s.key(use{kind: lookup.Key, all: lookup.All}, e.Index)
		}
	}
}

func (s scanner) call(call *ast.CallExpr, stack []ast.Node) {
	callee, ok := typeutil.Callee(s.info, call).(*types.Func)
	if !ok || callee.Pkg() == nil {
		return
	}
	var uses []use
	switch lookup, ok := library.LookupOf(library.Symbol(callee)); {
	case s.IsOwn(callee.Pkg()):
		called := s.factsOf(callee.Origin())
		uses, *s.isCircular = called.forwards, *s.isCircular || !called.isFirm && called != s.facts
	case lookup.Implied != "":
		s.Keys = append(s.Keys, Key{lookup.Key, lookup.Implied})
	case lookup.Key >= library.Carried && len(stack) > 0:
		uses = []use{{kind: lookup.Key, at: lookup.Arg, in: callee.Pkg().Path(), typ: s.carriedType(lookup, call, stack)}}
	case ok:
		uses = []use{{kind: lookup.Key, at: lookup.Arg, all: lookup.All}}
	}
	for _, u := range uses {
		switch {
		case u.at < 0:
			s.decodes(s.typeArgument(call, -1-u.at))
		case u.at < len(call.Args):
			s.key(u, call.Args[u.at])
		}
	}
}

func (s scanner) typeArgument(call *ast.CallExpr, at int) types.Type {
	for node := range ast.Preorder(call.Fun) {
		if name, ok := node.(*ast.Ident); ok && s.info.Instances[name].TypeArgs.Len() > at {
			return s.info.Instances[name].TypeArgs.At(at)
		}
	}
	return nil
}

// key notes an argument that is used as a key. One that is a parameter is left to the callers.
func (s scanner) key(u use, arg ast.Expr) {
	mustBeConstant := slices.ContainsFunc(s.Sensors, func(sensor *Sensor) bool { return slices.Contains(sensor.Constant, u.kind) })
	if u.kind >= library.Document || mustBeConstant {
		s.source(u, arg)
	} else {
		s.sources(arg, 0, func(s scanner, source ast.Expr) { s.source(u, source) })
	}
}

func (s scanner) source(u use, arg ast.Expr) {
	kind, name, at := u.kind, textOf(s.info, arg), -1
	if ident, ok := arg.(*ast.Ident); ok && s.signature != nil {
		at = slices.IndexFunc(slices.Collect(s.signature.Params().Variables()), func(v *types.Var) bool {
			// The body may have been checked apart from the signature.
			return s.info.Uses[ident] != nil && v.Pos() == s.info.Uses[ident].Pos()
		})
	}
	switch {
	case kind >= library.Carried && s.carries(u, arg):
	case library.Document <= kind && kind <= library.Bound && !types.IsInterface(s.info.TypeOf(arg)):
		if pointer, ok := s.info.TypeOf(arg).Underlying().(*types.Pointer); ok && kind == library.Document {
			s.decodes(pointer.Elem())
		} else if ok {
			s.binds(pointer.Elem(), kind == library.Bound)
		}
	case name != "":
		s.note(u, name)
	case at >= 0:
		u.at = at
		if s.forwards = append(s.forwards, u); s.assigns(arg) {
			s.withhold(&s.Needs, u)
		}
	default:
		s.withhold(&s.Needs, u)
	}
}

// passedTo returns the texts among a function's parameters that it uses as keys.
func (r *Reader) passedTo(fn *types.Func) (keys []Key) {
	for _, u := range r.factsOf(fn).forwards {
		if u.at < 0 || u.kind >= library.Document {
			continue
		}
		param := fn.Signature().Params().At(u.at)
		if text, ok := param.Type().Underlying().(*types.Basic); ok && text.Info()&types.IsString != 0 {
			keys = append(keys, u.keys(param.Name())...)
		}
	}
	return keys
}

func (s scanner) decodes(t types.Type) {
	if parameter, ok := t.(*types.TypeParam); ok {
		s.forwards = append(s.forwards, use{kind: library.Document, at: -1 - parameter.Index()})
	} else if t != nil {
		s.Documents = append(s.Documents, t)
	}
}
