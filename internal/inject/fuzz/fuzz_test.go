package fuzz

import (
	"hash/crc32"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// missed fuzzes for every mutant, and returns those that nothing found catches.
func missed(f *function, req Request) []border.Mutant {
	target, mutants := f.target()
	req.Mutants = slices.Clone(mutants)
	for _, args := range target.Fuzz(req) {
		verdict := target.Judge(args, mutants)
		mutants = slices.DeleteFunc(mutants, func(s border.Mutant) bool { return verdict.Catch(s) != nil })
	}
	return mutants
}

func clamp() *function {
	return &function{params: []value.Shape{intShape}, ops: []border.Op{border.Gt}, body: func(f *function, args []value.Value) int64 {
		if f.holds(0, integer(args[0]), 100) {
			return 100
		}
		return integer(args[0])
	}}
}

func signature() *function {
	const magic = "\x89PNG\r\n"
	ops := slices.Repeat([]border.Op{border.Eq}, len(magic))
	return &function{params: []value.Shape{textShape}, ops: ops, body: func(f *function, args []value.Value) int64 {
		for i := range len(magic) {
			if !f.holds(border.ID(i), int64(args[0].Text[i]), int64(magic[i])) {
				return 0
			}
		}
		return 1
	}}
}

func TestFuzzCatchesEveryShift(t *testing.T) {
	buffer := value.Shape{Kind: value.Array, Len: 1000, Parts: []value.Shape{{Kind: value.Uint, Bits: 8, Char: true}}}
	for name, f := range map[string]*function{
		"a line": predicate(border.Eq, func(a []value.Value) (x, y int64) {
			return 13*integer(a[0]) + 7*integer(a[1]), 1_000_003
		}, intShape, intShape),
		"a curve": predicate(border.Le, func(a []value.Value) (x, y int64) {
			return integer(a[0]) * integer(a[0]) / 100_000, 7654
		}, intShape),
		"a long text": predicate(border.Gt, func(a []value.Value) (x, y int64) { return int64(len(a[0].Text)), 4096 }, textShape),
		"a long list": predicate(border.Ge, func(a []value.Value) (x, y int64) { return int64(len(a[0].Elems)), 500 }, intsShape),
		"a number in a text": predicate(border.Lt, func(a []value.Value) (x, y int64) {
			n, _ := strconv.ParseInt(a[0].Text, 10, 64)
			return n, 86_399
		}, textShape),
		"beside a long array": predicate(border.Eq, func(a []value.Value) (x, y int64) {
			return integer(a[0].Elems[integer(a[1])]) * integer(a[1]), 3 * '5'
		}, buffer, intShape),
		"behind a signature": signature(),
		"a float": {
			params: []value.Shape{floatShape}, ops: []border.Op{border.Lt}, operands: border.Float64,
			body: func(f *function, a []value.Value) int64 { return truth(f.holdsFloat(0, 4*a[0].Float64()-1, 273.5)) },
		},
		"masked on most of the border": {
			params: []value.Shape{intShape, intShape}, ops: []border.Op{border.Lt},
			body: func(f *function, a []value.Value) int64 {
				return truth(f.holds(0, integer(a[0]), integer(a[1])) && integer(a[0])%50 == 37)
			},
		},
	} {
		if got := missed(f, Request{Effort: 1}); len(got) > 0 {
			t.Errorf("%s: missed %v", name, got)
		}
	}
}

func TestFuzzGivesUpOnAnEquivalentShift(t *testing.T) {
	f := clamp()
	if diff := cmp.Diff([]border.Mutant{border.ShiftOf(0, -1)}, missed(f, Request{Effort: 1})); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if spent := work(f.runs) * perRun; spent > fuzzBudget/8 {
		t.Errorf("it made %d runs", f.runs)
	}
}

func TestFuzzLooksPastAnOverflow(t *testing.T) {
	target, mutants := predicate(border.Gt, func(a []value.Value) (x, y int64) { return 4 * integer(a[0]), 400 }, intShape).target()
	got := target.Fuzz(Request{Mutants: mutants[:1], Seeds: [][]value.Value{numbers(1<<62 + 100)}, Effort: 1})
	if diff := cmp.Diff([][]value.Value{numbers(100)}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestFuzzUsesSeedsAndHints(t *testing.T) {
	const password = "open sesame"
	for name, req := range map[string]Request{
		"nothing": {},
		"a seed":  {Seeds: [][]value.Value{texts(password)}},
		"a hint":  {Hints: Hints{Strings: []string{password}}},
	} {
		f := predicate(border.Eq, func(a []value.Value) (x, y int64) {
			return int64(crc32.ChecksumIEEE([]byte(a[0].Text))), int64(crc32.ChecksumIEEE([]byte(password)))
		}, textShape)
		if got := missed(f, req); (len(got) > 0) != (name == "nothing") {
			t.Errorf("with %s it missed %v", name, got)
		}
	}
}

func TestFuzzTakesSidesReproducibly(t *testing.T) {
	target, _ := signature().target()
	req := Request{Sides: []border.Side{{Site: 5, Holds: true}}, Effort: 1}
	found := target.Fuzz(req)
	if len(found) != 1 {
		t.Fatalf("found %v", found)
	}
	if verdict := target.Judge(found[0], nil); !verdict.Takes(req.Sides[0]) || verdict.Takes(border.Side{Site: 5}) {
		t.Errorf("%v reached %v", found, verdict.Reached)
	}
	if diff := cmp.Diff(found, target.Fuzz(req)); diff != "" {
		t.Errorf("a second search differs:\n%s", diff)
	}
}

func TestJudgeSeesAHang(t *testing.T) {
	f := &function{params: []value.Shape{intShape}, ops: []border.Op{border.Gt}, body: func(f *function, args []value.Value) (bits int64) {
		for n := integer(args[0]); f.holds(0, n, 0); n /= 2 {
			monitor.Round(first)
			bits++
		}
		return bits
	}}
	target, mutants := f.target()
	args := numbers(4)
	want := []Catch{
		{Mutant: mutants[0], How: value.ByHang, Outcome: value.Outcome{End: value.Hung}},
		{Mutant: mutants[1], How: value.Plain, Gap: 1, Outcome: value.Outcome{Results: numbers(2), Args: args}},
	}
	if diff := cmp.Diff(want, target.Judge(args, mutants).Caught); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
