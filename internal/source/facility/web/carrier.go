package web

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// maxCarriers bounds the values that one context may be given.
const maxCarriers = 8

// store is a kind of context, as seen from the variable that holds it.
type store struct {
	path string
	// get and endGet stand round a key to read its value.
	get, endGet string
	// takers gives the types that a function may take for it, each with the selector that makes one of the variable.
	takers map[string]string
}

const contextType = "context.Context"

// standard is the context of a request.
var standard = &store{path: "context", get: ".Context().Value(", endGet: ")", takers: map[string]string{contextType: ".Context()", requestType: ""}}

// bare is one that is passed by itself.
var bare = &store{path: standard.path, takers: map[string]string{contextType: ""}}

// carrier puts in a context a value that middleware would have put there. In a plain value it is a
// pointer, which is nil where the context goes without.
type carrier struct {
	needs.Carried
	in   *store
	home *types.Package
	// Either setter is the module's own function for that, or key spells the key.
	setter *types.Func
	key    func(literal.Imports) string
	// isBlank says that the value points to a struct with hidden fields, which is left zero.
	isBlank bool
	// isAlsoSet says that the code itself may set it.
	isAlsoSet bool
}

func qualified(obj types.Object, imports literal.Imports, home *types.Package) string {
	if obj.Pkg() == home {
		return obj.Name()
	}
	return imports(obj.Pkg().Path(), obj.Pkg().Name()) + "." + obj.Name()
}

// keyOf returns a way to spell a key, or nil if a test cannot.
func keyOf(c needs.Carried, home *types.Package) func(literal.Imports) string {
	switch obj := c.Object; {
	case obj != nil && (obj.Pkg() == home || obj.Exported() && input.Importable(obj.Pkg().Path(), home.Path())):
		return func(imports literal.Imports) string { return qualified(obj, imports, home) }
	case !input.Nameable(c.KeyType, home), obj != nil && c.Constant == nil:
		return nil
	}
	return func(imports literal.Imports) string {
		name := types.TypeString(c.KeyType, imports.Qualifier(home))
		switch {
		case c.Constant == nil:
			return name + "{}"
		case c.Constant.Kind() == constant.String && name == "string":
			return c.Constant.ExactString()
		}
		return name + "(" + c.Constant.ExactString() + ")"
	}
}

// carriersOf returns the ways to give code what it reads from a kind of context.
func carriersOf(n *needs.Needs, in *store) (carriers []carrier) {
	for _, c := range n.Carried {
		if c.IsSet || c.In != in.path {
			continue
		}
		before := len(carriers)
		one := carrier{Carried: c, in: in, home: n.For}
		one.isAlsoSet = slices.ContainsFunc(n.Carried, func(other needs.Carried) bool { return other.IsSet && other.SharesKey(c) })
		for _, fn := range c.Accessors {
			params, results := input.Types(fn.Signature().Params()), input.Types(fn.Signature().Results())
			_, fits := in.takers[input.LibraryName(params[0])]
			if fits && len(params) == 2 && (in.path != standard.path && len(results) == 0 || len(results) == 1 && types.Identical(results[0], params[0])) {
				one.setter = fn
				carriers = appendCarrier(carriers, one, params[1])
			}
		}
		if one.setter, one.key = nil, keyOf(c, n.For); len(carriers) == before && one.key != nil && c.Type != nil {
			carriers = appendCarrier(carriers, one, c.Type)
		}
		// Of the ways to set one key, the first is the usual one.
		slices.SortStableFunc(carriers[before:], func(a, b carrier) int { return cmp.Compare(a.rank(), b.rank()) })
	}
	return carriers[:min(len(carriers), maxCarriers)]
}

// appendCarrier leaves out one whose values a test cannot write.
func appendCarrier(carriers []carrier, c carrier, t types.Type) []carrier {
	shape := input.ShapeOf(t, c.home, types.SizesFor("gc", "amd64"), nil)
	_, isFunc := t.Underlying().(*types.Signature)
	c.Type, c.isBlank = t, shape.Kind == value.Opaque
	if pointer, ok := types.Unalias(t).(*types.Pointer); isFunc || types.IsInterface(t) || c.isBlank && (!ok || facility.StructOf(t) == nil || !input.Nameable(pointer.Elem(), c.home)) {
		return carriers
	}
	return append(carriers, c)
}

func (c carrier) isPointer() bool {
	_, ok := types.Unalias(c.Type).(*types.Pointer)
	return ok
}

// plainType is that of its field in a plain value.
func (c carrier) plainType() types.Type {
	switch {
	case c.isBlank:
		return types.NewPointer(types.NewStruct(nil, nil))
	case c.isPointer():
		return c.Type
	}
	return types.NewPointer(c.Type)
}

// put returns the expression that puts a value in the context of a variable. For a request or a bare context, it gives a new one.
func (c carrier) put(imports literal.Imports, variable, content string) string {
	switch {
	case c.setter == nil && c.in == bare:
		return imports("context", "context") + ".WithValue(" + variable + ", " + c.key(imports) + ", " + content + ")"
	case c.setter == nil && c.in == standard:
		return variable + ".WithContext(" + imports("context", "context") + ".WithValue(" + variable + ".Context(), " + c.key(imports) + ", " + content + "))"
	case c.setter == nil:
		return variable + ".Set(" + c.key(imports) + ", " + content + ")"
	case c.in == standard && input.LibraryName(c.setter.Signature().Params().At(0).Type()) == contextType:
		return variable + ".WithContext(" + qualified(c.setter, imports, c.home) + "(" + variable + ".Context(), " + content + "))"
	}
	return qualified(c.setter, imports, c.home) + "(" + variable + ", " + content + ")"
}

func (c carrier) statement(imports literal.Imports, variable, content string) string {
	if c.In == standard.path {
		return variable + " = " + c.put(imports, variable, content)
	}
	return c.put(imports, variable, content)
}

func (c carrier) blank(imports literal.Imports) string {
	return "&" + types.TypeString(types.Unalias(c.Type).(*types.Pointer).Elem(), imports.Qualifier(c.home)) + "{}"
}

// play returns the statement for a player, given the expression of its field.
func (c carrier) play(imports literal.Imports, variable, field string) string {
	content := field
	if c.isBlank {
		content = c.blank(imports)
	} else if !c.isPointer() {
		content = "*" + field
	}
	// No fence can stand in a player, so any effect in a method of the value would keep the story from running
	// at all. The code takes the value by its own type, and meets the fences there. So the analysis of effects is
	// shown neither the conversion to an interface nor the call of a setter.
	if qualify := imports.Qualifier(c.home); c.setter == nil {
		content = fmt.Sprintf("%s.ValueOf([]%s{%s}).Index(0).Interface()", imports("reflect", "reflect"), types.TypeString(c.Type, qualify), content)
	} else {
		name := qualified(c.setter, imports, c.home)
		indirect := fmt.Sprintf("[]%s{%s}[0](", types.TypeString(c.setter.Signature(), qualify), name)
		return "if " + field + " != nil {\n" + strings.Replace(c.statement(imports, variable, content), name+"(", indirect, 1) + "\n}"
	}
	return "if " + field + " != nil {\n" + c.statement(imports, variable, content) + "\n}"
}

// untyped matches what would lose its type in an interface.
var untyped = regexp.MustCompile("^([-\\d\"`']|math\\.|(nil|true|false)$)")

// write returns the statement for a test, given a field that is not nil.
func (c carrier) write(scope *literal.Scope, variable string, shape *value.Shape, v value.Value) string {
	if c.isBlank {
		return c.statement(scope.Import, variable, c.blank(scope.Import))
	} else if c.isPointer() {
		return c.statement(scope.Import, variable, scope.Value(c.Type, shape, v))
	}
	content, name := scope.Value(c.Type, shape.At(0), v.Elems[0]), c.Type.String()
	if c.setter == nil && untyped.MatchString(content) && name != "string" && name != "int" && name != "bool" {
		content = scope.Type(c.Type) + "(" + content + ")"
	}
	return c.statement(scope.Import, variable, content)
}

// read returns the field for an expression, if that is what put gives.
func (c carrier) read(parser *literal.Parser, variable string, shape *value.Shape, e ast.Expr) (v value.Value, isOwn bool, err error) {
	for content, depth := e, 0; depth < 2; depth++ {
		call, ok := content.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 {
			break
		}
		switch content = call.Args[len(call.Args)-1]; {
		case c.put(parser.Import, variable, types.ExprString(content)) != types.ExprString(e):
		case c.isBlank:
			return value.To(value.Zero(shape.At(0))), true, nil
		case c.isPointer():
			v, err = parser.Value(content, c.Type, shape)
			return v, true, err
		default:
			v, err = parser.Value(content, c.Type, shape.At(0))
			return value.To(v), true, err
		}
	}
	return v, false, nil
}

var caller = regexp.MustCompile(`(?i)user|account`)

func (c carrier) rank() int {
	if caller.MatchString(literal.Noun(c.Type)) {
		return 0
	}
	return 1
}

// isCaller reports whether it says who sends a request, and none of some others does in its place.
func (c carrier) isCaller(others []carrier) bool {
	basic, isBasic := c.Type.Underlying().(*types.Basic)
	return !c.isBlank && !c.isAlsoSet && !c.isRival(others) && (!isBasic || basic.Info()&types.IsInteger != 0) && caller.MatchString(labelOf(c.Carried)+literal.Noun(c.Type))
}

// callerID is that of whoever sends a request. It is unlike the other numbers in a story, so that it shows where it goes.
const callerID = 42

// norm has a story always say who sends a request, where a number or a field ID tells that. A handler that
// was only tested for nobody could do without it.
func (c carrier) norm(shape *value.Shape, others []carrier, field func(string, types.Type, *value.Shape) fuzz.Norm) fuzz.Norm {
	n := field(labelOf(c.Carried), c.plainType(), shape)
	if !c.isCaller(others) || len(n.Parts) == 0 {
		return n
	}
	id, at := &n.Parts[0], shape.At(0)
	for i := 0; at.Kind == value.Struct && i < len(id.Parts); i++ {
		if name := facility.StructOf(c.Type).Field(i).Name(); name == "ID" || name == "UserID" {
			id.Filled, id, at = true, &id.Parts[i], at.At(i)
		}
	}
	if at.Kind == value.Int || at.Kind == value.Uint {
		n.Filled, *id = true, fuzz.Norm{Filled: true, Samples: []value.Value{{Bits: callerID}}}
	}
	return n
}

// isRival reports whether one of some others sets the same key.
func (c carrier) isRival(others []carrier) bool {
	return slices.ContainsFunc(others, func(other carrier) bool { return other.SharesKey(c.Carried) })
}
