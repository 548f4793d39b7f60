package border

import (
	"fmt"
	"strings"
)

var opposite = [...]Op{Eq: Ne, Ne: Eq, Lt: Ge, Le: Gt, Gt: Le, Ge: Lt}

// Opposite returns the operator that holds where this one fails, for operands that are ordered.
func (op Op) Opposite() Op { return opposite[op] }

// Holding writes the condition for one way out of a site that decides.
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
