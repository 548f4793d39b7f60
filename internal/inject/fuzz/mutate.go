package fuzz

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// usualLength is about how long a slice gets unless a gap asks for more.
const usualLength = 16

// mutator makes random changes that keep a value true to its shape.
type mutator struct {
	*rand.Rand
	// words are the request's hints and the operands that runs have shown.
	words Hints
	// peers is the input being changed, and donor another to splice from.
	peers, donor tree
	// known has the steps of the seeds by their operation, if the input is a script.
	known [][]value.Value
	// seeks says that an input can have a Sought value.
	seeks bool
	// numerals says that texts often hold a number, as in a query or the environment.
	numerals bool
}

func (m *mutator) oneIn(n int) bool { return m.IntN(n) == 0 }

// early returns an index below n, and more often a low one.
func (m *mutator) early(n int) int { return m.IntN(1 + m.IntN(n)) }

// sign returns 1 or -1.
func (m *mutator) sign() int { return 2*m.IntN(2) - 1 }

func pick[T any](m *mutator, from []T) T { return from[m.IntN(len(from))] }

// hint picks from a list that has its best first, if it is not empty.
func hint[T any](m *mutator, from []T) (word T) {
	switch {
	case len(from) == 0:
		return word
	case m.oneIn(2):
		return from[m.early(len(from))]
	default:
		return pick(m, from)
	}
}

// find returns a random place whose shape suits, or else 0.
func (m *mutator) find(t tree, suits func(*value.Shape) bool) int {
	for tries := 0; tries < 3; tries++ {
		if at := m.IntN(len(t)); suits(t[at].shape) {
			return at
		}
	}
	start := m.IntN(len(t))
	for i := range t {
		if at := (start + i) % len(t); suits(t[at].shape) {
			return at
		}
	}
	return 0
}

// havoc returns the input with a few random changes.
func (m *mutator) havoc(t, donor tree) []value.Value {
	m.peers, m.donor = t, donor
	root := t[0].Value
	switch m.IntN(24) {
	case 0:
		root.Elems = m.moveTogether(t)
	case 1:
		root.Elems = m.splice(t, donor)
	case 2:
		root.Elems = m.splice(t, t)
	default:
		root = m.mutate(t[0].shape, root)
	}
	for more := 0; more < 6 && m.IntN(5) < 2; more++ {
		root = m.mutate(t[0].shape, root)
	}
	return root.Elems
}

// splice copies a value from the donor to a place of the same shape.
func (m *mutator) splice(t, donor tree) []value.Value {
	from := &donor[m.IntN(len(donor))]
	if at := m.find(t, func(s *value.Shape) bool { return sameShape(s, from.shape) }); at > 0 {
		return t.with(at, from.Value)
	}
	return t[0].Elems
}

func sameShape(a, b *value.Shape) bool {
	if a == b {
		return true
	}
	if a.Form != b.Form || a.Limited != b.Limited || a.Max != b.Max ||
		a.Kind != b.Kind || a.Bits != b.Bits || a.Len != b.Len || a.NonNil != b.NonNil || len(a.Parts) != len(b.Parts) {
		return false
	}
	for i := range a.Parts {
		if !sameShape(&a.Parts[i], &b.Parts[i]) {
			return false
		}
	}
	return true
}

// moveTogether changes most leaves alike, which keeps the gaps between them
// and so walks along a border.
func (m *mutator) moveTogether(t tree) []value.Value {
	step, word, front := m.sign()*(1+m.early(100)), m.word(), m.oneIn(2)
	return t.withLeaves(func(s *value.Shape, v value.Value) value.Value {
		switch {
		case m.oneIn(5):
			return v
		case isInteger(s):
			return ofInteger(s, v.Bits+uint64(step))
		case s.Kind == value.Float:
			return ofFloat(s, v.Float64()+float64(step))
		case front:
			return ofText(word + v.Text)
		default:
			return ofText(v.Text + word)
		}
	})
}

// mutate changes one thing somewhere in a value.
func (m *mutator) mutate(s *value.Shape, v value.Value) value.Value {
	switch s.Kind {
	case value.Bool:
		return value.Value{Bits: v.Bits ^ 1}
	case value.Int, value.Uint:
		return ofInteger(s, m.changeInteger(s, v.Bits))
	case value.Float:
		return ofFloat(s, m.changeFloat(s, v.Float64()))
	case value.String, value.Bytes:
		if m.oneIn(100) {
			return value.Zero(s)
		}
		if m.numerals && m.oneIn(5) {
			return ofText(strconv.FormatInt(int64(m.integer(&value.Shape{Kind: value.Int, Bits: 64})), 10))
		}
		return ofText(m.changeText(v.Text))
	case value.Slice, value.Map:
		if isScript(s) && len(v.Elems) < maxElems && (len(v.Elems) == 0 || m.oneIn(2)) {
			return m.extend(s, v)
		}
		if isScript(s) && !m.oneIn(4) {
			break
		}
		if len(v.Elems) == 0 || m.oneIn(2) {
			return m.changeList(s, v)
		}
	case value.Pointer:
		if v.Nil || m.oneIn(20) {
			return m.fresh(s)
		}
	case value.Array, value.Struct, value.Complex:
		if m.oneIn(40) {
			return m.fresh(s)
		}
	default:
	}
	if len(v.Elems) == 0 {
		return v
	}
	i := m.part(s, len(v.Elems))
	if s.Uses != nil {
		used := usedBy(s, v)
		i = used[max(m.IntN(len(used)), m.IntN(len(used)))]
	} else if !s.Counts(v, i) {
		i = v.Chosen()
	}
	return withElem(s, v, i, m.mutate(s.At(i), v.Elems[i]))
}

// part picks one of n elements: seldom one that has few values to try, or one
// far down a long list.
func (m *mutator) part(s *value.Shape, n int) int {
	if s.Kind != value.Struct && n > usualLength && !m.oneIn(4) {
		n = usualLength
	}
	// The zone of a time may have only one value to try.
	for last := s.At(n - 1); (last.Form == value.AsSummerTime || last.Form == value.AsOffset) && last.Max == 0; last = s.At(n - 1) {
		n--
	}
	i := m.IntN(n)
	for tries := 0; tries < 2; tries++ {
		if kind := s.At(i).Kind; kind == value.Bool && tries == 0 || kind == value.Opaque || kind == value.Cut {
			i = m.IntN(n)
		}
	}
	return i
}

// changeList changes which elements a slice or map has.
func (m *mutator) changeList(s *value.Shape, v value.Value) value.Value {
	n, width := length(s, v), len(s.Parts)
	choice := m.IntN(12)
	switch {
	case choice == 0:
		return m.fresh(s)
	case choice == 1 && s.Kind == value.Slice:
		return resized(s, v, m.IntN(n+1), m.size(maxElems))
	case choice == 1:
		return m.filled(s, v.Elems, m.size(maxElems)-n)
	case n == 0 || choice < 6 && n < maxElems:
		at := width * m.IntN(n+1)
		return ofElems(s, slices.Concat(v.Elems[:at], m.filled(s, nil, 1).Elems, v.Elems[at:]))
	}
	i, j := width*m.IntN(n), width*m.IntN(n)
	switch {
	case choice < 8 && n < maxElems:
		return ofElems(s, slices.Concat(v.Elems[:j], v.Elems[i:i+width], v.Elems[j:]))
	case choice < 9:
		elems := slices.Clone(v.Elems)
		elems[i], elems[j] = elems[j], elems[i]
		return ofElems(s, elems)
	default:
		return ofElems(s, slices.Concat(v.Elems[:i], v.Elems[i+width:]))
	}
}

// filled returns a slice or map of the elements and up to n fresh ones.
func (m *mutator) filled(s *value.Shape, elems []value.Value, n int) value.Value {
	elems = slices.Clone(elems)
	for i := 0; i < n*len(s.Parts); i++ {
		elems = append(elems, m.fresh(s.At(i)))
	}
	return ofElems(s, elems)
}

// size returns a length: mostly a usual one, or else one that a constant suggests.
func (m *mutator) size(limit int) int {
	if n := hint(m, m.words.Ints) + int64(m.IntN(3)-1); m.oneIn(4) && 0 <= n && n <= int64(limit) && (n < 100 || m.oneIn(8)) {
		return int(n)
	}
	return m.IntN(usualLength + 2)
}

// fresh returns a small random value.
func (m *mutator) fresh(s *value.Shape) value.Value {
	switch s.Kind {
	case value.Bool:
		return value.Value{Bits: m.Uint64N(2)}
	case value.Int, value.Uint:
		return ofInteger(s, m.integer(s))
	case value.Float:
		return ofFloat(s, m.float(s))
	case value.String, value.Bytes:
		return ofText(m.text())
	case value.Slice, value.Map:
		if !m.oneIn(8) {
			return m.filled(s, nil, m.early(6))
		}
	case value.Pointer:
		if s.NonNil || !m.oneIn(3) {
			return m.filled(s, nil, 1)
		}
	case value.Array, value.Struct, value.Complex:
		v := value.Zero(s)
		for i := range v.Elems {
			if s.Kind == value.Struct && s.Counts(v, i) || s.Kind != value.Struct && i < 2*usualLength {
				v.Elems[i] = m.fresh(s.At(i))
			}
		}
		return v
	default:
	}
	return value.Zero(s)
}
