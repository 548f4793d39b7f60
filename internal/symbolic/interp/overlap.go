package interp

// extent is a kind of memory that an argument can refer to: a variable of a type, or a run of
// them as under a slice. A map is a run of its own type.
type extent struct {
	typ   *rtype
	isRun bool
}

// sharing tells from their types whether two parts of the arguments could be the same memory.
type sharing struct {
	// whole holds what the arguments refer to, and parts all that lies within that.
	whole, parts map[extent]bool
}

func newSharing() sharing { return sharing{map[extent]bool{}, map[extent]bool{}} }

// add takes in the target of a pointer, slice or map, and reports whether it could overlap another.
func (s sharing) add(target extent) (overlaps bool) {
	if s.whole[target] {
		return true
	}
	overlaps = s.parts[target]
	var visit func(part extent)
	visit = func(part extent) {
		overlaps, s.parts[part] = overlaps || s.whole[part], true
		switch t := part.typ; {
		case part.isRun && t.kind != kindMap:
			visit(extent{typ: t})
		case t.kind == kindArray:
			visit(extent{t.inner, true})
		case t.kind == kindStruct:
			for _, f := range t.fields {
				visit(extent{typ: f.typ})
			}
		}
	}
	visit(target)
	s.whole[target] = true
	return overlaps
}
