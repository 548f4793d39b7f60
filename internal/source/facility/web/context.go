package web

import (
	"cmp"
	"go/ast"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// filledContext is a context.Context with the values that middleware would have put there. Its plain
// value has a context like any other, and then a field for each carrier.
type filledContext struct {
	typ      *types.Struct
	carriers []carrier
	// waits says that the code lets time pass.
	waits bool
}

// contextParam is nil for code that reads no value from a context.
func contextParam(t types.Type, n *needs.Needs) *facility.Param {
	if len(carriersOf(n, bare)) == 0 {
		return nil
	}
	return &facility.Param{Input: func(n *needs.Needs) facility.Input {
		c, parts := &filledContext{carriers: carriersOf(n, bare), waits: n.Waits}, []types.Type{t}
		for _, one := range c.carriers {
			parts = append(parts, one.plainType())
		}
		c.typ = structWith(parts)
		return c
	}}
}

func (c *filledContext) Type() types.Type { return c.typ }
func (*filledContext) Notes() int         { return 0 }
func (*filledContext) Helpers() []string  { return nil }
func (*filledContext) IsPartial() bool    { return true }

// Refine does as a story does for any other context.
func (c *filledContext) Refine(shape *value.Shape) {
	if shape.At(0).NonNil = true; c.waits {
		shape.At(0).Parts = []value.Shape{{Kind: value.Opaque}}
	}
}

func (c *filledContext) Seed(shape *value.Shape, s facility.Sampler) value.Value {
	v := s.Sample(shape)
	for i, one := range c.carriers {
		if one.isRival(c.carriers[:i]) {
			v.Elems[1+i] = value.Zero(shape.At(1 + i))
		}
	}
	return v
}

func (c *filledContext) Norm(shape *value.Shape, field func(string, types.Type, *value.Shape) fuzz.Norm) fuzz.Norm {
	n := fuzz.Norm{Parts: []fuzz.Norm{{}}}
	for i, one := range c.carriers {
		n.Parts = append(n.Parts, one.norm(shape.At(1+i), c.carriers[:i], field))
	}
	return n
}

func (c *filledContext) Play(p facility.Player, plain string, _ []string, name string) (statements []string, arg string) {
	statements = []string{name + " := " + plain + "." + fieldName(0)}
	for i, one := range c.carriers {
		statements = append(statements, one.play(p.Imports, name, plain+"."+fieldName(1+i)))
	}
	return statements, name
}

func (c *filledContext) Write(scope *literal.Scope, shape *value.Shape, plain value.Value, _ []string, fresh func(string) string) (lines []string, ctx string) {
	ctx = scope.Value(c.typ.Field(0).Type(), shape.At(0), plain.Elems[0])
	for i, one := range c.carriers {
		if plain.Elems[1+i].Nil {
			continue
		} else if lines == nil {
			name := fresh("ctx")
			lines, ctx = []string{name + " := " + ctx}, name
		}
		lines = append(lines, one.write(scope, ctx, shape.At(1+i), plain.Elems[1+i]))
	}
	return lines, ctx
}

func (c *filledContext) Read(w facility.Written, shape *value.Shape, args []ast.Expr) (v value.Value, err error) {
	v, name := value.Zero(shape), types.ExprString(args[0])
	v.Elems[0], err = w.Parser.Value(cmp.Or(w.Values[name], args[0]), c.typ.Field(0).Type(), shape.At(0))
	for _, set := range w.Sets[name] {
		for i, one := range c.carriers {
			if field, isOwn, misfit := one.read(w.Parser, name, shape.At(1+i), set.Value); isOwn {
				v.Elems[1+i], err = field, cmp.Or(err, misfit)
			}
		}
	}
	return v, err
}
