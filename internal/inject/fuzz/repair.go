package fuzz

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// repairDepth is how many decisions a repair may restore in turn.
	repairDepth = 2
	// repairDimensions and repairProbes bound the search for each.
	repairDimensions = 12
	repairProbes     = 8
)

// repair takes a plainer input that has lost the goal, and moves something
// other than the place that was changed until the lost decision is back. This
// is how values that a border ties together shrink together.
func (d *shrinker) repair(args []value.Value, changed, depth int) bool {
	if d.exhausted() || depth == repairDepth && !d.promises(d.scoreOf(args)) {
		return false
	}
	d.observe(args, d.fuel)
	a, lost := d.lostAim()
	residual, ok := 0.0, false
	if lost {
		residual, ok = a.residual(d.reached)
	}
	if !ok || residual == 0 {
		return false
	}
	for _, k := range dimensionsBeside(newTree(d.shape, args, usualLength), changed) {
		s := solver{dimension: k, probes: repairProbes, probe: func(args []value.Value) (float64, bool) {
			d.observe(args, d.fuel)
			return a.residual(d.reached)
		}}
		root, solved := s.solve(residual, firstMove(&k, residual))
		if !solved {
			continue
		}
		repaired := k.set(root)
		if d.attempt(repaired) || depth > 1 && d.promises(d.scoreOf(repaired)) && d.repair(repaired, changed, depth-1) {
			return true
		}
	}
	return false
}

// firstMove is large enough to show in the residual, and does not make a long list.
func firstMove(k *dimension, residual float64) float64 {
	if k.last > maxText {
		return residual
	}
	return math.Copysign(1, residual)
}

func dimensionsBeside(t tree, changed int) []dimension {
	var dimensions []dimension
	for i := 1; i < len(t) && len(dimensions) < repairDimensions; i++ {
		at := (changed + i) % len(t)
		switch p := &t[at]; {
		case isNumber(p.shape):
			dimensions = append(dimensions, numberDimension(t, at))
		case isText(p.shape), p.shape.Kind == value.Slice:
			dimensions = append(dimensions, lengthDimension(t, at, length(p.shape, p.Value)))
		}
	}
	return dimensions
}

// lostAim says what the last run must regain: a gap that the goal needs, or
// else the first decision in which it left the present input's path.
func (d *shrinker) lostAim() (aim, bool) {
	for _, wanted := range d.goal.Catches {
		gap, _ := d.infects(d.trace, wanted.Mutant)
		if _, ok := d.infects(d.reached, wanted.Mutant); !ok && findReach(d.reached, wanted.Mutant.Site) != nil {
			return aim{&d.Sites[wanted.Mutant.Site], gap}, true
		}
	}
	for i := range d.trace {
		was := &d.trace[i]
		now, site := findReach(d.reached, was.Site), &d.Sites[was.Site]
		if now == nil || site.Operands == border.None {
			continue
		}
		for _, holds := range []bool{true, false} {
			if was.Took(holds) && !now.Took(holds) {
				return sideAim(site, holds), true
			}
		}
	}
	return aim{}, false
}
