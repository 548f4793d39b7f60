package probe

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	recorder "github.com/fencepost-go/fencepost/internal/inject/monitor"
)

// Operation is a division that has been carried out. The probes of further operators
// are its methods, so that all share operands that were evaluated once.
type Operation[T border.Integer] struct{ X, Y, Result T }

// Quotient visits a / b.
func Quotient[T border.Integer](site recorder.Site, a, b T) Operation[T] {
	quotient := a / b
	if gap, flipped := divide(site, a, b); flipped {
		quotient, _ = border.DivideAcross(a, b, gap)
	}
	return Operation[T]{a, b, quotient}
}

// Remainder visits a % b.
func Remainder[T border.Integer](site recorder.Site, a, b T) Operation[T] {
	remainder := a % b
	if gap, flipped := divide(site, a, b); flipped {
		_, remainder = border.DivideAcross(a, b, gap)
	}
	return Operation[T]{a, b, remainder}
}

// Dropped visits the mutants that give the dividend, or 0, in place of a remainder.
func (o Operation[T]) Dropped(site recorder.Site, dividend, zero border.Flags) Operation[T] {
	switch recorder.Infect(site, dividend|zero) {
	case 0:
	case dividend:
		o.Result = o.X
	default:
		o.Result = 0
	}
	return o
}

func divide[T border.Integer](site recorder.Site, a, b T) (gap float64, flipped bool) {
	if !recorder.Watches(site) {
		return 0, false
	}
	gap = border.DivisionGap(a, b)
	return gap, recorder.Visit(site, border.Ge, border.IntegerKind[T](), gap, uint64(a), uint64(a)-uint64(int64(gap))) >= 0 != (gap >= 0)
}

// Rounded visits the rounding of x, and returns what to round in its place.
func Rounded[T border.Float](site recorder.Site, form border.Form, x T) T {
	if !recorder.Watches(site) {
		return x
	}
	operands := border.FloatKind[T]()
	nearest := border.NearestStep(form, operands, float64(x))
	gap := nearest.X - nearest.Y
	if recorder.InUnits {
		gap = nearest.Gap(operands)
	}
	if recorder.Visit(site, border.Ge, operands, gap, math.Float64bits(nearest.X), math.Float64bits(nearest.Y)) >= 0 != (gap >= 0) {
		return T(nearest.Across)
	}
	return x
}
