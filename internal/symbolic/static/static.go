// Package static proves shifts equivalent from the form of one function, without running it.
//
// A search of paths proves nothing once a function has an open loop, a call that it cannot follow,
// or an input of which only a sample is tried. Yet most equivalent shifts are so for a reason that
// lies a few lines away. This package finds two such reasons:
//
//   - No visit is ever at the value that the shift decides the other way. An earlier guard, a mask,
//     or the range of a length or of a library's result rules it out.
//   - At that value the two sides come together again, with the same values and memory, before either
//     does anything that could be seen. A clamp is the plainest case.
//
// The function is read once into terms. Whatever it does not spell out is a free variable: each
// parameter, the result of each call, all shared memory after a call, and all that a loop changes.
// So a proof holds for every value of the types and for every caller. It is made for both sizes of int.
//
// Integers and booleans are exact. Any other value is a handle, which is a number that stands for
// it: equal handles mean equal values, nil is 0, and those of strings are in the strings' order.
package static

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Equivalent returns the shifts in a function and its literals that change nothing. Of other
// functions it reads only those of the same package that it calls. Unless the function is the same
// in every build, its constants and the sizes of its integers count as unknown.
func Equivalent(index *instrument.Index, fn *ssa.Function, inEveryBuild bool) []border.Mutant {
	var shifts []border.Mutant
	for _, inner := range fn.AnonFuncs {
		shifts = append(shifts, Equivalent(index, inner, inEveryBuild)...)
	}
	var open []candidate
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			site, ok := index.At(instr.Pos())
			if !ok {
				continue
			}
			for _, shift := range site.Shifts() {
				comparison, isOperation := instr.(*ssa.BinOp)
				switch {
				case site.Form == border.Min, site.Form == border.Max:
					if slices.Equal(interp.FlippedGaps(site, shift), []int64{0}) {
						shifts = append(shifts, shift)
					}
				case isOperation && isOrdered(site) && (site.Form == border.Comparison || site.Form == border.Case):
					open = append(open, candidate{comparison, site, shift})
				}
			}
		}
	}
	words := []uint8{anyWord}
	if inEveryBuild {
		words = []uint8{64, 32}
	}
	for _, word := range words {
		if len(open) > 0 {
			open = proved(newEncoder(index, word), fn, open)
		}
	}
	for _, c := range open {
		shifts = append(shifts, c.shift)
	}
	return shifts
}

// candidate is a shift of a comparison.
type candidate struct {
	comparison *ssa.BinOp
	site       *border.Site
	shift      border.Mutant
}

// isOrdered reports whether of any two operands that differ, one is the lesser.
func isOrdered(site *border.Site) bool {
	return site.Operands.IsInteger() || site.Operands == border.Strings
}

// proved keeps the candidates that are equivalent for the encoder's size of int.
func proved(e *encoder, fn *ssa.Function, open []candidate) []candidate {
	f := survey(e, fn)
	switch {
	case f == nil:
		return nil
	case e.overflows:
		// The function does not compile with this size.
		return open
	}
	s := newSolver(e)
	return slices.DeleteFunc(open, func(c candidate) bool {
		at, isSurveyed := f.before[c.comparison]
		return !isSurveyed || !(&proof{flow: f, solver: s, candidate: c, fuel: fuel}).holds(at)
	})
}

// flips returns the condition under which a shift decides a visit the other way.
func (e *encoder) flips(s *state, c candidate) *term.Term {
	x, y := e.value(s, c.comparison.X), e.value(s, c.comparison.Y)
	if _, isExact := e.integer(c.comparison.X.Type()); isExact {
		return interp.Visit{X: x, Y: y}.Flip(e.Builder, c.site, c.shift)
	}
	// Handles tell the sign of a gap, and not its size.
	flips := e.Bool(false)
	for _, gap := range interp.FlippedGaps(c.site, c.shift) {
		switch {
		case gap == 0:
			flips = e.Or(flips, e.Eq(x, y))
		case gap < 0:
			flips = e.Or(flips, e.And(e.Binary(term.Lt, x, y), e.NewVar(term.Bool)))
		default:
			flips = e.Or(flips, e.And(e.Binary(term.Lt, y, x), e.NewVar(term.Bool)))
		}
	}
	return flips
}
