package linear

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/math/term/termtest"
)

func TestNumbersAgreeWithBigRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	draw := func() *big.Rat {
		part := func() int64 { return int64(termtest.Value(r, term.Int64)) }
		v := big.NewRat(part(), termtest.Pick(r, 1, 1, part()|1, 1<<r.IntN(63)))
		return v.Mul(v, big.NewRat(termtest.Pick[int64](r, 1, 1, 2, math.MinInt64), 1))
	}
	for range 20_000 {
		x, y := draw(), draw()
		a, b := fromRat(x), fromRat(y)
		expect := func(operation string, got number, want *big.Rat) {
			if w := fromRat(want); got.rat().Cmp(want) != 0 || got.num != w.num || got.denom1 != w.denom1 {
				t.Fatalf("%s of %v and %v = %+v, want %v", operation, x, y, got, want)
			}
		}
		expect("sum", a.add(b), new(big.Rat).Add(x, y))
		expect("difference", a.sub(b), new(big.Rat).Sub(x, y))
		expect("product", a.mul(b), new(big.Rat).Mul(x, y))
		expect("floor", a.floor(), new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())))
		expect("order", integer(int64(a.compare(b))), big.NewRat(int64(x.Cmp(y)), 1))
		if y.Sign() != 0 {
			expect("quotient", a.div(b), new(big.Rat).Quo(x, y))
		}
	}
}

func TestOnlyATrueCertificateProves(t *testing.T) {
	tab := newTableau(&query.Meter{})
	x, y := tab.column(discrete, one), tab.column(discrete, one)
	sum := tab.plus(x, one, y)
	tab.require(x, atMost, integer(2), 2)
	tab.require(y, atMost, integer(3), 4)
	tab.require(sum, atLeast, integer(5), 8)
	certificate := []entry{{tab.variableFor(x), one}, {tab.variableFor(y), one}, {tab.variableFor(sum), minusOne}}
	if got := tab.certify(certificate); got.status != query.Unknown {
		t.Errorf("bounds that can be met gave %v", got)
	}
	tab.require(sum, atLeast, integer(6), 16)
	if got, want := tab.certify(certificate), (verdict{query.Unsat, 2 | 4 | 16}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := tab.certify(certificate[1:]); got.status != query.Unknown {
		t.Errorf("forms that do not cancel gave %v", got)
	}
	if got := tab.certify(tab.times(minusOne, certificate)); got.status != query.Unknown {
		t.Errorf("missing bounds gave %v", got)
	}
}
