package z3

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// writer translates a query. What SMT-LIB cannot say, such as a NaN's payload
// or a sine, is left free, so the script allows every solution.
type writer struct {
	declarations []string
	facts        []string
}

// script names the nodes n0, n1, ... and the bits of the variables v0, v1, ...
func script(q *query.Query, limit int64) []byte {
	var (
		w    writer
		lets strings.Builder
		vars []string
	)
	for i := range q.Nodes {
		n := &q.Nodes[i]
		var value string
		if n.Op == term.Var {
			v := fmt.Sprint("v", len(vars))
			vars, value = append(vars, v), fromBits(n.Sort, w.declare(v, "", bitVector(n.Sort.Bits)))
		} else {
			value = w.expression(n)
		}
		fmt.Fprintf(&lets, "(let ((%s %s))\n", name(int32(i)), value)
	}
	for _, root := range q.Roots {
		w.facts = append(w.facts, name(root))
	}
	return fmt.Appendf(nil, "(set-option :rlimit %d)\n%s\n(assert %s(and %s)%s)\n(check-sat)\n(get-info :rlimit)\n(get-value (%s))\n",
		limit, strings.Join(w.declarations, "\n"), lets.String(), strings.Join(w.facts, " "),
		strings.Repeat(")", len(q.Nodes)), strings.Join(vars, " "))
}

func name(node int32) string { return fmt.Sprint("n", node) }

func call(function string, arguments ...string) string {
	return "(" + function + " " + strings.Join(arguments, " ") + ")"
}

func (w *writer) declare(symbol, parameters, sort string) string {
	if d := call("declare-fun", symbol, "("+parameters+")", sort); !slices.Contains(w.declarations, d) {
		w.declarations = append(w.declarations, d)
	}
	return symbol
}

func (w *writer) fresh(sort string) string {
	return w.declare(fmt.Sprint("free", len(w.declarations)), "", sort)
}

func bitVector(width uint8) string { return fmt.Sprintf("(_ BitVec %d)", width) }

func fromBits(s term.Sort, bits string) string {
	switch s.Kind {
	case term.KindBool:
		return call("=", bits, "#b1")
	case term.KindFloat:
		return call(toFloat(s, "to_fp"), bits)
	}
	return bits
}

func literal(s term.Sort, v uint64) string {
	unsigned := term.Sort{Kind: term.KindUint, Bits: s.Bits}
	if s.Kind == term.KindFloat {
		v = term.Cast(term.Bitcast, s, unsigned, v)
	}
	return fromBits(s, fmt.Sprintf("(_ bv%d %d)", unsigned.Wrap(v), s.Bits))
}

func resize(x string, from term.Sort, width uint8) string {
	switch {
	case width <= from.Bits:
		return fmt.Sprintf("((_ extract %d 0) %s)", width-1, x)
	case from.Kind == term.KindInt:
		return fmt.Sprintf("((_ sign_extend %d) %s)", width-from.Bits, x)
	}
	return fmt.Sprintf("((_ zero_extend %d) %s)", width-from.Bits, x)
}

// operators has the names for unsigned, signed and float operands.
var operators = map[term.Op][3]string{
	term.Not: {"not"}, term.And: {"and"}, term.Or: {"or"},
	term.Eq:     {"=", "=", "fp.eq"},
	term.Lt:     {"bvult", "bvslt", "fp.lt"},
	term.Le:     {"bvule", "bvsle", "fp.leq"},
	term.Neg:    {"bvneg", "bvneg", "fp.neg"},
	term.Add:    {"bvadd", "bvadd", "fp.add RNE"},
	term.Sub:    {"bvsub", "bvsub", "fp.sub RNE"},
	term.Mul:    {"bvmul", "bvmul", "fp.mul RNE"},
	term.Div:    {"bvudiv", "bvsdiv", "fp.div RNE"},
	term.Rem:    {"bvurem", "bvsrem"},
	term.BitNot: {"bvnot", "bvnot"},
	term.BitAnd: {"bvand", "bvand"},
	term.BitOr:  {"bvor", "bvor"},
	term.BitXor: {"bvxor", "bvxor"},
	term.Shl:    {"bvshl", "bvshl"},
	term.Shr:    {"bvlshr", "bvashr"},
}

func operator(n *query.Node) string {
	switch names := operators[n.Op]; n.A.Sort.Kind {
	case term.KindInt:
		return names[1]
	case term.KindFloat:
		return names[2]
	default:
		return names[0]
	}
}

func (w *writer) expression(n *query.Node) string {
	switch x, y := name(n.X), name(n.Y); {
	case n.IsConst():
		return literal(n.Sort, n.Value)
	case n.Op == term.Ite:
		return call("ite", x, y, name(n.Z))
	case n.Op == term.Select:
		return lookUp(n)
	case n.Op == term.Apply:
		return w.apply(term.Func(n.Value), x, y)
	case n.Op == term.Bitcast:
		return w.bitcast(n)
	case n.Op == term.Convert:
		return convert(x, n.A.Sort, n.Sort)
	case n.Op == term.Shl || n.Op == term.Shr:
		wide := term.Sort{Bits: max(n.Sort.Bits, n.B.Sort.Bits)}
		return resize(call(operator(n), resize(x, n.Sort, wide.Bits), resize(y, n.B.Sort, wide.Bits)), wide, n.Sort.Bits)
	case n.Op == term.Div && n.Sort.IsInteger():
		zero := literal(n.Sort, 0)
		return call("ite", call("=", y, zero), zero, call(operator(n), x, y))
	case n.B == nil:
		return call(operator(n), x)
	default:
		return call(operator(n), x, y)
	}
}

// lookUp bisects the table, down to runs of one value.
func lookUp(n *query.Node) string {
	index, values := resize(name(n.X), n.A.Sort, 64), append(slices.Clone(n.Table.Values), 0)
	var within func(from, to int) string
	within = func(from, to int) string {
		if slices.Min(values[from:to]) == slices.Max(values[from:to]) {
			return literal(n.Sort, values[from])
		}
		middle := (from + to) / 2
		return call("ite", call("bvult", index, literal(term.Uint64, uint64(middle))), within(from, middle), within(middle, to))
	}
	return within(0, len(values))
}
