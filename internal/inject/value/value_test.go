package value

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func list(elems ...Value) Value { return Value{Elems: elems} }

func TestKeyTellsValuesApart(t *testing.T) {
	a, b, none := Value{Text: "a"}, Value{Text: "b"}, Value{}
	seen := map[string]int{}
	for i, values := range [][]Value{
		{}, {none}, {none, none}, {{Nil: true}}, {{Bits: 1}}, {{Text: "\x00"}}, {{Text: "\x01"}},
		{a, b}, {b, a}, {{Text: "ab"}, none}, {none, {Text: "ab"}},
		{list(a), b}, {list(a, b)}, {list(list(a), b)}, {list(none)},
	} {
		if j, ok := seen[Key(values...)]; ok {
			t.Errorf("lists %d and %d have one key", j, i)
		}
		seen[Key(values...)] = i
	}
}

func TestSortedMap(t *testing.T) {
	a, b, one, two := Value{Text: "a"}, Value{Text: "b"}, Value{Bits: 1}, Value{Bits: 2}
	if diff := cmp.Diff(list(a, one, b, two), SortedMap([]Value{b, one, a, one, b, two})); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestZero(t *testing.T) {
	shape := Shape{Kind: Struct, Len: 3, Parts: []Shape{{Kind: String}, {Kind: Bytes}, {Kind: Array, Len: 2, Parts: []Shape{{Kind: Opaque}}}}}
	none := Value{Nil: true}
	if diff := cmp.Diff(list(Value{}, none, list(none, none)), Zero(&shape)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestEqualFloats(t *testing.T) {
	minusZero, inf := math.Copysign(0, -1), math.Inf(1)
	for _, tt := range []struct {
		want, got, tolerance float64
		equal                bool
	}{
		{math.NaN(), -math.NaN(), 0, true},
		{math.NaN(), 1, 1e-9, false},
		{0, minusZero, 0, false},
		{0, minusZero, 1e-9, false},
		{0, 1e-300, 1e-9, false},
		{1, 1 + 1e-12, 0, false},
		{1, 1 + 1e-12, 1e-9, true},
		{1, 1 + 1e-6, 1e-9, false},
		{inf, inf, 1e-9, true},
		{inf, math.MaxFloat64, 1e-9, false},
	} {
		if Equal(&Shape{Kind: Float}, OfFloat(tt.want), OfFloat(tt.got), tt.tolerance) != tt.equal {
			t.Errorf("%+v does not hold", tt)
		}
	}
}

func TestCompare(t *testing.T) {
	sig := Signature{
		Params:  []Shape{{Kind: Bytes}},
		Results: []Shape{{Kind: Opaque, Nillable: true}, {Kind: Error}},
	}
	none := Value{Nil: true}
	returns := func(arg, result, err Value) Outcome {
		return Outcome{Args: []Value{arg}, Results: []Value{result, err}}
	}
	fails := func(text string, class ErrorClass) Outcome {
		return returns(none, none, Value{Text: text, Class: &class})
	}
	is := func(names ...string) ErrorClass { return ErrorClass{Is: names} }
	passes, panics := returns(none, none, none), Outcome{End: Panicked, Message: "no"}
	for name, tt := range map[string]struct {
		want, got Outcome
		how       Difference
	}{
		"same":               {passes, passes, Same},
		"nil against empty":  {passes, returns(Value{}, none, none), Plain},
		"opaque is not nil":  {passes, returns(none, Value{}, none), Plain},
		"an error":           {passes, fails("a", is()), Plain},
		"another text":       {fails("a", is()), fails("b", is()), ByText},
		"another sentinel":   {fails("a", is("ErrA")), fails("a", is("ErrB")), Plain},
		"a wrapped sentinel": {fails("a", is("ErrA")), fails("b: a", is("ErrB", "ErrA")), ByText},
		"another type":       {fails("a", ErrorClass{As: []string{"T"}}), fails("a", is()), Plain},
		"a panic":            {passes, panics, Plain},
		"no panic":           {panics, passes, Plain},
		"the same panic":     {panics, panics, Same},
		"another panic":      {panics, Outcome{End: Faulted, Message: "index"}, Plain},
		"too large":          {passes, Outcome{End: TooLarge}, Plain},
		"a hang":             {passes, Outcome{End: Hung}, ByHang},
		"nothing known":      {passes, Outcome{End: Stopped}, Same},
	} {
		if got := sig.Compare(&tt.want, &tt.got); got != tt.how {
			t.Errorf("%s: got %d, want %d", name, got, tt.how)
		}
	}
}
