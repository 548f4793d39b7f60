package testfile

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// A test that compares a struct field by field leaves out those of which it could say little, and
// only at length. No catch may be lost by that.

// omittedFields returns the fields that hold an interface which some row cannot spell out, and with
// them the pointers to what no test can look into that are nil in every row.
func (tb *table) omittedFields(slots []slot) (omitted []*types.Var) {
	var vague, idle, used []*types.Var
	for _, row := range tb.returning {
		for _, s := range slots {
			tb.withFields(s.typ, s.shape, s.in(&row.Want), func(field *types.Var, shape *value.Shape, v value.Value) value.Value {
				switch {
				case shape.Kind != value.Struct && (shape.Kind != value.Pointer || shape.Described()) && contains(shape, v, isUnknownInterface):
					vague = append(vague, field)
				case shape.Kind == value.Pointer && !shape.Described() && shape.Has(value.Opaque) && v.Nil:
					idle = append(idle, field)
				default:
					used = append(used, field)
				}
				return v
			})
		}
	}
	idle = slices.DeleteFunc(idle, func(field *types.Var) bool { return len(vague) == 0 || slices.Contains(used, field) })
	for _, field := range slices.Concat(vague, idle) {
		if more := append(slices.Clip(omitted), field); !slices.Contains(omitted, field) && tb.catchesWithout(slots, more) {
			omitted = more
		}
	}
	return omitted
}

// omitUnchanged leaves out the fields of an argument that no row's call changes, where it is compared field by field.
func (tb *table) omitUnchanged(slots []slot) {
	var unchanged, used []*types.Var
	for _, s := range slots {
		shape := s.shape
		if shape.Kind == value.Pointer && !shape.Described() {
			shape = shape.At(0)
		}
		fields, isStruct := pointee(s.typ).Underlying().(*types.Struct)
		for _, row := range tb.returning {
			if !s.isArg || !isStruct || shape.Kind != value.Struct || !tb.comparer.isSpecial(shape) {
				tb.withFields(s.typ, s.shape, s.in(&row.Want), func(field *types.Var, _ *value.Shape, v value.Value) value.Value {
					used = append(used, field)
					return v
				})
				continue
			}
			before, after := row.Args[s.index], s.in(&row.Want)
			if shape != s.shape && !before.Nil && !after.Nil {
				before, after = before.Elems[0], after.Elems[0]
			}
			for i := range min(len(before.Elems), len(after.Elems)) {
				if value.Equal(shape.At(i), before.Elems[i], after.Elems[i], 0) {
					unchanged = append(unchanged, fields.Field(i))
				} else {
					used = append(used, fields.Field(i))
				}
			}
		}
	}
	for _, field := range unchanged {
		if more := append(slices.Clip(tb.omitted), field); !slices.Contains(used, field) && !slices.Contains(tb.omitted, field) && tb.catchesWithout(slots, more) {
			tb.omitted = more
		}
	}
	tb.comparer.omitted = tb.omitted
}

func isUnknownInterface(shape *value.Shape, v value.Value) bool {
	return shape.Form == value.AsInterface && v.Unknown()
}

// catchesWithout reports whether each rival that differs in some slots still does without some fields.
func (tb *table) catchesWithout(slots []slot, fields []*types.Var) bool {
	for _, row := range tb.returning {
		for _, rival := range row.Rivals {
			differs := func(fields []*types.Var) bool {
				return slices.ContainsFunc(slots, func(s slot) bool {
					return !value.Equal(s.shape, tb.without(fields, s, &row.Want), tb.without(fields, s, &rival), tb.Signature.Tolerance)
				})
			}
			if rival.End == value.Returned && differs(nil) && !differs(fields) {
				return false
			}
		}
	}
	return true
}

// without returns a slot's value with some fields zero.
func (tb *table) without(fields []*types.Var, s slot, o *value.Outcome) value.Value {
	if len(fields) == 0 {
		return s.in(o)
	}
	return tb.withFields(s.typ, s.shape, s.in(o), func(field *types.Var, shape *value.Shape, v value.Value) value.Value {
		if slices.Contains(fields, field) {
			return value.Zero(shape)
		}
		return v
	})
}

// withFields returns a value with a change made to each field that it has, at any depth.
func (tb *table) withFields(t types.Type, shape *value.Shape, v value.Value, change func(*types.Var, *value.Shape, value.Value) value.Value) value.Value {
	if len(v.Elems) > 0 && (shape.Form == value.AsInterface || shape.Form == value.AsConstructed && hasFields(shape, v)) {
		at := v.Elems[0].Chosen()
		content := shape.At(0).At(at)
		if shape.Form == value.AsInterface {
			t = input.Content(*content.Symbol, tb.Func.Pkg())
		}
		return value.Choose(shape, at, tb.withFields(t, content, v.Elems[0].Elems[at], change))
	}
	if shape.Described() {
		return v
	}
	v.Elems = slices.Clone(v.Elems)
	for i, elem := range v.Elems {
		v.Elems[i] = tb.withFields(literal.PartType(t, i), shape.At(i), elem, change)
		if fields, ok := t.Underlying().(*types.Struct); ok {
			v.Elems[i] = change(fields.Field(i), shape.At(i), v.Elems[i])
		}
	}
	return v
}
