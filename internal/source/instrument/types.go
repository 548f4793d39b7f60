package instrument

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"runtime"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// sizes are those of this machine, on which the rewritten package runs.
var sizes = types.SizesFor("gc", runtime.GOARCH)

// constant returns the value of a constant expression, or nil.
func (f *file) constant(e ast.Expr) constant.Value { return f.info.Types[e].Value }

// basic returns an expression's underlying type where that is basic, and
// otherwise the invalid type.
func (f *file) basic(e ast.Expr) *types.Basic {
	if t := f.info.Types[e].Type; t != nil {
		if basic, ok := types.Default(t).Underlying().(*types.Basic); ok {
			return types.Typ[basic.Kind()]
		}
	}
	return types.Typ[types.Invalid]
}

// ordered reports whether an expression is an integer, a float or a string.
func (f *file) ordered(e ast.Expr) bool { return f.operands(e) != border.None }

// builtin returns the name of the built-in function that e calls, if any.
func (f *file) builtin(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if builtin, ok := f.object(call.Fun).(*types.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

// callee returns the full name of the function that e calls, if that is known.
func (f *file) callee(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		name, _ := call.Fun.(*ast.Ident)
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			name = selector.Sel
		}
		if fn, ok := f.info.Uses[name].(*types.Func); ok {
			return fn.FullName()
		}
	}
	return ""
}

// object returns what a bare name refers to, or nil.
func (f *file) object(e ast.Expr) types.Object {
	name, _ := ast.Unparen(e).(*ast.Ident)
	return f.info.Uses[name]
}

func operandsOf(t *types.Basic) border.Operands {
	switch info := t.Info(); {
	case info&types.IsUnsigned != 0:
		return border.Unsigned
	case info&types.IsInteger != 0:
		return border.Signed
	case t.Kind() == types.Float32:
		return border.Float32
	case info&types.IsFloat != 0:
		return border.Float64
	case info&types.IsString != 0:
		return border.Strings
	default:
		return border.None
	}
}

// staysInRange reports whether an integer type holds c+by. A nil c stands for
// an operand that is not constant, and always does.
func staysInRange(c constant.Value, by int32, t *types.Basic) bool {
	if c == nil {
		return true
	}
	moved := constant.BinaryOp(constant.ToInt(c), token.ADD, constant.MakeInt64(int64(by)))
	bits := int(8 * sizes.Sizeof(t))
	if operandsOf(t) == border.Unsigned {
		return constant.Sign(moved) >= 0 && constant.BitLen(moved) <= bits
	}
	if constant.Sign(moved) < 0 {
		moved = constant.UnaryOp(token.XOR, moved, 0)
	}
	return constant.BitLen(moved) < bits
}
