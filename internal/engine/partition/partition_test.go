package partition

import (
	"cmp"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore/exploretest"
)

func partitions(t *testing.T, source string) map[string]*Partition {
	t.Helper()
	_, funcs := exploretest.Load(t, source)
	all := map[string]*Partition{}
	for name, fn := range funcs {
		native := func(args []value.Value) value.Outcome { return fn.Subject.Trace(args, border.Mutant{}, false).Outcome }
		all[name] = Find(t.Context(), Subject{Target: fn.Target, Object: fn.Source.Object, Native: native}, 3)
	}
	return all
}

// A comparison is called constant on the strength of this.
func TestExhaustivePathsHoldEachInputOnce(t *testing.T) {
	for name, p := range partitions(t, `
func Slanted(x, y int8) int {
	if x >= 0 && y >= 0 && x <= 50 && y <= 20 && 2*int(x)+3*int(y) < 60 {
		return 1
	}
	return 0
}

func Either(x, y int8) bool { return x < -3 || y == 2 || x+y > 100 }

func Clamped(x, y int8) int8 { return min(max(x, y), 9) }

func Faults(x, y int8) int8 { return [3]int8{4, 0, x}[y] / x }

func Pinned(x, y int8) int { return len("abcde"[y&3:]) + int(x) }

func Loop(x, y int8) (n int8) {
	for i := int8(0); i < 2; i++ {
		if x > i*y {
			n++
		}
	}
	return n
}`) {
		if !p.Exhaustive {
			t.Errorf("%s is not exhaustive: %v, %v", name, p.Partial.Text(), p.Caveat.Text())
		}
		for i := range 256 * 8 {
			point := p.Point([]value.Value{{Bits: uint64(i/8 - 128)}, {Bits: uint64(i%8 - 2)}})
			holders := slices.DeleteFunc(slices.Clone(p.Paths), func(path *Path) bool { return !p.satisfies(point, conditions(path.bounds)) })
			if len(holders) != 1 || !slices.Equal(conditions(holders[0].steps), conditions(p.run(point).steps)) {
				t.Fatalf("%s%v lies within the bounds of %d paths; want only the one that it takes", name, p.Args(point), len(holders))
			}
		}
		checkSides(t, name, p)
	}
}

// checkSides holds each strategy to its ON points lying on a closed border's path, and its OFF points not.
func checkSides(t *testing.T, name string, p *Partition) {
	t.Helper()
	for _, s := range []strategy.Name{strategy.Nx1, strategy.VxV} {
		for _, path := range p.Plan(Options{Strategy: s}, nil) {
			isOn := func(point term.Model) bool { return p.locate(point) == path.Path }
			isOff := func(point term.Model) bool { return !isOn(point) }
			for _, b := range path.Borders {
				if b.Closed && (slices.ContainsFunc(b.On, isOff) || slices.ContainsFunc(b.Off, isOn)) {
					t.Errorf("%s, %s of %s: ON %v, OFF %v", name, s, b.Text, b.On, b.Off)
				}
				if name == "Slanted" && len(b.On)*len(b.Off) == 0 {
					t.Errorf("%s, %s of %s: no pair of points", name, s, b.Text)
				}
			}
		}
	}
}

func TestPathsThatProveNothing(t *testing.T) {
	for name, p := range partitions(t, `
var Limit = 3

func Rounds(n uint) (steps int) {
	for ; n > 1; n /= 3 {
		steps++
	}
	return steps
}

func Configured(n int) bool { return n > Limit }

func Huge(s string) bool { return len(s) > 1000000 }

func Wide(a, b uint16) bool { return int(a)*int(b) < 0 }

func Stops(n int) {
	if n > 3 {
		go Stops(0)
	}
}`) {
		if p.Exhaustive || cmp.Or(p.Partial, p.Caveat) == reason.None || len(p.Paths) == 0 {
			t.Errorf("%s has %d paths: exhaustive %t, partial %v, caveat %v", name, len(p.Paths), p.Exhaustive, p.Partial.Text(), p.Caveat.Text())
		}
	}
}
