package instrument

import (
	"fmt"
	"go/ast"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// DroppedRemainder names the operator that leaves out a remainder.
const DroppedRemainder border.Operator = "dropped-remainder"

// What takes the remainder's place, as a mutant's By.
const (
	// ToDividend passes the plainest rows on a comparison of it, which are below the divisor.
	ToDividend = -1
	// ToZero passes the rows on its steps, where it is 0, or as far from 0 as it gets.
	ToZero = 1
)

var droppedRemainder = &operator{
	name: DroppedRemainder,
	find: func(f *finder, n ast.Node, _ []ast.Node) {
		switch site := f.siteOf(n); {
		case site == nil || site.Form != border.Remainder:
		case site.IsBorder():
			f.mutate(n, ToDividend, ToZero)
		default:
			f.mutate(n, ToDividend)
		}
	},
	infection: byFlag,
	rewrite: func(r *rewriter, site *located, mutants []border.Mutant) {
		flags := map[int32]border.Flags{}
		for _, m := range mutants {
			flags[m.By] = m.Flag
		}
		r.withOperands(r.code(".Dropped(%s, %d, %d)", r.at(site), flags[ToDividend], flags[ToZero]))
	},
	describe: func(site *border.Site, m border.Mutant) string {
		if m.By == ToZero {
			return "0"
		}
		return site.Left
	},
	// Each operand is still evaluated once, and a divisor of 0 still panics.
	edit: func(f *file, site *located, m border.Mutant) string {
		format := map[int32]string{ToDividend: "(%[1]s + 0/(%[2]s))", ToZero: "(%[1]s %% (%[2]s) * 0)"}[m.By]
		if s, ok := site.node.(*ast.AssignStmt); ok {
			return fmt.Sprintf("%[1]s = "+format, f.source(s.Lhs[0]), f.source(s.Rhs[0]))
		}
		e := site.node.(*ast.BinaryExpr)
		return fmt.Sprintf(format, f.source(e.X), f.source(e.Y))
	},
	followsShifts: func(m border.Mutant) bool { return m.By == ToZero },
	shows:         func(border.Mutant) string { return "some left over" },
}
