package pin

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// flaws weighs what a maintainer would object to in a row.
func (c *Chooser) flaws(r *Row) int {
	return fuzz.Flaws(&c.Signature, &c.explorer.search.Norm, r.Args, &r.Outcome)
}

// admits reports whether a row that is made from another may join the test.
func (c *Chooser) admits(r *Row) bool { return !c.expectsAccident(r) && c.executor.Trusts(r.Case) }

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
