package load

import (
	"go/types"

	"github.com/fencepost-go/fencepost/internal/source/story"
)

// FieldName returns the name, as Type.field, of a field of a struct or of what a pointer leads to.
// The type has no type arguments, and is left out if it has no name.
func FieldName(of types.Type, field *types.Var) string {
	if named := story.NamedOf(of); named != nil {
		return named.Obj().Name() + "." + field.Name()
	}
	return field.Name()
}
