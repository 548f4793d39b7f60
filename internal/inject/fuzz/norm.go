package fuzz

import (
	"math/bits"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Norm says what a person would write in one place of an input. The zero Norm asks only for a
// short value with no flaw.
type Norm struct {
	// Samples are numbers, texts, short lists or constructed values that people pass here, the most usual first.
	Samples []value.Value
	// Pairs are those of the Samples, if they are real texts and enough to show what is well formed.
	Pairs []Pair
	// Filled says that zero, nil or "" would hide what the code does with it.
	Filled bool
	// Closed says that the Samples are all that is valid, as the constants of an enumeration are.
	Closed bool
	// Flags, unless 0, has the only bits that are valid.
	Flags uint64
	// Negative says that an integer is usually so, as an exponent may be.
	Negative bool
	// Counts says that its name rules out a negative one, as that of a size or an ID does.
	Counts bool
	// Errors, in the norm of all the arguments, are the results that point to an error of a type of their own.
	Errors []int
	// Tested, in the norm of all the arguments, are the calls that the package's own tests make.
	Tested [][]value.Value
	// Failures are the fields of an operation's entry in the log that are not 0 if its call failed.
	Failures []int
	// Ordered has the pairs of a struct's Parts of which the first is no greater, such as min and max.
	Ordered [][2]int
	// Parts go with those of the shape. A step of a script has one for each operation instead,
	// whose own Parts go with the step's fields.
	Parts []Norm
}

// The prices of straying from a norm, on the scale of letterCost.
const (
	// emptyCost is for a Filled place that is empty, and oneCost for a 1, which hides a product.
	emptyCost, oneCost = 250, 40
	// twinCost is for a value that another place has too, since the two could be swapped unseen.
	twinCost = 150
	// madeUpNumber and madeUpText are for one that is like none of the samples.
	madeUpNumber, madeUpText = 300, 1200
	// copyCost is for a call that the tests make already. It is less than a made-up value costs.
	copyCost = madeUpNumber - 40
	// longListCost is more than filling a short list can cost, so that it pays to shorten a long one.
	longListCost = spelledRun * 2 * madeUpText
	// maxTwins bounds the values that are compared with each other.
	maxTwins = 16
)

var noNorm Norm

// of returns that of a step's operation, and otherwise the norm itself.
func (n *Norm) of(s *value.Shape, v value.Value) *Norm {
	if s.Uses != nil && v.Elems[0].Bits < uint64(len(n.Parts)) {
		return &n.Parts[v.Elems[0].Bits]
	}
	return n
}

// part returns the norm of a value's Elems[i].
func (n *Norm) part(s *value.Shape, v value.Value, i int) *Norm {
	if n = n.of(s, v); len(n.Parts) == 0 || isLong(s, v) || s.Kind == value.Struct && i >= len(n.Parts) {
		return &noNorm
	}
	return &n.Parts[i%len(n.Parts)]
}

// isLong reports whether a list has too many elements for each to be worth reading.
func isLong(s *value.Shape, v value.Value) bool {
	return s.Kind != value.Struct && !s.Frozen && len(v.Elems) > spelledRun*len(s.Parts)
}

// Oddness ranks the inputs that could be one row, with their outcomes. The norm is that of a
// struct of all the arguments.
func Oddness(sig *value.Signature, n *Norm, args []value.Value, o *value.Outcome) int {
	total := inputScore(argsShape(sig.Params), n, args).plus(outcomeScore(sig, n, args, o))
	return flawCost*total.flaws + total.odd
}

// Flaws counts what a maintainer would object to in an input and its outcome.
func Flaws(sig *value.Signature, n *Norm, args []value.Value, o *value.Outcome) int {
	return inputScore(argsShape(sig.Params), n, args).flaws + outcomeScore(sig, n, args, o).flaws
}

func inputScore(s *value.Shape, n *Norm, args []value.Value) score {
	var r reader
	r.read(s, n, value.Value{Elems: args})
	if slices.ContainsFunc(n.Tested, func(tested []value.Value) bool { return slices.EqualFunc(tested, args, identical) }) {
		r.odd += copyCost
	}
	return r.plus(score{odd: zeroTimesCost(s.Parts, args)})
}

// reader scores the places of an input in turn.
type reader struct {
	score
	// seen holds the first values of the call that is being read.
	seen  [maxTwins]value.Value
	count int
}

func (r *reader) read(s *value.Shape, n *Norm, v value.Value) {
	r.flaws, r.odd = r.flaws+flawsOf(s, n, v), r.odd+stemlessCost(s, v)
	switch {
	case s.Limited, s.Char, s.Form == value.AsTime:
		r.odd += valueCost(s, v)
	case isNumber(s), isText(s), s.Kind == value.Bool:
		r.readLeaf(s, n, v)
	case s.Uses != nil:
		r.readStep(s, n, v)
	case len(v.Elems) == 0:
		if r.odd += ownCost(s, v); n.Filled && isList(s) {
			r.odd += emptyCost + madeUpText
		}
	default:
		r.readParts(s, n, v)
	}
}

func (r *reader) readLeaf(s *value.Shape, n *Norm, v value.Value) {
	isEmpty := v.Bits == 0 && v.Text == ""
	switch {
	case isEmpty && !n.Filled, s.Kind == value.Bool && !isEmpty:
		r.odd += valueCost(s, v)
		return
	case isText(s):
		r.odd += ownCost(s, v) + n.textCost(v.Text)
	default:
		r.odd += n.numberCost(s, v)
	}
	if isEmpty && !n.Closed {
		r.odd += emptyCost
	}
	if isEmpty || !n.Filled || r.count == maxTwins {
		return
	}
	for _, other := range r.seen[:r.count] {
		if other.Bits == v.Bits && other.Text == v.Text {
			r.odd += twinCost
			break
		}
	}
	r.seen[r.count], r.count = v, r.count+1
}

// readStep looks for twins only within one step, since several often have to name the same key.
func (r *reader) readStep(s *value.Shape, n *Norm, v value.Value) {
	r.count, r.odd, r.flaws = 0, r.odd+ownCost(s, v), r.flaws+n.of(s, v).disorder(s, v)
	for _, i := range usedBy(s, v) {
		r.read(s.At(i), n.part(s, v, i), v.Elems[i])
	}
}

func (r *reader) readParts(s *value.Shape, n *Norm, v value.Value) {
	r.flaws += n.disorder(s, v)
	before := r.odd
	if r.odd += ownCost(s, v); isLong(s, v) && s.Kind != value.Array && len(n.Parts) > 0 {
		r.odd += longListCost
	}
	for i, elem := range v.Elems {
		if part := n.part(s, v, i); isWritten(s, v, i) || s.Kind == value.Array && part.Filled {
			r.read(s.At(i), part, elem)
		}
	}
	for rank, sample := range n.Samples {
		if identical(sample, v) {
			_, bytes := inputSize(v.Elems)
			r.odd = min(r.odd, before+sampleCost(rank, 2*bytes+4*len(v.Elems)))
		}
	}
}

// sampleCost is that of a sample with so many characters, of which a word's worth are free.
func sampleCost(rank, size int) int {
	const word, lastRank = 12, 25
	return letterCost/2 + 8*min(rank, lastRank) + max(size-word, 0)*letterCost/14
}

// numberCost takes the neighbour of a sample for nearly as good, since a border often lies there.
func (n *Norm) numberCost(s *value.Shape, v value.Value) int {
	plain := valueCost(s, v)
	if n.Flags != 0 {
		plain = letterCost * bits.OnesCount64(v.Bits)
	} else if v.Bits == 1 && isInteger(s) || s.Kind == value.Float && v.Float64() == 1 {
		plain += oneCost
	}
	if len(n.Samples) == 0 {
		return plain
	}
	cost := madeUpNumber + plain
	for rank, sample := range n.Samples {
		if sample.Bits == v.Bits {
			cost = min(cost, sampleCost(rank, 0)+plain/4)
		} else if isInteger(s) && (sample.Bits == v.Bits+1 || sample.Bits == v.Bits-1) {
			cost = min(cost, madeUpNumber+sampleCost(rank, 0)+plain/4)
		}
	}
	return cost
}

// typical returns a value with something in each Filled place.
func (n *Norm) typical(s *value.Shape) value.Value {
	v := blank(s)
	switch {
	case !n.Filled, s.Limited:
	case len(n.Samples) > 0:
		return n.Samples[0]
	case s.Char:
		v.Bits = 'a'
	case s.Kind == value.Bool:
		v.Bits = 1
	case isInteger(s):
		v.Bits = 2
	case s.Kind == value.Float:
		return value.OfFloat(2)
	case isText(s):
		return value.Value{Text: "a"}
	case s.Kind == value.Pointer, isList(s):
		v = value.Value{Elems: make([]value.Value, len(s.Parts))}
	}
	for i := range v.Elems {
		if s.Counts(v, i) {
			v.Elems[i] = n.part(s, v, i).typical(s.At(i))
		}
	}
	return v
}
