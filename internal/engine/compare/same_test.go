package compare_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// TestWhatCallersCanTell compares functions whose outcomes agree on short inputs.
func TestWhatCallersCanTell(t *testing.T) {
	const head = `import ("slices"; "sync"; "sync/atomic")
var _, _ = slices.Clip[[]int], atomic.AddInt64
type S struct { mu, other sync.RWMutex; a, b int64; p *int8 }
type M struct { m map[bool]int }
type L struct { xs []int }
type R struct { ring []bool }
func room(s *R) int { return cap(s.ring) }
type Fork struct { xs []int }
func (f *Fork) do() int { old := f.xs; f.xs = append(f.xs, 1); old[0]++; return f.xs[0] }
type Via struct { xs []int }
func grown(xs []int) []int { return append(xs, 1) }
func (v *Via) with() []int { return grown(v.xs) }
type Ins struct { xs []int }
func (v *Ins) with() []int { return slices.Insert(v.xs, 0, 1) }
type Ptr struct { xs []int }
func (p *Ptr) add() *int { p.xs = append(p.xs, 1); return &p.xs[0] }
func longer(xs []int) []int { return append(xs, 1) }
func (l *L) add(n int) { for range n { l.xs = longer(l.xs); l.xs[0]++ } }
func Forks(xs []int8) int8 { ys := append(xs, 1); xs[0]++; return ys[0] }
func Head(xs []int16) []int16 { if len(xs) < 3 { return nil }; return xs[:1] }
type E struct { n int }
func (*E) Error() string { return "e" }
var errs = [2]error{&E{}, &E{}}
type P struct { hi bool; n int }
func byHi(a, b P) int { if a.hi && !b.hi { return -1 }; return 0 }
func fits(n, most int) bool { return n <= most }
`
	// The old version has what is before each ¦, and the new one what is after it.
	tests := []struct{ source, want string }{
		{"(s *S) { s.mu.Lock(); «s.a++; s.mu.Unlock()¦defer s.mu.Unlock(); s.a++» }", "same"},
		{"(s *S) { s.mu.Lock(); «if s.a > s.b { s.b = s.a }¦s.b = max(s.a, s.b)»; s.mu.Unlock() }", "same"},
		{"(s *S) { s.mu.Lock(); s.a++; «s.b++; s.mu.Unlock()¦s.mu.Unlock(); s.b++» }", "b after mu.Unlock"},
		{"(s *S) int64 { s.mu.Lock(); «defer ¦»s.mu.Unlock(); return s.a }", "reads a after mu.Unlock"},
		{"(s *S) { s.mu.Lock(); s.a--; «¦s.mu.Unlock(); s.mu.Lock();» s.b++; s.mu.Unlock() }", "synchronises by mu.Lock then mu.Unlock then"},
		{"(s *S) { «s.mu¦s.other».Lock(); s.a++; «s.mu¦s.other».Unlock() }", "synchronises by other.Lock"},
		{"(s *S) { «atomic.AddInt64(&s.a, 1)¦s.a++» }", "an atomic Add of a"},
		{"(s *S) { p := new(int8); «*p = 1;¦» s.mu.Lock(); s.p = p; s.mu.Unlock(); «¦*p = 1» }", "writes p after mu.Unlock"},
		{"(s *S) int64 { a := atomic.LoadInt64(&s.a); b := atomic.LoadInt64(&s.a); return «a - b¦b - a» }", "comes back to a"},

		{"(s *M) { «s.m = map[bool]int{}¦if s.m == nil { s.m = map[bool]int{} }; clear(s.m)» }", "sharing memory with what m was"},
		{"(s *L) { «¦clear(s.xs);» s.xs = nil }", "writes to memory that xs no longer leads to"},
		{"(xs []int) []int { if xs == nil { return nil }; return «[]int{}¦xs[:0]» }", "sharing memory with what xs was"},
		{"(xs []int) []int { «if xs == nil { return nil };¦» return xs }", "same"},
		{"() *R { return &R{ring: make([]bool, 0, «64¦32»)} }", "gives ring another capacity"},
		{"() *L { return &L{xs: make([]int, 0, «64¦32»)} }", "same"},
		{"() *Fork { return &Fork{xs: make([]int, 1, «1¦4»)} }", "gives xs another capacity"},
		{"() *Via { return &Via{xs: make([]int, 1, «1¦4»)} }", "gives xs another capacity"},
		{"() *Ins { return &Ins{xs: make([]int, 1, «1¦4»)} }", "gives xs another capacity"},
		{"() *Ptr { return &Ptr{xs: make([]int, 1, «1¦4»)} }", "gives xs another capacity"},
		{"() []int8 { return make([]int8, 1, «1¦4») }", "another capacity"},
		{"() []int16 { return make([]int16, 1, «1¦4») }", "same"},
		{"() (a, b []int) { a = make([]int, 4); return a[:2:«2¦3»], a[2:] }", "shares other memory"},
		{"(xs []int) []int { if len(xs) < 2 { return nil }; return xs[:1:«1¦2»] }", "shares other memory"},
		{"() error { return errs[«0¦1»] }", "shares other memory"},
		{"() error { return errs[«1¦len(errs)-1»] }", "same"},
		{"(s *S) int64 { «return s.a + s.b¦s.a += s.b; sum := s.a; s.a -= s.b; return sum» }", "writes to memory that it was given"},
		{"(s *M) int { n, ok := s.m[true]; if ok { «¦s.m[true] = n» }; return n }", "writes to memory that it was given"},

		{"(xs []bool) (n int) { for i := range xs { n += i / «1e6¦2e6» }; return n }", "a limit near 2000000 in only one version"},
		{"(xs []bool) (n int) { for i := range xs { n += i «% 32¦& 31» }; return n }", "same"},
		{"(xs []bool) bool { n := 0; for range xs { n++ }; return fits(n, «1e6¦1e7») }", "a limit near 10000001"},
		{"(xs []bool, k uint8) bool { n := 0; for range xs { n++ }; return fits(n, int(k)*«1000¦1024») }", "a limit near 1025"},
		{"(xs []bool) int { var n «int¦int32»; for range xs { n++ }; return int(n) }", "in int32 in only one version"},
		{"(xs []bool) int { var n [1]«int¦uint16»; for range xs { n[0]++ }; return int(n[0]) }", "in uint16 in only one version"},
		{"(s string) (h uint32) { for i := range len(s) { h = «h*31¦h<<5 - h» + uint32(s[i]) }; return h }", "same"},
		{"(xs []int) int { var ps []P; for _, x := range xs { ps = append(ps, P{false, x}) }; slices.«SortStableFunc¦SortFunc»(ps, byHi); return len(ps) }", "a limit near 13"},

		{"(n int) int { return «n¦n + 1» } //fencepost:assume n > 5 && n < 3", "an assume that no input meets"},
	}
	sources, choice := [2]string{head, head}, regexp.MustCompile("«([^¦]*)¦([^»]*)»")
	for i, test := range tests {
		code, directive, _ := strings.Cut(test.source, " //")
		for side, pick := range []string{"$1", "$2"} {
			sources[side] += fmt.Sprintf("//%s\nfunc F%d%s\n", directive, i, choice.ReplaceAllString(code, pick))
		}
	}
	// With no native runs, only the proof can object.
	results, _ := compareAll(t, sources, func([]value.Value) fuzz.Verdict { return fuzz.Verdict{Outcome: value.Outcome{End: value.Stopped}} })
	for i, test := range tests {
		if got := results[fmt.Sprint("F", i)]; got.Same != (test.want == "same") || !got.Same && !strings.Contains(got.Reason.Text(), test.want) {
			t.Errorf("%s: same is %t, for the reason %q; want %q", test.source, got.Same, got.Reason.Text(), test.want)
		}
	}
}

// TestCrossCheckCoversBothVersions hides a difference from the interpreter, on a path that only one version has.
func TestCrossCheckCoversBothVersions(t *testing.T) {
	plain, branching := "func F(n int) int { return n }", "func F(n int) int { if n*3 == 3000003 && n > 0 && n < 1e9 { return 1000001 }; return n }"
	for _, sources := range [][2]string{{plain, branching}, {branching, plain}} {
		ran := false
		compareAll(t, sources, func(args []value.Value) fuzz.Verdict {
			ran = ran || args[0].Bits == 1000001
			return fuzz.Verdict{Outcome: value.Outcome{Args: args, Results: args}}
		})
		if !ran {
			t.Errorf("from %s to %s: the branch was never run natively", sources[0], sources[1])
		}
	}
}
