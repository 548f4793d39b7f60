package border

import (
	"fmt"
	"strconv"
	"strings"
)

// The operators with their borders opened or closed, and their opposites.
var (
	reopened = [...]Op{Lt: Le, Le: Lt, Gt: Ge, Ge: Gt}
	opposite = [...]Op{Eq: Ne, Ne: Eq, Lt: Ge, Le: Gt, Gt: Le, Ge: Lt}
)

// Opposite returns the operator that holds where this one fails, for operands that are ordered.
func (op Op) Opposite() Op { return opposite[op] }

// Moved writes the site under one of its smallest shifts.
func (s *Site) Moved(by int32) string {
	moved := plus(s.Right, by)
	if s.Operands == Times {
		moved += "ns"
	}
	switch {
	case s.Form == Quotient:
		return fmt.Sprintf("(%s%+d) / %s", s.Left, -by, s.Right)
	case s.Form == Remainder:
		return fmt.Sprintf("(%s%+d)%%%s %s 1", s.Left, -by, s.Right, [...]string{"-", "", "+"}[by+1])
	case s.Form.Rounds():
		return s.Text + " with each step rounded the other way"
	case s.Form == ThreeWay && s.Operands.IsInteger():
		return fmt.Sprintf("%s compared with %s", s.Left, moved)
	case s.Form == ThreeWay:
		return fmt.Sprintf("%s with %d for a tie", s.Text, -by)
	}
	text := fmt.Sprintf("%s %v %s", s.Left, s.Op, moved)
	if s.Op.Orders() && s.Flips(0, by) {
		text = fmt.Sprintf("%s %v %s", s.Left, reopened[s.Op], s.Right)
	} else if s.ConstLeft {
		text = fmt.Sprintf("%s %v %s", plus(s.Left, -by), s.Op, s.Right)
	}
	if s.Form == Min || s.Form == Max {
		return "a choice by " + text
	}
	return text
}

// plus adds to an operand, and does the sum if that is a decimal number.
func plus(operand string, by int32) string {
	if n, err := strconv.ParseInt(operand, 10, 63); err == nil && strconv.FormatInt(n, 10) == operand {
		return strconv.FormatInt(n+int64(by), 10)
	}
	return fmt.Sprintf("%s%+d", operand, by)
}

// Holding writes the condition for one way out of a site that does not round.
func (s *Site) Holding(holds bool) string {
	switch asWritten := s.Form == Condition || s.Form == Call; {
	case s.Form == ThreeWay && holds:
		return s.Text + " == 0"
	case s.Form == ThreeWay:
		return s.Text + " != 0"
	case asWritten && holds:
		return s.Text
	case asWritten && !strings.ContainsAny(s.Text, "=<>"):
		return "!" + s.Text
	case asWritten:
		return "!(" + s.Text + ")"
	case holds:
		return fmt.Sprintf("%s %v %s", s.Left, s.Op, s.Right)
	}
	return fmt.Sprintf("%s %v %s", s.Left, opposite[s.Op], s.Right)
}
