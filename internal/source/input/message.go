package input

import (
	"go/types"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

// IsMessage reports whether a type is, or points to, a struct that protoc has generated. Its unexported
// fields only serve the library, so it is plain data that a literal can make.
func IsMessage(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || fields.NumFields() == 0 {
		return false
	}
	head, ok := types.Unalias(fields.Field(0).Type()).(*types.Named)
	return ok && library.HeadsMessage.Covers(library.Symbol(head.Obj()))
}
