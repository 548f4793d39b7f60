package explore_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore/exploretest"
	"github.com/fencepost-go/fencepost/internal/symbolic/static"
)

// specimen is a function with the result of exploring it.
type specimen struct {
	*explore.Result
	target exploretest.Func
	shifts []border.Mutant
	byForm []border.Mutant
}

func exploreAll(t *testing.T, source string) map[string]specimen {
	t.Helper()
	prog, funcs := exploretest.Load(t, source)
	pkg, all := prog.Packages[0], map[string]specimen{}
	for name, fn := range funcs {
		s := specimen{target: fn}
		for _, site := range pkg.Sites.Sites {
			if site.Func == name {
				s.shifts = append(s.shifts, site.Shifts()...)
			}
		}
		var err error
		if s.Result, err = s.target.Explore(t.Context(), s.shifts); err != nil {
			t.Fatal(err)
		}
		s.byForm = static.Equivalent(pkg.Sites, s.target.Func, true)
		all[name] = s
	}
	return all
}

// judge returns the shifts that the inputs catch, and the sites that they reach.
func (s specimen) judge(inputs [][]value.Value) (caught map[border.Mutant]bool, reached map[border.ID]bool) {
	target := fuzz.Target{Subject: s.target.Subject, Signature: s.target.Signature, Sites: s.target.Sites}
	caught, reached = map[border.Mutant]bool{}, map[border.ID]bool{}
	for _, args := range inputs {
		verdict := target.Judge(args, s.shifts)
		for _, c := range verdict.Caught {
			caught[c.Mutant] = true
		}
		for _, r := range verdict.Reached {
			reached[r.Site] = true
		}
	}
	return caught, reached
}

type writer struct{ *rand.Rand }

func (w writer) pick(from ...string) string { return from[w.IntN(len(from))] }

func (w writer) operand() string {
	v := w.pick("x", "x", "y", "r")
	if w.IntN(8) == 0 {
		return v + w.pick(" / -3", " % -4", " / (y - 8)", " % (y + 1)", " / (y*2 - 7)")
	}
	return w.pick(v, v, v, fmt.Sprintf("%s %s %d", v, w.pick("+", "-", "*", "/", "%", "&", ">>"), 1+w.IntN(6)), v+w.pick(" + y", " - x"))
}

func (w writer) statement(depth int) string {
	v, limit := w.pick("x", "y", "r"), w.pick(fmt.Sprint(w.IntN(9)-2), "y", "120")
	test := fmt.Sprintf("%s %s %s", w.operand(), w.pick("<", "<=", ">", ">=", "==", "!="), limit)
	switch kind := w.IntN(11); {
	case depth == 0 || kind == 0:
		return w.pick("return ", v+" = ", "r += ") + w.operand()
	case kind == 1:
		return fmt.Sprintf("if %s %s %s { %s = %s }", v, w.pick("<", ">="), limit, v, limit)
	case kind == 2:
		return fmt.Sprintf("r = %s(%s, %s)", w.pick("min", "max"), w.operand(), limit)
	case kind == 3:
		return fmt.Sprintf("for range 2 { %s }", w.statement(depth-1))
	case kind == 8:
		return v + w.pick(" /= 2", " %= 5", " /= -7")
	case kind == 9:
		return fmt.Sprintf("r = int8(cmp.Compare(%s, %s))", w.operand(), limit)
	case kind == 10:
		call := w.pick("cmp.Less(%s, %s)", "cmp.Compare(%s, %s) >= 0", "cmp.Compare(%s, %s) == 1", "0 != cmp.Compare(%s, %s)")
		return fmt.Sprintf("if "+call+" { %s }", w.operand(), limit, w.statement(depth-1))
	case kind == 4:
		return fmt.Sprintf("if %s { %s } else { %s }", test, w.statement(depth-1), w.statement(depth-1))
	}
	return fmt.Sprintf("if %s { %s }", test, w.statement(depth-1))
}

func TestAgainstBruteForce(t *testing.T) {
	w, sources := writer{rand.New(rand.NewPCG(3, 4))}, map[string]string{}
	var source strings.Builder
	source.WriteString("import \"cmp\"\n")
	for i := range 80 {
		name := fmt.Sprint("F", i)
		sources[name] = fmt.Sprintf("func %s(x, y int8) (r int8) {\ny &= 7\n%s\n%s\n%s\nreturn r\n}\n", name, w.statement(2), w.statement(2), w.statement(1))
		source.WriteString(sources[name])
	}
	var every [][]value.Value
	for i := range 256 * 8 {
		every = append(every, []value.Value{{Bits: uint64(i/8 - 128)}, {Bits: uint64(i % 8)}})
	}
	equivalent, unreachable := 0, 0
	for name, s := range exploreAll(t, source.String()) {
		catchable, reachable := s.judge(every)
		caught, _ := s.judge(s.Inputs)
		if !s.Exhaustive {
			t.Errorf("not explored in full (%s):\n%s", s.Partial.Text(), sources[name])
			continue
		}
		for _, shift := range s.shifts {
			if caught[shift] != catchable[shift] || s.Equivalent[shift] == catchable[shift] || s.Reached[shift.Site] != reachable[shift.Site] {
				t.Errorf("%s by %d: caught %t, equivalent %t, reached %t; want catchable %t, reachable %t in\n%s", s.target.Sites[shift.Site].Text,
					shift.By, caught[shift], s.Equivalent[shift], s.Reached[shift.Site], catchable[shift], reachable[shift.Site], sources[name])
			}
			if !reachable[shift.Site] {
				unreachable++
			} else if !catchable[shift] {
				equivalent++
			}
		}
		for _, shift := range s.byForm {
			if catchable[shift] {
				t.Errorf("%s by %d is taken to be equivalent by its form in\n%s", s.target.Sites[shift.Site].Text, shift.By, sources[name])
			}
		}
	}
	if equivalent == 0 || unreachable == 0 {
		t.Errorf("the programs have %d equivalent and %d unreachable shifts; want some of each", equivalent, unreachable)
	}
}

func TestCatchesWhatLoopsAndMasksHide(t *testing.T) {
	for name, s := range exploreAll(t, `
func EndlessAtZero(x uint64) (zeros int) {
	for q := x * 0xd288ce703afb7e91; q<<60|q>>4 <= (1<<64-1)/10000; q = x * 0xd288ce703afb7e91 {
		x, zeros = q<<60|q>>4, zeros+4
	}
	return zeros
}

func AfterLoop(s string, n int) int {
	spaces := 0
	for _, r := range s {
		if r == ' ' {
			spaces++
		}
	}
	if n >= 123456 {
		return -1
	}
	return spaces
}

func Long(s string) bool { return len(s) > 4096 }

func Coincidence(x, y, z int) int {
	if x > 1000 {
		return y * (z / 500)
	}
	return 0
}

func Masked(x, key int) bool {
	small := x < 77
	return key/3 == 4115 && small
}`) {
		caught, _ := s.judge(s.Inputs)
		for _, shift := range s.shifts {
			if !caught[shift] {
				t.Errorf("%s: %s by %d is not caught", name, s.target.Sites[shift.Site].Text, shift.By)
			}
		}
	}
}

func TestUnusedSamplesLeaveProofsStanding(t *testing.T) {
	s := exploreAll(t, `
import "time"

type Job struct {
	Due  time.Time
	Next func() any
	Size int
}

func Never(j Job) (bool, time.Time) { return j.Size > 5 && j.Size < 3, j.Due }`)["Never"]
	if !s.Exhaustive || len(s.Equivalent) == 0 {
		t.Errorf("exhaustive %t, equivalent %v", s.Exhaustive, s.Equivalent)
	}
}

func TestProvesNothingBeyondWhatItSaw(t *testing.T) {
	for name, s := range exploreAll(t, `
import "fmt"
import "time"

var Debug bool

func Zoned(t time.Time, n int) bool { return t.Location() != time.UTC && n > 3 }

func Varies(f func(int) int, n int) bool { return f(0) != f(1) && n > 3 }

func Implements(v any, n int) bool {
	_, ok := v.(fmt.Stringer)
	return ok && n > 3
}

func Configured(n int) bool { return Debug && n > 3 }

func Beyond(s []int) bool {
	count := 0
	for range s {
		count++
	}
	return count > 100000
}

func Shared(a, b *int, n int) bool {
	*a, *b = 1, 2
	return *a == 2 && n > 3
}

func Spare(s []int, n int) bool { return cap(s) != len(s) && n > 3 }

func Printed(n int) bool { return len(fmt.Sprint(n)) == 9 && n > 3 }

func Unbuilt(in struct{ F chan int }, n int) bool { return in.F != nil && n > 3 }`) {
		if s.Exhaustive || len(s.Equivalent) > 0 {
			t.Errorf("%s: exhaustive %t, equivalent %v", name, s.Exhaustive, s.Equivalent)
		}
	}
}

// Each function's two sides differ at its border, in a way that no test of its results would show.
func TestEquivalenceCountsAllThatACallerCouldTell(t *testing.T) {
	for name, s := range exploreAll(t, `
import "sync"

var first, second = make(chan int), make(chan int)

func one() int { return 1 }
func two() int { return 2 }

func Alike(n int) []int { if n < 3 { return make([]int, 1, 2) }; return make([]int, 1, 2) }

func Capacity(n int) []int { if n < 3 { return make([]int, 1, 2) }; return make([]int, 1, 3) }

func Function(n int) func() int { if n < 3 { return one }; return two }

func Channel(n int) chan int { if n < 3 { return first }; return second }

func Sharing(n int) (a, b *int) { if a, b = new(int), new(int); n < 3 { return a, a }; return a, b }

type Guarded struct{ mu sync.Mutex }

func Lock(g *Guarded, n int) { if g != nil && n < 3 { g.mu.Lock(); g.mu.Unlock() } }`) {
		if len(s.Equivalent) > 0 != (name == "Alike") {
			t.Errorf("%s: equivalent %v", name, s.Equivalent)
		}
	}
}
