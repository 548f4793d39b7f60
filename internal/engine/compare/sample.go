package compare

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// sampler draws inputs at random from the path that a search is confined to.
type sampler struct {
	*comparison
	*rand.Rand
	search *search
	seen   map[string]bool
}

func (c *comparison) newSampler(s *search) *sampler {
	return &sampler{comparison: c, search: s, Rand: rand.New(rand.NewPCG(1, 2)), seen: map[string]bool{}}
}

func (s *sampler) near(start []value.Value, reach float64) (args []value.Value) {
	for i, arg := range start {
		args = append(args, s.perturb(&s.search.Params[i], arg, reach))
	}
	return args
}

// around draws near some inputs, and near what it draws, and counts the distinct inputs on the
// path at which the judged version is wrong and right.
func (s *sampler) around(from [][]value.Value, count int) (wrong, right int) {
	for i := 0; i < count && len(from) > 0 && right == 0 && s.ctx.Err() == nil; i++ {
		start := from[s.IntN(len(from))]
		args := s.near(start, s.Float64())
		key := value.Key(args...)
		if s.seen[key] || key == value.Key(start...) {
			continue
		}
		s.seen[key] = true
		judged := s.versions()[s.Judged].watched(args, nil)
		if s.search.departure(judged) >= 0 {
			continue
		}
		switch other := s.versions()[1-s.Judged].interpreted(args); {
		case s.Mapping.differ(judged.Outcome, other):
			if wrong++; count == draws {
				from = append(from, args)
			}
		case s.Mapping.agree(judged.Outcome, other):
			right++
		}
	}
	return wrong, right
}

// perturb moves every number in a value. Reach, from 0 to 1, says how far.
func (s *sampler) perturb(shape *value.Shape, v value.Value, reach float64) value.Value {
	switch {
	case shape.Limited:
	case shape.Kind == value.Float:
		step := s.NormFloat64() * math.Pow(10, 3*reach-3)
		if size := math.Abs(v.Float64()); size > 1e-12 {
			step *= size
		}
		v.Bits = input.SortOf(shape).Round(v.Float64() + step)
	case shape.Kind == value.Int, shape.Kind == value.Uint:
		step := 1 + s.Uint64N(1<<int(10*reach*reach))
		v.Bits = input.SortOf(shape).Wrap(v.Bits + step*uint64(2*s.Int64N(2)-1))
	case shape.Kind == value.Bool && reach > 0.5:
		v.Bits = s.Uint64N(2)
	case v.Text != "":
		text := []byte(v.Text)
		text[s.IntN(len(text))] = byte(' ' + s.IntN(95))
		v.Text = string(text)
	case shape.Kind != value.Map:
		v.Elems = slices.Clone(v.Elems)
		for i, elem := range v.Elems {
			v.Elems[i] = s.perturb(shape.At(i), elem, reach)
		}
	}
	return v
}
