package fuzz

import (
	"slices"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// MaxSample is the longest text that a row takes over. A longer one is only a start, and is shrunk.
	MaxSample = 100
	// editCost is for a text that is a sample with one part changed, and cutCost is added if the
	// change cuts into a word.
	editCost, cutCost = 400, 500
	// strangeCost is for each of the first few Pairs that no sample has.
	strangeCost, maxStrange = 350, 4
	// charApart is for each character in which a text differs from the one to equal.
	charApart = 60
)

// Pair is two characters in a row, where all letters count as one, and so do all digits. The ends
// of a text count as NUL.
type Pair [2]byte

func pairAt(text string, i int) Pair {
	class := func(i int) byte {
		switch {
		case i < 0 || i == len(text):
			return 0
		case isDigit(text[i]):
			return '0'
		case isWordByte(text[i]):
			return 'a'
		}
		return text[i]
	}
	return Pair{class(i - 1), class(i)}
}

// PairsOf returns those in some texts.
func PairsOf(samples []value.Value) (pairs []Pair) {
	for _, sample := range samples {
		for i := range len(sample.Text) + 1 {
			if pair := pairAt(sample.Text, i); !slices.Contains(pairs, pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// isStrange reports whether two marks meet before an index as they do in no sample, like the braces of
// "/{}", or the text begins or ends there as none does.
func (n *Norm) isStrange(text string, i int) bool {
	pair := pairAt(text, i)
	isEnd := i == 0 || i == len(text)
	return len(n.Pairs) > 0 && (isEnd || !isWordByte(pair[0]) && !isWordByte(pair[1])) && !slices.Contains(n.Pairs, pair)
}

// textCost takes a text to be like a sample if it has most of that sample at its ends.
func (n *Norm) textCost(text string) int {
	cost := textCost(text)
	if len(n.Samples) == 0 {
		return cost
	}
	cost += madeUpText
	for rank, sample := range n.Samples {
		base := sampleCost(rank, len(sample.Text))
		if base >= cost || len(sample.Text) > MaxSample {
			continue
		}
		switch front, mine, theirs := differing(text, sample.Text); {
		case mine == "" && theirs == "":
			cost = base
		case theirs == "" && len(mine) > 1 && len(mine) <= maxSpliced && (cutsWord(text, front) || cutsWord(text, front+len(mine))):
			// Two words that run together are like neither.
		case 3*len(theirs) <= len(sample.Text) && len(sample.Text)-len(theirs) > 1 && isASCII(sample.Text) && utf8.ValidString(mine):
			if theirs != "" && (cutsWord(sample.Text, front) || cutsWord(sample.Text, front+len(theirs))) {
				base += cutCost
			}
			cost = min(cost, base+editCost+textCost(mine)+len(theirs)*letterCost/2)
		}
	}
	for i, strange := 0, 0; i <= min(len(text), MaxSample) && strange < maxStrange && text != ""; i++ {
		if n.isStrange(text, i) {
			cost, strange = cost+strangeCost, strange+1
		}
	}
	return cost
}

func cutsWord(text string, i int) bool { return pairAt(text, i) == Pair{'a', 'a'} }

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

func isWordByte(c byte) bool { return isDigit(c) || 'a' <= c|' ' && c|' ' <= 'z' || c >= utf8.RuneSelf }

// rowApart is scoreOf for a row, which counts whole values as apart. To count characters first
// would have it cut a letter out of a word, where another word reads better.
func rowApart(s *value.Shape, v value.Value, toward *value.Value) score {
	exact := scoreOf(s, v, toward)
	return score{apart: valuesApart(s, v, *toward), odd: exact.odd + charApart*exact.apart}
}

func valuesApart(s *value.Shape, v, other value.Value) (count int) {
	if len(v.Elems) != len(other.Elems) || v.Bits != other.Bits || v.Text != other.Text || v.Nil != other.Nil {
		count++
	}
	for i := range min(len(v.Elems), len(other.Elems)) {
		if s.Counts(v, i) {
			count += valuesApart(s.At(i), v.Elems[i], other.Elems[i])
		}
	}
	return count
}
