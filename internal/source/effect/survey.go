package effect

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Survey returns a function's signature and the summary of the code at its entry.
// They are found together, since the code decides what is passed in interfaces, and
// what is passed adds to the code that can run.
func Survey(prog *load.Program, fn *types.Func, entry *ssa.Function) (value.Signature, Summary) {
	return SurveyWith(prog, fn, entry, nil)
}

// SurveyWith is Survey, for rows that make some values by calls, and the zones of times too. Each such
// call must be one that [OnlyComputes].
func SurveyWith(prog *load.Program, fn *types.Func, entry *ssa.Function, constructions input.Constructions) (value.Signature, Summary) {
	w := newWalker(prog, fn.Pkg())
	w.add(w.taskOf(entry, calling))
	w.drain()
	signature, passed := w.addPassed(fn, constructions)
	for _, called := range input.Called(fn, &signature) {
		w.summary.Traits |= summaryOf(prog, w.home, prog.SSA.FuncValue(called)).Traits
	}
	if w.drain(); w.summary.Effect != reason.None {
		w.summary.Fences, w.summary.Unfenced = fence(prog, w.home, entry, passed)
	}
	return signature, w.summary
}

// OnlyComputes reports whether a function that takes plain data has no effect, and always gives the same.
func OnlyComputes(prog *load.Program, home *types.Package, fn *ssa.Function) bool {
	summary := summaryOf(prog, home, fn)
	return summary.Effect == reason.None && !summary.Unordered
}

type summaryKey struct {
	home *types.Package
	fn   *ssa.Function
}

func summaryOf(prog *load.Program, home *types.Package, fn *ssa.Function) Summary {
	return load.Remember(prog, summaryKey{home, fn}, func() Summary {
		w := newWalker(prog, home)
		w.add(w.taskOf(fn, calling))
		w.findsEffect()
		return w.summary
	})
}

// Reaches reports whether Survey would find an effect, and stops at the first.
func Reaches(prog *load.Program, fn *types.Func, entry *ssa.Function) bool {
	w := newWalker(prog, fn.Pkg())
	if w.add(w.taskOf(entry, calling)); !w.findsEffect() {
		w.addPassed(fn, nil)
	}
	return w.findsEffect()
}

// addPassed adds the methods of the types that are passed to a function which has been walked.
func (w *walker) addPassed(fn *types.Func, constructions input.Constructions) (value.Signature, []types.Type) {
	usage := w.usage()
	usage.Constructions, usage.Zones = constructions, constructions != nil && w.summary.Traits&library.ShowsOffset != 0
	if constructions != nil {
		usage.Calendar = w.summary.Traits&library.Calendar != 0
		usage.Masks = masksIn(w.prog, w.prog.Named(w.home))
	}
	signature := input.SignatureOf(fn, w.prog.Sizes, usage)
	passed := input.Passed(&signature, w.home)
	for _, t := range passed {
		w.methods(t)
	}
	return signature, passed
}

// usage reads the functions of the home package that have been walked.
func (w *walker) usage() input.Usage {
	usage := input.Usage{Neighbours: w.neighbours(), HasEffects: func(t types.Type) bool {
		apart := newWalker(w.prog, w.home)
		apart.methods(t)
		return apart.findsEffect()
	}}
	for _, t := range w.queue {
		if t.owner != w.home || w.prog.IsInPlayers(t.fn.Pos()) {
			continue
		}
		for _, block := range t.fn.Blocks {
			for _, instr := range block.Instrs {
				note(&usage, instr)
			}
		}
	}
	return usage
}

func note(usage *input.Usage, instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.TypeAssert:
		usage.Asserted = append(usage.Asserted, instr.AssertedType)
	case *ssa.MakeInterface:
		usage.Boxed = append(usage.Boxed, instr.X.Type())
	case *ssa.Call:
		if sought := soughtError(instr.Common()); sought != nil {
			usage.Asserted = append(usage.Asserted, sought)
		}
	case *ssa.UnOp:
		if global, ok := instr.X.(*ssa.Global); ok && isError(instr.Type()) {
			if sentinel, ok := global.Object().(*types.Var); ok && !slices.Contains(usage.Sentinels, sentinel) {
				usage.Sentinels = append(usage.Sentinels, sentinel)
			}
		}
	}
}

// soughtError returns the type that a call of errors.As or errors.AsType looks for, or nil.
func soughtError(call *ssa.CallCommon) types.Type {
	callee := call.StaticCallee()
	if callee == nil || load.Owner(callee) == nil || load.Owner(callee).Path() != "errors" {
		return nil
	}
	switch load.NameOf(callee) {
	case "AsType":
		return callee.Signature.Results().At(0).Type()
	case "As":
		if target, ok := call.Args[1].(*ssa.MakeInterface); ok {
			if pointer, ok := target.X.Type().Underlying().(*types.Pointer); ok {
				return pointer.Elem()
			}
		}
	}
	return nil
}

// neighbours returns the home package's imports from its own module, by path.
func (w *walker) neighbours() (found []*types.Package) {
	pkg := w.prog.Named(w.home)
	for _, imported := range w.home.Imports() {
		if pkg != nil && strings.HasPrefix(imported.Path()+"/", pkg.ModulePath+"/") && w.prog.HasSource(imported) {
			found = append(found, imported)
		}
	}
	slices.SortFunc(found, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return found
}

// PollsContext reports whether a select only looks whether contexts are done.
func PollsContext(instr *ssa.Select) bool {
	return !instr.Blocking && !slices.ContainsFunc(instr.States, func(state *ssa.SelectState) bool {
		call, ok := state.Chan.(*ssa.Call)
		return !ok || !call.Call.IsInvoke() || call.Call.Method.FullName() != "(context.Context).Done"
	})
}
