package flow

import (
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"unicode"

	"golang.org/x/tools/go/ssa"
)

// facts are what is known of the numbers at a node.
type facts struct {
	// grows says that they can get larger with the length of an input or the number of calls,
	// and counts that they do so by fixed steps.
	grows, counts bool
	// changed says that a changed line has computed them.
	changed bool
	// constants are those that they may be, or differ from only by a count. Each says
	// whether a changed line supplies it.
	constants map[sized]bool
}

// sized is a constant in one of its roles.
type sized struct {
	role role
	n    int64
}

type role uint8

const (
	asValue role = iota
	asPart
	asLength
	asCapacity
)

func (f *facts) note(c sized, changed bool) (news bool) {
	was, known := f.constants[c]
	if f.constants == nil {
		f.constants = map[sized]bool{}
	}
	f.constants[c] = was || changed
	return !known || changed && !was
}

// absorb adds some facts, and the constants that convert keeps.
func (f *facts) absorb(from *facts, convert func(sized) (sized, bool)) (news bool) {
	news = from.grows && !f.grows || from.counts && !f.counts || from.changed && !f.changed
	f.grows, f.counts, f.changed = f.grows || from.grows, f.counts || from.counts, f.changed || from.changed
	for c, changed := range from.constants {
		if c, keeps := convert(c); keeps {
			news = f.note(c, changed) || news
		}
	}
	return news
}

// analysis is a graph with its facts.
type analysis struct {
	*graph
	isChanged func(token.Pos) bool
	// steps has one operation of each cycle, by which a number is made from its former self.
	steps []*ssa.BinOp
}

func (a *analysis) solve() {
	for instr := range Instructions(a.funcs) {
		a.seed(instr)
	}
	a.findCycles()
	for news := true; news; {
		news = false
		for _, n := range a.all {
			for i := 0; n.merged == nil && i < len(n.out); i++ {
				news = n.out[i].to.root().absorb(&n.facts, func(c sized) (sized, bool) { return a.through(n.out[i].op, c) }) || news
			}
		}
		for instr := range Instructions(a.funcs) {
			news = a.measure(instr) || news
		}
	}
}

// through says what becomes of a constant in an operation. One that is mixed with an input is only
// a part of the result. One that multiplies a count, or decodes a character, is lost in it.
func (a *analysis) through(op ssa.Instruction, c sized) (_ sized, kept bool) {
	arithmetic, ok := op.(*ssa.BinOp)
	if !ok {
		return c, true
	}
	x, y := a.of(arithmetic.X), a.of(arithmetic.Y)
	isSum := arithmetic.Op == token.ADD || arithmetic.Op == token.SUB
	isKnown := func(n *node) bool { return n.grows && isSum || !n.grows && len(n.constants) > 0 }
	if shift, ok := number(arithmetic.Y); ok && arithmetic.Op == token.SHL && c.n == shift {
		c.n = 1 << min(max(shift, 0), 62)
	}
	switch {
	case isKnown(x) && isKnown(y):
		return c, true
	case x.grows || y.grows || c.role > asPart || bitsOf(arithmetic.Type()) == 8 || arithmetic.Op == token.SUB && c.n <= unicode.MaxASCII:
		return c, false
	}
	return sized{asPart, c.n}, isSum || arithmetic.Op == token.MUL || arithmetic.Op == token.SHL
}

var repetitions = regexp.MustCompile(`[{,](\d+)`)

func (a *analysis) seed(instr ssa.Instruction) {
	changed := a.isChanged(instr.Pos())
	for _, operand := range instr.Operands(nil) {
		if n, ok := number(*operand); ok {
			a.of(*operand).note(sized{asValue, n}, changed)
		} else if text, ok := textOf(*operand); ok {
			a.of(*operand).note(sized{asLength, int64(len(text))}, changed)
		}
	}
	switch instr := instr.(type) {
	case *ssa.BinOp:
		a.of(instr).changed = changed
	case *ssa.Store:
		a.of(instr.Addr).changed = a.of(instr.Addr).changed || changed && !isContainer(instr.Val.Type())
	case *ssa.Slice:
		// A slice of a constant size is made as an array.
		if length, ok := arrayLength(instr.X.Type()); ok && instr.High == nil {
			a.of(instr).note(sized{asLength, length}, changed)
		} else if high, isConstant := number(instr.High); ok {
			if a.of(instr).note(sized{asCapacity, length}, changed); isConstant {
				a.of(instr).note(sized{asLength, high}, changed)
			}
		}
	case *ssa.Extract:
		if next, ok := instr.Tuple.(*ssa.Next); ok && next.IsString && instr.Index == 1 {
			a.of(instr).grows, a.of(instr).counts = true, true
		}
	case *ssa.Call:
		a.seedCall(instr, changed)
	}
}

func (a *analysis) seedCall(call *ssa.Call, changed bool) {
	n, path := a.of(call), a.library(call.Common())
	for _, callee := range a.callees(call.Common()) {
		for _, param := range callee.Params {
			a.of(param).changed = a.of(param).changed || changed && !hasLength(param.Type())
		}
	}
	measures := builtin(call.Common()) == "len" || builtin(call.Common()) == "copy"
	for _, arg := range call.Call.Args {
		text, isText := textOf(arg)
		measures = measures || path != "" && !isText && hasLength(arg.Type()) && types.Identical(call.Type(), types.Typ[types.Int])
		if isText && path == "regexp" {
			n.note(sized{asValue, int64(len(text))}, changed)
			for _, match := range repetitions.FindAllStringSubmatch(text, -1) {
				count, _ := strconv.ParseInt(match[1], 10, 32)
				n.note(sized{asValue, count}, changed)
			}
		}
	}
	if measures || path == "sync/atomic" && !isContainer(call.Type()) {
		n.grows, n.counts = true, true
	}
}

// measure passes constants between the sizes of containers and plain numbers.
func (a *analysis) measure(instr ssa.Instruction) (news bool) {
	move := func(from, to ssa.Value, was, becomes role) {
		sizes := facts{constants: a.of(from).constants}
		news = a.of(to).absorb(&sizes, func(c sized) (sized, bool) { return sized{becomes, c.n}, c.role == was }) || news
	}
	switch instr := instr.(type) {
	case *ssa.MakeSlice:
		move(instr.Len, instr, asValue, asLength)
		move(instr.Cap, instr, asValue, asCapacity)
	case *ssa.Call:
		if name := builtin(instr.Common()); name == "len" || name == "cap" {
			if move(instr.Call.Args[0], instr, asLength, asValue); name == "cap" {
				move(instr.Call.Args[0], instr, asCapacity, asValue)
			}
		} else if a.library(instr.Common()) == "sync/atomic" && len(instr.Call.Args) > 0 {
			for _, arg := range instr.Call.Args[1:] {
				move(arg, instr.Call.Args[0], asValue, asValue)
			}
			move(instr.Call.Args[0], instr, asValue, asValue)
		}
	}
	return news
}
