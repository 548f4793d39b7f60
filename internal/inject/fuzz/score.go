package fuzz

import (
	"cmp"
	"math"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// score ranks inputs for shrinking: first by their flaws, then by the leaves, elements and
// characters in which they are apart from the input to equal, then by how odd the rest looks.
type score struct{ flaws, apart, odd int }

func (s score) compare(other score) int {
	return cmp.Or(s.flaws-other.flaws, s.apart-other.apart, s.odd-other.odd)
}

func (s score) less(other score) bool { return s.compare(other) < 0 }

func (s score) plus(other score) score {
	return score{s.flaws + other.flaws, s.apart + other.apart, s.odd + other.odd}
}

// scoreOf scores a value against the one to equal, which may be nil.
func scoreOf(s *value.Shape, v value.Value, toward *value.Value) score {
	switch {
	case toward == nil:
		return score{odd: valueCost(s, v)}
	case isText(s):
		return textScore(v, *toward)
	case s.Form == value.AsChoice && v.Chosen() != toward.Chosen():
		return score{apart: 1, odd: valueCost(s, v)}
	case s.Form == value.AsChoice:
		return scoreOf(s.At(v.Chosen()), v.Elems[v.Chosen()], &toward.Elems[v.Chosen()])
	case len(s.Parts) > 0:
		return elemsScore(s, v, *toward)
	case v.Bits == toward.Bits:
		return score{}
	case isInteger(s):
		distance := v.Bits - toward.Bits
		if s.Kind == value.Int && int64(v.Bits) < int64(toward.Bits) || s.Kind == value.Uint && v.Bits < toward.Bits {
			distance = -distance
		}
		return score{apart: 1, odd: 16*logarithm(distance) + valueCost(s, v)/2}
	case s.Kind == value.Float:
		// Nearness counts for less than a digit, or it would end one bit away.
		_, power := math.Frexp(v.Float64() - toward.Float64())
		return score{apart: 1, odd: valueCost(s, v) + 4*max(power+30, 0)}
	default:
		return score{apart: 1}
	}
}

// sharedEnds returns how many elements two lists share at the front, and how
// many more at the back.
func sharedEnds(n, m int, equal func(i, j int) bool) (front, back int) {
	for front < min(n, m) && equal(front, front) {
		front++
	}
	for front+back < min(n, m) && equal(n-1-back, m-1-back) {
		back++
	}
	return front, back
}

// differing returns two texts without the ends that they share.
func differing(a, b string) (front int, restA, restB string) {
	front, back := sharedEnds(len(a), len(b), func(i, j int) bool { return a[i] == b[j] })
	return front, a[front : len(a)-back], b[front : len(b)-back]
}

func textScore(v, toward value.Value) score {
	if v.Text == toward.Text && v.Nil == toward.Nil {
		return score{}
	}
	mine, theirs := differingChars(v.Text, toward.Text)
	total := score{apart: 1 + max(len(mine), len(theirs)), odd: textCost(v.Text)}
	for i := 0; i < min(len(mine), len(theirs)); i++ {
		if mine[i] == theirs[i] {
			total.apart--
		} else {
			// Beyond a byte's range, no reader sees one character as nearer than another.
			distance := min(max(mine[i], theirs[i])-min(mine[i], theirs[i]), math.MaxUint8)
			total.odd += 4 * logarithm(uint64(distance))
		}
	}
	return total
}

// differingChars is differing for characters. Beside a text that is not UTF-8,
// a reader compares bytes.
func differingChars(text, toward string) (mine, theirs []rune) {
	if utf8.ValidString(toward) {
		mine, theirs = []rune(text), []rune(toward)
	} else {
		mine, theirs = widened(text), widened(toward)
	}
	front, back := sharedEnds(len(mine), len(theirs), func(i, j int) bool { return mine[i] == theirs[j] })
	return mine[front : len(mine)-back], theirs[front : len(theirs)-back]
}

func widened(text string) []rune {
	runes := make([]rune, len(text))
	for i := range runes {
		runes[i] = rune(text[i])
	}
	return runes
}

func elemsScore(s *value.Shape, v, toward value.Value) score {
	var total score
	if v.Nil != toward.Nil {
		total.apart++
	}
	mine, theirs := v.Elems, toward.Elems
	if s.Kind == value.Slice && len(mine) != len(theirs) {
		front, back := sharedEnds(len(mine), len(theirs), func(i, j int) bool { return identical(mine[i], theirs[j]) })
		mine, theirs = mine[front:len(mine)-back], theirs[front:len(theirs)-back]
	}
	for i, elem := range mine {
		if i < len(theirs) {
			total = total.plus(scoreOf(s.At(i), elem, &theirs[i]))
		} else {
			total = total.plus(score{apart: 1, odd: valueCost(s.At(i), elem)})
		}
	}
	if len(mine) < len(theirs) {
		missing, bytes := inputSize(theirs[len(mine):])
		total.apart += missing + bytes
	}
	return total
}
