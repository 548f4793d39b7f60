package gocode

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	maxBorders = 200
	// maxComparisons bounds the visits that are followed along an axis, of which a loop makes many.
	maxComparisons = 2000
	gridPoints     = 256
	// offShare is how far from a border, as a share of its axis, the OFF point lies.
	offShare = 1e-7
)

// borders returns the places where a comparison that depends on one axis changes its answer.
// One that depends on several is slanted, and is left to sampling.
func (r *pathSearch) borders() (found []model.Border) {
	type key struct {
		site border.ID
		x, y *term.Term
	}
	tries := map[key]int{}
	for _, p := range r.paths {
		for _, visit := range p.trace.Visits {
			site, k := &r.pkg.Sites.Sites[visit.Site], key{visit.Site, visit.X, visit.Y}
			axis, alone := r.onlyAxis(visit)
			// Another path may reach the border where this one cannot.
			if tries[k]++; !alone || site.Form > border.Max || tries[k] > 4 || len(tries) > maxComparisons {
				continue
			}
			for _, b := range r.crossings(p.at, axis, visit, site.Op) {
				known := slices.ContainsFunc(found, func(other model.Border) bool {
					return other.Axis == axis && min(other.At(), other.Off.At[axis]) < max(b.At(), b.Off.At[axis]) && min(b.At(), b.Off.At[axis]) < max(other.At(), other.Off.At[axis])
				})
				if !known && len(found) < maxBorders && r.reaches(b.On.At, visit) {
					b.Text, b.Position = site.Text, fmt.Sprintf("%s:%d:%d", filepath.Base(site.File), site.Line, site.Column)
					found = append(found, b)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b model.Border) int { return cmp.Or(a.Axis-b.Axis, cmp.Compare(a.At(), b.At())) })
	return found
}

func (r *pathSearch) onlyAxis(visit interp.Visit) (axis int, alone bool) {
	count := 0
	for _, v := range term.Vars(visit.X, visit.Y) {
		if i := slices.Index(r.vars, v); i >= 0 && r.axes[i].Min < r.axes[i].Max {
			axis, count = i, count+1
		}
	}
	return axis, count == 1
}

func (r *pathSearch) reaches(at []float64, visit interp.Visit) bool {
	return slices.ContainsFunc(r.run(at).Visits, func(other interp.Visit) bool {
		return other.Site == visit.Site && other.X == visit.X && other.Y == visit.Y
	})
}

// crossings bisects on the order of a comparison's operands, and not on its answer, so that
// it also finds the one value at which an equality holds.
func (r *pathSearch) crossings(base []float64, axis int, visit interp.Visit, op border.Op) (found []model.Border) {
	a, v, values := r.axes[axis], r.vars[axis], r.values(base)
	order := func(x float64) int {
		values[v.Value] = encode(v.Sort, x)
		return cmp.Compare(visit.X.Sort.Number(term.Eval(visit.X, values)), visit.Y.Sort.Number(term.Eval(visit.Y, values)))
	}
	var between func(low, high float64, below, above int)
	between = func(low, high float64, below, above int) {
		if below == above || len(found) >= maxBorders {
			return
		}
		middle := low + (high-low)/2
		if a.Integer {
			middle = math.Floor(middle)
		} else if low < 0 && high > 0 {
			middle = 0
		}
		if low < middle && middle < high {
			there := order(middle)
			between(low, middle, below, there)
			between(middle, high, there, above)
		} else if op.Holds(float64(below)) != op.Holds(float64(above)) {
			found = append(found, bracket(a, base, axis, low, high, below == 0))
		}
	}
	grid := []float64{a.Max}
	for i := range gridPoints {
		grid = append(grid, a.Near(a.Span(), float64(i)/gridPoints, 0))
	}
	for _, p := range r.paths {
		grid = append(grid, p.at[axis])
	}
	slices.Sort(grid)
	for i := 1; i < len(grid); i++ {
		between(grid[i-1], grid[i], order(grid[i-1]), order(grid[i]))
	}
	return found
}

// bracket returns the border between two neighbouring values.
func bracket(a model.Axis, base []float64, axis int, low, high float64, onLow bool) model.Border {
	on, off := high, low
	if onLow {
		on, off = low, high
	}
	if step := math.Copysign(offShare*a.Width(), off-on); !a.Integer && on+step/2 != on {
		off = min(max(model.Roundest(min(on+step, on+step/20), max(on+step, on+step/20)), a.Min), a.Max)
	}
	b := model.Border{Axis: axis, On: model.Sample{At: slices.Clone(base)}, Off: model.Sample{At: slices.Clone(base)}}
	b.On.At[axis], b.Off.At[axis] = on, off
	return b
}
