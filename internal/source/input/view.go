package input

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Layout says which fields of a version's structs another version has too. The nil
// Layout is that of a version whose structs all match the other's field for field.
type Layout struct{ shared typeutil.Map }

// Set gives the shared fields of a struct type, in the order that both versions agree on.
func (l *Layout) Set(t types.Type, shared []int) { l.shared.Set(t, shared) }

// Of returns the shared fields of a type, and whether they are not just all of its own.
func (l *Layout) Of(t types.Type) (shared []int, differs bool) {
	if l == nil {
		return nil, false
	}
	shared, differs = l.shared.At(t).([]int)
	return shared, differs
}

// View converts between one version's values and those that two versions share, which
// lack the fields that only one has. The nil View changes nothing.
type View struct {
	own *value.Shape
	// fields gives the place in a struct of each shared field.
	fields []int
	parts  []*View
}

// NewView returns the view of a type, and its shared shape.
func NewView(t types.Type, own *value.Shape, layout *Layout) (*View, value.Shape) {
	var inner []types.Type
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			inner = append(inner, field.Type())
		}
	case *types.Map:
		inner = []types.Type{u.Key(), u.Elem()}
	case interface{ Elem() types.Type }:
		inner = []types.Type{u.Elem()}
	}
	if own.Form != value.AsItself || len(own.Parts) != len(inner) {
		return nil, *own
	}
	v, shared := &View{own: own}, *own
	fields, differs := layout.Of(t)
	if shared.Parts = nil; differs {
		shared.Len = len(fields)
	} else {
		for i := range inner {
			fields = append(fields, i)
		}
	}
	for _, i := range fields {
		part, shape := NewView(inner[i], &own.Parts[i], layout)
		v.parts, shared.Parts, differs = append(v.parts, part), append(shared.Parts, shape), differs || part != nil
	}
	if v.fields = fields; !differs {
		return nil, *own
	}
	return v, shared
}

// Own returns a shared value as the version has it, with its other fields zero.
func (v *View) Own(shared value.Value) value.Value {
	if v == nil {
		return shared
	}
	if v.own.Kind == value.Struct {
		own := value.Zero(v.own)
		for i, field := range v.fields {
			own.Elems[field] = v.parts[i].Own(shared.Elems[i])
		}
		return own
	}
	return v.each(shared, (*View).Own)
}

// Shared returns the part of a version's value that the other has too.
func (v *View) Shared(own value.Value) (shared value.Value) {
	if v == nil {
		return own
	}
	if v.own.Kind != value.Struct {
		return v.each(own, (*View).Shared)
	}
	for i, field := range v.fields {
		// An argument that no call can change is left empty in an outcome.
		if field < len(own.Elems) {
			shared.Elems = append(shared.Elems, v.parts[i].Shared(own.Elems[field]))
		}
	}
	return shared
}

func (v *View) each(whole value.Value, convert func(*View, value.Value) value.Value) value.Value {
	whole.Elems = slices.Clone(whole.Elems)
	for i, elem := range whole.Elems {
		whole.Elems[i] = convert(v.parts[i%len(v.parts)], elem)
	}
	return whole
}

// Through returns the space as one version's machine needs it, given a view of each
// parameter. It has the same variables, and serves only to run calls.
func (s *Space) Through(views []*View) *Space {
	seen := &Space{Terms: s.Terms}
	for i, param := range s.Params {
		seen.Params = append(seen.Params, param.through(views[i]))
	}
	return seen
}

func (n *Node) through(v *View) *Node {
	if n == nil || v == nil {
		return n
	}
	return &Node{Shape: v.own, Var: n.Var, Nil: n.Nil, shared: n, view: v}
}

// viewed is At, for a node that is seen through a view.
func (n *Node) viewed(i int) *Node {
	if n.Shape.Kind == value.Struct {
		if i = slices.Index(n.view.fields, i); i < 0 {
			return nil
		}
	}
	return n.shared.At(i).through(n.view.parts[i%len(n.view.parts)])
}
