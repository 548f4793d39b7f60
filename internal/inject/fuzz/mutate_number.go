package fuzz

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

var specialFloats = []float64{
	0, math.Copysign(0, -1), 1, -1, 0.5, math.Inf(1), math.Inf(-1), math.NaN(),
	math.MaxFloat64, math.SmallestNonzeroFloat64, math.MaxFloat32, math.SmallestNonzeroFloat32, math.Pi, math.Pi / 2,
}

// nearby returns 0, or less often 1 or -1.
func (m *mutator) nearby() uint64 { return uint64(m.IntN(2) - m.IntN(2)) }

// integer returns the bits of an integer that is worth a try.
func (m *mutator) integer(s *value.Shape) uint64 {
	if s.Char && !m.oneIn(3) {
		if s.Bits > 8 && m.oneIn(2) {
			return uint64(m.rune())
		}
		return uint64(m.char())
	}
	switch {
	case s.Form == value.AsSeconds && m.oneIn(2):
		return uint64(m.early(400)*pick(m, []int{minute, hour, day, 365 * day})) + m.nearby()
	case s.Form == value.AsOffset && !m.oneIn(4):
		return uint64(m.sign() * m.early(15) * hour)
	case s.Form == value.AsNanoseconds && m.oneIn(2):
		return 0
	}
	var n uint64
	switch m.IntN(16) {
	case 0, 1, 2:
		return uint64(hint(m, m.words.Ints)) + m.nearby()
	case 3:
		n = 1<<m.IntN(int(s.Bits)) + m.nearby()
	case 4:
		n = m.Uint64() >> (64 - int(s.Bits) + m.early(int(s.Bits)))
	case 5:
		n = uint64(1+m.early(9))*uint64(math.Pow10(m.IntN(1+int(s.Bits)*3/10))) + m.nearby()
	case 6:
		return m.Uint64N(2)<<(s.Bits-1) - m.Uint64N(2)
	case 7, 8:
		n = m.Uint64N(100)
	default:
		n = uint64(m.early(12))
	}
	if s.Kind == value.Int && m.oneIn(5) {
		return -n
	}
	return n
}

func (m *mutator) changeInteger(s *value.Shape, n uint64) uint64 {
	switch m.IntN(16) {
	case 0, 1, 2:
		return n + uint64(m.sign())
	case 3, 4:
		return n + uint64(m.sign()*(1+m.early(20)))
	case 5:
		return n ^ 1<<m.early(int(s.Bits))
	case 6:
		return pick(m, []uint64{-n, 2 * n, 10 * n, 5 * n, uint64(int64(n) / 2), uint64(int64(n) / 10)})
	case 7:
		return m.peers[m.find(m.peers, isInteger)].Bits + m.nearby()
	case 8:
		if at := m.find(m.peers, func(s *value.Shape) bool { return isText(s) || isList(s) }); at > 0 {
			return uint64(length(m.peers[at].shape, m.peers[at].Value)) + m.nearby()
		}
	}
	return m.integer(s)
}

// float returns a float that is worth a try.
func (m *mutator) float(s *value.Shape) float64 {
	var f float64
	switch m.IntN(12) {
	case 0, 1:
		return pick(m, specialFloats)
	case 2, 3:
		f = hint(m, m.words.Floats)
	case 4:
		f = float64(hint(m, m.words.Ints))
	case 5:
		f = math.Pow10(m.sign() * m.early(5*int(s.Bits)))
	case 6:
		f = math.Ldexp(1+m.Float64(), m.sign()*m.early(70))
	case 7, 8:
		f = float64(m.early(1000)) / pick(m, []float64{2, 10, 100})
	default:
		f = float64(m.early(12))
	}
	if m.oneIn(4) {
		return -f
	}
	return f
}

func (m *mutator) changeFloat(s *value.Shape, f float64) float64 {
	switch m.IntN(12) {
	case 0:
		return f + float64(m.sign())*pick(m, []float64{1, 0.5, 2})
	case 1:
		return f * pick(m, []float64{2, 0.5, 10, 0.1, 1.000001, 0.999999})
	case 2:
		return pick(m, []float64{-f, math.Round(f)})
	case 3:
		return nextFloat(s, f, float64(m.sign()))
	case 4:
		peer := m.peers[m.find(m.peers, func(s *value.Shape) bool { return s.Kind == value.Float })]
		return peer.Float64() * float64(m.sign())
	default:
		return m.float(s)
	}
}
