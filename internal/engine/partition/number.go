package partition

import (
	"cmp"
	"math"
	"math/big"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

func fromFloat(sort term.Sort, x float64) uint64 {
	if !sort.IsInteger() {
		return sort.Round(x + 0)
	}
	bits, _ := fromRat(sort, decimal(x))
	return bits
}

// fromRat returns the nearest value of a sort, and whether the number is within its range.
func fromRat(sort term.Sort, x *big.Rat) (bits uint64, ok bool) {
	if !sort.IsInteger() {
		f, _ := x.Float64()
		bits = sort.Round(f)
		return bits, !math.IsInf(math.Float64frombits(bits), 0)
	}
	whole := round(x)
	if bits = uint64(whole.Num().Int64()); whole.Sign() > 0 {
		bits = whole.Num().Uint64()
	}
	bits = sort.Wrap(bits)
	return bits, formula.Number(sort, bits).Cmp(whole) == 0
}

// decimal returns a float as the short decimal that stands for it, and 0 for one that has none.
func decimal(x float64) *big.Rat {
	if number, ok := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', 15, 64)); ok {
		return number
	}
	return new(big.Rat)
}

func floor(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func round(x *big.Rat) *big.Rat { return floor(new(big.Rat).Add(x, big.NewRat(1, 2))) }

func float(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

// safeStep returns the least distance, beside numbers of some size, that no rounding closes.
func safeStep(sort term.Sort, size float64) float64 {
	switch {
	case sort.IsInteger():
		return 1
	case sort == term.Float32:
		return float(decimal(10 * border.Unit(border.Float32, cmp.Or(size, 1))))
	}
	return float(decimal(10 * border.Unit(border.Float64, cmp.Or(size, 1))))
}

// limits returns the range of a variable, with nil for an end that is too far off to test at.
func (p *Partition) limits(v *term.Term) (low, high *big.Rat) {
	if limits := p.space.Limits([]*term.Term{v}); len(limits) == 2 {
		for _, limit := range limits {
			if c, ok := formula.Compares(limit); ok && c.Op.Holds(1) {
				low = formula.Number(c.Y.Sort, c.Y.Value)
			} else if ok {
				high = formula.Number(c.Y.Sort, c.Y.Value)
			}
		}
	}
	if narrow := v.Sort.IsInteger() && v.Sort.Bits <= 16; low == nil && (narrow || v.Sort.Kind == term.KindUint) {
		if low = formula.Number(v.Sort, v.Sort.Min()); narrow && high == nil {
			high = formula.Number(v.Sort, v.Sort.Max())
		}
	}
	return low, high
}

// window returns the range to which a variable is cut where nothing bounds it: the least
// power of ten from 100 that is twice what it must hold, or else the width that was asked for.
func (p *Partition) window(v *term.Term, holds, asked float64) (low, high *big.Rat) {
	width := 100.0
	for width < 2*holds && width < math.MaxFloat32/10 {
		width *= 10
	}
	switch {
	case asked > 0 && asked > holds:
		width = asked
	case input.IsLength(v):
		width = min(max(explore.MaxLength, 2*holds), float64(p.space.LongestLength(v)))
	}
	if v.Sort.IsInteger() {
		width = min(math.Ceil(width), v.Sort.Number(v.Sort.Max())*(1-1e-12))
	}
	low, high = p.limits(v)
	if edge := floorIf(v.Sort.IsInteger(), decimal(width)); high == nil || edge.Cmp(high) < 0 && float(high) > holds && v.Sort.Bits > 16 {
		high = edge
	}
	if edge := new(big.Rat).Neg(floorIf(v.Sort.IsInteger(), decimal(width))); low == nil || edge.Cmp(low) > 0 && v.Sort.Bits > 16 {
		low = edge
	}
	return low, high
}

func floorIf(whole bool, x *big.Rat) *big.Rat {
	if whole {
		return floor(x)
	}
	return x
}
