package static

import (
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// anyWord is the size of int in a build that is not known. Integers are then handles, in their order.
const anyWord = 0

// handle is the sort of the values that are not exact.
var handle = term.Uint64

// encoder gives terms to the values of one function.
type encoder struct {
	*term.Builder
	index *instrument.Index
	word  uint8
	// overflows says that a constant does not fit its type.
	overflows bool
	// axioms hold whatever path is taken.
	axioms []*term.Term
	// given holds the values that no instruction makes.
	given   map[ssa.Value]*term.Term
	applied map[application]*term.Term
	lengths map[*term.Term]*term.Term
	places  map[*term.Term]place
	loaded  map[reading]*term.Term
	// unordered holds the unorderedLoads of each function.
	unordered map[*ssa.Function]map[*ssa.UnOp]bool
}

func newEncoder(index *instrument.Index, word uint8) *encoder {
	return &encoder{
		Builder: term.NewBuilder(), index: index, word: word, given: map[ssa.Value]*term.Term{}, applied: map[application]*term.Term{},
		lengths: map[*term.Term]*term.Term{}, places: map[*term.Term]place{}, loaded: map[reading]*term.Term{},
		unordered: map[*ssa.Function]map[*ssa.UnOp]bool{},
	}
}

// state is where a run of the function stands.
type state struct {
	// values are those that it has computed, and outer any that it took over.
	values, outer map[ssa.Value]*term.Term
	memory        *event
	// needs are what must hold for its instructions not to panic.
	needs []*term.Term
}

func (s *state) need(conditions ...*term.Term) { s.needs = append(s.needs, conditions...) }

// integer returns the sort of a type whose arithmetic is exact.
func (e *encoder) integer(t types.Type) (term.Sort, bool) {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || basic.Info()&types.IsInteger == 0 || e.word == anyWord {
		return handle, false
	}
	sort := term.Sort{Kind: term.KindInt, Bits: 64}
	if basic.Info()&types.IsUnsigned != 0 {
		sort.Kind = term.KindUint
	}
	switch basic.Kind() {
	case types.Int8, types.Uint8:
		sort.Bits = 8
	case types.Int16, types.Uint16:
		sort.Bits = 16
	case types.Int32, types.Uint32:
		sort.Bits = 32
	case types.Int, types.Uint, types.Uintptr:
		sort.Bits = e.word
	}
	return sort, true
}

func (e *encoder) sortOf(t types.Type) term.Sort {
	if is(t, types.IsBoolean) {
		return term.Bool
	}
	sort, _ := e.integer(t)
	return sort
}

func is(t types.Type, kinds types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil() && !isTypeParam(c.Type())
}

func (e *encoder) value(s *state, v ssa.Value) *term.Term {
	for _, known := range []map[ssa.Value]*term.Term{s.values, s.outer, e.given} {
		if t := known[v]; t != nil {
			return t
		}
	}
	var t *term.Term
	switch c, isConstant := v.(*ssa.Const); {
	case isNil(v):
		t = e.Const(handle, 0)
	case isConstant && e.word != anyWord:
		t = e.constant(c)
	default:
		t = e.NewVar(e.sortOf(v.Type()))
	}
	if _, ok := v.(*ssa.Global); ok {
		e.places[t] = place{}
	}
	e.given[v] = t
	return t
}

func (e *encoder) constant(c *ssa.Const) *term.Term {
	sort, isInteger := e.integer(c.Type())
	switch {
	case c.Value == nil:
		return e.apply(application{name: "zero", of: c.Type(), sort: e.sortOf(c.Type())})
	case is(c.Type(), types.IsBoolean):
		return e.Bool(constant.BoolVal(c.Value))
	case isInteger:
		bits := c.Uint64()
		if sort.Kind == term.KindInt {
			bits = uint64(c.Int64())
		}
		e.overflows = e.overflows || sort.Wrap(bits) != bits
		return e.Const(sort, sort.Wrap(bits))
	}
	t := e.apply(application{name: "constant " + c.Value.ExactString(), of: c.Type(), sort: handle})
	if is(c.Type(), types.IsString) && c.Value.Kind() == constant.String {
		e.lengths[t] = e.Int(e.intSort(), int64(len(constant.StringVal(c.Value))))
	}
	return t
}

// application is a function of which only this is known: the same arguments give the same result.
type application struct {
	name string
	of   types.Type
	sort term.Sort
	args [3]*term.Term
}

func (e *encoder) apply(a application, args ...*term.Term) *term.Term {
	copy(a.args[:], args)
	if e.applied[a] == nil {
		e.applied[a] = e.NewVar(a.sort)
	}
	return e.applied[a]
}

func (e *encoder) intSort() term.Sort { return e.sortOf(types.Typ[types.Int]) }

// count returns a new int that is not negative.
func (e *encoder) count() *term.Term {
	n := e.NewVar(e.intSort())
	e.axioms = append(e.axioms, e.Binary(term.Le, e.Int(n.Sort, 0), n))
	return n
}

// length returns that of a string or slice.
func (e *encoder) length(x *term.Term) *term.Term {
	switch {
	case e.lengths[x] != nil:
	case x.Op == term.Ite:
		e.lengths[x] = e.Ite(x.A, e.length(x.B), e.length(x.C))
	default:
		e.lengths[x] = e.count()
	}
	return e.lengths[x]
}

// ascending returns the condition that some integers start from 0, and never fall.
func (e *encoder) ascending(numbers ...*term.Term) (conditions []*term.Term) {
	last := e.Int(term.Int64, 0)
	for _, n := range numbers {
		n = e.Convert(term.Int64, n)
		conditions, last = append(conditions, e.Binary(term.Le, last, n)), n
	}
	return conditions
}
