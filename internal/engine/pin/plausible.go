package pin

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// flaws weighs what a maintainer would object to in a row.
func (c *Chooser) flaws(r *Row) int {
	return fuzz.Flaws(&c.Signature, &c.explorer.search.Norm, r.Args, &r.Outcome)
}

// passing returns an input that succeeds on the other side of a guard at which a row fails, or nil.
// A row that differs from it only there has one fault, and so would notice if the guard were gone.
func (c *Chooser) passing(r *Row, n requirement) []value.Value {
	search, other := &c.explorer.search, border.Side{Site: n.site, Holds: n.way != 1}
	isPredicate := len(c.Signature.Results) == 1 && c.Signature.Results[0].Kind == value.Bool
	fails := func(r *Row) bool {
		return search.Norm.Fails(&c.Signature, &r.Outcome) || isPredicate && r.Outcome.Results[0].Bits == 0
	}
	plainest := func(rows []*Row) *Row {
		if rows = slices.DeleteFunc(rows, func(r *Row) bool { return fails(r) || !r.Takes(other) }); len(rows) == 0 {
			return nil
		}
		return slices.MinFunc(rows, func(a, b *Row) int {
			return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(value.Key(a.Args...), value.Key(b.Args...)))
		})
	}
	if !fails(r) {
		return nil
	} else if chosen := plainest(slices.Clone(c.rows)); chosen != nil {
		return chosen.Args
	} else if found := plainest(slices.Collect(maps.Values(c.pool.best))); found != nil {
		return c.executor.shrink(fuzz.ShrinkRequest{Args: found.Args, Goal: fuzz.Goal{Sides: []border.Side{other}}, Norm: search.Norm, Real: search.Real})
	}
	return nil
}

// isFarFetched reports whether a row shows the steps of a site only with a float so large or small
// that its last bits make the step, or with a negative count.
func (c *Chooser) isFarFetched(r *Row, n requirement) bool {
	const vast = 1e30
	if n.kind > toKill || !c.site(n.site).Form.Rounds() {
		return false
	}
	for i, arg := range r.Args {
		if size := math.Abs(arg.Float64()); c.Signature.Params[i].Kind == value.Float && (size > vast || 0 < size && size < 1/vast) {
			return true
		}
	}
	return c.hasNegativeCount(r)
}

// hasNegativeCount is false for a function that was asked for by name, whose test is to be thorough.
func (c *Chooser) hasNegativeCount(r *Row) bool {
	return c.isBrief && fuzz.HasNegativeCount(&c.Signature, &c.explorer.search.Norm, r.Args)
}

// admits reports whether a row that is made from another may join the test.
func (c *Chooser) admits(r *Row) bool {
	return !c.expectsAccident(r) && !c.hasNegativeCount(r) && c.executor.Trusts(r.Case)
}

// expectsAccident reports whether a row would assert what package fmt prints for a bad format,
// though the code does not spell that out.
func (c *Chooser) expectsAccident(r *Row) bool {
	texts, messages := r.Texts(&c.Signature)
	if slices.ContainsFunc(r.Caught, func(caught fuzz.Catch) bool { return caught.How == value.ByText }) {
		texts = append(texts, messages...)
	}
	return slices.ContainsFunc(texts, fuzz.IsAccident) &&
		!slices.ContainsFunc(c.explorer.Hints().Strings, func(text string) bool { return strings.Contains(text, "%!") })
}
