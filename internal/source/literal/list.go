package literal

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// shortList is the most elements that are always written one by one.
const shortList = 8

// compactList writes a long array of bytes as the text that it holds, and a long slice of one
// number or text as a count. For any other list it returns "".
func (s *Scope) compactList(t types.Type, shape *value.Shape, elems []value.Value) string {
	switch {
	case len(elems) <= shortList, shape == &bytesAsList:
	case isByteArray(shape) && types.Identical(PartType(t, 0), types.Typ[types.Byte]):
		return s.textArray(t, elems)
	case shape.Kind == value.Slice && shape.At(0).Kind <= value.String && !IsZero(shape.At(0), elems[0]) && s.Allows("1.23") &&
		!slices.ContainsFunc(elems, func(v value.Value) bool { return value.Key(v) != value.Key(elems[0]) }):
		return fmt.Sprintf("%s(%s, %d)", s.Std("slices", "Repeat"), s.list(t, shape, elems[:1], false), len(elems))
	}
	return ""
}

func isByteArray(shape *value.Shape) bool {
	return shape.Kind == value.Array && shape.At(0).Kind == value.Uint && shape.At(0).Bits == 8
}

// textArray needs a helper, since Go converts only a text of the array's whole length.
func (s *Scope) textArray(t types.Type, elems []value.Value) string {
	text := strings.TrimRight(bytesOf(elems), "\x00")
	pieces := split(text)
	if len(strings.ReplaceAll(text, "\x00", "")) <= shortList || isBinary(pieces) || s.Declares("copy") {
		return ""
	}
	if s.informal {
		return s.convert(t, s.join(pieces))
	}
	source := fmt.Sprintf("func(text %s) (array %s) { copy(array[:], text); return array }", s.Builtin("string"), s.Type(t))
	return s.Declare(mapFirst(Noun(t), unicode.ToLower)+"Of", source) + "(" + s.join(pieces) + ")"
}

func bytesOf(elems []value.Value) string {
	content := make([]byte, len(elems))
	for i, elem := range elems {
		content[i] = byte(elem.Bits)
	}
	return string(content)
}

// compactList reads what Scope.compactList wrote.
func (p *Parser) compactList(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	if args, ok := p.callOf(expr, "slices.Repeat", 2); ok && shape.Kind == value.Slice {
		unit, err := p.Value(args[0], t, shape)
		if err != nil || len(unit.Elems) != 1 {
			return unit, misfit(expr, t)
		}
		count, err := p.count(args[1])
		return value.Value{Elems: slices.Repeat(unit.Elems, count)}, err
	}
	call, ok := expr.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 || !isByteArray(shape) || p.Symbol(call.Fun).Package != "" {
		return value.Value{}, misfit(expr, t)
	}
	text, err := p.text(call.Args[0], types.Typ[types.String])
	if len(text) > shape.Len {
		return value.Value{}, misfit(expr, t)
	}
	array := value.Zero(shape)
	for i := range len(text) {
		array.Elems[i].Bits = uint64(text[i])
	}
	return array, err
}
