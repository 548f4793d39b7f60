package partition

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxLattice bounds the whole points that are tried round an ideal one.
const maxLattice = 400

// maxTried is how many are tried for one function before the first that fits will do.
const maxTried = 100_000

// idealPoint is a point over the reals, and what an input in its place must satisfy.
type idealPoint struct {
	// middle is where to retreat to from the ideal.
	ideal, middle polytope.Vector
	// level holds the input, which should lie as near to its plane as it can.
	level polytope.Halfspace
	walls []polytope.Halfspace
	conds []*term.Term
}

// realise returns the input nearest to an ideal point that Go's arithmetic puts on the right side
// of every condition. It retreats by ever more, from past rounding error to the very middle.
func (f *frame) realise(a idealPoint) (term.Model, bool) {
	shares, depths := []float64{0, 0.1, 0.25, 0.5, 1}, []float64{0}
	if slices.ContainsFunc(f.axes, func(v *term.Term) bool { return !v.Sort.IsInteger() }) {
		shares = []float64{0, 1e-12, 1e-9, 1e-6, 1e-4, 0.01, 0.1, 0.25, 0.5, 0.75, 1}
	}
	if !f.isWhole(a.level.Normal) {
		depths = []float64{0, 1e-6, 1e-3, 0.1}
	}
	for _, share := range shares {
		for _, depth := range depths {
			moved := a
			moved.ideal = a.ideal.Toward(a.middle, decimal(share))
			moved.level = a.level.Widen(new(big.Rat).Mul(f.height, decimal(-depth)))
			if f.ctx.Err() != nil {
				return nil, false
			}
			if point, ok := f.nearby(moved); ok {
				at := f.coordinates(point)
				size := floats.Norm(slices.Concat(a.ideal, a.middle).Floats(), math.Inf(1))
				if f.opts.Strategy == strategy.VxV && floats.Norm(at.Sub(a.ideal).Floats(), math.Inf(1)) <= 1e-11*size {
					f.ideals[fmt.Sprint(at)] = a.ideal
				}
				return point, true
			}
		}
	}
	return nil, false
}

// pivot returns the axis that is solved for: a float if the plane has one, and else the
// integer with the finest steps.
func (f *frame) pivot(normal polytope.Vector) int {
	best, score := -1, 0.0
	for i, weight := range normal.Floats() {
		own := -math.Abs(weight)
		if !f.axes[i].Sort.IsInteger() {
			own = math.Abs(weight)
		}
		if weight != 0 && (best < 0 || own > score) {
			best, score = i, own
		}
	}
	return best
}

// nearby tries the whole points in ever larger cubes round the ideal, until one is on the level.
func (f *frame) nearby(a idealPoint) (best term.Model, ok bool) {
	pivot, centre := f.pivot(a.level.Normal), slices.Clone(a.ideal)
	var free []int
	for i, axis := range f.axes {
		if axis.Sort.IsInteger() && i != pivot {
			free, centre[i] = append(free, i), round(centre[i])
		}
	}
	var least polytope.Vector
	for radius := 0; radius == 0 || len(free) > 0 && (radius == 1 || f.tried < maxTried && math.Pow(float64(2*radius+1), float64(len(free))) <= maxLattice); radius++ {
		for _, offset := range f.shell(len(free), radius) {
			if f.tried++; least != nil && f.tried > maxTried {
				break
			}
			at := slices.Clone(centre)
			for i, axis := range free {
				at[axis] = new(big.Rat).Add(at[axis], big.NewRat(int64(offset[i]-radius), 1))
			}
			at[pivot] = f.solveFor(pivot, at, a.level)
			apart := at.Sub(a.ideal)
			rank := polytope.Vector{a.level.Slack(at), apart.Dot(apart)}
			if least != nil && rank.Compare(least) >= 0 {
				continue
			}
			if point, fits := f.place(at, a); fits {
				best, least = point, rank
			}
		}
		if least != nil && least[0].Sign() == 0 {
			break
		}
	}
	return best, least != nil
}

// shell returns the points on the surface of a cube, with coordinates from 0 to twice its radius.
// In many dimensions it leaves out those that are off centre in more than two.
func (p *Partition) shell(dim, radius int) [][]int {
	if dim == 0 {
		return [][]int{nil}
	}
	key := [2]int{dim, radius}
	if p.shells[key] != nil {
		return p.shells[key]
	}
	p.shells[key] = slices.DeleteFunc(combin.Cartesian(slices.Repeat([]int{2*radius + 1}, dim)), func(offset []int) bool {
		offCentre := len(slices.DeleteFunc(slices.Clone(offset), func(x int) bool { return x == radius }))
		return !slices.Contains(offset, 0) && !slices.Contains(offset, 2*radius) || dim > 4 && offCentre > 2
	})
	return p.shells[key]
}

// solveFor returns the last value of an axis that keeps a point within a level.
func (f *frame) solveFor(axis int, at polytope.Vector, level polytope.Halfspace) *big.Rat {
	exact := new(big.Rat).Quo(level.Slack(at), level.Normal[axis])
	if exact.Add(exact, at[axis]); !f.axes[axis].Sort.IsInteger() {
		return exact
	}
	if level.Normal[axis].Sign() > 0 {
		return floor(exact)
	}
	return exact.Neg(floor(exact.Neg(exact)))
}

// place returns the input at some coordinates, and whether it can stand for the ideal point.
func (f *frame) place(at polytope.Vector, a idealPoint) (term.Model, bool) {
	point, hasFloat := slices.Clone(f.space.Complete(f.base)), false
	for i, axis := range f.axes {
		bits, ok := fromRat(axis.Sort, at[i])
		if !ok || !f.canBuild(axis, bits) {
			return nil, false
		}
		point[axis.Value], hasFloat = bits, hasFloat || !axis.Sort.IsInteger()
	}
	if !f.satisfies(point, a.conds) {
		return nil, false
	}
	if hasFloat {
		return point, f.isSteady(point)
	}
	return point, !slices.ContainsFunc(a.walls, func(wall polytope.Halfspace) bool { return wall.Slack(at).Sign() < 0 })
}

// isSteady reports whether an input has the same outcome on a processor that fuses multiply-adds.
func (p *Partition) isSteady(point term.Model) bool {
	if p.Signature.Tolerance == 0 {
		return true
	}
	plain, fused := p.session.Run(point, interp.Call{}), p.session.Run(point, interp.Call{Fused: true})
	return plain.Route == fused.Route && p.Signature.Compare(&plain.Outcome, &fused.Outcome) == value.Same
}
