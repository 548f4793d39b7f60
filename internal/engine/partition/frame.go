package partition

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

const (
	// maxAxes is the most variables in a border's geometry. Those that are bounded on the
	// path, but not tied to the border by a chain of conditions, join up to maxLooseAxes.
	maxAxes, maxLooseAxes = 8, 6
	// maxPieces bounds the convex parts of a border.
	maxPieces = 8
)

// frame is a straight border as geometry. Variables that are not axes keep their values in base.
type frame struct {
	*borderPlan
	axes []*term.Term
	base term.Model
	// plane is the closed side. For integers it is moved in to the last whole level.
	plane polytope.Halfspace
	// height is that of the ceiling.
	height *big.Rat
	// pieces are what is left once the redundant parts are taken out.
	pieces []piece
	// cuts has the window of each axis, with nil for an end that needs none.
	cuts [][2]*big.Rat
	// ideals holds the vertex that an input is, but for rounding, by the input's coordinates.
	ideals map[string]polytope.Vector
	// loose says that the path has a side that the geometry leaves out.
	loose bool
}

// piece is a convex part of a border.
type piece struct {
	// walls are its sides, and inner the same with each open one moved in.
	walls, inner []polytope.Halfspace
}

func (p piece) with(wall, inner polytope.Halfspace) piece {
	return piece{append(slices.Clip(p.walls), wall), append(slices.Clip(p.inner), inner)}
}

// straighten returns the border's frame, unless it is not linear or is too large.
func (e *borderPlan) straighten(bases []term.Model) (f *frame, ok bool) {
	if e.isLate || e.Site.Operands == border.Times || !e.closed.Gap().IsLinear() {
		return nil, false
	}
	f = &frame{borderPlan: e, axes: e.pickAxes(), ideals: map[string]polytope.Vector{}}
	if len(f.axes) > maxAxes {
		e.note(fmt.Sprintf("is tied to more than %d variables, so it gets one pair of points", maxAxes))
		return nil, false
	}
	for _, f.base = range bases {
		whole, err := f.outline()
		if err == nil && whole != nil {
			f.pieces, err = f.withoutRedundant(*whole)
		}
		if err != nil {
			e.note(err.Error() + ", so it gets one pair of points")
			return nil, false
		}
		if len(f.pieces) > 0 {
			f.noteCuts()
			break
		}
	}
	return f, true
}

func (e *borderPlan) pickAxes() []*term.Term {
	var linear []*term.Term
	for _, side := range e.sides {
		if c, ok := formula.Compares(side); ok && c.Op != border.Ne && c.Gap().IsLinear() {
			linear = append(linear, side)
		}
	}
	group := func(of *term.Term) []*term.Term { return term.Vars(append(formula.Coupled(linear, of), of)...) }
	axes := group(e.step.cond)
	for _, side := range linear {
		more := group(side)
		isPlain := !slices.ContainsFunc(more, func(v *term.Term) bool {
			return slices.Contains(axes, v) || e.printer.IsElement(v) || !e.space.IsNumber(v) && !input.IsLength(v)
		})
		if isPlain && len(axes)+len(more) <= maxLooseAxes && !e.isStuck(more, formula.Coupled(linear, side)) {
			axes = append(axes, more...)
		}
	}
	slices.SortFunc(axes, func(a, b *term.Term) int { return int(a.Value) - int(b.Value) })
	return axes
}

// isStuck reports whether some variables have no room to move, and so would only flatten the border.
func (e *borderPlan) isStuck(vars, conds []*term.Term) bool {
	isFree := func(by float64) bool {
		to := e.moved(e.path.Example, vars[0], by)
		return to != nil && e.satisfies(to, conds)
	}
	return slices.ContainsFunc(conds, func(cond *term.Term) bool { return cond.Op == term.Eq }) ||
		len(vars) == 1 && vars[0].Sort.IsInteger() && !isFree(1) && !isFree(-1)
}

// isWhole reports whether a normal involves only integers.
func (f *frame) isWhole(normal polytope.Vector) bool {
	for i, axis := range f.axes {
		if normal[i].Sign() != 0 && !axis.Sort.IsInteger() {
			return false
		}
	}
	return true
}

// wall returns the half-space of a linear comparison, and the same moved in if it is open.
// Over integers both are at the last whole level within.
func (f *frame) wall(c formula.Comparison) (wall, inner polytope.Halfspace) {
	gap := c.Gap()
	wall = gap.Halfspace(f.axes)
	for _, v := range gap.Factors() {
		if !slices.Contains(f.axes, v) {
			wall.Offset.Sub(wall.Offset, new(big.Rat).Mul(gap.Coefficient(v), exactly(v, f.base)))
		}
	}
	lead := slices.IndexFunc(wall.Normal, func(x *big.Rat) bool { return x.Sign() != 0 })
	if !f.isWhole(wall.Normal) {
		if c.IsClosed() {
			return wall, wall
		}
		return wall, wall.Widen(new(big.Rat).Neg(f.rise(wall, nil)))
	}
	normal := wall.Normal.Primitive()
	level := new(big.Rat).Mul(wall.Offset, new(big.Rat).Quo(normal[lead], wall.Normal[lead]))
	if wall = (polytope.Halfspace{Normal: normal, Offset: floor(level)}); !c.IsClosed() && level.IsInt() {
		wall = wall.Widen(big.NewRat(-1, 1))
	}
	return wall, wall
}

func exactly(v *term.Term, point term.Model) *big.Rat {
	if number := formula.Number(v.Sort, point[v.Value]); number != nil {
		return number
	}
	return new(big.Rat)
}

// rise returns how much a plane's offset grows when it moves by the distance. The default
// is a safe step along the plane's steepest axis, beside the largest of some vertices.
func (f *frame) rise(h polytope.Halfspace, vertices []polytope.Vector) *big.Rat {
	length := math.Sqrt(float(h.Normal.Dot(h.Normal)))
	switch whole := f.isWhole(h.Normal); {
	case whole && f.opts.Distance <= 1:
		return big.NewRat(1, 1)
	case f.opts.Distance > 0:
		return floorIf(whole, decimal(f.opts.Distance*length))
	}
	steepest, sort, size := 0.0, term.Float64, math.Abs(float(h.Offset))
	for i, weight := range h.Normal.Floats() {
		if weight != 0 && f.axes[i].Sort == term.Float32 {
			sort = term.Float32
		}
		steepest = max(steepest, math.Abs(weight))
		for _, v := range vertices {
			size = max(size, math.Abs(weight*float(v[i])))
		}
	}
	return decimal(steepest * safeStep(sort, size/steepest))
}

// cut returns a piece within the half-spaces of a condition, and whether it has any.
func (f *frame) cut(p piece, cond *term.Term) (piece, bool) {
	c, ok := formula.Compares(cond)
	if !ok || c.Op == border.Ne || !c.Gap().IsLinear() || c.Gap().Halfspace(f.axes).Normal.IsZero() {
		return p, false
	}
	if c.Op == border.Eq {
		c.Op = border.Le
		p, c.Op = p.with(f.wall(c)), border.Ge
	}
	return p.with(f.wall(c)), true
}

func (f *frame) involves(cond *term.Term) bool {
	return slices.ContainsFunc(term.Vars(cond), func(v *term.Term) bool { return slices.Contains(f.axes, v) })
}

// outline sets the plane and the height, and returns the whole border, cut to a window if it
// is unbounded. It is nil where the border lies outside the other bounds.
func (f *frame) outline() (*piece, error) {
	var whole piece
	f.cuts, f.base = nil, f.space.Complete(f.base)
	f.plane, _ = f.wall(f.closed)
	for _, side := range f.sides {
		var isLinear bool
		whole, isLinear = f.cut(whole, side)
		f.loose = f.loose || !isLinear && f.involves(side)
	}
	box := func(axis int, low, high *big.Rat) {
		for _, wall := range polytope.Box(len(f.axes), axis, low, high) {
			whole = whole.with(wall, wall)
		}
	}
	for i, axis := range f.axes {
		low, high := f.limits(axis)
		box(i, low, high)
	}
	section, err := f.section(whole, new(big.Rat))
	if err != nil || section.IsEmpty() {
		return nil, err
	}
	for i, axis := range f.axes {
		size, rises, falls := 0.0, false, false
		for _, v := range section.Vertices {
			size = max(size, math.Abs(float(v[i])))
		}
		for _, ray := range section.Rays {
			rises, falls = rises || ray[i].Sign() > 0, falls || ray[i].Sign() < 0
		}
		low, high := f.window(axis, size, f.opts.Window)
		if !falls {
			low = nil
		}
		if !rises {
			high = nil
		}
		box(i, low, high)
		f.cuts = append(f.cuts, [2]*big.Rat{low, high})
	}
	if !section.IsBounded() {
		if section, err = f.section(whole, new(big.Rat)); err != nil {
			return nil, err
		}
	}
	f.height = f.rise(f.plane, section.Vertices)
	// A default step must not jump over a domain that is thinner than it.
	for range 6 {
		if ceiling, err := f.section(whole, f.height); err != nil || !ceiling.IsEmpty() || f.opts.Distance > 0 || f.isWhole(f.plane.Normal) {
			break
		}
		f.height = new(big.Rat).Mul(f.height, big.NewRat(1, 100))
	}
	return &whole, nil
}

func (f *frame) section(p piece, height *big.Rat) (*polytope.Polytope, error) {
	return strategy.Border{Plane: f.plane, Sides: p.walls}.At(height)
}

// noteCuts states the ends of the window that the border reaches.
func (f *frame) noteCuts() {
	var vertices []polytope.Vector
	for _, p := range f.pieces {
		if section, err := f.section(p, new(big.Rat)); err == nil {
			vertices = append(vertices, section.Vertices...)
		}
	}
	var ends []string
	for i, cuts := range f.cuts {
		for _, end := range cuts {
			if end != nil && slices.ContainsFunc(vertices, func(v polytope.Vector) bool { return v[i].Cmp(end) == 0 }) {
				ends = append(ends, f.printer.Expr(f.axes[i])+" = "+strconv.FormatFloat(float(end), 'f', -1, 64))
			}
		}
	}
	if len(ends) > 0 {
		f.note("is unbounded, and is cut at " + strings.Join(ends, ", "))
	}
}
