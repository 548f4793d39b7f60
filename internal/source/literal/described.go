package literal

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// described writes a value that is not nil, of a type that a plain shape only describes.
func (s *Scope) described(t types.Type, shape *value.Shape, v value.Value) string {
	if v.Unknown() {
		return s.unknown(t)
	}
	inner, description := shape.At(0), v.Elems[0]
	switch shape.Form {
	case value.AsTime:
		return s.time(t, v)
	case value.AsBigInt:
		return s.bigInt(t, inner, description)
	case value.AsBuffer:
		return s.buffer(t, description.Text)
	case value.AsFunc:
		return s.function(t.Underlying().(*types.Signature), inner, description)
	case value.AsSeq:
		return s.sequence(input.Yielded(t), inner, description)
	case value.AsContext:
		return s.context(t, description.Bits != 0)
	case value.AsLogger:
		return s.logger(t)
	case value.AsReader:
		return s.reader(t, description.Text)
	case value.AsConstructed:
		return s.constructed(t, inner.At(description.Chosen()), description.Elems[description.Chosen()])
	default:
		return s.alternative(inner.At(description.Chosen()), description.Elems[description.Chosen()])
	}
}

func (s *Scope) zone(offset int) string {
	if offset == 0 {
		return s.Std("time", "UTC")
	}
	return s.Std("time", "FixedZone") + `("", ` + offsetText(offset) + ")"
}

// offsetText writes seconds as whole hours and the rest.
func offsetText(seconds int) string {
	const hour = 60 * 60
	text := fmt.Sprintf("%d*%d", seconds/hour, hour)
	switch rest := seconds % hour; {
	case seconds/hour == 0:
		return strconv.Itoa(seconds)
	case rest != 0:
		return text + fmt.Sprintf("%+d", rest)
	}
	return text
}

// unknown writes a value that stands for any but nil.
func (s *Scope) unknown(t types.Type) string {
	switch {
	case s.informal:
		return "non-nil"
	case isEmptyInterface(t):
		return "struct{}{}"
	}
	return "struct{ " + s.Type(t) + " }{}"
}

func (s *Scope) plainText(text string) string { return s.text(types.Typ[types.String], text) }

func (s *Scope) bigInt(t types.Type, shape *value.Shape, v value.Value) string {
	if v.Text == "" {
		return s.Import("math/big", "big") + ".NewInt(" + s.integer(types.Typ[types.Int64], shape, v.Bits) + ")"
	}
	source := fmt.Sprintf("func(digits %s) %s {\nn, _ := %s(%s).SetString(digits, 10)\nreturn n\n}",
		s.Builtin("string"), s.Type(t), s.Builtin("new"), s.Type(PartType(t, 0)))
	return s.Declare("bigInt", source) + "(" + Quote(v.Text) + ")"
}

func (s *Scope) buffer(t types.Type, content string) string {
	isBuilder := input.LibraryName(t) == "*strings.Builder"
	switch {
	case isBuilder && content == "":
		return "&" + s.Std("strings", "Builder") + "{}"
	case isBuilder:
		source := fmt.Sprintf("func(text %s) *%s {\nb := &%[2]s{}\nb.WriteString(text)\nreturn b\n}", s.Builtin("string"), s.Std("strings", "Builder"))
		return s.Declare("builder", source) + "(" + s.plainText(content) + ")"
	case content == "":
		return "&" + s.Std("bytes", "Buffer") + "{}"
	}
	return s.Std("bytes", "NewBufferString") + "(" + s.plainText(content) + ")"
}

func (s *Scope) reader(t types.Type, content string) string {
	text := s.Std("strings", "NewReader") + "(" + s.plainText(content) + ")"
	if wrapper, ok := readerWrappers[input.LibraryName(t)]; ok {
		return s.Std(wrapper.Package, wrapper.Ident) + "(" + text + ")"
	}
	return text
}

// readerWrappers gives the function that makes a strings.Reader into each type.
var readerWrappers = map[string]value.Symbol{
	"*bufio.Reader": {Package: "bufio", Ident: "NewReader"},
	"io.ReadCloser": {Package: "io", Ident: "NopCloser"},
}

func (s *Scope) context(t types.Type, cancelled bool) string {
	background := s.Std("context", "Background") + "()"
	if !cancelled {
		return background
	}
	source := fmt.Sprintf("func() %s {\nctx, cancel := %s(%s)\ncancel()\nreturn ctx\n}", s.Type(t), s.Std("context", "WithCancel"), background)
	return s.Declare("cancelledContext", source) + "()"
}

func (s *Scope) logger(t types.Type) string {
	if stock, ok := library.StockOf(input.LibraryName(t)); ok {
		named, _ := input.Pointee(t)
		return strings.ReplaceAll(stock.Value, "$", s.qualifier(named.(*types.Named).Obj().Pkg()))
	}
	discard := s.Std("io", "Discard")
	if input.LibraryName(t) == "*log.Logger" {
		return s.Std("log", "New") + "(" + discard + `, "", 0)`
	}
	return fmt.Sprintf("%s.New(%[1]s.NewTextHandler(%s, nil))", s.Import("log/slog", "slog"), discard)
}

func (s *Scope) tuple(of []types.Type, shape *value.Shape, v value.Value) string {
	var texts []string
	for i, t := range of {
		if shape.At(i).Form == value.AsOffset {
			texts = append(texts, offsetText(int(v.Elems[i].Bits)))
		} else {
			texts = append(texts, s.Value(t, shape.At(i), v.Elems[i]))
		}
	}
	return strings.Join(texts, ", ")
}

func (s *Scope) function(signature *types.Signature, shape *value.Shape, results value.Value) string {
	if shape.Len == 0 {
		return s.Type(signature) + " {}"
	}
	return s.Type(signature) + " { return " + s.tuple(input.Types(signature.Results()), shape, results) + " }"
}

func (s *Scope) sequence(yielded []types.Type, shape *value.Shape, list value.Value) string {
	if len(yielded) == 1 {
		return s.Std("slices", "Values") + "(" + s.list(types.NewSlice(yielded[0]), shape, list.Elems, false) + ")"
	}
	yield := s.Local("yield")
	var steps []string
	for _, pair := range list.Elems {
		steps = append(steps, yield+"("+s.tuple(yielded, shape.At(0), pair)+")")
	}
	body := strings.Join(steps, " && ")
	if len(steps) > 1 {
		body = "_ = " + body
	}
	return fmt.Sprintf("func(%s func(%s, %s) %s) {%s}", yield, s.Type(yielded[0]), s.Type(yielded[1]), s.Builtin("bool"), body)
}

func (s *Scope) alternative(shape *value.Shape, v value.Value) string {
	switch shape.Form {
	case value.AsMessage:
		return s.Std("errors", "New") + "(" + s.plainText(v.Text) + ")"
	case value.AsSentinel:
		return s.Symbol(*shape.Symbol)
	}
	t := input.TypeOf(*shape.Symbol, s.pkg)
	if shape.Symbol.IsPointer() {
		shape, v = &value.Shape{Kind: value.Pointer, Parts: []value.Shape{*shape}}, value.To(v)
	}
	text := s.Value(t, shape, v)
	if shape.Form == value.AsTime || s.showsType(t, shape, text) {
		return text
	}
	return s.convert(t, text)
}

// showsType reports whether an expression for a value of type t has that type by itself.
func (s *Scope) showsType(t types.Type, shape *value.Shape, text string) bool {
	expr, _ := parser.ParseExpr(strings.TrimLeft(text, "&-"))
	switch expr := expr.(type) {
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		return types.ExprString(expr.Fun) == s.Type(t)
	case *ast.BasicLit:
		return t == types.Typ[types.String] || t == types.Typ[types.Int] || t == types.Typ[types.Float64] && expr.Kind == token.FLOAT
	case *ast.Ident:
		return t == types.Typ[types.Bool] || shape.Kind <= value.String && s.pkg.Scope().Lookup(expr.Name) != nil
	}
	return false
}
