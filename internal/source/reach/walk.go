package reach

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Runs describes the runs of one function.
type Runs struct {
	Entry *ssa.Function
	// Passed are the types that its arguments have in interfaces.
	Passed []types.Type
	// Called are the functions that make its arguments and look at its results.
	Called []*types.Func
	// IsFenced reports whether native runs stop before the call at a position.
	IsFenced func(token.Pos) bool
	// Entered is true of at least the functions that the interpreter ran.
	Entered func(*ssa.Function) bool
}

// Follow returns what some runs in a package can have entered, or nil if that is not known.
func Follow(prog *load.Program, home *types.Package, runs Runs) *Set {
	w := newWalk(prog, prog.IsOwn, runs)
	w.add(runs.Entry, natively)
	for _, t := range runs.Passed {
		w.box(t)
	}
	for _, fn := range runs.Called {
		w.add(prog.SSA.FuncValue(fn), natively)
	}
	set := w.finish()
	for _, pkg := range below(prog, home) {
		if !prog.IsOwn(pkg) {
			continue
		}
		atStart := load.Remember(prog, startUpKey{pkg}, func() *Set { return startUp(prog, pkg, prog.IsOwn).finish() })
		if atStart == nil || set == nil {
			return nil
		}
		set.Join(atStart)
	}
	return set
}

type startUpKey struct{ pkg *types.Package }

// below returns a package and all that it imports, but for the standard library.
func below(prog *load.Program, home *types.Package) []*types.Package {
	all, seen := []*types.Package{home}, map[*types.Package]bool{home: true}
	for i := 0; i < len(all); i++ {
		for _, imported := range all[i].Imports() {
			if !seen[imported] && !prog.IsStandard(imported) {
				all, seen[imported] = append(all, imported), true
			}
		}
	}
	return all
}

// startUp begins the walk of a package's initialiser, at which no fence is up.
func startUp(prog *load.Program, pkg *types.Package, isOwn func(*types.Package) bool) *walk {
	w := newWalk(prog, isOwn, Runs{IsFenced: func(token.Pos) bool { return false }})
	if w.isLost = !prog.HasSource(pkg); !w.isLost {
		w.add(prog.SSA.Package(pkg).Func("init"), natively)
	}
	return w
}

// manner says how a function can come to run. A greater one leads to more.
type manner uint8

const (
	// asInterpreted is only where the interpreter has been, and natively is by any input.
	asInterpreted manner = iota + 1
	natively
)

type walk struct {
	Runs
	prog *load.Program
	// isOwn picks the packages whose bodies are followed.
	isOwn func(*types.Package) bool

	queue []*ssa.Function
	seen  map[*ssa.Function]manner
	boxed map[types.Type]bool
	// isLost says that some code has no body to follow.
	isLost bool
}

func newWalk(prog *load.Program, isOwn func(*types.Package) bool, runs Runs) *walk {
	return &walk{Runs: runs, prog: prog, isOwn: isOwn, seen: map[*ssa.Function]manner{}, boxed: map[types.Type]bool{}}
}

func (w *walk) add(fn *ssa.Function, how manner) {
	if fn != nil && w.seen[fn] < how {
		w.seen[fn], w.queue = how, append(w.queue, fn)
	}
}

// finish walks what has been added, and all that it leads to. It returns nil if the walk is lost.
func (w *walk) finish() *Set {
	set := &Set{}
	for ; len(w.queue) > 0; w.queue = w.queue[1:] {
		fn := w.queue[0]
		if owner := load.Owner(fn); owner != nil && !w.isOwn(owner) {
			for _, t := range fn.TypeArgs() {
				w.box(t)
			}
			continue
		}
		set.addFunc(w.prog, fn)
		blocks := w.prog.Body(fn)
		w.isLost = w.isLost || blocks == nil
		for _, block := range blocks {
			for _, instr := range block.Instrs {
				w.instruction(instr, w.seen[fn])
			}
		}
	}
	if w.isLost {
		return nil
	}
	return set
}

// addFunc adds the declaration that holds a function, if it has source.
func (s *Set) addFunc(prog *load.Program, fn *ssa.Function) {
	outermost := fn
	for outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	name := outermost.Name()
	if declared, ok := outermost.Object().(*types.Func); ok {
		name = declared.Origin().Name()
	}
	if load.Owner(fn) != nil && fn.Pos().IsValid() {
		s.Add(prog.Fset.File(fn.Pos()).Name(), name)
	}
}

func (w *walk) instruction(instr ssa.Instruction, how manner) {
	var guarded *ssa.Value
	switch instr := instr.(type) {
	case *ssa.MakeInterface:
		w.box(instr.X.Type())
	case ssa.CallInstruction:
		if callee, ok := instr.Common().Value.(*ssa.Function); ok && (how == asInterpreted || w.IsFenced(instr.Pos())) {
			if guarded = &instr.Common().Value; w.Entered(callee) {
				w.add(callee, asInterpreted)
			}
		}
	}
	var operands [8]*ssa.Value
	for _, operand := range instr.Operands(operands[:0]) {
		if fn, ok := (*operand).(*ssa.Function); ok && operand != guarded {
			w.add(fn, natively)
		}
	}
}

// box adds the methods of a type, and of all that reflection can get to from it.
func (w *walk) box(t types.Type) {
	if t = types.Unalias(t); w.boxed[t] {
		return
	}
	w.boxed[t] = true
	switch t := t.(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			w.box(arg)
		}
		if pkg := t.Obj().Pkg(); pkg == nil || !w.isOwn(pkg) {
			return
		}
		w.box(t.Underlying())
		for selection := range w.prog.SSA.MethodSets.MethodSet(types.NewPointer(t)).Methods() {
			w.add(w.prog.Method(selection), natively)
			w.box(selection.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			w.box(field.Type())
		}
	case *types.Signature:
		w.box(t.Params())
		w.box(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			w.box(v.Type())
		}
	case *types.Map:
		w.box(t.Key())
		w.box(t.Elem())
	case interface{ Elem() types.Type }:
		w.box(t.Elem())
	}
}
