package explore

import (
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

func TestTreeClosesOnlyWhenEveryInputHasAPath(t *testing.T) {
	for _, tt := range []struct {
		name string
		// pinned is the value to which a run of x, which is below 5, says that it is pinned.
		pinned     func(x uint64) uint64
		expansions int
		paths      int
		exhaustive bool
	}{
		{"every value", func(x uint64) uint64 { return x }, 10, 5, true},
		{"last question not asked", func(x uint64) uint64 { return x }, 4, 5, false},
		{"run goes a known way", func(uint64) uint64 { return 0 }, 10, 1, false},
	} {
		space := input.NewSpace([]value.Shape{{Kind: value.Uint, Bits: 8}})
		b, x, s := space.Terms, space.Params[0].Var, NewSearch(t.Context(), space, solve.Options{Effort: 1})
		var tree Tree
		var open []*Node
		root, paths := tree.Root(b.Binary(term.Lt, x, b.Int(x.Sort, 5))), 0
		follow := func(model term.Model) {
			growth := root.Grow([]interp.Decision{{Cond: b.Eq(x, b.Const(x.Sort, tt.pinned(model[x.Value])))}}, model)
			for _, n := range growth.Opened() {
				open = append(open, n)
			}
			if growth.IsNew() {
				paths++
			}
		}
		follow(space.Complete(nil))
		for i := 0; i < min(tt.expansions, len(open)); i++ {
			s.Expand(open[i], Short, follow)
		}
		if exhaustive := s.Conclude(&tree); exhaustive != tt.exhaustive || paths != tt.paths {
			t.Errorf("%s: %d paths, exhaustive %t (%v); want %d, %t", tt.name, paths, exhaustive, tree.Partial.Text(), tt.paths, tt.exhaustive)
		}
	}
}
