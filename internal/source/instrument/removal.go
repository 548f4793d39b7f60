package instrument

import (
	"go/ast"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// removal leaves out an ordering of integers. A guard against overflow matters only far
// from its border, so that no shift can show why it is there.
var removal = &operator{
	name: border.Removal,
	find: func(f *finder, n ast.Node, _ []ast.Node) {
		if site := f.siteOf(n); site != nil && site.Form == border.Comparison && site.Op.Orders() && site.Operands.IsInteger() && !site.Routine {
			for _, shift := range site.Shifts() {
				f.mutate(n, shift.By)
			}
		}
	},
	infection: byGap,
	describe:  func(site *border.Site, m border.Mutant) string { return strconv.FormatBool(alwaysHolds(site, m)) },
	edit: func(f *file, site *located, m border.Mutant) string {
		if alwaysHolds(&site.Site, m) {
			return "(" + f.source(site.node) + " || 0 == 0)"
		}
		return "(" + f.source(site.node) + " && 0 != 0)"
	},
}

func alwaysHolds(site *border.Site, m border.Mutant) bool {
	return site.Op.Holds(m.Moved(site.Operands, 0))
}
