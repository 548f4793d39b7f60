package instrument

import (
	"fmt"
	"go/ast"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// shift makes a site of every decision and staircase. Its probes measure their gaps, which
// guide a search even where there is no border to move.
var shift = &operator{
	name:      border.Shift,
	find:      (*finder).decisions,
	infection: byGap,
	rewrite:   func(r *rewriter, site *located, _ []border.Mutant) { r.decision(site) },
	describe:  describeShift,
	edit:      editShift,
}

func describeShift(s *border.Site, m border.Mutant) string {
	switch {
	case s.Form == border.Quotient:
		return fmt.Sprintf("(%s%+d) / %s", s.Left, -m.By, s.Right)
	case s.Form == border.Remainder:
		return fmt.Sprintf("(%s%+d)%%%s %s 1", s.Left, -m.By, s.Right, [...]string{"-", "", "+"}[m.By+1])
	case s.Form.Rounds():
		return s.Text + " with each step rounded the other way"
	case s.Form == border.ThreeWay && s.Operands.IsInteger():
		return fmt.Sprintf("%s compared with %s", s.Left, movedLimit(s, s.Right, m.By))
	case s.Form == border.ThreeWay:
		return fmt.Sprintf("%s with %d for a tie", s.Text, -m.By)
	case s.Form == border.Min || s.Form == border.Max:
		return "a choice by " + shifted(s, m, s.Left, s.Right)
	}
	return shifted(s, m, s.Left, s.Right)
}

// editShift writes only a Comparison: in other forms a move takes more than an expression, or
// may repeat a switch's case. Unlike the shift, its sum wraps at the top of a variable's type.
func editShift(f *file, site *located, m border.Mutant) string {
	if site.Form != border.Comparison {
		return ""
	}
	e := site.node.(*ast.BinaryExpr)
	if reopens := site.Op.Orders() && site.Flips(0, m); !reopens && m.By < 0 && !site.ConstRight {
		// An unsigned y is often 0, and cannot go lower.
		return fmt.Sprintf("%s %v %s", plus(f.source(e.X), 1), site.Op, f.source(e.Y))
	}
	return shifted(&site.Site, m, f.source(e.X), f.source(e.Y))
}

// reopened holds the orderings with their borders opened or closed.
var reopened = [...]border.Op{border.Lt: border.Le, border.Le: border.Lt, border.Gt: border.Ge, border.Ge: border.Gt}

// shifted writes x op y under one of its smallest shifts.
func shifted(s *border.Site, m border.Mutant, x, y string) string {
	switch {
	case s.Op.Orders() && s.Flips(0, m):
		return fmt.Sprintf("%s %v %s", x, reopened[s.Op], y)
	case s.ConstLeft:
		return fmt.Sprintf("%s %v %s", plus(x, -m.By), s.Op, y)
	}
	return fmt.Sprintf("%s %v %s", x, s.Op, movedLimit(s, y, m.By))
}

func movedLimit(s *border.Site, y string, by int32) string {
	if s.Operands == border.Times {
		return plus(y, by) + "ns"
	}
	return plus(y, by)
}

// plus adds to an operand, and does the sum if that is a decimal number.
func plus(operand string, by int32) string {
	if n, err := strconv.ParseInt(operand, 10, 63); err == nil && strconv.FormatInt(n, 10) == operand {
		return strconv.FormatInt(n+int64(by), 10)
	}
	return fmt.Sprintf("%s%+d", operand, by)
}
