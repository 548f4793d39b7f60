package diff

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// judgeConstant needs no run, since the type checker's arithmetic is the compiler's.
func (r *session) judgeConstant(sub *subject, d impact.Declared) {
	old, now := d.Object[impact.Old].(*types.Const), d.Object[impact.New].(*types.Const)
	scope := literal.NewScope(now.Pkg(), nil)
	switch alike := impact.Identical(old.Type(), now.Type()); {
	case !impact.Identical(types.Default(old.Type()).Underlying(), types.Default(now.Type()).Underlying()), !alike && equal(old.Val(), now.Val()):
		sub.otherSignature(d.Object)
	case equal(old.Val(), now.Val()):
		sub.same("it has the same type and value", nil)
		r.qualify(sub)
	default:
		expr, values := showConstant(old, now)
		r.differs(sub, report.Contrast{Witness: scope.Witness(nil, expr), Old: values[impact.Old], New: values[impact.New]})
	}
}

func equal(a, b constant.Value) bool { return constant.Compare(a, token.EQL, b) }

// showConstant returns an expression that compiles in both versions, and what each makes of it.
func showConstant(old, now *types.Const) (expr string, values [2]string) {
	basic := types.Default(now.Type()).Underlying().(*types.Basic)
	for side, c := range []*types.Const{old, now} {
		values[side] = c.Val().ExactString()
		switch f, _ := constant.Float64Val(constant.Real(numeric(c.Val()))); {
		case basic.Info()&types.IsComplex != 0:
			values[side] = c.Val().String()
		case basic.Info()&types.IsFloat != 0:
			if values[side] = strconv.FormatFloat(f, 'g', -1, 64); math.IsInf(f, 0) {
				values[side] = ""
			}
		case c.Type() == types.Typ[types.UntypedInt] && constant.BitLen(c.Val()) >= strconv.IntSize:
			values[side] = ""
		}
	}
	if slices.Contains(values[:], "") || values[impact.Old] == values[impact.New] {
		// It is too large or too fine for a variable, but constants compare exactly.
		return now.Name() + " == " + exactly(old.Val()), [2]string{"true", "false"}
	}
	if _, named := types.Unalias(now.Type()).(*types.Named); named {
		// A String method could give both values one name.
		return basic.Name() + "(" + now.Name() + ")", values
	}
	return now.Name(), values
}

func numeric(v constant.Value) constant.Value {
	if v.Kind() == constant.String || v.Kind() == constant.Bool {
		return constant.MakeInt64(0)
	}
	return v
}

// maxDigits is about the longest integer that the compiler takes. A float may be longer.
const maxDigits = 150

// exactly writes a number as a constant expression.
func exactly(v constant.Value) string {
	if v.Kind() == constant.Complex {
		return "complex(" + exactly(constant.Real(v)) + ", " + exactly(constant.Imag(v)) + ")"
	}
	terms := strings.Split(v.ExactString(), "/")
	for i, term := range terms {
		if i+1 < len(terms) || len(term) > maxDigits {
			terms[i] += ".0"
		}
	}
	return strings.Join(terms, "/")
}
