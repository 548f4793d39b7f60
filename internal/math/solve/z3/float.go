package z3

import (
	"fmt"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

func toFloat(s term.Sort, conversion string) string {
	if s == term.Float32 {
		return "(_ " + conversion + " 8 24)"
	}
	return "(_ " + conversion + " 11 53)"
}

func convert(x string, from, to term.Sort) string {
	switch {
	case from.IsInteger() && to.IsInteger():
		return resize(x, from, to.Bits)
	case from.Kind == term.KindUint:
		return call(toFloat(to, "to_fp_unsigned"), "RNE", resize(x, from, 64))
	case from.Kind == term.KindInt:
		return call(toFloat(to, "to_fp"), "RNE", resize(x, from, 64))
	case to.Kind == term.KindFloat:
		return call(toFloat(to, "to_fp"), "RNE", x)
	}
	low, high := to.FloatRange()
	// Anything above low-1 truncates to at least low.
	above := call("or", call("fp.geq", x, literal(from, from.Round(low))), call("fp.gt", x, literal(from, from.Round(low-1))))
	fits := call("and", above, call("fp.lt", x, literal(from, from.Round(high))))
	return call("ite", fits, fmt.Sprintf("((_ extract %d 0) ((_ fp.to_sbv 66) RTZ %s))", to.Bits-1, x), literal(to, 0))
}

func (w *writer) bitcast(n *query.Node) string {
	if n.Sort.Kind == term.KindFloat {
		return fromBits(n.Sort, name(n.X))
	}
	bits := w.fresh(bitVector(n.Sort.Bits))
	w.facts = append(w.facts, call("=", fromBits(n.A.Sort, bits), name(n.X)))
	return bits
}

var functions = map[term.Func]string{
	term.Abs:         "fp.abs",
	term.Sqrt:        "fp.sqrt RNE",
	term.Floor:       "fp.roundToIntegral RTN",
	term.Ceil:        "fp.roundToIntegral RTP",
	term.Trunc:       "fp.roundToIntegral RTZ",
	term.Round:       "fp.roundToIntegral RNA",
	term.RoundToEven: "fp.roundToIntegral RNE",
}

func (w *writer) apply(f term.Func, x, y string) string {
	switch {
	case functions[f] != "":
		return call(functions[f], x)
	case f == term.Copysign:
		negative := call("ite", call("fp.isNaN", y), w.fresh("Bool"), call("fp.isNegative", y))
		return call("ite", negative, call("fp.neg", call("fp.abs", x)), call("fp.abs", x))
	case f.TakesTwo():
		return call(w.declare("math."+f.String(), "Float64 Float64", "Float64"), x, y)
	}
	return call(w.declare("math."+f.String(), "Float64", "Float64"), x)
}
