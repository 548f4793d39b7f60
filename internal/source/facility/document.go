package facility

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/input"
)

// MaxDepth bounds how far a recursive document is followed.
const MaxDepth = 5

// JSONHelper declares the function by which a player makes the text of a document.
const JSONHelper = `
func $JSON(document interface{}) string {
	text, _ := {{encoding/json}}.Marshal(document)
	return string(text)
}
`

// Mirror returns a type with no name whose JSON the given type can decode, or nil.
func Mirror(t types.Type) types.Type { return mirror(t, 0) }

func mirror(t types.Type, depth int) types.Type {
	methods := types.NewMethodSet(types.NewPointer(t))
	switch {
	case depth > MaxDepth:
		return nil
	case input.LibraryName(t) == "time.Time":
		return t
	case input.LibraryName(t) == "encoding/json.Number":
		return types.Typ[types.Int]
	case methods.Lookup(nil, "UnmarshalJSON") != nil, methods.Lookup(nil, "UnmarshalText") != nil:
		return types.Typ[types.String]
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Info()&(types.IsOrdered|types.IsBoolean) != 0 {
			return t
		}
	case *types.Interface:
		return types.Typ[types.Int]
	case *types.Struct:
		return types.NewStruct(mirrorFields(t, depth, nil, nil))
	case interface{ Elem() types.Type }:
		return mirrorContainer(t, mirror(t.Elem(), depth+1))
	}
	return nil
}

func mirrorContainer(container interface{ Elem() types.Type }, elem types.Type) types.Type {
	if elem == nil {
		return nil
	}
	switch container := container.(type) {
	case *types.Pointer:
		return types.NewPointer(elem)
	case *types.Map:
		if key, ok := container.Key().Underlying().(*types.Basic); ok && key.Info()&(types.IsString|types.IsInteger) != 0 {
			return types.NewMap(key, elem)
		}
	case *types.Slice, *types.Array:
		return types.NewSlice(elem)
	}
	return nil
}

// mirrorFields leaves out each field that is empty, so that a body holds only what matters.
func mirrorFields(t *types.Struct, depth int, fields []*types.Var, tags []string) ([]*types.Var, []string) {
	for i := range t.NumFields() {
		field, tag := t.Field(i), reflect.StructTag(t.Tag(i)).Get("json")
		name, options, _ := strings.Cut(tag, ",")
		if inner := StructOf(field.Type()); field.Embedded() && name == "" && inner != nil && inner.NumFields() > 0 && depth < MaxDepth {
			fields, tags = mirrorFields(inner, depth+1, fields, tags)
			continue
		}
		mirrored := mirror(field.Type(), depth+1)
		if !field.Exported() || tag == "-" || mirrored == nil {
			continue
		}
		if _, isStruct := mirrored.Underlying().(*types.Struct); isStruct {
			mirrored = types.NewPointer(mirrored)
		}
		if name = cmp.Or(name, field.Name()) + ",omitempty"; slices.Contains(strings.Split(options, ","), "string") {
			name += ",string"
		}
		fields = append(fields, types.NewField(token.NoPos, nil, "F"+strconv.Itoa(len(fields)), mirrored, false))
		tags = append(tags, "json:"+strconv.Quote(name))
	}
	return fields, tags
}

// StructOf returns the struct that a type is or points to, or nil.
func StructOf(t types.Type) *types.Struct {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}
