package runner

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestJudge(t *testing.T) {
	s := subject(t, "Postage")
	verdict := judged(t, s, number(2001))
	site := verdict.Reached[0].Site
	returns := func(n int64) value.Outcome {
		return value.Outcome{Results: []value.Value{number(n)}, Args: []value.Value{{}}}
	}
	equal(t, fuzz.Verdict{
		Args:    []value.Value{number(2001)},
		Outcome: returns(890),
		Reached: []border.Reach{{Site: site, True: 1, Above: 1, X: 2001, Y: 2000}},
		Caught:  []fuzz.Catch{{Mutant: border.ShiftOf(site, 1), How: value.Plain, Gap: 1, Outcome: returns(490)}},
	}, verdict)
}

func TestFuzzAndShrink(t *testing.T) {
	s := subject(t, "Postage")
	shifts := s.binary.spec.Index.Sites[judged(t, s, number(0)).Reached[0].Site].Shifts()
	found, err := s.Fuzz(t.Context(), fuzz.Request{Mutants: shifts, Effort: 1})
	must(t, err)
	hit := map[uint64]bool{}
	for _, args := range found {
		hit[args[0].Bits] = true
	}
	if !hit[2000] || !hit[2001] {
		t.Errorf("found %v, want 2000 and 2001", found)
	}
	goal := fuzz.Goal{Sides: []border.Side{{Site: shifts[0].Site, Holds: true}}}
	shrunk, err := s.Shrink(t.Context(), fuzz.ShrinkRequest{Args: []value.Value{number(987654321)}, Goal: goal})
	must(t, err)
	if n := int64(shrunk[0].Bits); n <= 2000 || n >= 987654321 {
		t.Errorf("shrunk to %d", n)
	}
}

func TestValuesGoThereAndBack(t *testing.T) {
	s := subject(t, "Echo")
	zero := value.Zero(&s.binary.spec.Funcs[s.fn].Signature.Params[0])
	none, minusZero := value.Value{Nil: true}, value.OfFloat(math.Copysign(0, -1))
	full := list(
		number(1), number(-128), value.Value{Bits: math.MaxUint64}, minusZero, value.OfFloat(math.NaN()),
		list(value.OfFloat(math.Inf(-1)), minusZero), text("\xff\x00é"), text("bytes"),
		list(number(-1), number(2)), list(text(""), text("b")),
		value.SortedMap([]value.Value{text("nil"), none, text("empty"), {}, text("full"), text("x")}),
		value.SortedMap([]value.Value{list(number(2), number(1)), number(1), list(number(1), number(2)), {}}),
		list(zero), none, none)
	empty := list(append(append(zero.Elems[:7:7], value.Value{}, value.Value{}, zero.Elems[9], value.Value{}), zero.Elems[11:]...)...)
	for _, v := range []value.Value{full, zero, empty} {
		equal(t, value.Outcome{Results: []value.Value{v}, Args: []value.Value{v}}, judged(t, s, v).Outcome)
	}
}

func TestVariadicMethodChangesItsArguments(t *testing.T) {
	s := subject(t, "Add")
	receiver := value.Zero(&s.binary.spec.Funcs[s.fn].Signature.Params[0].Parts[0])
	const bytesField, listField = 7, 8
	receiver.Elems[bytesField], receiver.Elems[listField] = text("abc"), list(number(1))
	outcome := judged(t, s, list(receiver), list(number(2), number(3), number(4))).Outcome
	equal(t, []value.Value{number(0)}, outcome.Results)
	equal(t, list(number(1), number(2), number(3), number(4)), outcome.Args[0].Elems[0].Elems[listField])
	equal(t, list(number(3), number(3), number(4)), outcome.Args[1])
}

func TestTooLarge(t *testing.T) {
	equal(t, value.TooLarge, judged(t, subject(t, "Ring")).Outcome.End)
	zeros := subject(t, "Zeros")
	equal(t, value.Returned, judged(t, zeros, number(value.MaxSize)).Outcome.End)
	equal(t, value.TooLarge, judged(t, zeros, number(value.MaxSize+1)).Outcome.End)
}

func TestErrors(t *testing.T) {
	s := subject(t, "Fail")
	for kind, want := range map[string]value.Value{
		"none":         {Nil: true},
		"sentinel":     {Text: "too small: out of range", Class: &value.ErrorClass{Is: []string{"ErrSmall", "ErrRange"}}},
		"imported":     {Text: "reading: EOF", Class: &value.ErrorClass{Is: []string{"ErrAlias", "io.EOF"}}},
		"typed":        {Text: "low", Class: &value.ErrorClass{Is: []string{"ErrRange"}, As: []string{"*codeError"}}},
		"uncomparable": {Text: "a", Class: &value.ErrorClass{As: []string{"listError"}}},
	} {
		equal(t, []value.Value{want}, judged(t, s, text(kind)).Outcome.Results)
	}
	for _, unreadable := range []string{"nil pointer", "cycle"} {
		equal(t, value.Stopped, judged(t, s, text(unreadable)).Outcome.End)
	}
}

func TestReadingAnErrorIsNoPartOfTheRun(t *testing.T) {
	verdict := judged(t, subject(t, "Coded"), number(5))
	equal(t, []border.Reach{{Site: verdict.Reached[0].Site, False: 1, On: true}}, verdict.Reached)
	equal(t, nil, verdict.Caught)
}

// All the calls go through one session, which must outlast each of them. The
// function takes a lock, so it also has to be unwound properly.
func TestEnds(t *testing.T) {
	s := subject(t, "End")
	for _, tt := range []struct {
		how     string
		n       int64
		want    value.End
		message string
	}{
		{"panic", 7, value.Panicked, "refused 7"},
		{"panic nil", 0, value.Panicked, "<nil>"},
		{"divide", 0, value.Faulted, "runtime error: integer divide by zero"},
		{"make", 1000, value.Returned, ""},
		{"make", -1, value.Faulted, "runtime error: makeslice: len out of range"},
		{"make", math.MaxInt, value.Faulted, "runtime error: makeslice: len out of range"},
		{"make", 1 << 29, value.Hung, ""},
		{"repeat", 1 << 30, value.Hung, ""},
		{"loop", 0, value.Hung, ""},
		{"goto", 0, value.Hung, ""},
		{"recover", 0, value.Hung, ""},
		{"branch", 0, value.Hung, ""},
		{"recurse", 0, value.Hung, ""},
		{"double string", 0, value.Hung, ""},
		{"double slice", 0, value.Hung, ""},
		{"buffer", 0, value.Hung, ""},
		{"chatter", 0, value.Returned, ""},
		{"vary", 0, value.Stopped, ""},
		{"goexit", 0, value.Stopped, ""},
		{"panic", 8, value.Panicked, "refused 8"},
		{"exit", 0, value.Stopped, ""},
		{"return", 0, value.Returned, ""},
	} {
		t.Run(tt.how, func(t *testing.T) {
			outcome := judged(t, s, text(tt.how), number(tt.n)).Outcome
			equal(t, tt.want, outcome.End)
			equal(t, tt.message, outcome.Message)
			equal(t, tt.how == "exit", s.conn == nil)
		})
	}
}

func TestTimeLimit(t *testing.T) {
	s := subject(t, "End")
	s.binary.judgeLimit = 50 * time.Millisecond
	equal(t, value.Stopped, judged(t, s, text("sleep"), number(0)).Outcome.End)
	s.binary.judgeLimit = time.Minute
	equal(t, value.Returned, judged(t, s, text("return"), number(0)).Outcome.End)
}

func TestOnlyTheGuiltyShiftIsLost(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("memory is not capped on this system")
	}
	s := subject(t, "Cliff")
	equal(t, map[string]value.Difference{"n > 10 -1": value.ByHang, "n >= 11 -1": value.Plain}, catches(s, judged(t, s, number(10))))
}

func TestFuzzSaysWhyItDied(t *testing.T) {
	s := subject(t, "Cliff")
	_, err := s.Fuzz(t.Context(), fuzz.Request{Mutants: s.allShifts(), Seeds: [][]value.Value{{number(0)}}, Effort: 1})
	if err == nil || !strings.Contains(err.Error(), "exit status 3") {
		t.Errorf("got %v, want the exit status", err)
	}
}

func TestSessionsRunConcurrently(t *testing.T) {
	b := subject(t, "Zeros").binary
	var group errgroup.Group
	lengths := make([]int, 4)
	for i := range lengths {
		s := sessionOf(t, b, "Zeros")
		group.Go(func() error {
			verdict, err := s.Judge(t.Context(), []value.Value{number(int64(i))}, nil, 0)
			if err == nil {
				lengths[i] = len(verdict.Outcome.Results[0].Text)
			}
			return err
		})
	}
	must(t, group.Wait())
	equal(t, []int{0, 1, 2, 3}, lengths)
}

func TestLongRunIsNoCatch(t *testing.T) {
	s := subject(t, "Sum")
	for _, ranged := range []int64{0, 1} {
		verdict := judged(t, s, number(3000000), number(ranged))
		equal(t, value.Returned, verdict.Outcome.End)
		equal(t, nil, verdict.Caught)
	}
}
