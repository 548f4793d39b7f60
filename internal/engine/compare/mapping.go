package compare

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Mapping is how the arguments and outcomes of two versions correspond.
type Mapping struct {
	// Signature has the shapes that they share.
	Signature value.Signature
	// Unshared names the fields that only one version has. They are left zero.
	Unshared []string

	views [2]view
	// errors holds the names of the sentinels and error types that both have.
	errors map[string]bool
	// expectsNil says that a version compares its receiver with nil.
	isMethod, expectsNil bool
	isStandard           func(*types.Package) bool
}

// view converts the values of one version.
type view struct {
	layout          *input.Layout
	params, results []*input.View
}

// ErrChoices is the error for two functions whose interfaces are given different types.
var ErrChoices = reason.Error{Reason: reason.OtherChoices}

// NewMapping matches two functions, given their bodies and their own signatures. Fields match by
// name, or else as renamed.
func NewMapping(funcs [2]*types.Func, bodies [2]*ssa.Function, sigs [2]*value.Signature, isStandard func(*types.Package) bool) (*Mapping, error) {
	if !SameSignature(funcs[0], funcs[1]) {
		return nil, reason.Error{Reason: reason.OtherSignature}
	}
	m := &matcher{isStandard: isStandard, seen: map[[2]types.Type]error{}}
	for i, t := range typesOf(funcs[0]) {
		if err := m.match(t, typesOf(funcs[1])[i]); err != nil {
			return nil, err
		}
	}
	f := &Mapping{isStandard: isStandard, Unshared: m.unshared, errors: map[string]bool{}, isMethod: funcs[1].Signature().Recv() != nil}
	var shared [2]value.Signature
	for side, fn := range funcs {
		v, sig := view{layout: m.layouts[side]}, sigs[side]
		for i, t := range typesOf(fn) {
			if at := i - len(sig.Params); at < 0 {
				part, shape := input.NewView(t, &sig.Params[i], v.layout)
				// A reference may take as a parameter what the method takes as its receiver.
				shape.NonNil = shape.NonNil && shape.Described()
				v.params, shared[side].Params = append(v.params, part), append(shared[side].Params, shape)
			} else {
				part, shape := input.NewView(t, &sig.Results[at], v.layout)
				v.results, shared[side].Results = append(v.results, part), append(shared[side].Results, shape)
			}
		}
		f.views[side], f.expectsNil = v, f.expectsNil || f.isMethod && comparesReceiver(bodies[side])
	}
	if !reflect.DeepEqual(shared[0], shared[1]) {
		if len(sigs[0].Choices)+len(sigs[1].Choices) > 0 && f.IsPlain() {
			return nil, ErrChoices
		}
		return nil, reason.Error{Reason: reason.OtherShape}
	}
	f.Signature = shared[1]
	f.Signature.World = sigs[1].World
	for _, symbol := range slices.Concat(sigs[0].Sentinels, sigs[0].ErrorTypes) {
		f.errors[symbol.Name()] = slices.Contains(sigs[1].Sentinels, symbol) || slices.Contains(sigs[1].ErrorTypes, symbol)
	}
	return f, nil
}

// IsPlain reports whether the versions' structs match field for field.
func (f *Mapping) IsPlain() bool { return f.views[0].layout == nil && f.views[1].layout == nil }

func typesOf(fn *types.Func) (all []types.Type) {
	for _, param := range input.Params(fn) {
		all = append(all, param.Type())
	}
	return append(all, input.Types(fn.Signature().Results())...)
}

// SameSignature reports whether two functions name the same types, a receiver counting as
// the first parameter. The players of stories have types of their own, whose names do not count.
func SameSignature(a, b *types.Func) bool {
	x, y := typesOf(a), typesOf(b)
	return len(input.Params(a)) == len(input.Params(b)) && a.Signature().Variadic() == b.Signature().Variadic() &&
		slices.EqualFunc(x, y, func(s, t types.Type) bool { return spelling(s) == spelling(t) })
}

// spelling writes a type without its aliases, and without the names of parameters.
func spelling(t types.Type) string {
	list := func(all []types.Type) (text string) {
		for _, part := range all {
			text += spelling(part) + ","
		}
		return "(" + text + ")"
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		if strings.HasPrefix(t.Obj().Name(), input.HarnessStem) {
			return input.HarnessStem
		}
		name, _, _ := strings.Cut(types.TypeString(t, (*types.Package).Name), "[")
		return name + list(slices.Collect(t.TypeArgs().Types()))
	case *types.Signature:
		return fmt.Sprint("func", t.Variadic(), list(input.Types(t.Params())), list(input.Types(t.Results())))
	case *types.Map:
		return "map" + list([]types.Type{t.Key(), t.Elem()})
	case *types.Array:
		return fmt.Sprint("[", t.Len(), "]", spelling(t.Elem()))
	case *types.Pointer:
		return "*" + spelling(t.Elem())
	case *types.Slice:
		return "[]" + spelling(t.Elem())
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func comparesReceiver(fn *ssa.Function) bool {
	return len(fn.Params) > 0 && slices.ContainsFunc(*fn.Params[0].Referrers(), func(use ssa.Instruction) bool {
		_, compares := use.(*ssa.BinOp)
		return compares
	})
}
