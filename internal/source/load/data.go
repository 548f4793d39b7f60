package load

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Data is the first value of a variable outside the user's module, where that is a literal of
// constants. Tables of this kind can be most of a dependency's source, and as syntax, types and
// SSA they take a hundred times the room. So the package's initialiser leaves them out.
type Data struct {
	// Constant is nil for a zero value, and for one with parts.
	Constant constant.Value
	// Parts are the fields or elements, up to the last that is given. They are those of what a
	// pointer points to, and are not nil for any literal.
	Parts []Data
}

// DataOf returns the first value of a variable that its package's initialiser does not set.
func (p *Program) DataOf(v types.Object) (data Data, ok bool) {
	if v == nil || p.sourced[v.Pkg()] == nil {
		return data, false
	}
	u := p.sourced[v.Pkg()]
	if read := u.tables[v]; read != nil {
		return read(), true
	}
	if u.literals[v] {
		p.Build(v.Pkg())
		data, ok = u.data[v]
	}
	return data, ok
}

// findData notes which of an outline's variables may be Data. A table of numbers surely is, and is
// not even parsed until a run reads it.
func (c *checker) findData(u *pending, initializers []*types.Initializer) {
	u.literals, u.tables, u.data = map[types.Object]bool{}, map[types.Object]func() Data{}, map[types.Object]Data{}
	for _, initializer := range initializers {
		v, f := initializer.Lhs[0], u.fileAt(initializer.Lhs[0].Pos())
		if !u.isOwn() && literal.Composite(initializer.Rhs) != nil {
			u.literals[v] = true
		}
		if _, isTable := f.tables[v.Pos()]; !isTable || u.isOwn() || !isList(v.Type()) || !holdsNumbers(v.Type(), maxDepth) {
			delete(f.tables, v.Pos())
			continue
		}
		u.tables[v] = sync.OnceValue(func() Data {
			w := c.readWhole(u, f, v.Pos())
			data, _ := readData(w.info, w.values[v.Pos()].(ast.Expr), v.Type()) // Its text and its type have shown that.
			return data
		})
	}
}

// isList reports whether a literal of a type can be cut short, as that of a struct cannot.
func isList(t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	_, isStruct := t.Underlying().(*types.Struct)
	return !isStruct
}

// maxDepth ends the search of a type that holds itself.
const maxDepth = 6

// holdsNumbers reports whether readData can read any numbers that are given to a type.
func holdsNumbers(t types.Type, depth int) bool {
	if depth == 0 {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !holdsNumbers(field.Type(), depth-1) })
	case *types.Array, *types.Slice, *types.Pointer:
		return holdsNumbers(t.(interface{ Elem() types.Type }).Elem(), depth-1)
	}
	return false
}

// takeData reports whether a variable's value is Data, and keeps it if so.
func (u *pending) takeData(info *types.Info, v *types.Var, value ast.Expr) bool {
	if !u.literals[v] || u.tables[v] != nil {
		return u.literals[v]
	}
	data, ok := readData(info, value, v.Type())
	if ok {
		u.data[v] = data
	}
	return ok
}

// readData reads an expression that is assigned to something of a type.
func readData(info *types.Info, e ast.Expr, t types.Type) (data Data, ok bool) {
	lit, under := literal.Composite(e), t.Underlying()
	if _, isBasic := under.(*types.Basic); lit == nil {
		data.Constant = info.Types[e].Value
		return data, isBasic && data.Constant != nil
	}
	if pointer, isPointer := under.(*types.Pointer); isPointer {
		under = pointer.Elem().Underlying()
	}
	var part func(at int) types.Type
	switch under := under.(type) {
	case *types.Struct:
		part = func(at int) types.Type { return under.Field(at).Type() }
	case *types.Array:
		part = func(int) types.Type { return under.Elem() }
	case *types.Slice:
		part = func(int) types.Type { return under.Elem() }
	default:
		return data, false
	}
	data.Parts = make([]Data, 0, len(lit.Elts))
	at := -1
	for _, element := range lit.Elts {
		at++
		if pair, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
			at, element = placeOf(info, pair.Key, under), pair.Value
		}
		if at < 0 || at >= maxParts {
			return data, false
		}
		data.Parts = append(data.Parts, make([]Data, max(at+1-len(data.Parts), 0))...)
		if data.Parts[at], ok = readData(info, element, part(at)); !ok {
			return data, false
		}
	}
	return data, true
}

// maxParts keeps one large key from costing more than the literal did.
const maxParts = 1 << 18

// placeOf returns the number of the field or element that a key stands for.
func placeOf(info *types.Info, key ast.Expr, of types.Type) int {
	if fields, ok := of.(*types.Struct); ok {
		// A struct with no name has other objects for its fields each time that it is checked.
		return slices.IndexFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool { return field.Name() == types.ExprString(key) })
	}
	index, _ := constant.Int64Val(constant.ToInt(info.Types[key].Value))
	return int(min(index, maxParts))
}
