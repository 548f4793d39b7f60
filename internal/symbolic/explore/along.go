package explore

import (
	"context"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxTilted is the most variables in a border whose tilt is held.
const maxTilted = 4

// strides are the distances to try along a border, widest first.
var strides = []int64{100, -100, 10, -10, 5, -5, 2, -2, 1, -1}

// Along returns the further points that a straight border needs, so that it cannot
// tilt unnoticed: one in N variables needs N. The rows given catch the shift, and
// the new points lie along the border from the first of them, on its path.
func (t Target) Along(ctx context.Context, shift border.Mutant, rows [][]value.Value) ([][]value.Value, error) {
	s := t.NewSession(ctx)
	points := s.along(shift, rows)
	return points, s.Close()
}

func (s Session) along(shift border.Mutant, rows [][]value.Value) (points [][]value.Value) {
	b, start := s.Space.Terms, s.Space.Model(rows[0])
	trace := s.run(rows[0], interp.Call{Space: s.Space})
	var flip *term.Term
	var vars []*term.Term
	for _, visit := range trace.Visits {
		// A comparison of two bare variables has no coefficient to get wrong.
		if visit.Site != shift.Site || !isLinear(visit.X) || !isLinear(visit.Y) || visit.X.Op == term.Var && visit.Y.Op == term.Var {
			continue
		}
		if flip = visit.Flip(b, &s.Sites[shift.Site], shift); term.Eval(flip, start) != 0 {
			vars = term.Vars(visit.X, visit.Y)
			break
		}
	}
	if len(vars) < 2 || len(vars) > maxTilted || slices.ContainsFunc(vars, func(v *term.Term) bool { return !s.Space.IsNumber(v) }) {
		return nil
	}
	conds := append([]*term.Term{flip}, interp.Conditions(trace.Decisions)...)
	for _, v := range vars {
		// A count stays positive, and a number that is not negative stays so.
		if now := v.Sort.Number(start[v.Value]); now > 0 {
			conds = append(conds, b.Binary(term.Lt, b.Const(v.Sort, 0), v))
		} else if now == 0 {
			conds = append(conds, b.Binary(term.Le, b.Const(v.Sort, 0), v))
		}
	}
	spanned := span{vars: vars, origin: start}
	for _, row := range rows[1:] {
		if model := s.Space.Model(row); term.Eval(flip, model) != 0 {
			spanned.add(model)
		}
	}
	for _, v := range vars {
		for i := 0; i < len(strides) && len(spanned.basis) < len(vars)-1; i++ {
			status, model, _ := s.Solve(append(conds, b.Eq(v, s.stride(v, start, strides[i]))), start, Short)
			if status == solve.Sat && spanned.add(model) {
				points = append(points, s.row(model))
				break
			}
		}
	}
	return points
}

func (s Session) stride(v *term.Term, from term.Model, by int64) *term.Term {
	b := s.Space.Terms
	return b.Binary(term.Add, b.Const(v.Sort, from[v.Value]), b.Convert(v.Sort, b.Int(term.Int64, by)))
}

func isLinear(t *term.Term) bool {
	switch t.Op {
	case term.Const, term.Var:
		return true
	case term.Neg, term.Convert:
		return isLinear(t.A)
	case term.Add, term.Sub:
		return isLinear(t.A) && isLinear(t.B)
	case term.Mul:
		return (t.A.IsConst() || t.B.IsConst()) && isLinear(t.A) && isLinear(t.B)
	case term.Div:
		return t.Sort.Kind == term.KindFloat && t.B.IsConst() && isLinear(t.A)
	}
	return false
}

// span is the set of directions in which points lie from an origin.
type span struct {
	vars   []*term.Term
	origin term.Model
	// basis is orthonormal.
	basis [][]float64
}

// add reports whether a point lies in a new direction, and if so keeps that.
func (s *span) add(point term.Model) bool {
	direction := make([]float64, len(s.vars))
	for i, v := range s.vars {
		direction[i] = v.Sort.Number(point[v.Value]) - v.Sort.Number(s.origin[v.Value])
	}
	whole := math.Sqrt(dot(direction, direction))
	for _, known := range s.basis {
		along := dot(direction, known)
		for i := range direction {
			direction[i] -= float64(along * known[i])
		}
	}
	rest := math.Sqrt(dot(direction, direction))
	if isNew := rest > whole/1000; !isNew {
		return false
	}
	for i := range direction {
		direction[i] /= rest
	}
	s.basis = append(s.basis, direction)
	return true
}

// dot rounds each product, so that no processor fuses it.
func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}
