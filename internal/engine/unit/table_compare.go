package unit

import (
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// lengthLadder holds the bounds on lengths for which a proof is tried, where there are too
// many paths for one up to explore.MaxLength. A proof for less would say too little.
var lengthLadder = []int{4, 6, 8, 12}

func (tableUnit) Proof(shared *value.Signature) Proof {
	proof := Proof{First: Bound{Params: shared.Params}, Share: 1}
	for _, longest := range lengthLadder {
		proof.Ladder = append(proof.Ladder, Bound{Params: shared.Params, Longest: longest})
	}
	return proof
}

// Lengthen draws out all the outermost parts of an input together, and those of the largest inputs
// also one by one.
func (tableUnit) Lengthen(params []value.Shape, short [][]value.Value, aimed bool) (ways []LongInput) {
	shape := tuple(params)
	for _, fill := range fillings(aimed) {
		l := lengthener{fill: fill, aimed: aimed}
		for i, args := range Spread(short, maxLengthened) {
			if fill == repeated || i < 2 {
				ways = append(ways, func(length int) []value.Value { return l.outermost(shape, value.Value{Elems: args}, length).Elems })
			}
			if i < 2 {
				ways = append(ways, l.oneByOne(shape, args)...)
			}
		}
	}
	return ways
}

func (tableUnit) ShrinkDifference(args []value.Value, d Difference) []value.Value {
	return d.Shrink(args)
}

func (tableUnit) Writes(string) string { return "writes to memory that it was given" }

func (t tableUnit) Account(sig *value.Signature, args []value.Value, o *value.Outcome) Account {
	account := Account{Ending: t.Outcome(sig, args, o), Arguments: formula.Arguments(t.fn.Object, sig.Params, args)}
	for i, result := range o.Results {
		if sig.Results[i].Form == value.AsInterface && result.Unknown() {
			account.Ending += " (an interface that holds a nil pointer, or a value that cannot be shown)"
			break
		}
	}
	return account
}
