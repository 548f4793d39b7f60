package interp

import (
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// Two versions of a program have no address in common, so their types and their lasting memory
// go by the names that this file gives them.

// spelling writes a type with all that reflection could tell of its structure.
func (m *Machine) spelling(t *rtype) string {
	if t.spelling != "" {
		return t.spelling
	}
	seen := map[types.Type]bool{}
	var visit func(part types.Type)
	visit = func(part types.Type) {
		named, isNamed := types.Unalias(part).(*types.Named)
		if seen[part] || isNamed && (named.Obj().Pkg() == nil || m.prog.IsStandard(named.Obj().Pkg())) {
			return
		}
		seen[part] = true
		t.spelling += " " + typeName(part.Underlying())
		switch u := part.Underlying().(type) {
		case *types.Struct:
			for field := range u.Fields() {
				visit(field.Type())
			}
		case *types.Map:
			visit(u.Key())
			visit(u.Elem())
		case interface{ Elem() types.Type }:
			visit(u.Elem())
		}
	}
	t.spelling = typeName(t.goType)
	visit(t.goType)
	return t.spelling
}

// variableHolding names the package variable that is, or refers to, some memory.
func (m *Machine) variableHolding(memory ref, made lifetime) (name string) {
	for g, o := range m.globals {
		holds := ref(o) == memory
		if len(o.cells) == 1 {
			held := o.cells[0]
			if b, ok := held.Ref.(*boxed); ok {
				held = b.value
			}
			holds = holds || held.Ref == memory
		}
		if holds && o.lifetime == made {
			name = max(name, g.Pkg.Pkg.Name()+"."+g.Name())
		}
	}
	return name
}

// wayTo says by which cells and entries the first of the package variables leads to some memory, or
// is "". That tells apart the parts of a table, such as two errors with one message.
func (m *Machine) wayTo(memory ref) string {
	type stop struct {
		ref
		way string
	}
	var queue []stop
	for g, o := range m.globals {
		if o.lifetime == ofProgram {
			queue = append(queue, stop{o, g.Pkg.Pkg.Name() + "." + g.Name()})
		}
	}
	slices.SortFunc(queue, func(x, y stop) int { return strings.Compare(x.way, y.way) })
	for seen := map[ref]bool{}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.ref == memory {
			return at.way
		}
		add := func(to ref, step int) {
			if _, isText := to.(*text); to != nil && !isText && !seen[to] {
				seen[to], queue = true, append(queue, stop{to, at.way + "." + strconv.Itoa(step)})
			}
		}
		switch in := at.ref.(type) {
		case *object:
			for i := 0; i < len(in.cells) && in.lifetime == ofProgram; i++ {
				add(in.cells[i].Ref, i)
			}
		case *table:
			for i, e := range in.entries {
				add(e.key.Ref, 2*i)
				add(e.value.Ref, 2*i+1)
			}
		case *boxed:
			add(in.value.Ref, 0)
		case *window:
			if in.array != nil {
				add(in.array, 0)
			}
		}
	}
	return ""
}
