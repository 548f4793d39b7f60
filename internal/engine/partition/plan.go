package partition

import (
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Options says how to choose points.
type Options struct {
	Strategy strategy.Name
	// Distance is that of OFF points from their border. At 0 it is the smallest safe step.
	Distance float64
	// Window is how far from 0 an unbounded border is followed. At 0 it suits each border.
	Window float64
	// Computations asks for the points that determine each polynomial computation.
	Computations bool
	// Unmeasured leaves out the shift errors.
	Unmeasured bool
}

// Past so many points, or borders, for each unit of effort, a border gets one pair of points.
const maxPlanned, maxFramed = 1000, 200

// Tested is a path with its points.
type Tested struct {
	*Path
	Borders []*Border
	// Inside are the points that are there for no border.
	Inside []term.Model
}

// Border is a comparison of the user's that bounds a path, and has another computation across it.
type Border struct {
	Site *border.Site
	// Text is the comparison as it holds on the path.
	Text   string
	Closed bool
	// On and Off are, for an open border, those of the closed border of its neighbour.
	On, Off []term.Model
	// Extra are there since two paths agree at one of those.
	Extra []term.Model
	// Error is nil where it is not defined.
	Error *ShiftError
	Notes []string

	cond *term.Term
}

// ShiftError says how far a straight border could shift unnoticed. Either size may be infinite.
type ShiftError struct {
	// Volume is the border shift error, in so many Dimensions, or unless Exact an upper bound on it.
	Volume     float64
	Dimensions int
	Exact      bool
	// Slide is how far the border could move without turning, and Tight says that no input lies that near.
	Slide float64
	Tight bool

	// least and most are the gaps of the nearest points that would notice, inside and outside.
	least, most *big.Rat
}

// Plan returns each path with the points of a strategy. Those of Lean are the given ones.
func (p *Partition) Plan(opts Options, given []term.Model) []Tested {
	plan := make([]Tested, len(p.Paths))
	if opts.Strategy == strategy.Path {
		given = nil
		for _, path := range p.Paths {
			given = append(given, p.draws(path, opts.Window)())
		}
	}
	var edges, closed []*borderPlan
	for _, path := range p.Paths {
		for at, s := range path.bounds {
			if s.site != nil && !path.OnlyNaN && !isSuperseded(path.bounds, at) {
				edges = append(edges, p.newBorderPlan(opts, path, at))
			}
		}
	}
	isBorder, planned, framed := map[*borderPlan]bool{}, 0, 0
	test := func(e *borderPlan) bool {
		e.isLate = planned > maxPlanned*p.Solver.Effort || framed > maxFramed*p.Solver.Effort
		kept := p.ctx.Err() == nil && e.test(given)
		planned, framed = planned+len(e.On)+len(e.Off), framed+1
		return kept
	}
	for _, e := range edges {
		if isBorder[e] = e.Closed && test(e); isBorder[e] {
			closed = append(closed, e)
		}
	}
	for i, path := range p.Paths {
		plan[i].Path = path
		for _, e := range edges {
			if e.path == path && (isBorder[e] || !e.Closed && (e.borrow(closed) || test(e))) {
				plan[i].Borders = append(plan[i].Borders, e.Border)
			}
		}
	}
	all := slices.Concat(given, Points(plan))
	homes := make([]*Path, len(all))
	for i, point := range all {
		homes[i] = p.locate(point)
	}
	for i, path := range p.Paths {
		var own []term.Model
		for at, point := range all {
			if homes[at] == path {
				own = append(own, point)
			}
		}
		switch {
		case opts.Strategy == strategy.Path:
			own = []term.Model{given[i]}
			plan[i].Inside = own
		case opts.Strategy != strategy.Lean && len(own) == 0:
			own = []term.Model{path.Example}
			plan[i].Inside = own
		}
		if opts.Computations {
			plan[i].Inside = append(plan[i].Inside, p.determine(path, own, opts.Window)...)
		}
	}
	return plan
}

// Points returns all the points of a plan, with any repeats.
func Points(plan []Tested) (points []term.Model) {
	for _, path := range plan {
		for _, b := range path.Borders {
			points = slices.Concat(points, b.On, b.Off, b.Extra)
		}
		points = append(points, path.Inside...)
	}
	return points
}
