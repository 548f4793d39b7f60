package seeds

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// maxSize bounds the syntax of one argument, and the elements and bytes of its value.
const maxSize = 600

func (c *Corpus) read(fn *types.Func, params []value.Shape, args []ast.Expr) Call {
	call := Call{Args: make([]value.Value, len(args)), Known: make([]bool, len(args))}
	for i, param := range input.Params(fn) {
		call.Args[i], call.Known[i] = c.argument(args[i], param.Type(), &params[i])
	}
	return call
}

func (c *Corpus) argument(arg ast.Expr, t types.Type, shape *value.Shape) (value.Value, bool) {
	if isSmall(arg) {
		if v, ok := c.value(arg, t, shape); ok && sizeOf(v) <= maxSize+sizeOf(empty(shape)) {
			return v, true
		}
	}
	return empty(shape), false
}

// empty returns the zero value, or a pointer to it where nil is not allowed.
func empty(shape *value.Shape) value.Value {
	if shape.NonNil {
		return value.To(value.Zero(shape.At(0)))
	}
	return value.Zero(shape)
}

func isSmall(expr ast.Expr) bool {
	nodes := 0
	for range ast.Preorder(expr) {
		if nodes++; nodes > maxSize {
			return false
		}
	}
	return true
}

func sizeOf(v value.Value) int {
	size := len(v.Text) + len(v.Elems)
	for _, elem := range v.Elems {
		size += sizeOf(elem)
	}
	return size
}

// value reads an input. Unlike the parser, it passes over the parts that it cannot read.
func (c *Corpus) value(expr ast.Expr, t types.Type, shape *value.Shape) (v value.Value, ok bool) {
	lit := literal.Composite(expr)
	switch {
	case expr == unknown, shape.Kind == value.Opaque, shape.Kind == value.Cut:
	case expr == zero:
		v, ok = value.Zero(shape), true
	case lit != nil && shape.Form == value.AsItself && shape.Kind == value.Pointer:
		// A method's receiver may have its address taken for it.
		v, ok = c.value(lit, literal.PartType(t, 0), shape.At(0))
		v = value.To(v)
	case lit != nil && shape.Form == value.AsItself && len(shape.Parts) > 0:
		v, ok = c.composite(lit, t, shape)
	case !hasUnknown(expr):
		parsed, err := c.parser.Value(expr, t, shape)
		if v, ok = parsed, err == nil; ok {
			v = byFirstParser(shape, v)
		}
	}
	if !ok || !isInput(shape, v) {
		return empty(shape), false
	}
	return v, true
}

// byFirstParser takes the call of any of a value's parsers for one of its first constructor, if
// that is a parser too, since a search keeps to the first.
func byFirstParser(shape *value.Shape, v value.Value) value.Value {
	if shape.Form != value.AsConstructed || v.Nil {
		return v
	}
	if choice, at := shape.At(0), v.Elems[0].Chosen(); choice.At(1).IsParser() && choice.At(at).IsParser() {
		return value.Choose(shape, 1, v.Elems[0].Elems[at])
	}
	return v
}

func hasUnknown(expr ast.Expr) bool {
	for node := range ast.Preorder(expr) {
		if _, isBad := node.(*ast.BadExpr); isBad {
			return true
		}
	}
	return false
}

func (c *Corpus) composite(lit *ast.CompositeLit, t types.Type, shape *value.Shape) (v value.Value, ok bool) {
	if lit.Type != nil {
		if written, err := c.parser.Type(lit.Type); err == nil && !types.AssignableTo(written, t) {
			return v, false
		}
	}
	if shape.Kind == value.Struct || shape.Kind == value.Array {
		v = value.Zero(shape)
	}
	ok = len(lit.Elts) == 0
	part := func(expr ast.Expr, i int) value.Value {
		elem, isRead := c.value(expr, literal.PartType(t, i), shape.At(i))
		ok = ok || isRead
		return elem
	}
	for i, entry := range entries(lit) {
		switch fields, isStruct := t.Underlying().(*types.Struct); {
		case shape.Kind == value.Map:
			v.Elems = append(v.Elems, part(entry.Key, 0), part(entry.Value, 1))
		case shape.Kind == value.Slice:
			v.Elems = append(v.Elems, part(entry.Value, 0))
		case isStruct && spelling(entry.Key) == "":
			if at := slices.IndexFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return isNamed(entry.Key, f.Name()) }); at >= 0 {
				v.Elems[at] = part(entry.Value, at)
			}
		case i < len(v.Elems):
			v.Elems[i] = part(entry.Value, i)
		}
	}
	if shape.Kind == value.Map {
		v = value.SortedMap(v.Elems)
	}
	return v, ok
}

// isInput reports whether a search could have made a value. The parser also reads outcomes.
func isInput(shape *value.Shape, v value.Value) bool {
	switch {
	case v.Nil:
		return !shape.NonNil
	case shape.Limited:
		return shape.Min <= int64(v.Bits) && int64(v.Bits) <= shape.Max
	case v.Text != "":
		return shape.Kind == value.String || shape.Kind == value.Bytes
	case shape.Kind == value.Pointer && len(v.Elems) != 1, shape.Kind == value.Struct && len(v.Elems) != shape.Len:
		return false
	}
	for i, elem := range v.Elems {
		if shape.Counts(v, i) && !isInput(shape.At(i), elem) {
			return false
		}
	}
	return true
}
