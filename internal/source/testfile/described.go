package testfile

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// noteHeld takes in a value that some row expects.
func (c *comparer) noteHeld(shape *value.Shape, v value.Value) {
	if shape.Described() && !v.Nil {
		c.forms[shape.Form] = true
	}
	if shape.Form == value.AsInterface && len(v.Elems) > 0 {
		c.held[*shape.At(0).At(v.Elems[0].Chosen()).Symbol] = true
	}
	for i, elem := range v.Elems {
		if shape.Counts(v, i) {
			c.noteHeld(shape.At(i), elem)
		}
	}
}

// alternatives returns those of an interface that some row expects.
func (c *comparer) alternatives(shape *value.Shape) []value.Shape {
	return slices.DeleteFunc(slices.Clone(shape.At(0).Parts[1:]), func(one value.Shape) bool { return !c.held[*one.Symbol] })
}

// hasOwnEquality reports whether the rows have, in some part of a shape, a value that == and
// reflect.DeepEqual compare by more than a test should.
func (c *comparer) hasOwnEquality(shape *value.Shape) bool {
	parts := shape.Parts
	switch {
	case shape.Blind():
		return false
	case shape.Form == value.AsInterface:
		parts = c.alternatives(shape)
	case shape.Form == value.AsBuffer, shape.Form == value.AsError, shape.Form == value.AsBigInt:
		return c.forms[shape.Form]
	case shape.Described():
		return true
	}
	return slices.ContainsFunc(parts, func(part value.Shape) bool { return c.hasOwnEquality(&part) })
}

// isUnwritten reports whether a row cannot spell out a value that a call left.
func isUnwritten(shape *value.Shape, v value.Value) bool {
	return shape.Blind() && !v.Nil || shape.Described() && v.Unknown()
}

// inline writes the comparison of a described type, if it needs no function.
func (c *comparer) inline(shape *value.Shape, got, want string, sense assertion.Sense) string {
	switch {
	case shape.Form == value.AsTime:
		return c.assert.Plain(shape, got, want, sense)
	case shape.Form == value.AsConstructed && !shape.Nillable:
		return textOf(got) + sense.Operator() + textOf(want)
	case shape.Form == value.AsError, shape.Form == value.AsInterface && c.isSpecial(shape) && len(c.alternatives(shape)) == 0:
		return c.sameNil(got, want, sense)
	case shape.Form == value.AsBuffer && !c.unwritten:
		return c.sameText(got, want, sense)
	}
	return ""
}

// textOf writes a call of a value's String method.
func textOf(v string) string {
	if strings.HasPrefix(v, "*") {
		v = "(" + v + ")"
	}
	return v + ".String()"
}

func (c *comparer) sameNil(got, want string, sense assertion.Sense) string {
	return fmt.Sprintf("(%s)%s(%s)", c.assert.Nil(got, assertion.Same), sense.Operator(), c.assert.Nil(want, assertion.Same))
}

func (c *comparer) sameText(got, want string, sense assertion.Sense) string {
	return fmt.Sprintf("%[4]s(%[1]s)%[2]s%[4]s(%[3]s)", got, sense.Operator(), want, c.scope.Std("fmt", "Sprint"))
}

// describedBody writes the function that compares a described type.
func (c *comparer) describedBody(t types.Type, shape *value.Shape, got, want string) string {
	var cases strings.Builder
	switch {
	case shape.Form == value.AsBigInt:
		return c.nilGuard(got, want) + fmt.Sprintf("return %s.Cmp(%s) == 0", got, want)
	case shape.Form == value.AsConstructed:
		return c.nilGuard(got, want) + "return " + textOf(got) + " == " + textOf(want)
	case !types.IsInterface(t):
		return "return " + c.sameText(got, want, assertion.Same)
	case shape.Form == value.AsBuffer:
		fmt.Fprintf(&cases, "case *%s:\nreturn %s\n", c.scope.Std("bytes", "Buffer"), c.sameText(got, want, assertion.Same))
	default:
		for _, alternative := range c.alternatives(shape) {
			dynamic := input.TypeOf(*alternative.Symbol, c.pkg)
			fmt.Fprintf(&cases, "case %[1]s:\n%[2]s, %[3]s := %[2]s.(%[1]s)\nreturn %[3]s && %[4]s\n",
				c.scope.Type(dynamic), got, c.scope.Local("ok"), c.test(dynamic, got, want, assertion.Same))
		}
	}
	return fmt.Sprintf("switch %[1]s := %[1]s.(type) {\n%s}\nreturn %s", want, &cases, c.sameNil(got, want, assertion.Same))
}

// collected writes the slice of what a sequence yields, up to a bound.
func (c *comparer) collected(s slot, seq types.Type, got string) string {
	scope := c.scope
	all, yielding, v := scope.Local("all"), scope.Local("seq"), scope.Local("v")
	name := c.newName("collect")
	f := &sameFunc{name: name, signature: fmt.Sprintf("func(%s %s) (%s %s)", yielding, scope.Type(seq), all, scope.Type(s.typ))}
	f.body = fmt.Sprintf("if %[1]s != %[2]s {\n%[1]s(func(%[3]s %[4]s) %[5]s {\n%[6]s = %[7]s(%[6]s, %[3]s)\nreturn %[8]s(%[6]s) < %[9]d\n})\n}\nreturn %[6]s",
		yielding, scope.Builtin("nil"), v, scope.Type(literal.PartType(s.typ, 0)), scope.Builtin("bool"),
		all, scope.Builtin("append"), scope.Builtin("len"), value.MaxCollected)
	c.begun, c.written = append(c.begun, f), append(c.written, f)
	return name + "(" + got + ")"
}
