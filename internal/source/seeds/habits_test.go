package seeds

import (
	"go/types"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

func TestNorm(t *testing.T) {
	source := parse(t, `
type Mode int

const Read, Write, Exec Mode = 1, 2, 4

type Level int

const Off, On Level = 0, 1

type Span struct{ Min, Max, Written int }

func F(rule, siteURL, nick string, mode Mode, level Level, span Span, i, statusCode, unused int) bool {
	span.Written = 1
	return rule+siteURL+nick == "" && mode > 0 && level > 0 && width(span) > i+statusCode
}

func width(s Span) int { return s.Max - s.Min }`, `
var home = "https://example.org/"

func TestF() {
	for _, rule := range []string{"first", " ", "twice"} { F(rule, a(), b(), c(), d(), e(), f(), g(), h()) }
	F("twice", a(), b(), Write|Exec, d(), e(), f(), g(), h())
}`)
	fn := source.Types.Scope().Lookup("F").(*types.Func)
	params := input.SignatureOf(fn, types.SizesFor("gc", "amd64"), input.Usage{}).Params
	corpus := Lift(source)
	got := NewHabits(source, corpus).Norm(fn, params, corpus.Calls(fn, params))

	texts := func(all ...string) (n fuzz.Norm) {
		for _, text := range all {
			n.Filled, n.Samples = true, append(n.Samples, value.Value{Text: text})
		}
		return n
	}
	want := []fuzz.Norm{
		texts("twice", "first"),
		texts("https://example.org/", "url", "url2", "url3", "abc"),
		texts(append([]string{"nick", "nick2", "nick3", "abc"}, words...)...),
		{Filled: true, Flags: 7, Samples: []value.Value{{Bits: 6}, {Bits: 1}, {Bits: 2}, {Bits: 4}}},
		{Filled: true, Closed: true, Samples: []value.Value{{}, {Bits: 1}}},
		{Filled: true, Ordered: [][2]int{{0, 1}}, Parts: []fuzz.Norm{{Filled: true}, {Filled: true}, {}}},
		{},
		{Filled: true, Samples: []value.Value{{Bits: 200}}},
		{},
	}
	if diff := cmp.Diff(want, got.Parts); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
