package explore

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxWords bounds the results that are asked about.
const maxWords = 500

// Words gathers the results of type int on some paths, to tell whether what is proved of
// those paths rests on int having 64 bits.
type Words struct {
	inputs  []*term.Term
	results []wordOnPath
}

type wordOnPath struct {
	interp.Word
	before []interp.Decision
}

// Add takes in a run.
func (w *Words) Add(trace *interp.Trace) {
	for _, word := range trace.Words {
		before := trace.Decisions[:word.After]
		if len(w.results) > maxWords || slices.ContainsFunc(w.results, func(known wordOnPath) bool {
			return known.Word == word && slices.Equal(known.before, before)
		}) {
			continue
		}
		w.results = append(w.results, wordOnPath{word, before})
		for _, v := range trace.WordInputs {
			if !slices.Contains(w.inputs, v) {
				w.inputs = append(w.inputs, v)
			}
		}
	}
}

// restsOnWords reports whether some result could pass 32 bits while the inputs do not. Arithmetic that
// can also fill 64 bits does not count, since the paths already have it wrapping round.
func (e *explorer) restsOnWords(w *Words) bool {
	b := e.space.Terms
	if len(w.results) > maxWords {
		return true
	}
	var narrow []*term.Term
	for _, v := range w.inputs {
		narrow = append(narrow, fits(b, v, 32))
	}
	exceeds := func(r wordOnPath, bits int, given []*term.Term) solve.Status {
		conds := append(slices.Clip(given), b.Not(fits(b, r.Term, bits)))
		for _, d := range r.before {
			conds = append(conds, d.Cond)
		}
		status, _ := e.solveWithin(&tree{}, conds, nil, false)
		return status
	}
	wraps := map[ssa.Value]bool{}
	for _, r := range w.results {
		if _, computed := r.At.(*ssa.BinOp); computed && !wraps[r.At] {
			wraps[r.At] = exceeds(r, 63, nil) == solve.Sat
		}
	}
	return slices.ContainsFunc(w.results, func(r wordOnPath) bool { return !wraps[r.At] && exceeds(r, 32, narrow) != solve.Unsat })
}

// fits returns the condition that an integer needs no more than so many bits.
func fits(b *term.Builder, n *term.Term, bits int) *term.Term {
	if n.Sort.Kind == term.KindUint {
		return b.Binary(term.Le, n, b.Const(n.Sort, 1<<bits-1))
	}
	limit := int64(1) << (bits - 1)
	return b.And(b.Binary(term.Le, b.Int(n.Sort, -limit), n), b.Binary(term.Lt, n, b.Int(n.Sort, limit)))
}
