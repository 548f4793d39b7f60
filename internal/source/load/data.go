package load

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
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
func (p *Program) DataOf(v types.Object) (Data, bool) {
	data, ok := p.data[v]
	return data, ok
}

// extractData finds a package's Data, and drops the numbers in it from the syntax.
func (u *pending) extractData() {
	u.data = map[types.Object]Data{}
	before := len(u.info.Types)
	for _, initializer := range u.info.InitOrder {
		v, literal := initializer.Lhs[0], literalIn(initializer.Rhs)
		if literal == nil {
			continue
		}
		if data, ok := readData(u.info, initializer.Rhs, v.Type()); ok {
			u.data[v] = data
			dropNumbers(u.info, literal)
		}
	}
	if len(u.info.Types) < before/2 {
		// A map never gives back its room.
		u.info.Types, u.info.Uses = maps.Collect(maps.All(u.info.Types)), maps.Collect(maps.All(u.info.Uses))
	}
}

// withoutData returns what the package's SSA is to be built from.
func (u *pending) withoutData() *types.Info {
	if len(u.data) == 0 {
		return u.info
	}
	info := *u.info
	info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(initializer *types.Initializer) bool {
		_, isData := u.data[initializer.Lhs[0]]
		return isData
	})
	return &info
}

// literalIn returns the composite literal that an expression is, or takes the address of, or nil.
func literalIn(e ast.Expr) *ast.CompositeLit {
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = address.X
	}
	literal, _ := e.(*ast.CompositeLit)
	return literal
}

// readData reads an expression that is assigned to something of a type.
func readData(info *types.Info, e ast.Expr, t types.Type) (data Data, ok bool) {
	literal, under := literalIn(e), t.Underlying()
	if _, isBasic := under.(*types.Basic); literal == nil {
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
	data.Parts = make([]Data, 0, len(literal.Elts))
	at := -1
	for _, element := range literal.Elts {
		at++
		if pair, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
			at, element = placeOf(info, pair.Key, under), pair.Value
		}
		if at >= maxParts {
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
		return slices.Index(slices.Collect(fields.Fields()), info.Uses[key.(*ast.Ident)].(*types.Var))
	}
	index, _ := constant.Int64Val(constant.ToInt(info.Types[key].Value))
	return int(min(index, maxParts))
}

// dropNumbers removes the elements that tell nothing to those who read syntax for its names and
// strings. The first of a list stays, to show its type.
func dropNumbers(info *types.Info, literal *ast.CompositeLit) {
	var kept []ast.Expr
	for i, element := range literal.Elts {
		if i > 0 && isNumbers(info, element) {
			forget(info, element)
			continue
		}
		kept = append(kept, element)
		if pair, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
			element = pair.Value
		}
		if inner := literalIn(element); inner != nil {
			dropNumbers(info, inner)
		}
	}
	literal.Elts = kept
}

// isNumbers reports whether an element of a list holds only numbers that are written out.
func isNumbers(info *types.Info, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Kind != token.STRING
	case *ast.BinaryExpr:
		return isNumbers(info, e.X) && isNumbers(info, e.Y)
	case *ast.KeyValueExpr:
		return isNumbers(info, e.Key) && isNumbers(info, e.Value)
	case *ast.CompositeLit:
		return !slices.ContainsFunc(e.Elts, func(element ast.Expr) bool { return !isNumbers(info, element) })
	}
	return false
}

func forget(info *types.Info, root ast.Expr) {
	for node := range ast.Preorder(root) {
		if name, ok := node.(*ast.Ident); ok {
			delete(info.Uses, name)
		}
		if e, ok := node.(ast.Expr); ok {
			delete(info.Types, e)
		}
	}
}
