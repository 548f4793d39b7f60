// Package shadow declares the names that a generated test would like to use.
package shadow

import (
	stderrors "errors"
	stdmath "math"

	"example.com/old/variant"
)

type (
	t      []float64
	tt     struct{ want *int }
	byte   struct{}
	errors struct{}
	error  = interface{ Error() string }
)

var tests, reflect, testing, math, fmt, strings, err, want, r, i, intPtr, sameFloat, len, new, make int

func (errors) Error() string { return "typed" }

// row: 0, tt{want: &1}, []uint8{1}, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
// row: 1, tt{}, []uint8{11: 0}, ""
// row: 2, tt{}, []uint8("bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"), ""
func got(name int, nameArg tt, _ []uint8, _ string) (t, tt) {
	if name == 2 {
		panic(stderrors.New("two"))
	}
	if variant.One {
		return nil, nameArg
	}
	return t{stdmath.NaN()}, nameArg
}
