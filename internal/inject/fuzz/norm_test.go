package fuzz

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

func TestShrinkToNorm(t *testing.T) {
	holds := Goal{Sides: []border.Side{{Holds: true}}}
	onBorder := Goal{Catches: []Wanted{{Mutant: border.ShiftOf(0, -1)}}}
	of := func(parts ...Norm) Norm { return Norm{Parts: parts} }
	filled := Norm{Filled: true}
	like := func(samples ...string) Norm { return Norm{Filled: true, Samples: texts(samples...)} }

	more := predicate(border.Gt, func(a []value.Value) (x, y int64) { return integer(a[0]) - integer(a[1]), integer(a[2]) }, intShape, intShape, intShape)
	debt := predicate(border.Lt, func(a []value.Value) (x, y int64) { return integer(a[0]), 0 }, intShape, intShape)
	large := predicate(border.Gt, func(a []value.Value) (x, y int64) { return integer(a[0]), 5 }, intShape, intShape)
	width := predicate(border.Gt, func(a []value.Value) (x, y int64) {
		_, after, _ := strings.Cut(a[0].Text, " ")
		n, _ := strconv.Atoi(strings.TrimSuffix(after, "w"))
		return int64(n), 999
	}, textShape)
	commas := predicate(border.Gt, func(a []value.Value) (x, y int64) { return int64(strings.Count(a[0].Text, ",")), 0 }, textShape)
	record := value.Shape{Kind: value.Struct, Len: 2, Parts: []value.Shape{textShape, textShape}}
	pointed := predicate(border.Gt, func(a []value.Value) (x, y int64) { return integer(a[0]), 5 },
		intShape, value.Shape{Kind: value.Pointer, Parts: []value.Shape{record}})

	braces := predicate(border.Eq, func(a []value.Value) (x, y int64) {
		return truth(strings.HasPrefix(a[0].Text, "{") && strings.HasSuffix(a[0].Text, "}") && len(a[0].Text) < 5), 1
	}, textShape)
	equal := predicate(border.Eq, func(a []value.Value) (x, y int64) {
		return truth(a[0].Text != "" && a[0].Text == a[2].Text && a[1].Text != "" && a[1].Text == a[3].Text), 1
	}, textShape, textShape, textShape, textShape)

	for name, tt := range map[string]struct {
		f    *function
		req  ShrinkRequest
		want []value.Value
	}{
		"counts are positive and distinct": {
			more, ShrinkRequest{Args: numbers(0, 101, -101), Goal: onBorder, Norm: of(filled, filled, filled)}, numbers(5, 2, 3),
		},
		"only the border's own is negative": {debt, ShrinkRequest{Args: numbers(-70, -9), Goal: holds, Norm: of(filled, filled)}, numbers(-1, 2)},
		"a range is in order": {
			large, ShrinkRequest{Args: numbers(77, 0), Goal: holds, Norm: Norm{Parts: []Norm{filled, filled}, Ordered: [][2]int{{0, 1}}}}, numbers(6, 7),
		},
		"only named flags": {
			large, ShrinkRequest{Args: numbers(6, 33), Goal: holds, Norm: of(filled, Norm{Filled: true, Flags: 12})}, numbers(6, 4),
		},
		"a real call with one number changed": {
			width,
			ShrinkRequest{Args: texts(" 999"), Goal: onBorder, Norm: of(like("small.png 320w")), Real: [][]value.Value{texts("small.png 320w")}},
			texts("small.png 999w"),
		},
		"texts that must match change together": {
			equal,
			ShrinkRequest{Args: texts("a", "a", "a", "a"), Goal: holds, Norm: of(like("user"), like("secret"), Norm{}, Norm{})},
			texts("user", "secret", "user", "secret"),
		},
		"only one value differs from a call that passes": {
			equal,
			ShrinkRequest{Args: texts("", "x", "y", "z"), Goal: Goal{Sides: []border.Side{{}}}, Toward: texts("user", "secret", "user", "secret"),
				Norm: of(like("user", "bob"), like("secret"), like("user"), like("secret"))},
			texts("bob", "secret", "user", "secret"),
		},
		"no marks meet that never do": {
			braces,
			ShrinkRequest{Args: texts("{}"), Goal: holds, Norm: of(Norm{Samples: texts("{name}/x"), Pairs: PairsOf(texts("{name}"))})},
			texts("{a}"),
		},
		"a sample with what matters added": {commas, ShrinkRequest{Args: texts("\xff,\x00"), Goal: holds, Norm: of(like("title"))}, texts("title,")},
		"a pointer to the fields that are read": {
			pointed,
			ShrinkRequest{
				Args: []value.Value{{Bits: 6}, {Nil: true}}, Goal: holds,
				Norm: of(filled, Norm{Filled: true, Parts: []Norm{{Filled: true, Parts: []Norm{like("nick"), {Samples: texts("unread")}}}}}),
			},
			[]value.Value{{Bits: 6}, value.To(value.Value{Elems: texts("nick", "")})},
		},
	} {
		target, _ := tt.f.target()
		if diff := cmp.Diff(tt.want, target.Shrink(tt.req)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestIsAccident(t *testing.T) {
	for text, want := range map[string]bool{"%!a(MISSING)": true, "x%!(EXTRA int=1)": true, "%!%!é(int=1)": true, "100%!": false, "5%!! (no)": false} {
		if got := IsAccident(text); got != want {
			t.Errorf("IsAccident(%q) = %v, want %v", text, got, want)
		}
	}
}
