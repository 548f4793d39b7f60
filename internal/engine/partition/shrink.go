package partition

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// shrink moves each number of a point to the plainest that the conditions allow.
func (p *Partition) shrink(point term.Model, conds []*term.Term) term.Model {
	conds, plain := append(p.space.Limits(conds), conds...), p.space.Complete(nil)
	used := term.Vars(conds...)
	for range 2 {
		for _, v := range p.space.Terms.Vars() {
			candidates := []uint64{plain[v.Value]}
			if slices.Contains(used, v) && (p.space.IsNumber(v) || input.IsLength(v)) {
				candidates = append(candidates, plainer(v.Sort, p.space.Complete(point)[v.Value])...)
			}
			for _, bits := range candidates {
				if moved := p.with(point, v, bits); p.satisfies(moved, conds) && p.canBuild(v, bits) {
					point = moved
					break
				}
			}
		}
	}
	return point
}

func (p *Partition) canBuild(v *term.Term, bits uint64) bool {
	return !input.IsLength(v) || bits <= p.space.LongestLength(v)
}

// plainer returns small numbers, and then for a float those near it with ever more digits.
func plainer(sort term.Sort, bits uint64) (all []uint64) {
	x := sort.Number(bits)
	for _, small := range []float64{1, -1, 2, -2} {
		if math.Abs(small) < math.Abs(x) || !sort.IsInteger() {
			all = append(all, fromFloat(sort, small))
		}
	}
	for scale := 1.0; scale < 1e9 && !sort.IsInteger(); scale *= 10 {
		for _, by := range []float64{0, 1, -1} {
			all = append(all, sort.Round((math.Round(x*scale)+by)/scale+0))
		}
	}
	return all
}
