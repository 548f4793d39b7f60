package input

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// lengthSort holds every length that a Go program can allocate, so that a
// proof about a length variable is a proof about all lengths.
var lengthSort = term.Sort{Kind: term.KindUint, Bits: 48}

// MaxSymbolic is the number of elements of a string or slice that get
// variables. Later ones are plain filler.
const MaxSymbolic = 300

// Space is the inputs of one function. Variables are made as they are first
// needed, so a slice has only as many symbolic elements as some run has used.
type Space struct {
	Terms  *term.Builder
	Params []*Node

	defaults term.Model
	// owners holds the node of each variable.
	owners []*Node
	// limited says that some variable has limits.
	limited bool
}

// Node holds the variables of one part of an argument.
type Node struct {
	Shape *value.Shape
	// Var is a scalar's value, or the length of a string, slice or map.
	Var *term.Term
	// Nil says that a pointer is nil, or that a slice or map is nil if it is
	// empty. It is absent where the part is never nil.
	Nil *term.Term

	space *Space
	parts []*Node
	// shared is the node that this one shows through a view.
	shared *Node
	view   *View
}

var byteShape = value.Shape{Kind: value.Uint, Bits: 8, Char: true}

// NewSpace returns the space of a function's arguments.
func NewSpace(params []value.Shape) *Space {
	s := &Space{Terms: term.NewBuilder()}
	for i := range params {
		node := s.newNode(&params[i], 0)
		if params[i].Kind == value.Pointer && node.Nil != nil {
			s.defaults[node.Nil.Value] = 0
		}
		s.Params = append(s.Params, node)
	}
	return s
}

// newNode makes a node. Nodes of another variant have another default, which
// keeps the keys of a map apart.
func (s *Space) newNode(shape *value.Shape, variant uint64) *Node {
	n := &Node{Shape: shape, space: s}
	switch shape.Kind {
	case value.Bool, value.Float:
		n.Var = s.newVar(n, SortOf(shape), 0)
	case value.Int, value.Uint:
		if shape.Char {
			variant += 'a'
		}
		n.Var = s.newVar(n, SortOf(shape), SortOf(shape).Wrap(variant))
		s.limited = s.limited || shape.Limited
	case value.String:
		n.Var = s.newVar(n, lengthSort, variant)
	case value.Bytes, value.Slice, value.Map:
		n.Var, n.Nil = s.newVar(n, lengthSort, 0), s.newVar(n, term.Bool, 1)
	case value.Pointer:
		if !shape.NonNil {
			// What can hold more of its own kind or fail to be made starts as nil, and the rest as usable.
			n.Nil = s.newVar(n, term.Bool, term.Truth(!shape.Described() || shape.Form == value.AsInterface || shape.Form == value.AsConstructed))
		}
	}
	return n
}

func (s *Space) newVar(owner *Node, sort term.Sort, initial uint64) *term.Term {
	s.defaults, s.owners = append(s.defaults, initial), append(s.owners, owner)
	return s.Terms.NewVar(sort)
}

// SortOf returns the sort of a Bool, Int, Uint or Float.
func SortOf(shape *value.Shape) term.Sort {
	switch shape.Kind {
	case value.Int:
		return term.Sort{Kind: term.KindInt, Bits: shape.Bits}
	case value.Uint:
		return term.Sort{Kind: term.KindUint, Bits: shape.Bits}
	case value.Float:
		return term.Sort{Kind: term.KindFloat, Bits: shape.Bits}
	default:
		return term.Bool
	}
}

// At returns the node of Elems[i], or of a byte of Text. It is nil past
// MaxSymbolic, and on a nil node.
func (n *Node) At(i int) *Node {
	if n == nil || i >= MaxSymbolic && n.Shape.Kind != value.Struct {
		return nil
	}
	if n.view != nil {
		return n.viewed(i)
	}
	for next := len(n.parts); next <= i; next++ {
		var part *Node
		switch {
		case n.Shape.Kind == value.String || n.Shape.Kind == value.Bytes:
			part = n.space.newNode(&byteShape, 0)
		case n.Shape.Kind == value.Map && next%2 == 0:
			part = n.space.newNode(n.Shape.At(next), uint64(next/2))
		default:
			part = n.space.newNode(n.Shape.At(next), 0)
			if n.Shape.Kind == value.Array && part.Shape.Char {
				// A buffer reads best left as it was made.
				n.space.defaults[part.Var.Value] = 0
			}
		}
		n.parts = append(n.parts, part)
	}
	return n.parts[i]
}

// Complete returns the model with a default for each variable that it lacks.
func (s *Space) Complete(m term.Model) term.Model {
	return append(m[:len(m):len(m)], s.defaults[len(m):]...)
}

// Limits returns the conditions that keep the variables among some conditions
// within the limits of their shapes. Every query must include them.
func (s *Space) Limits(conds []*term.Term) (limits []*term.Term) {
	if !s.limited {
		return nil
	}
	b := s.Terms
	for _, v := range b.VarsIn(conds) {
		if shape := s.owners[v.Value].Shape; shape.Limited {
			limits = append(limits, b.Binary(term.Le, b.Int(v.Sort, shape.Min), v), b.Binary(term.Le, v, b.Int(v.Sort, shape.Max)))
		}
	}
	return limits
}

// IsLength reports whether a variable is a length.
func IsLength(v *term.Term) bool { return v.Sort == lengthSort }

// IsNumber reports whether a variable is a number that stands for itself, and
// not a length, a flag, a character or a part of a description.
func (s *Space) IsNumber(v *term.Term) bool {
	shape := s.owners[v.Value].Shape
	return !IsLength(v) && v.Sort != term.Bool && !shape.Char && !shape.Limited
}

// LongestLength returns the most elements that a length variable can be given.
func (s *Space) LongestLength(v *term.Term) uint64 {
	switch s.owners[v.Value].Shape.Kind {
	case value.String, value.Bytes:
		return math.MaxUint16 + 5000
	case value.Slice:
		return 1100
	default:
		return MaxSymbolic / 2
	}
}
