package fuzz

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// aim is a gap that a visit to a site should have.
type aim struct {
	site *border.Site
	gap  float64
}

// clearStep returns the least gap that is plainly off a site's border.
func clearStep(site *border.Site) float64 {
	if site.Operands.IsFloat() {
		return 10
	}
	return 1
}

// mutantAims returns a gap on the border and one off it, as far as the mutant
// decides them the other way.
func mutantAims(site *border.Site, m border.Mutant) []aim {
	switch {
	case m.Moves():
	case site.Form.Rounds():
		// On a step there is nothing to round.
		return []aim{{site, -1}, {site, 1}}
	default:
		return []aim{{site, 0}}
	}
	var aims []aim
	if site.Flips(0, m) {
		aims = append(aims, aim{site, 0})
	}
	far := float64(m.By)
	if site.Operands.IsFloat() {
		far = far * 2 / 3
	} else if !site.Flips(far, m) {
		far -= math.Copysign(1, far)
	}
	if far != 0 && site.Flips(far, m) {
		aims = append(aims, aim{site, far})
	}
	return aims
}

// sideAim returns the gap nearest to the border that takes a side.
func sideAim(site *border.Site, holds bool) aim {
	step := clearStep(site)
	for _, gap := range []float64{0, step} {
		if site.Op.Holds(gap) == holds {
			return aim{site, gap}
		}
	}
	return aim{site, -step}
}

// miss returns by how much the nearest visit overshot the aim. It is infinite
// where the visits had no gap.
func (a aim) miss(r *border.Reach) float64 {
	miss := math.Inf(1)
	if r.On {
		miss = -a.gap
	}
	if m := r.Above - a.gap; r.Above != 0 && math.Abs(m) < math.Abs(miss) {
		miss = m
	}
	if m := -r.Below - a.gap; r.Below != 0 && math.Abs(m) < math.Abs(miss) {
		miss = m
	}
	return miss
}

// residual is the miss in the operands' own scale, which is what an input can
// be expected to change linearly. It fails where there is nothing to measure.
func (a aim) residual(reached []border.Reach) (float64, bool) {
	r := findReach(reached, a.site.ID)
	if r == nil {
		return 0, false
	}
	miss := a.miss(r)
	if a.site.Operands.IsFloat() {
		if math.Abs(miss) <= math.Abs(a.gap)/4 {
			return 0, true
		}
		miss *= border.Unit(a.site.Operands, math.Float64frombits(r.Y))
	}
	return miss, !math.IsInf(miss, 0)
}

func findReach(reached []border.Reach, site border.ID) *border.Reach {
	for i := range reached {
		if reached[i].Site == site {
			return &reached[i]
		}
	}
	return nil
}
