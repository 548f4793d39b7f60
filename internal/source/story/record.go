package story

import (
	"go/types"
	"slices"
	"strings"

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

// observeRecord checks a record that is not nil. It returns an observation for each leaf, or one for all
// where they lie behind a pointer.
func (w *sequenceWriter) observeRecord(s *action, r result, name string) (seen []observation) {
	var wrongs, wants, formats, operands []string
	for _, l := range r.leaves {
		if w.isChecked(s, l.slot) {
			one := w.compareField(l.of(name), l.typ, s, l.slot)
			if one.part = strings.TrimPrefix(l.path, "."); l.measured {
				one.part = strings.TrimSpace(one.part + " length")
			}
			seen, wrongs, wants = append(seen, one), append(wrongs, one.wrong), append(wants, one.part+": "+one.want)
			formats, operands = append(formats, one.part+": "+one.format()), append(operands, one.operands...)
		}
	}
	switch {
	case len(seen) > 0 && isPointer(r.typ.Underlying()):
		if wrongs = slices.Insert(wrongs, 0, w.assert().Nil(name, assertion.Same)); operands != nil {
			wants = formats
		}
		return []observation{{name: name, verb: "%+v", wrong: strings.Join(wrongs, " || "), want: "{" + strings.Join(wants, ", ") + "}", operands: operands}}
	case w.isChecked(s, r.isNil):
		return append(seen, w.observeNil(s, r, name))
	}
	return seen
}
