package literal

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// maxCount bounds a length that is read, so that a damaged file cannot use up
// the memory. No value that is written comes near it.
const maxCount = 16 * value.MaxSize

func (p *Parser) scalar(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	switch shape.Kind {
	case value.String:
		text, err := p.text(expr, t)
		return value.Value{Text: text}, err
	case value.Int, value.Uint:
		if number, ok := widened(expr); ok {
			expr = number
		}
	case value.Float:
		if f, ok := p.specialFloat(expr); ok {
			return value.OfFloat(f), nil
		}
	case value.Complex:
		if args, ok := p.callOf(expr, "complex", 2); ok {
			return p.list(&ast.CompositeLit{Elts: args}, t, shape)
		}
	}
	c, err := p.constant(expr, t)
	if err != nil {
		return value.Value{}, err
	}
	v, ok := fromConstant(c, shape)
	if !ok {
		return v, misfit(expr, t)
	}
	return v, nil
}

func (p *Parser) specialFloat(expr ast.Expr) (f float64, ok bool) {
	if _, ok := p.callOf(expr, "math.NaN", 0); ok {
		return math.NaN(), true
	}
	if _, ok := p.callOf(expr, "math.Copysign", 2); ok {
		return math.Copysign(0, -1), true
	}
	args, ok := p.callOf(expr, "math.Inf", 1)
	if ok && types.ExprString(args[0]) == "-1" {
		return math.Inf(-1), true
	}
	return math.Inf(1), ok
}

// fromConstant reports false for a constant that the shape cannot hold.
func fromConstant(c constant.Value, shape *value.Shape) (v value.Value, ok bool) {
	switch shape.Kind {
	case value.Bool:
		if c.Kind() == constant.Bool && constant.BoolVal(c) {
			v.Bits = 1
		}
		return v, c.Kind() == constant.Bool
	case value.Int:
		n, exact := constant.Int64Val(constant.ToInt(c))
		return value.Value{Bits: uint64(n)}, exact && n>>(shape.Bits-1) == n>>63
	case value.Uint:
		n, exact := constant.Uint64Val(constant.ToInt(c))
		return value.Value{Bits: n}, exact && n>>shape.Bits == 0
	case value.Float:
		c = constant.ToFloat(c)
		f, _ := constant.Float64Val(c)
		if shape.Bits == 32 {
			narrow, _ := constant.Float32Val(c)
			f = float64(narrow)
		}
		return value.OfFloat(f), c.Kind() == constant.Float && !math.IsInf(f, 0)
	case value.Complex:
		c = constant.ToComplex(c)
		re, realOK := fromConstant(constant.Real(c), shape.At(0))
		im, imagOK := fromConstant(constant.Imag(c), shape.At(0))
		return value.Value{Elems: []value.Value{re, im}}, realOK && imagOK
	}
	return v, false
}

func (p *Parser) count(expr ast.Expr) (int, error) {
	c, err := p.constant(expr, types.Typ[types.Int])
	if err != nil {
		return 0, err
	}
	n, exact := constant.Uint64Val(constant.ToInt(c))
	if !exact || n > uint64(p.MaxCount) {
		return 0, fmt.Errorf("%s is not a length that fencepost writes", types.ExprString(expr))
	}
	return int(n), nil
}

func (p *Parser) text(expr ast.Expr, t types.Type) (string, error) {
	if sum, ok := expr.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		left, err := p.text(sum.X, t)
		if err != nil {
			return "", err
		}
		right, err := p.text(sum.Y, t)
		return left + right, err
	}
	if args, ok := p.callOf(expr, "strings.Repeat", 2); ok {
		return p.repeat(args, types.Typ[types.String], &value.Shape{Kind: value.String})
	}
	c, err := p.constant(expr, t)
	if err != nil {
		return "", err
	}
	if c.Kind() != constant.String {
		return "", misfit(expr, t)
	}
	return constant.StringVal(c), nil
}

func (p *Parser) repeat(args []ast.Expr, t types.Type, shape *value.Shape) (string, error) {
	unit, err := p.Value(args[0], t, shape)
	if err != nil {
		return "", err
	}
	count, err := p.count(args[1])
	if len(unit.Text) > maxPeriod {
		return "", misfit(args[0], t)
	}
	return strings.Repeat(unit.Text, count), err
}

func (p *Parser) bytes(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	if clipped, ok := expr.(*ast.SliceExpr); ok && clipped.Slice3 {
		return p.Value(clipped.X, t, shape)
	}
	args, ok := p.callOf(expr, "bytes.Repeat", 2)
	if !ok {
		return value.Value{}, misfit(expr, t)
	}
	text, err := p.repeat(args, t, shape)
	return value.Value{Text: text}, err
}
