package gocode

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
)

// subject returns the driver's statements, which give a new receiver and the function to call.
func (c *Code) subject() (string, error) {
	recv := c.fn.Origin.Signature().Recv()
	if recv == nil {
		return "return nil, " + c.Name, nil
	}
	name, method, _ := strings.Cut(c.Name, ".")
	t := c.pkg.Types.Scope().Lookup(name).Type()
	if c.flatten(t, "", nil); len(c.Fields) > model.MaxState {
		return "", fmt.Errorf("%s holds %d numbers, and a state may have %d", name, len(c.Fields), model.MaxState)
	}
	start, err := c.constructor(name, t)
	return fmt.Sprintf("%s\nreturn fencepostValue, fencepostValue.%s", start, method), err
}

// constructor returns statements that make a value at reset: by NewT, New, or as a zero.
func (c *Code) constructor(name string, t types.Type) (string, error) {
	title := strings.ToUpper(name[:1]) + name[1:]
	for _, candidate := range []string{"New" + title, "new" + title, "New"} {
		fn, ok := c.pkg.Types.Scope().Lookup(candidate).(*types.Func)
		if !ok || fn.Signature().Results().Len() == 0 {
			continue
		}
		result := fn.Signature().Results().At(0).Type()
		switch isPointer := types.Identical(result, types.NewPointer(t)); {
		case !isPointer && !types.Identical(result, t):
		case fn.Signature().Params().Len() > 1 || fn.Signature().Params().Len() == 1 && !fn.Signature().Variadic() || fn.Signature().Results().Len() > 1:
			return "", fmt.Errorf("%s takes arguments or can fail, so reset is unclear: add a type that embeds %s, with a plain constructor and a method, and fit that", candidate, name)
		case isPointer:
			return "fencepostValue := " + candidate + "()", nil
		default:
			return "fencepostPlain := " + candidate + "()\nfencepostValue := &fencepostPlain", nil
		}
	}
	return "fencepostValue := new(" + name + ")", nil
}

// flatten lists the numbers in a type, in the order in which the driver finds them.
func (c *Code) flatten(t types.Type, name string, path []int) {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "sync" {
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if basic(t) != nil {
			if name = strings.TrimPrefix(name, "_"); name == "" {
				name = "state"
			}
			c.Fields, c.ways = append(c.Fields, name), append(c.ways, slices.Clone(path))
		}
	case *types.Struct:
		for i := range t.NumFields() {
			c.flatten(t.Field(i).Type(), name+"_"+t.Field(i).Name(), append(path, i))
		}
	case *types.Array:
		for i := range min(int(t.Len()), model.MaxState+1) {
			c.flatten(t.Elem(), fmt.Sprint(name, i), append(path, i))
		}
	}
}
