package flow

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Limit is a size at which a function may begin to behave in another way.
type Limit struct {
	// At is where a number that grows meets it.
	At ssa.Instruction
	// Size is the first value on its far side. It is 0 for a comparison that no constant marks.
	Size int64
	// Type is set where the limit is that of the number's type, and not a constant. Name is
	// then that of its variable or field, if it has one.
	Type, Name string
	// Compares says that At is a comparison, and Alone that no other constant comes to it.
	Compares, Alone bool
	// Counts says that the number grows by fixed steps, so that only a long input gets there.
	Counts bool
	// Changed says that a changed line has a part in the number, the constant or their meeting.
	Changed bool
}

// Limits returns those of a function and of all that it calls, outside the standard library.
func Limits(prog Program, entry *ssa.Function, isChanged func(token.Pos) bool) []Limit {
	own := func(pkg *types.Package) bool { return !prog.IsStandard(pkg) }
	called := reachable(prog, []*ssa.Function{entry}, own)
	// Start-up code gives variables their constants.
	starts := slices.Clone(called)
	for instr := range Instructions(called) {
		for _, operand := range instr.Operands(nil) {
			if g, ok := (*operand).(*ssa.Global); ok && !slices.Contains(starts[len(called):], g.Pkg.Func("init")) {
				starts = append(starts, g.Pkg.Func("init"))
			}
		}
	}
	homes := map[*types.Package]bool{}
	for _, fn := range starts {
		homes[load.Owner(fn)] = true
	}
	f := finder{analysis: &analysis{graph: newGraph(reachable(prog, starts, func(pkg *types.Package) bool { return homes[pkg] && own(pkg) }), prog.IsStandard), isChanged: isChanged}}
	f.solve()
	called = slices.DeleteFunc(called, load.IsHarness)
	for _, step := range f.steps {
		if slices.Contains(called, step.Parent()) {
			f.addWidth(step, step.Type())
			f.limits[len(f.limits)-1].Name = variableOf(step)
		}
	}
	for instr := range Instructions(called) {
		f.examine(instr)
	}
	return f.limits
}

type finder struct {
	*analysis
	limits []Limit
}

// meet adds a limit for each constant, in some roles, that a value may have. The number is what
// it meets, and size says what that comes to.
func (f *finder) meet(at ssa.Instruction, number *facts, v ssa.Value, size func(int64) int64, roles ...role) {
	constants := f.of(v).constants
	found := slices.DeleteFunc(slices.Collect(maps.Keys(constants)), func(c sized) bool {
		return !slices.Contains(roles, c.role) && (c.role != asPart || roles[0] != asValue)
	})
	slices.SortFunc(found, func(a, b sized) int { return cmp.Or(cmp.Compare(a.n, b.n), cmp.Compare(a.role, b.role)) })
	op, _ := at.(*ssa.BinOp)
	for _, c := range found {
		// Counts start from these, and step by them.
		if max(size(c.n), -size(c.n)) <= 1 {
			continue
		}
		f.limits = append(f.limits, Limit{
			At: at, Size: max(size(c.n), -size(c.n)), Compares: op != nil && isComparison(op.Op), Alone: len(found) == 1 && c.role != asPart,
			Counts: number.counts, Changed: constants[c] || number.changed || f.isChanged(at.Pos()),
		})
	}
}

func itself(n int64) int64 { return n }

func next(n int64) int64 { return n + 1 }

// length is what is known of the length of an input.
var length = facts{grows: true, counts: true}

func (f *finder) examine(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		f.examineOperation(instr)
	case *ssa.Convert:
		// Arithmetic in a narrow type may wrap before its result is widened.
		_, isArithmetic := instr.X.(*ssa.BinOp)
		if from, to := instr.X.Type(), instr.Type(); f.of(instr.X).grows && (bitsOf(to) <= bitsOf(from) || is(to, types.IsUnsigned)) && !types.Identical(from.Underlying(), to.Underlying()) {
			f.addWidth(instr, to)
		} else if f.of(instr.X).grows && isArithmetic && !f.isStep(instr.X) {
			f.addWidth(instr, from)
		}
	case *ssa.IndexAddr:
		f.examineIndex(instr, instr.X, instr.Index)
	case *ssa.Index:
		f.examineIndex(instr, instr.X, instr.Index)
	case *ssa.Slice:
		for _, bound := range []ssa.Value{instr.Low, instr.High} {
			if _, isArray := arrayLength(instr.X.Type()); bound != nil && !isArray {
				f.meet(instr, &length, bound, itself, asValue)
			}
			if bound != nil {
				f.examineIndex(instr, instr.X, bound)
			}
		}
		if mayExceedLength(instr) && f.of(instr.High).grows {
			f.meet(instr, &f.of(instr.High).facts, instr.X, itself, asCapacity)
		}
	case *ssa.Call:
		f.examineCall(instr)
	}
}

func (f *finder) isStep(v ssa.Value) bool {
	return slices.ContainsFunc(f.steps, func(step *ssa.BinOp) bool { return step == v })
}

func (f *finder) examineOperation(op *ssa.BinOp) {
	x, y := &f.of(op.X).facts, &f.of(op.Y).facts
	if hasLength(op.X.Type()) || !x.grows && !y.grows {
		return
	}
	both := &facts{counts: x.counts || y.counts, changed: x.changed || y.changed}
	sizes := [2]func(int64) int64{itself, itself}
	switch op.Op {
	case token.EQL, token.NEQ, token.QUO, token.REM:
	case token.LSS, token.GEQ:
		sizes[0] = next
	case token.LEQ, token.GTR:
		sizes[1] = next
	case token.AND, token.AND_NOT:
		sizes = [2]func(int64) int64{next, next}
	case token.SHR, token.SHL:
		if y.grows {
			f.limits = append(f.limits, Limit{At: op, Size: int64(bitsOf(op.Type())), Counts: y.counts, Changed: y.changed || f.isChanged(op.Pos())})
		} else if op.Op == token.SHR {
			f.meet(op, both, op.Y, func(n int64) int64 { return 1 << min(max(n, 0), 62) }, asValue)
		}
		return
	default:
		return
	}
	for i, operand := range []ssa.Value{op.X, op.Y} {
		// The constants of a number that grows are where it starts, as in a countdown.
		if f.of(operand).grows {
			sizes[i] = itself
		}
		f.meet(op, both, operand, sizes[i], asValue)
	}
	_, isFixed := op.Y.(*ssa.Const)
	if _, isFirst := op.X.(*ssa.Const); isComparison(op.Op) && both.changed && (!isFixed && !isFirst || is(op.X.Type(), types.IsFloat)) {
		f.limits = append(f.limits, Limit{At: op, Compares: true, Alone: true, Changed: true})
	}
}

func (f *finder) examineIndex(at ssa.Instruction, container, index ssa.Value) {
	number := &f.of(index).facts
	if size, isArray := arrayLength(container.Type()); number.grows && isArray {
		f.limits = append(f.limits, Limit{At: at, Size: size, Counts: number.counts, Changed: number.changed || f.of(container).changed || f.isChanged(at.Pos())})
	} else if number.grows {
		f.meet(at, number, container, itself, asLength)
	}
}

func (f *finder) examineCall(call *ssa.Call) {
	args, name, path := call.Call.Args, builtin(call.Common()), f.library(call.Common())
	if path != "" {
		name = load.NameOf(call.Call.StaticCallee())
	}
	var number facts
	for _, arg := range args {
		if _, isConstant := arg.(*ssa.Const); !hasLength(arg.Type()) {
			number.absorb(&f.of(arg).facts, func(c sized) (sized, bool) { return c, false })
		} else if !isConstant {
			number.grows, number.counts = true, true
		}
	}
	for _, arg := range args {
		switch {
		case name == "append" && arg == args[0] && isForked(call):
			f.meet(call, &length, arg, itself, asCapacity)
		case name == "copy":
			f.meet(call, &length, arg, itself, asLength)
		case !number.grows, path == "" && name != "min" && name != "max", strings.HasSuffix(name, "Grow"):
		case path == "strconv" && isWholeWidth(arg):
		case path == "regexp" && isContainer(arg.Type()), !hasLength(arg.Type()) && bitsOf(arg.Type()) > 32:
			f.meet(call, &number, arg, itself, asValue)
		}
	}
	if path == "sync/atomic" && strings.Contains(name, "Add") {
		f.addWidth(call, call.Type())
	}
	if showsTies(path, name, args) {
		f.limits = append(f.limits, Limit{At: call, Size: stableUpTo + 1})
	}
}

// stableUpTo is the length up to which every sort of the standard library keeps ties in order.
const stableUpTo = 12

// showsTies reports whether the order of ties marks a sort off from its other form. Numbers and
// strings that tie are taken to be equal, unless someone has asked for a stable sort of them.
func showsTies(path, name string, args []ssa.Value) bool {
	isStable := library.SortsStably.Covers(path, name)
	if !isStable && !library.Sorts.Covers(path, name) {
		return false
	}
	sorted := args[0]
	if boxing, ok := sorted.(*ssa.MakeInterface); ok {
		sorted = boxing.X
	}
	slice, isSlice := sorted.Type().Underlying().(*types.Slice)
	isPlain := isSlice && is(slice.Elem(), types.IsOrdered) || name == "Sort" && !types.IsInterface(args[0].Type())
	return isPlain == isStable
}

// isWholeWidth reports whether an argument of package strconv is the usual base or size.
func isWholeWidth(arg ssa.Value) bool {
	n, ok := number(arg)
	return ok && (n == 10 || n == 64)
}

// addWidth adds the limit of a type. Its size is 0 where no count could get there.
func (f *finder) addWidth(at ssa.Instruction, t types.Type) {
	limit, bits := Limit{At: at, Type: "a wide type"}, bitsOf(t)
	if basic, ok := t.Underlying().(*types.Basic); ok && bits <= 32 {
		if !is(t, types.IsUnsigned|types.IsFloat) {
			bits--
		}
		limit.Size, limit.Type = 1<<bits, types.Typ[basic.Kind()].Name()
	}
	f.limits = append(f.limits, limit)
}

// variableOf names what a step reads, or is "".
func variableOf(step *ssa.BinOp) string {
	if variable, ok := step.X.(*ssa.Phi); ok {
		return variable.Comment
	}
	if field := loadedField(step.X, 0); field != nil {
		return field.Name()
	}
	return ""
}
