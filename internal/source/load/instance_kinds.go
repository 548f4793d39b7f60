package load

import (
	"go/types"
	"slices"
	"strings"
)

// kinds are the families of types on which one generic function can behave in different ways:
// NaN is not ordered, and narrow and unsigned integers wrap. Each lists its harshest member first.
var kinds = [][]types.BasicKind{
	{types.Float64, types.Float32},
	{types.Int8, types.Int16, types.Int32},
	{types.Uint8, types.Uint16, types.Uint32, types.Uint, types.Uint64},
	{types.String},
	{types.Int, types.Int64},
}

// Instance names the instance of a generic function, or that of a method's type.
func (fn *Func) Instance() string {
	name, _, _ := strings.Cut(fn.Name, ".")
	receiver := fn.Origin.Signature().RecvTypeParams().Len()
	if receiver == 0 {
		return instantiated(fn.Name, fn.typeArgs)
	}
	if name = instantiated(name, fn.typeArgs[:receiver]); receiver < len(fn.typeArgs) {
		name += "." + fn.Object.Name()
	}
	return name
}

// otherInstances returns a generic function again for each kind of type that it allows.
func (in *instantiator) otherInstances(fn *Func) (others []*Func) {
	for _, cond := range fn.Assumes {
		// A directive that is written for one instance may not compile for another.
		if _, err := types.Eval(in.fset, in.pkg.Types, fn.Decl.End()-1, cond.Text); err != nil {
			return nil
		}
	}
	seen, receiver := [][]string{fn.typeArgs}, fn.Origin.Signature().RecvTypeParams().Len()
	for _, kind := range kinds {
		args := in.ofKind(typeParams(fn.Origin), fn.typeArgs, kind)
		if slices.ContainsFunc(seen, func(known []string) bool { return slices.Equal(known, args) }) {
			continue
		}
		other := *fn
		if other.Object, other.typeArgs, other.Ensures = in.try(fn, args[:receiver], args[receiver:]), args, nil; other.Object != nil {
			others, seen = append(others, &other), append(seen, args)
		}
	}
	return others
}

// ofKind returns some type arguments, with a type of one kind wherever the constraint allows that.
func (in *instantiator) ofKind(params []*types.TypeParam, usual []string, kind []types.BasicKind) []string {
	args := slices.Clone(usual)
	for i, param := range params {
		constraint := param.Underlying().(*types.Interface)
		// Code that can only move values about, or compare them, cannot tell one integer from another.
		if len(terms(constraint)) == 0 && kind[0] != types.Float64 && kind[0] != types.String {
			continue
		}
		if at := slices.IndexFunc(kind, func(k types.BasicKind) bool { return types.Satisfies(types.Typ[k], constraint) }); at >= 0 {
			args[i] = types.Typ[kind[at]].Name()
		}
	}
	// A term such as ~[]E follows the parameter that it names.
	for i, param := range params {
		listed := terms(param.Underlying())
		if len(listed) != 1 {
			continue
		}
		follows := false
		text := identifier.ReplaceAllStringFunc(in.text(listed[0]), func(name string) string {
			if at := slices.IndexFunc(params, func(other *types.TypeParam) bool { return other.Obj().Name() == name }); at >= 0 {
				follows, name = follows || args[at] != usual[at], args[at]
			}
			return name
		})
		if follows {
			args[i] = text
		}
	}
	return args
}
