package instrument

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// orderedTypes are the basic types that have an order.
var orderedTypes = slices.DeleteFunc(slices.Clone(types.Typ), func(t *types.Basic) bool {
	return t.Info()&types.IsOrdered == 0 || t.Info()&types.IsUntyped != 0
})

// typeParam returns an expression's type where that is a type parameter, or nil.
func (f *file) typeParam(e ast.Expr) *types.TypeParam {
	param, _ := types.Unalias(f.info.Types[e].Type).(*types.TypeParam)
	return param
}

// instances returns the underlying types that an expression can have. It is
// just the invalid type unless all of them are basic.
func (f *file) instances(e ast.Expr) []*types.Basic {
	param := f.typeParam(e)
	if param == nil || !isAmong(param, orderedTypes) {
		return []*types.Basic{f.basic(e)}
	}
	// Package types does not list a type set, but it can tell what one lies within.
	var instances []*types.Basic
	for i, t := range orderedTypes {
		if !isAmong(param, slices.Concat(orderedTypes[:i], orderedTypes[i+1:])) {
			instances = append(instances, t)
		}
	}
	return instances
}

func isAmong(param *types.TypeParam, underlying []*types.Basic) bool {
	terms := make([]*types.Term, len(underlying))
	for i, t := range underlying {
		terms[i] = types.NewTerm(true, t)
	}
	return types.Implements(param, types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete())
}

// operands returns the kind that covers all of an expression's instances.
func (f *file) operands(e ast.Expr) border.Operands {
	all := border.None
	for _, t := range f.instances(e) {
		switch one := operandsOf(t); {
		case all == border.None || all == one:
			all = one
		case all.IsInteger() && one.IsInteger():
			all = border.Integers
		default:
			all = border.Ordered
		}
	}
	return all
}
