package term

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

var symbols = map[Op]string{
	Not: "!", Neg: "-", BitNot: "^", And: "&&", Or: "||", Eq: "==", Lt: "<", Le: "<=",
	Add: "+", Sub: "-", Mul: "*", Div: "/", Rem: "%",
	BitAnd: "&", BitOr: "|", BitXor: "^", Shl: "<<", Shr: ">>",
}

// String returns the term in Go-like syntax, with variables named by index.
func (t *Term) String() string { return t.format(new(math.MaxInt)) }

// Brief returns a conjunction, cut to fit a few lines. It keeps the last conditions, where
// one path parts from another. Terms share their parts, so the whole could be vast.
func Brief(conjunction []*Term) string {
	var parts []string
	for nodes, i := 100, len(conjunction)-1; i >= 0; i-- {
		if nodes <= 0 {
			parts = append(parts, fmt.Sprintf("(%d more)", i+1))
			break
		}
		parts = append(parts, conjunction[i].format(&nodes))
	}
	slices.Reverse(parts)
	return cmp.Or(strings.Join(parts, " && "), "true")
}

// Brief returns the values of the variables that are not zero.
func (m Model) Brief(vars []*Term) string {
	var parts []string
	for i, bits := range m {
		if bits != 0 {
			parts = append(parts, fmt.Sprintf("%v=%s", vars[i], vars[i].Sort.format(bits)))
		}
	}
	return strings.Join(parts, " ")
}

// format prints up to so many nodes, and counts them off.
func (t *Term) format(nodes *int) string {
	if *nodes--; *nodes < 0 && t.A != nil {
		return "..."
	}
	switch t.Op {
	case Const:
		return t.Sort.format(t.Value)
	case Var:
		return fmt.Sprint("v", t.Value)
	case Not, Neg, BitNot:
		return symbols[t.Op] + t.A.format(nodes)
	case Ite:
		return fmt.Sprintf("ite(%s, %s, %s)", t.A.format(nodes), t.B.format(nodes), t.C.format(nodes))
	case Convert:
		return fmt.Sprintf("%v(%s)", t.Sort, t.A.format(nodes))
	case Bitcast:
		return fmt.Sprintf("bitcast(%s)", t.A.format(nodes))
	case Select:
		return fmt.Sprintf("table%d[%s]", len(t.Table.Values), t.A.format(nodes))
	case Apply:
		if t.B == nil {
			return fmt.Sprintf("math.%v(%s)", Func(t.Value), t.A.format(nodes))
		}
		return fmt.Sprintf("math.%v(%s, %s)", Func(t.Value), t.A.format(nodes), t.B.format(nodes))
	default:
		return fmt.Sprintf("(%s %s %s)", t.A.format(nodes), symbols[t.Op], t.B.format(nodes))
	}
}

func (s Sort) format(v uint64) string {
	switch s.Kind {
	case KindBool:
		return strconv.FormatBool(v != 0)
	case KindInt:
		return strconv.FormatInt(int64(v), 10)
	case KindUint:
		return strconv.FormatUint(v, 10)
	default:
		return strconv.FormatFloat(math.Float64frombits(v), 'g', -1, int(s.Bits))
	}
}
