package testfile

import (
	"fmt"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// anySizes serves where only the kinds of shapes matter.
var anySizes = types.SizesFor("gc", "amd64")

// comparer writes the comparisons of one test: == where that is right, then
// reflect.DeepEqual, and otherwise a function of the test's own for the type.
type comparer struct {
	scope     *literal.Scope
	assert    assertion.Writer
	pkg       *types.Package
	signature *value.Signature
	tolerance float64
	// unwritten says that some row expects a value that it cannot spell out.
	unwritten bool
	// special lists the kinds that == and DeepEqual get wrong for these rows.
	special []value.Kind
	omitted []*types.Var
	// held has the types that the rows expect in interfaces, and forms those of the described values that are not nil.
	held  map[value.Symbol]bool
	forms map[value.Form]bool
	// begun holds the test's functions, and written those that are finished.
	begun, written []*sameFunc
}

// sameFunc is a local function that compares two values of a type, or that
// has no type and collects a sequence.
type sameFunc struct {
	typ                   types.Type
	name, signature, body string
	recursive             bool
}

func newComparer(tb *table, slots []slot) *comparer {
	c := &comparer{scope: tb.scope, assert: tb.assert, pkg: tb.Func.Pkg(), signature: tb.Signature, tolerance: tb.Signature.Tolerance}
	c.omitted, c.held, c.forms = tb.omitted, map[value.Symbol]bool{}, map[value.Form]bool{}
	floats := c.tolerance > 0
	for _, s := range slots {
		if s.shape.Kind == value.Opaque || s.shape.Kind == value.Error {
			continue
		}
		for _, row := range tb.returning {
			want := s.in(&row.Want)
			c.noteHeld(s.shape, want)
			c.unwritten = c.unwritten || contains(s.shape, want, isUnwritten)
			floats = floats || contains(s.shape, want, isNaN) || contains(s.shape, want, isMinusZero)
			for _, rival := range row.Rivals {
				floats = floats || rival.End == value.Returned &&
					contains(s.shape, s.in(&rival), isMinusZero) && !value.Equal(s.shape, want, s.in(&rival), 0)
			}
		}
	}
	if floats {
		c.special = append(c.special, value.Float)
	}
	if c.unwritten {
		c.special = append(c.special, value.Opaque)
	}
	return c
}

func isNaN(s *value.Shape, v value.Value) bool {
	return s.Kind == value.Float && math.IsNaN(v.Float64())
}

func isMinusZero(s *value.Shape, v value.Value) bool { return s.Kind == value.Float && v.Bits == 1<<63 }

// contains reports whether some part of a value has a property.
func contains(shape *value.Shape, v value.Value, has func(*value.Shape, value.Value) bool) bool {
	for i, elem := range v.Elems {
		if contains(shape.At(i), elem, has) {
			return true
		}
	}
	return has(shape, v)
}

func (c *comparer) shapeOf(t types.Type) *value.Shape {
	return new(input.ShownIn(c.signature, t, c.pkg, anySizes))
}

// test writes the condition that two variables are the same, or that they differ.
func (c *comparer) test(t types.Type, got, want string, sense assertion.Sense) string {
	shape := c.shapeOf(t)
	if test := c.inline(shape, got, want, sense); test != "" {
		return test
	}
	isSpecial := c.isSpecial(shape)
	if !isSpecial && !shape.Mutable() && !shape.Has(value.Opaque, value.Cut) {
		return c.assert.Plain(shape, got, want, sense)
	}
	if hasLock(t) {
		t, got, want = types.NewPointer(t), "&"+got, "&"+want
	}
	if shape.Kind == value.Float {
		t, got, want = types.Typ[types.Float64], assertion.Widened(t, got), assertion.Widened(t, want)
	}
	if isSpecial {
		return sense.Of(fmt.Sprintf("%s(%s, %s)", c.function(t), got, want))
	}
	return c.assert.Deep(got, want, sense)
}

// isSpecial reports whether the rows' values of a shape need a function of the test's own.
func (c *comparer) isSpecial(shape *value.Shape) bool {
	return shape.Has(c.special...) || c.hasOwnEquality(shape)
}

// function returns the name of the test's own comparison for a type.
func (c *comparer) function(t types.Type) string {
	for _, f := range c.begun {
		if f.typ != nil && types.Identical(f.typ, t) {
			f.recursive = f.recursive || f.body == ""
			return f.name
		}
	}
	got, want := c.scope.Local("got"), c.scope.Local("want")
	f := &sameFunc{typ: t, name: c.newName("same" + strings.TrimSuffix(literal.Noun(t), "64"))}
	f.signature = fmt.Sprintf("func(%s, %s %s) %s", got, want, c.scope.Type(t), c.scope.Builtin("bool"))
	c.begun = append(c.begun, f)
	f.body = c.body(t, got, want)
	c.written = append(c.written, f)
	return f.name
}

func (c *comparer) newName(name string) string {
	return c.scope.Local(literal.Unused(name, func(name string) bool {
		return slices.ContainsFunc(c.begun, func(f *sameFunc) bool { return f.name == c.scope.Local(name) })
	}))
}

// declarations writes the functions, each after those that it calls.
func (c *comparer) declarations() string {
	var early, out strings.Builder
	for _, f := range c.written {
		assign := ":="
		if f.recursive {
			assign = "="
			fmt.Fprintln(&early, "var", f.name, f.signature)
		}
		fmt.Fprintf(&out, "%s %s %s {\n%s\n}\n", f.name, assign, f.signature, f.body)
	}
	return early.String() + out.String()
}

func (c *comparer) body(t types.Type, got, want string) string {
	if shape := c.shapeOf(t); shape.Described() {
		return c.describedBody(t, shape, got, want)
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return "return " + c.fields(u, got, want)
	case *types.Pointer:
		guard := c.nilGuard(got, want)
		if kind := c.shapeOf(u.Elem()).Kind; kind == value.Struct || kind == value.Array {
			return guard + c.body(u.Elem(), got, want)
		}
		return guard + "return " + c.test(u.Elem(), "*"+got, "*"+want, assertion.Same)
	case *types.Array:
		return c.elements(u.Elem(), got, want)
	case *types.Slice:
		return c.sizeGuard(got, want) + c.elements(u.Elem(), got, want)
	case *types.Map:
		k, w, g, ok := c.scope.Local("k"), c.scope.Local("w"), c.scope.Local("g"), c.scope.Local("ok")
		return c.sizeGuard(got, want) + c.loop(fmt.Sprintf("%s, %s := range %s", k, w, want),
			fmt.Sprintf("%s, %s := %s[%s]; !%[2]s || %[5]s", g, ok, got, k, c.test(u.Elem(), g, w, assertion.Differ)))
	}
	if kind := t.Underlying().(*types.Basic).Kind(); kind != types.Float64 {
		half := types.Typ[types.Float64]
		if kind == types.Complex64 {
			half = types.Typ[types.Float32]
		}
		part := func(of string) string { return c.test(half, of+"("+got+")", of+"("+want+")", assertion.Same) }
		return "return " + part(c.scope.Builtin("real")) + " && " + part(c.scope.Builtin("imag"))
	}
	wide := types.Typ[types.Float64]
	body := fmt.Sprintf("return %[1]s(%s) == %[1]s(%[3]s) || %s && %s", c.scope.Std("math", "Float64bits"), got, want, c.assert.IsNaN(wide, got), c.assert.IsNaN(wide, want))
	if c.tolerance > 0 {
		body += " ||\n" + c.assert.Near(wide, got, want, c.tolerance)
	}
	return body
}

func (c *comparer) fields(t *types.Struct, got, want string) string {
	var tests []string
	for field := range t.Fields() {
		if name := field.Name(); name != "_" && !slices.Contains(c.omitted, field) && !c.shapeOf(field.Type()).Blind() {
			tests = append(tests, c.test(field.Type(), got+"."+name, want+"."+name, assertion.Same))
		}
	}
	if len(tests) == 0 {
		return c.scope.Builtin("true")
	}
	if line := strings.Join(tests, " && "); len(line) <= maxRowWidth*3/4 {
		return line
	}
	return strings.Join(tests, " &&\n")
}

func (c *comparer) nilGuard(got, want string) string {
	return fmt.Sprintf("if %[1]s == %[3]s || %[2]s == %[3]s {\nreturn %[1]s == %[2]s\n}\n", got, want, c.scope.Builtin("nil"))
}

func (c *comparer) sizeGuard(got, want string) string {
	length := func(of string) string {
		if c.scope.Declares("len") {
			return c.scope.Std("reflect", "ValueOf") + "(" + of + ").Len()"
		}
		return "len(" + of + ")"
	}
	return fmt.Sprintf("if %s != %s || (%s == %[5]s) != (%[4]s == %[5]s) {\nreturn %s\n}\n",
		length(got), length(want), got, want, c.scope.Builtin("nil"), c.scope.Builtin("false"))
}

func (c *comparer) elements(elem types.Type, got, want string) string {
	i := c.scope.Local("i")
	return c.loop(i+" := range "+want, c.test(elem, got+"["+i+"]", want+"["+i+"]", assertion.Differ))
}

func (c *comparer) loop(clause, differs string) string {
	return fmt.Sprintf("for %s {\nif %s {\nreturn %s\n}\n}\nreturn %s", clause, differs, c.scope.Builtin("false"), c.scope.Builtin("true"))
}
