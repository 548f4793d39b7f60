package compare

import (
	"math/rand/v2"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// TestNormalizer rearranges random sums and products, rightly or not, and holds each claim of
// equality against evaluation.
func TestNormalizer(t *testing.T) {
	random, b := rand.New(rand.NewPCG(5, 6)), term.NewBuilder()
	sort := term.Sort{Kind: term.KindInt, Bits: 3}
	leaves := []*term.Term{b.NewVar(sort), b.NewVar(sort), b.Int(sort, 2), b.Int(sort, -1)}
	var grow func(depth int) *term.Term
	grow = func(depth int) *term.Term {
		switch op := []term.Op{term.Add, term.Sub, term.Mul, term.Mul, term.Div, term.BitAnd, term.Shl}[random.IntN(7)]; {
		case depth == 0:
			return leaves[random.IntN(len(leaves))]
		case op == term.Shl:
			return b.Binary(op, grow(depth-1), b.Int(term.Uint8, random.Int64N(5)))
		default:
			return b.Binary(op, grow(depth-1), grow(random.IntN(depth)))
		}
	}
	n, claims := newNormalizer(), 0
	for range 2500 {
		x, y := grow(3), grow(2)
		if x == y || !n.equal(x, y) {
			continue
		}
		claims++
		for i := range uint64(64) {
			if m := (term.Model{sort.Wrap(i), sort.Wrap(i >> 3)}); term.Eval(x, m) != term.Eval(y, m) {
				t.Fatalf("%v and %v differ at %v", x, y, m)
			}
		}
	}
	if claims < 10 {
		t.Errorf("only %d pairs were found equal", claims)
	}
}
