package flow

import (
	"go/constant"
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// number returns a numeric constant, cut off at a size that no count reaches.
func number(v ssa.Value) (n int64, ok bool) {
	c, ok := v.(*ssa.Const)
	if !ok || c.Value == nil || c.Value.Kind() != constant.Int && c.Value.Kind() != constant.Float {
		return 0, false
	}
	f, _ := constant.Float64Val(c.Value)
	if n, exact := constant.Int64Val(constant.ToInt(c.Value)); exact && max(f, -f) < maxNumber {
		return n, true
	}
	// A fraction is met by what shrinks, or grows by small steps.
	if max(f, -f) < 1 && f != 0 {
		f = 1 / f
	}
	return int64(max(-maxNumber, min(f, maxNumber))), true
}

const maxNumber = 1 << 62

// offset takes a sum of a value and a constant apart.
func offset(v ssa.Value) (base ssa.Value, by int64) {
	if sum, ok := v.(*ssa.BinOp); ok && (sum.Op == token.ADD || sum.Op == token.SUB) {
		if n, ok := number(sum.Y); ok {
			return sum.X, map[token.Token]int64{token.ADD: n, token.SUB: -n}[sum.Op]
		}
	}
	return v, 0
}

func isComparison(op token.Token) bool {
	return op == token.EQL || op == token.NEQ || op == token.LSS || op == token.LEQ || op == token.GTR || op == token.GEQ
}

func textOf(v ssa.Value) (string, bool) {
	if c, ok := v.(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == constant.String {
		return constant.StringVal(c.Value), true
	}
	return "", false
}

func builtin(call *ssa.CallCommon) string {
	if b, ok := call.Value.(*ssa.Builtin); ok {
		return b.Name()
	}
	return ""
}

// isSame reports whether two values are one, or equal constants, or read from one field.
func isSame(a, b ssa.Value) bool {
	x, isNumber := number(a)
	y, isAlso := number(b)
	_, isLoad := a.(*ssa.UnOp)
	_, isLoadToo := b.(*ssa.UnOp)
	return a == b || isNumber && isAlso && x == y || isLoad && isLoadToo && loadedField(a, 0) != nil && loadedField(a, 0) == loadedField(b, 0)
}
