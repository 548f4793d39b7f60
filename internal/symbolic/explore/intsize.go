package explore

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxIntResults bounds the results that are asked about.
const maxIntResults = 500

// intResults gathers the results of type int on some paths, to tell whether what is proved of
// those paths rests on int having 64 bits.
type intResults struct {
	inputs  []*term.Term
	results []intResult
}

type intResult struct {
	interp.Word
	before []interp.Decision
}

func (w *intResults) add(trace *interp.Trace) {
	for _, word := range trace.Words {
		before := trace.Decisions[:word.After]
		if len(w.results) > maxIntResults || slices.ContainsFunc(w.results, func(known intResult) bool {
			return known.Word == word && slices.EqualFunc(known.before, before, func(a, b interp.Decision) bool { return a.Cond == b.Cond })
		}) {
			continue
		}
		w.results = append(w.results, intResult{word, before})
		for _, v := range trace.WordInputs {
			if !slices.Contains(w.inputs, v) {
				w.inputs = append(w.inputs, v)
			}
		}
	}
}

// restsOnIntSize reports whether some result could pass 32 bits while the inputs do not. Arithmetic that
// can also fill 64 bits does not count, since the paths already have it wrapping round.
func (s *Search) restsOnIntSize(w *intResults) bool {
	b := s.Space.Terms
	if len(w.results) > maxIntResults {
		return true
	}
	var narrow []*term.Term
	for _, v := range w.inputs {
		narrow = append(narrow, fits(b, v, 32))
	}
	exceeds := func(r intResult, bits int, given []*term.Term) solve.Status {
		conds := slices.Concat(given, []*term.Term{b.Not(fits(b, r.Term, bits))}, interp.Conditions(r.before))
		status, _, _ := s.Solve(conds, nil, Short)
		return status
	}
	wraps := map[ssa.Value]bool{}
	for _, r := range w.results {
		if _, computed := r.At.(*ssa.BinOp); computed && !wraps[r.At] {
			wraps[r.At] = exceeds(r, 63, nil) == solve.Sat
		}
	}
	return slices.ContainsFunc(w.results, func(r intResult) bool { return !wraps[r.At] && exceeds(r, 32, narrow) != solve.Unsat })
}

// fits returns the condition that an integer needs no more than so many bits.
func fits(b *term.Builder, n *term.Term, bits int) *term.Term {
	if n.Sort.Kind == term.KindUint {
		return b.Binary(term.Le, n, b.Const(n.Sort, 1<<bits-1))
	}
	limit := int64(1) << (bits - 1)
	return b.And(b.Binary(term.Le, b.Int(n.Sort, -limit), n), b.Binary(term.Lt, n, b.Int(n.Sort, limit)))
}
