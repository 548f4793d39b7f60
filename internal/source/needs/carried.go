package needs

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// Carried is a value that travels in a context, under a key.
type Carried struct {
	// In is the import path of the context's package.
	In string
	// The key is an Object, or else a Constant of the KeyType, or else an empty literal of that type.
	Object   types.Object
	Constant constant.Value
	KeyType  types.Type
	// Type is the value's, and nil where the code does not say. IsSet says that the code sets it, and does not read it.
	Type  types.Type
	IsSet bool
	// Accessors are the functions that do the opposite, and nothing else: set what is read, or read what is set.
	Accessors []*types.Func

	// owner is the package that would declare those.
	owner *types.Package
}

// key is the same for all that spell one key.
func (c Carried) key() string {
	if c.Constant == nil && c.Object != nil {
		return c.In + " " + nameOf(c.Object)
	}
	return fmt.Sprint(c.In, " ", c.KeyType, " ", c.Constant)
}

// SharesKey reports whether two have one place in a context.
func (c Carried) SharesKey(other Carried) bool { return c.key() == other.key() }

// String spells out all of it.
func (c Carried) String() string {
	return fmt.Sprintln(c.key(), c.Object, c.Type, c.IsSet, firstOfEach(c.Accessors, (*types.Func).FullName))
}

// carries notes the key of a value in a context, and reports whether it is one that never changes.
func (s scanner) carries(u use, key ast.Expr) bool {
	c := Carried{In: u.in, KeyType: types.Default(s.info.TypeOf(key)), Constant: s.info.Types[key].Value, Type: u.typ, IsSet: u.kind == library.SentCarried, owner: s.pkg}
	if selector, ok := ast.Unparen(key).(*ast.SelectorExpr); ok {
		key = selector.Sel
	}
	switch key := ast.Unparen(key).(type) {
	case *ast.Ident:
		if obj := s.info.Uses[key]; obj != nil && obj.Pkg() != nil && obj.Pkg().Scope().Lookup(obj.Name()) == obj {
			c.Object, c.owner = obj, obj.Pkg()
		} else if c.Constant == nil {
			return false
		}
	case *ast.CompositeLit:
		if len(key.Elts) > 0 {
			return false
		}
	default:
		if c.Constant == nil {
			return false
		}
	}
	s.Carried = append(s.Carried, c)
	return true
}

// carriedType returns the type of the value that a call reads or sets, or nil.
func (s scanner) carriedType(lookup library.Lookup, call *ast.CallExpr, stack []ast.Node) types.Type {
	if lookup.Key == library.SentCarried {
		return types.Default(s.info.TypeOf(call.Args[len(call.Args)-1]))
	}
	if t := s.info.TypeOf(call); t != nil && !types.IsInterface(t) {
		if _, isTuple := t.(*types.Tuple); !isTuple {
			return t
		}
	}
	var variable types.Object
	if assign, ok := stack[len(stack)-1].(*ast.AssignStmt); ok {
		if name, ok := assign.Lhs[0].(*ast.Ident); ok {
			variable = s.info.ObjectOf(name)
		}
	}
	for node := range ast.Preorder(stack[0]) {
		if asserted, ok := node.(*ast.TypeAssertExpr); ok && asserted.Type != nil {
			if name, isName := asserted.X.(*ast.Ident); asserted.X == call || isName && variable != nil && s.info.Uses[name] == variable {
				return s.info.TypeOf(asserted.Type)
			}
		}
	}
	return nil
}

// withAccessors returns each value of some needs once, with its type if any use shows that.
func (r *Reader) withAccessors(n *Needs) (all []Carried) {
	for _, c := range n.Carried {
		if slices.ContainsFunc(all, func(other Carried) bool { return other.IsSet == c.IsSet && other.SharesKey(c) }) {
			continue
		}
		for _, other := range n.Carried {
			if other.SharesKey(c) {
				c.Type = cmp.Or(c.Type, other.Type)
			}
		}
		for _, fn := range r.contextFuncs(c.owner) {
			f := r.factsOf(fn)
			if len(f.Carried) != 1 || f.Carried[0].IsSet == c.IsSet || !f.Carried[0].SharesKey(c) || f.insists || slices.ContainsFunc(f.named, isFunc) {
				continue
			}
			if own := r.gather([]*facts{f}, map[types.Object]bool{fn: true}, true); own.Effect == reason.None && own.World&^n.World == 0 {
				c.Accessors = append(c.Accessors, fn)
			}
		}
		all = append(all, c)
	}
	return all
}

func isFunc(obj types.Object) bool {
	_, ok := obj.(*types.Func)
	return ok
}

// contextFuncs returns the functions of a package that a test could call with a library's type and at most
// one more argument.
func (r *Reader) contextFuncs(pkg *types.Package) (funcs []*types.Func) {
	if !r.IsOwn(pkg) || !input.Importable(pkg.Path(), r.Home.Path()) {
		return nil
	}
	for _, name := range pkg.Scope().Names() {
		fn, ok := pkg.Scope().Lookup(name).(*types.Func)
		if !ok || !fn.Exported() && pkg != r.Home || fn.Signature().TypeParams().Len() > 0 || fn.Signature().Variadic() {
			continue
		}
		if params := fn.Signature().Params(); params.Len() == 1 || params.Len() == 2 {
			if owner := packageOf(params.At(0).Type()); owner != nil && r.IsStandard(owner) {
				funcs = append(funcs, fn)
			}
		}
	}
	return funcs
}

func packageOf(t types.Type) *types.Package {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Pkg()
	}
	return nil
}

// mayPanic reports whether a node is a call of panic, or a type assertion with no second result.
func (s scanner) mayPanic(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.CallExpr:
		name, ok := node.Fun.(*ast.Ident)
		return ok && name.Name == "panic"
	case *ast.TypeAssertExpr:
		_, isChecked := s.info.TypeOf(node).(*types.Tuple)
		return node.Type != nil && !isChecked
	}
	return false
}
