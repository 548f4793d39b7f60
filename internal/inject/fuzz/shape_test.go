package fuzz

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

func randomShape(r *rand.Rand, depth int) value.Shape {
	keys := []value.Shape{
		textShape, {Kind: value.Int, Bits: 8}, {Kind: value.Uint, Bits: 16}, {Kind: value.Int, Bits: 32, Char: true},
		{Kind: value.Bool}, {Kind: value.Array, Len: 2, Parts: []value.Shape{textShape}},
	}
	if depth == 0 || r.IntN(4) == 0 {
		leaves := append([]value.Shape{
			{Kind: value.Bytes}, {Kind: value.Float, Bits: 32}, {Kind: value.Opaque}, {Kind: value.Cut}, {Kind: value.Struct},
			{Kind: value.Complex, Len: 2, Parts: []value.Shape{floatShape}},
		}, keys...)
		return leaves[r.IntN(len(leaves))]
	}
	part := []value.Shape{randomShape(r, depth-1)}
	switch r.IntN(6) {
	case 0:
		return value.Shape{Kind: value.Slice, Parts: part}
	case 1:
		return value.Shape{Kind: value.Array, Len: r.IntN(3), Parts: part}
	case 2:
		return value.Shape{Kind: value.Pointer, NonNil: depth == 2, Parts: part}
	case 3:
		return value.Shape{Kind: value.Struct, Len: 2, Parts: append(part, randomShape(r, depth-1))}
	default:
		return value.Shape{Kind: value.Map, Parts: append([]value.Shape{keys[r.IntN(len(keys))]}, part...)}
	}
}

// fits reports whether a value is one that the shape's Go type can have.
func fits(s *value.Shape, v value.Value) bool {
	if v.Nil {
		return value.Zero(s).Nil && !s.NonNil && v.Bits == 0 && v.Text == "" && len(v.Elems) == 0
	}
	bits, elems, allowed := uint64(0), 0, true
	switch s.Kind {
	case value.Bool:
		bits = v.Bits & 1
	case value.Int, value.Uint:
		bits = ofInteger(s, v.Bits).Bits
	case value.Float:
		bits = v.Bits
		allowed = s.Bits == 64 || math.IsNaN(v.Float64()) || float64(float32(v.Float64())) == v.Float64()
	case value.Complex, value.Array, value.Struct:
		elems = s.Len
	case value.Pointer:
		elems = 1
	case value.Slice:
		elems = len(v.Elems)
	case value.Map:
		elems = len(v.Elems)
		allowed = elems%2 == 0 && value.Key(v) == value.Key(value.SortedMap(v.Elems))
	default:
		allowed = isText(s)
	}
	allowed = allowed && v.Bits == bits && len(v.Elems) == elems && (v.Text == "" || isText(s))
	for i := 0; allowed && i < elems; i++ {
		allowed = fits(s.At(i), v.Elems[i])
	}
	return allowed
}

// weigh gives a number that most parts of an input bear on.
func weigh(values []value.Value) (weight int64) {
	for _, v := range values {
		weight += 1 + int64(v.Bits%8) + int64(len(v.Text)) + weigh(v.Elems)
	}
	return weight
}

func TestEveryInputFitsItsShapeAndShrinkingKeepsTheGoal(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		params, limit := []value.Shape{randomShape(r, 2), randomShape(r, 1)}, r.Int64N(40)
		target, mutants := predicate(border.Lt, func(args []value.Value) (x, y int64) {
			if !fits(argsShape(params), value.Value{Elems: args}) {
				t.Fatalf("seed %d: %+v does not fit %+v", seed, args, params)
			}
			return weigh(args), limit
		}, params...).target()
		found := target.Fuzz(Request{Mutants: mutants, Effort: 1, Slowdown: 10})
		for i, args := range found {
			goal := Goal{Catches: []Wanted{{Mutant: target.Judge(args, mutants).Caught[0].Mutant}}}
			alone := target.Shrink(ShrinkRequest{Args: args, Goal: goal})
			paired := target.Shrink(ShrinkRequest{Args: args, Goal: goal, Toward: found[len(found)-1-i]})
			if !target.Meets(alone, goal) || !target.Meets(paired, goal) {
				t.Errorf("seed %d: shrinking %+v lost the goal", seed, args)
			}
		}
	}
}
