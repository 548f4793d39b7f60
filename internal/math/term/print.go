package term

import (
	"fmt"
	"math"
	"strconv"
)

var symbols = map[Op]string{
	Not: "!", Neg: "-", BitNot: "^", And: "&&", Or: "||", Eq: "==", Lt: "<", Le: "<=",
	Add: "+", Sub: "-", Mul: "*", Div: "/", Rem: "%",
	BitAnd: "&", BitOr: "|", BitXor: "^", Shl: "<<", Shr: ">>",
}

// String returns the term in Go-like syntax, with variables named by index.
func (t *Term) String() string {
	switch t.Op {
	case Const:
		return t.Sort.format(t.Value)
	case Var:
		return fmt.Sprint("v", t.Value)
	case Not, Neg, BitNot:
		return symbols[t.Op] + t.A.String()
	case Ite:
		return fmt.Sprintf("ite(%v, %v, %v)", t.A, t.B, t.C)
	case Convert:
		return fmt.Sprintf("%v(%v)", t.Sort, t.A)
	case Bitcast:
		return fmt.Sprintf("bitcast(%v)", t.A)
	case Select:
		return fmt.Sprintf("table%d[%v]", len(t.Table.Values), t.A)
	case Apply:
		if t.B == nil {
			return fmt.Sprintf("math.%v(%v)", Func(t.Value), t.A)
		}
		return fmt.Sprintf("math.%v(%v, %v)", Func(t.Value), t.A, t.B)
	default:
		return fmt.Sprintf("(%v %s %v)", t.A, symbols[t.Op], t.B)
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
