package story

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// OnlyBuilds reports whether a table could do all that its stories do, but build what they hold.
// Fn is the function that they are about, or nil for a type. Few of a type's methods will need a
// stub or a package variable, so those do not count there.
func (c *Operations) OnlyBuilds(fn *types.Func) bool {
	return c.world&^value.Subtest == 0 && !slices.ContainsFunc(c.ops, func(o *op) bool {
		if fn == nil || o.trusted {
			return o.trusted
		}
		return o.form == invoking || c.stubOf(o) != nil || slices.ContainsFunc(o.params, param.isSupplied) ||
			o.fn == fn && o.needs != nil && (len(o.needs.Settings) > 0 || c.setsUp && o.needs.Varies)
	})
}
