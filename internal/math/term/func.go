package term

import "math"

// Func is a function of package math, from one or two float64s to a float64.
type Func uint8

// The functions that others name. FuncNamed finds the rest.
const (
	Abs Func = iota
	Copysign
	Sqrt
	Floor
	Ceil
	Trunc
	Round
	RoundToEven
)

var funcs = [...]struct {
	name    string
	one     func(float64) float64
	two     func(float64, float64) float64
	inexact bool
}{
	Abs:         {name: "Abs", one: math.Abs},
	Copysign:    {name: "Copysign", two: math.Copysign},
	Sqrt:        {name: "Sqrt", one: math.Sqrt},
	Floor:       {name: "Floor", one: math.Floor},
	Ceil:        {name: "Ceil", one: math.Ceil},
	Trunc:       {name: "Trunc", one: math.Trunc},
	Round:       {name: "Round", one: math.Round},
	RoundToEven: {name: "RoundToEven", one: math.RoundToEven},
	{name: "Mod", two: math.Mod},
	{name: "Remainder", two: math.Remainder},
	{name: "Acos", one: math.Acos, inexact: true},
	{name: "Acosh", one: math.Acosh, inexact: true},
	{name: "Asin", one: math.Asin, inexact: true},
	{name: "Asinh", one: math.Asinh, inexact: true},
	{name: "Atan", one: math.Atan, inexact: true},
	{name: "Atan2", two: math.Atan2, inexact: true},
	{name: "Atanh", one: math.Atanh, inexact: true},
	{name: "Cbrt", one: math.Cbrt, inexact: true},
	{name: "Cos", one: math.Cos, inexact: true},
	{name: "Cosh", one: math.Cosh, inexact: true},
	{name: "Erf", one: math.Erf, inexact: true},
	{name: "Erfc", one: math.Erfc, inexact: true},
	{name: "Exp", one: math.Exp, inexact: true},
	{name: "Exp2", one: math.Exp2, inexact: true},
	{name: "Expm1", one: math.Expm1, inexact: true},
	{name: "Gamma", one: math.Gamma, inexact: true},
	{name: "Hypot", two: math.Hypot, inexact: true},
	{name: "Log", one: math.Log, inexact: true},
	{name: "Log10", one: math.Log10, inexact: true},
	{name: "Log1p", one: math.Log1p, inexact: true},
	{name: "Log2", one: math.Log2, inexact: true},
	{name: "Pow", two: math.Pow, inexact: true},
	{name: "Sin", one: math.Sin, inexact: true},
	{name: "Sinh", one: math.Sinh, inexact: true},
	{name: "Tan", one: math.Tan, inexact: true},
	{name: "Tanh", one: math.Tanh, inexact: true},
}

// FuncNamed returns the function that package math exports under a name.
func FuncNamed(name string) (Func, bool) {
	for i := range funcs {
		if funcs[i].name == name {
			return Func(i), true
		}
	}
	return 0, false
}

// String returns the function's name in package math.
func (f Func) String() string { return funcs[f].name }

// TakesTwo reports whether the function has a second argument.
func (f Func) TakesTwo() bool { return funcs[f].two != nil }

// Approximate reports whether the last digit may vary between processors.
func (f Func) Approximate() bool { return funcs[f].inexact }

// Call applies the function to values in canonical form.
func (f Func) Call(x, y uint64) uint64 {
	if f.TakesTwo() {
		return math.Float64bits(funcs[f].two(math.Float64frombits(x), math.Float64frombits(y)))
	}
	return math.Float64bits(funcs[f].one(math.Float64frombits(x)))
}
