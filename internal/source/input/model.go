package input

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// filler is the content of text past MaxSymbolic.
const filler = 'a'

// Args returns the arguments that a model stands for. The entries of a map are
// in the order of their nodes; Canonical sorts them.
func (s *Space) Args(m term.Model) []value.Value {
	args := make([]value.Value, len(s.Params))
	for i, param := range s.Params {
		args[i] = s.read(param, param.Shape, m)
	}
	return args
}

func (s *Space) get(v *term.Term, m term.Model) uint64 {
	switch {
	case v == nil:
		return 0
	case v.Value < uint64(len(m)):
		return m[v.Value]
	default:
		return s.defaults[v.Value]
	}
}

func (s *Space) read(n *Node, shape *value.Shape, m term.Model) value.Value {
	if n == nil {
		return value.Zero(shape)
	}
	scalar, isNil := s.get(n.Var, m), s.get(n.Nil, m) != 0
	count := shape.Len
	switch shape.Kind {
	case value.Bool, value.Int, value.Uint, value.Float:
		return value.Value{Bits: scalar}
	case value.Opaque, value.Cut:
		return value.Zero(shape)
	case value.String, value.Bytes:
		text := make([]byte, scalar)
		for i := range text {
			if text[i] = filler; i < MaxSymbolic {
				text[i] = byte(s.get(n.At(i).Var, m))
			}
		}
		return value.Value{Text: string(text), Nil: isNil && scalar == 0}
	case value.Slice:
		count = int(scalar)
	case value.Map:
		count = 2 * int(scalar)
	case value.Pointer:
		if !isNil {
			count = 1
		}
	}
	v := value.Value{Nil: isNil && count == 0}
	v.Elems = slices.Grow(v.Elems, count)
	for i := range count {
		var part *Node
		if shape.Counts(v, i) {
			part = n.At(i)
		}
		v.Elems = append(v.Elems, s.read(part, shape.At(i), m))
	}
	return v
}

// Model returns the model that stands for the arguments, as far as they have
// variables.
func (s *Space) Model(args []value.Value) term.Model {
	var m term.Model
	for i, param := range s.Params {
		m = s.write(param, args[i], m)
	}
	return s.Complete(m)
}

func (s *Space) write(n *Node, v value.Value, m term.Model) term.Model {
	if n == nil {
		return m
	}
	m = append(m, s.defaults[len(m):]...)
	if n.Var != nil {
		m[n.Var.Value] = v.Bits + uint64(len(v.Text)+len(v.Elems))
		if n.Shape.Kind == value.Map {
			m[n.Var.Value] /= 2
		}
	}
	if n.Nil != nil {
		m[n.Nil.Value] = term.Truth(v.Nil)
	}
	for i := range min(len(v.Text), MaxSymbolic) {
		m = s.write(n.At(i), value.Value{Bits: uint64(v.Text[i])}, m)
	}
	for i, elem := range v.Elems {
		if n.Shape.Counts(v, i) {
			m = s.write(n.At(i), elem, m)
		}
	}
	return m
}

// Canonical returns the arguments with every map in its one sorted form.
func Canonical(params []value.Shape, args []value.Value) []value.Value {
	return canonical(&value.Shape{Kind: value.Struct, Parts: params}, value.Value{Elems: args}).Elems
}

func canonical(shape *value.Shape, v value.Value) value.Value {
	if len(v.Elems) == 0 || !shape.Has(value.Map) {
		return v
	}
	elems := make([]value.Value, len(v.Elems))
	for i, elem := range v.Elems {
		elems[i] = canonical(shape.At(i), elem)
	}
	if shape.Kind == value.Map {
		return value.SortedMap(elems)
	}
	return value.Value{Elems: elems}
}
