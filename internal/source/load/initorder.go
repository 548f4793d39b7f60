package load

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// initializers returns those of an outline, in the order in which they run, but for its Data. It
// adds to info the types of the places that trimOutline left for their values.
func (c *checker) initializers(u *pending, info *types.Info) []*types.Initializer {
	var variables []*types.Var
	values, declarations := map[*types.Var]*types.Initializer{}, map[types.Object]*declaration{}
	for _, f := range u.files {
		maps.Copy(declarations, c.declarationsOf(u, f))
		wholes := variablesOf(c.wholeOf(u, f).syntax)
		for i, spec := range variablesOf(f.syntax) {
			var initializer *types.Initializer
			for j, name := range spec.Names {
				if j < len(spec.Values) {
					place := spec.Values[j].(*ast.ParenExpr)
					place.X, initializer = wholes[i].Values[j], &types.Initializer{Rhs: place}
					info.Types[place] = info.Types[place.X]
				}
				v := info.Defs[name].(*types.Var)
				if variables = append(variables, v); initializer != nil {
					initializer.Lhs, values[v] = append(initializer.Lhs, v), initializer
				}
			}
		}
	}
	var order []*types.Initializer
	isListed := map[*types.Initializer]bool{nil: true}
	for _, v := range initOrder(variables, declarations) {
		if initializer := values[v]; !isListed[initializer] && !u.takeData(info, v, ast.Unparen(initializer.Rhs)) {
			order, isListed[initializer] = append(order, initializer), true
		}
	}
	return order
}

// initOrder follows the language's rule: the next variable is the first that waits for no other.
// Package types cannot say, since it has never seen the names and the bodies together.
func initOrder(variables []*types.Var, declarations map[types.Object]*declaration) (order []*types.Var) {
	awaited := map[*types.Var][]*types.Var{}
	for _, v := range variables {
		awaited[v] = variablesBehind(v, declarations)
	}
	isWaiting := func(v *types.Var) bool {
		_, is := awaited[v]
		return is
	}
	for len(variables) > 0 {
		at := max(0, slices.IndexFunc(variables, func(v *types.Var) bool { return !slices.ContainsFunc(awaited[v], isWaiting) }))
		delete(awaited, variables[at])
		order, variables = append(order, variables[at]), slices.Delete(variables, at, at+1)
	}
	return order
}

// variablesBehind returns those of its package that a variable names, itself or through functions.
func variablesBehind(v *types.Var, declarations map[types.Object]*declaration) (found []*types.Var) {
	seen := map[types.Object]bool{v: true}
	for queue := []types.Object{v}; len(queue) > 0; queue = queue[1:] {
		for _, named := range declarations[queue[0]].names {
			if seen[named] || declarations[named] == nil {
				continue
			}
			switch seen[named] = true; named := named.(type) {
			case *types.Var:
				found = append(found, named)
			case *types.Func:
				queue = append(queue, named)
			}
		}
	}
	return found
}
