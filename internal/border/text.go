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

// Moved writes the site under one of its smallest shifts.
func (s *Site) Moved(by int32) string {
	text := fmt.Sprintf("%s %v %s", s.Left, s.Op, plus(s.Right, by))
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

// Holding writes the condition for one way out of the site.
func (s *Site) Holding(holds bool) string {
	switch {
	case s.Form == Condition && holds:
		return s.Text
	case s.Form == Condition && !strings.Contains(s.Text, "="):
		return "!" + s.Text
	case s.Form == Condition:
		return "!(" + s.Text + ")"
	case holds:
		return fmt.Sprintf("%s %v %s", s.Left, s.Op, s.Right)
	}
	return fmt.Sprintf("%s %v %s", s.Left, opposite[s.Op], s.Right)
}
