package fuzz

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

func TestShrink(t *testing.T) {
	holds, fails := Goal{Sides: []border.Side{{Holds: true}}}, Goal{Sides: []border.Side{{}}}
	catches := func(by int32) Goal { return Goal{Catches: []Wanted{{Mutant: border.ShiftOf(0, by)}}} }
	less := predicate(border.Lt, func(a []value.Value) (x, y int64) { return integer(a[0]), integer(a[1]) }, intShape, intShape, intShape)
	heavy := predicate(border.Gt, func(a []value.Value) (x, y int64) { return integer(a[0]), 1876 }, intShape)
	ofText := func(op border.Op, measure func(string) int, limit int64) *function {
		return predicate(op, func(a []value.Value) (x, y int64) { return int64(measure(a[0].Text)), limit }, textShape)
	}
	long := ofText(border.Gt, func(s string) int { return len(s) }, 4)
	wide := ofText(border.Gt, func(s string) int { _, size := utf8.DecodeRuneInString(s); return size }, 2)
	word := ofText(border.Eq, func(s string) int { return strings.Index(strings.ToLower(s), "inf") }, 0)
	padded := ofText(border.Eq, func(s string) int { return 100*strings.Count(s, "0") + strings.Count(s, "1") }, 2001)
	index := predicate(border.Eq, func(a []value.Value) (x, y int64) { return integer(a[0].Elems[integer(a[1])]), 0 }, intsShape, intShape)
	warm := &function{
		params: []value.Shape{floatShape}, ops: []border.Op{border.Gt}, operands: border.Float64,
		body: func(f *function, a []value.Value) int64 { return truth(f.holdsFloat(0, a[0].Float64(), 36.6)) },
	}
	point := value.Shape{Kind: value.Struct, Len: 2, Parts: []value.Shape{intShape, intShape}}
	twin := value.Shape{Kind: value.Struct, Len: 2, Parts: []value.Shape{intShape, intShape}}
	rises := predicate(border.Eq, func(a []value.Value) (x, y int64) {
		return truth(integer(a[1].Elems[1]) == integer(a[0].Elems[1])+1 && integer(a[0].Elems[0]) == 0), 1
	}, point, twin)
	points := func(x0, y0, x1, y1 int64) []value.Value {
		return []value.Value{{Elems: numbers(x0, y0)}, {Elems: numbers(x1, y1)}}
	}
	for name, tt := range map[string]struct {
		f    *function
		req  ShrinkRequest
		want []value.Value
	}{
		"a round number":      {heavy, ShrinkRequest{Args: numbers(987654321), Goal: holds}, numbers(2000)},
		"a border stays":      {heavy, ShrinkRequest{Args: numbers(1877), Goal: catches(1)}, numbers(1877)},
		"tied numbers shrink": {less, ShrinkRequest{Args: numbers(-73519, -73518, 42), Goal: catches(-1)}, numbers(0, 1, 0)},
		"one axis moves":      {rises, ShrinkRequest{Args: points(0, -1, 0, 0), Goal: holds}, points(0, 0, 0, 1)},
		"a round float": {
			warm, ShrinkRequest{Args: []value.Value{value.OfFloat(3.14159e17)}, Goal: holds}, []value.Value{value.OfFloat(40)},
		},
		"plain letters":  {long, ShrinkRequest{Args: texts("\x00\xffZ~\u2028 and more"), Goal: holds}, texts("aaaaa")},
		"lower case":     {word, ShrinkRequest{Args: texts("INFx"), Goal: holds}, texts("inf")},
		"one run":        {padded, ShrinkRequest{Args: texts("000000000000010000000"), Goal: holds}, texts("000000000000000000001")},
		"a text toward":  {long, ShrinkRequest{Args: texts("\x01"), Goal: fails, Toward: texts("hello")}, texts("hell")},
		"bytes toward":   {wide, ShrinkRequest{Args: texts("\ue829"), Goal: holds, Toward: texts("\xe4\xb8\x7f")}, texts("世")},
		"a rune toward":  {wide, ShrinkRequest{Args: texts("\ue829"), Goal: holds, Toward: texts("é")}, texts("世")},
		"numbers toward": {less, ShrinkRequest{Args: numbers(900, 900, -4), Goal: catches(1), Toward: numbers(7, 8, 55)}, numbers(7, 7, 55)},
		"the same fault": {
			index,
			ShrinkRequest{
				Args: []value.Value{{Elems: numbers(5, 6, 7)}, {Bits: 99}},
				Goal: Goal{Fault: "runtime error: index out of range [99] with length 3"},
			},
			[]value.Value{{Nil: true}, {}},
		},
		"a goal out of reach": {heavy, ShrinkRequest{Args: numbers(123), Goal: Goal{Fault: "none"}}, numbers(123)},
	} {
		target, _ := tt.f.target()
		if diff := cmp.Diff(tt.want, target.Shrink(tt.req)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}
