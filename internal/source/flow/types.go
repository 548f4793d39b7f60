package flow

import "go/types"

func isContainer(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Array:
		return true
	}
	return false
}

// hasLength reports whether a type is a string, or can lead to something of any size.
func hasLength(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return !ok || basic.Info()&types.IsString != 0
}

// arrayLength returns the length of an array, or of one that a pointer leads to.
func arrayLength(t types.Type) (int64, bool) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if array, ok := t.Underlying().(*types.Array); ok {
		return array.Len(), true
	}
	return 0, false
}

func is(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

var exactBits = map[types.BasicKind]int{
	types.Int8: 8, types.Uint8: 8, types.Int16: 16, types.Uint16: 16, types.Int32: 32, types.Uint32: 32, types.Float32: 24, types.Float64: 53,
}

// bitsOf returns the width of the integers that a type holds exactly.
func bitsOf(t types.Type) int {
	if basic, ok := t.Underlying().(*types.Basic); ok && exactBits[basic.Kind()] > 0 {
		return exactBits[basic.Kind()]
	}
	return 64
}
