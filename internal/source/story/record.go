package story

import (
	"cmp"
	"fmt"
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
)

// leaf is a part of a result that a story checks by itself.
type leaf struct {
	// path selects it, and measured says that only its length counts.
	path     string
	measured bool
	typ      types.Type
	slot     int
}

func (l leaf) of(variable string) string {
	if l.measured {
		return "len(" + variable + l.path + ")"
	}
	return variable + l.path
}

const maxLeaves = 16

// addLeaves makes a record of a result that has parts which a test can compare.
func (c collector) addLeaves(r *result, outputs *[]int) {
	t := r.typ
	if pointer, ok := t.Underlying().(*types.Pointer); ok && fieldsOf(pointer.Elem()) != nil {
		t = pointer.Elem()
	}
	r.leaves = c.leavesOf(t, "")
	r.leaves = r.leaves[:min(len(r.leaves), maxLeaves)]
	for i := range r.leaves {
		r.role, r.leaves[i].slot = record, take(&c.outputs, outputs, slot{typ: r.leaves[i].typ})
	}
}

func (c collector) leavesOf(t types.Type, path string) (leaves []leaf) {
	if path != "" && c.resultRole(t) == plain {
		return []leaf{{path: path, typ: t}}
	}
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return []leaf{{path: path, measured: true, typ: types.Typ[types.Int]}}
	}
	for _, field := range fieldsOf(t) {
		if field.Exported() || field.Pkg() == c.Home && field.Name() != "_" && !c.HasState(NamedOf(t)) {
			leaves = append(leaves, c.leavesOf(field.Type(), path+"."+field.Name())...)
		}
	}
	return leaves
}

func (w *playerWriter) logRecord(r result, name string) {
	present := "true"
	if r.isNil >= 0 {
		present = name + " != nil"
	}
	w.line("if %s {", present)
	for _, l := range r.leaves {
		w.logPlain(l.typ, l.slot, l.of(name))
	}
	w.line("}")
}

// observeRecord checks a record that is not nil.
func (w *sequenceWriter) observeRecord(s *action, r result, name string) observation {
	var wrongs, wants []string
	if r.isNil >= 0 {
		wrongs = []string{w.assert().Nil(name, assertion.Same)}
	}
	for _, l := range r.leaves {
		shape, want := w.outputShape(l.slot), output(s.entry, l.slot)
		if w.sees(s, l.slot) && (value.Key(want) != value.Key(value.Zero(shape)) || w.rivalDiffers(s, l.slot) || len(r.leaves) == 1) {
			one := w.compare(l.of(name), l.typ, shape, want)
			label := strings.TrimPrefix(l.path, ".")
			if l.measured {
				label = "len(" + cmp.Or(label, name) + ")"
			}
			wrongs, wants = append(wrongs, one.wrong), append(wants, fmt.Sprintf("%s: %s", label, one.want))
		}
	}
	return observation{name, "%+v", strings.Join(wrongs, " || "), "{" + strings.Join(wants, ", ") + "}"}
}
