package needs

import (
	"cmp"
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
}

func (s scanner) index(e *ast.IndexExpr) {
	if named, ok := types.Unalias(s.info.TypeOf(e.X)).(*types.Named); ok {
		if lookup, ok := library.LookupOf(library.Symbol(named.Obj())); ok {
			s.key(lookup.Key, e.Index)
		}
	}
}

func (s scanner) call(call *ast.CallExpr) {
	callee, ok := typeutil.Callee(s.info, call).(*types.Func)
	if !ok || callee.Pkg() == nil {
		return
	}
	var uses []use
	switch lookup, ok := library.LookupOf(library.Symbol(callee)); {
	case lookup.Implied != "":
		s.Keys = append(s.Keys, Key{lookup.Key, lookup.Implied})
	case ok:
		uses = []use{{lookup.Key, lookup.Arg}}
	case s.IsOwn(callee.Pkg()):
		called := s.factsOf(callee.Origin())
		uses, *s.isCircular = called.forwards, *s.isCircular || !called.isFirm && called != s.facts
	}
	for _, u := range uses {
		switch {
		case u.at < 0:
			s.decodes(s.typeArgument(call, -1-u.at))
		case u.at < len(call.Args):
			s.key(u.kind, call.Args[u.at])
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
func (s scanner) key(kind library.Key, arg ast.Expr) {
	name, at := textOf(s.info, arg), -1
	if ident, ok := arg.(*ast.Ident); ok && s.signature != nil {
		at = slices.IndexFunc(slices.Collect(s.signature.Params().Variables()), func(v *types.Var) bool {
			// The body may have been checked apart from the signature.
			return s.info.Uses[ident] != nil && v.Pos() == s.info.Uses[ident].Pos()
		})
	}
	switch {
	case kind == library.Document && !types.IsInterface(s.info.TypeOf(arg)):
		if pointer, ok := s.info.TypeOf(arg).Underlying().(*types.Pointer); ok {
			s.decodes(pointer.Elem())
		}
	case name != "":
		s.Keys = append(s.Keys, Key{kind, name})
	case at >= 0:
		s.forwards = append(s.forwards, use{kind, at})
	default:
		for _, sensor := range s.Sensors {
			if slices.Contains(sensor.Constant, kind) {
				s.Effect = cmp.Or(s.Effect, sensor.Claims)
			}
		}
	}
}

// passedTo returns the texts among a function's parameters that it uses as keys.
func (r *Reader) passedTo(fn *types.Func) (keys []Key) {
	for _, u := range r.factsOf(fn).forwards {
		if u.at < 0 || u.kind == library.Document {
			continue
		}
		param := fn.Signature().Params().At(u.at)
		if text, ok := param.Type().Underlying().(*types.Basic); ok && text.Info()&types.IsString != 0 {
			keys = append(keys, Key{u.kind, param.Name()})
		}
	}
	return keys
}

func (s scanner) decodes(t types.Type) {
	if parameter, ok := t.(*types.TypeParam); ok {
		s.forwards = append(s.forwards, use{library.Document, -1 - parameter.Index()})
	} else if t != nil {
		s.Documents = append(s.Documents, t)
	}
}
