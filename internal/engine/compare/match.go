package compare

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// matcher pairs the fields of two versions' types.
type matcher struct {
	isStandard func(*types.Package) bool
	seen       map[[2]types.Type]error
	layouts    [2]*input.Layout
	unshared   []string
}

func (m *matcher) match(a, b types.Type) (err error) {
	if err, known := m.seen[[2]types.Type{a, b}]; known {
		return err
	}
	m.seen[[2]types.Type{a, b}] = nil
	defer func() { m.seen[[2]types.Type{a, b}] = err }()
	changed := reason.Error{Reason: reason.OtherRepresentation.Of(types.TypeString(b, func(*types.Package) string { return "" }))}
	if named, ok := types.Unalias(b).(*types.Named); ok && (named.Obj().Pkg() == nil || m.isStandard(named.Obj().Pkg())) {
		return nil
	}
	switch x := a.Underlying().(type) {
	case *types.Struct:
		if y, ok := b.Underlying().(*types.Struct); ok {
			return m.matchFields([2]types.Type{a, b}, [2]*types.Struct{x, y}, changed)
		}
	case *types.Interface:
		if types.IsInterface(b) {
			return nil
		}
	}
	if spelling(a.Underlying()) != spelling(b.Underlying()) {
		return changed
	}
	if x, ok := a.Underlying().(*types.Map); ok {
		err = m.match(x.Key(), b.Underlying().(*types.Map).Key())
	}
	type container interface{ Elem() types.Type }
	if x, ok := a.Underlying().(container); ok && err == nil {
		err = m.match(x.Elem(), b.Underlying().(container).Elem())
	}
	return err
}

func (m *matcher) matchFields(owners [2]types.Type, structs [2]*types.Struct, changed error) error {
	var fields [2][]*types.Var
	for side, s := range structs {
		fields[side] = slices.Collect(s.Fields())
	}
	named := func(side int, field *types.Var) int {
		return slices.IndexFunc(fields[side], func(other *types.Var) bool { return other.Name() == field.Name() && field.Name() != "_" })
	}
	var shared [2][]int
	for j, field := range fields[1] {
		i := named(0, field)
		// A field that keeps its place and its type has been renamed.
		if i < 0 && j < len(fields[0]) && named(1, fields[0][j]) < 0 && spelling(fields[0][j].Type()) == spelling(field.Type()) {
			i = j
		}
		if i < 0 {
			continue
		}
		if spelling(fields[0][i].Type()) != spelling(field.Type()) {
			return changed
		}
		if err := m.match(fields[0][i].Type(), field.Type()); err != nil {
			return err
		}
		shared[0], shared[1] = append(shared[0], i), append(shared[1], j)
	}
	if len(shared[0]) == len(fields[0]) && len(shared[1]) == len(fields[1]) && slices.IsSorted(shared[0]) {
		return nil
	}
	for side, owner := range owners {
		m.layouts[side] = cmp.Or(m.layouts[side], &input.Layout{})
		m.layouts[side].Set(owner, shared[side])
		for i, field := range fields[side] {
			if !slices.Contains(shared[side], i) {
				m.unshared = append(m.unshared, types.TypeString(owner, func(*types.Package) string { return "" })+"."+field.Name())
			}
		}
	}
	return nil
}
