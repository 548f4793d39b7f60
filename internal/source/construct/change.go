package construct

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// use is an exported function or method that takes a type.
type use struct{ fn *ssa.Function }

// usesOf returns all but the decoders, or nil if the type has no exported method.
func usesOf(prog *load.Program, t *types.Named) (uses []use) {
	for selection := range prog.SSA.MethodSets.MethodSet(types.NewPointer(t)).Methods() {
		if fn := prog.Method(selection); fn != nil && selection.Obj().Exported() && !isDecoder(selection.Obj()) {
			uses = append(uses, use{fn})
		}
	}
	for _, fn := range exported(prog, t) {
		if len(uses) > 0 && slices.ContainsFunc(slices.Collect(fn.Signature().Params().Variables()), func(p *types.Var) bool { return story.NamedOf(p.Type()) == t }) {
			uses = append(uses, use{prog.SSA.FuncValue(fn)})
		}
	}
	return uses
}

// isDecoder reports whether a method is one by which a library fills a variable with a whole new value.
func isDecoder(method types.Object) bool {
	fn, ok := method.(*types.Func)
	if !ok || fn.Signature().Recv() == nil || fn.Signature().Params().Len() == 0 || fn.Signature().Results().String() != "(error)" && fn.Signature().Results().String() != "(err error)" {
		return false
	}
	return strings.HasPrefix(fn.Name(), "Unmarshal") || fn.Name() == "Scan" || fn.Name() == "GobDecode" || fn.Name() == "Set" && parses(fn)
}

// changes reports whether the function may change a value that it is given.
func (u use) changes(prog *load.Program, t *types.Named) bool {
	if prog.Body(u.fn) == nil {
		return true
	}
	w := &writes{prog: prog, subject: t, seen: map[part]bool{}}
	return slices.ContainsFunc(u.fn.Params, func(p *ssa.Parameter) bool { return story.NamedOf(p.Type()) == t && w.to(part{Value: p}) })
}

// part is a value, or something that leads into its memory.
type part struct {
	ssa.Value
	// ofCopy marks an address within a copy, which shares only what it points to.
	ofCopy bool
}

// writes follows the parts of a value into static calls and closures, but not back out of them.
type writes struct {
	prog    *load.Program
	subject *types.Named
	seen    map[part]bool
}

func (w *writes) to(p part) bool {
	if _, isBasic := p.Type().Underlying().(*types.Basic); isBasic || w.seen[p] || p.Referrers() == nil {
		return false
	}
	w.seen[p] = true
	return slices.ContainsFunc(*p.Referrers(), func(instr ssa.Instruction) bool { return w.by(instr, p) })
}

func (w *writes) by(instr ssa.Instruction, p part) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		if instr.Addr == p.Value {
			return !p.ofCopy && !initialises(instr)
		}
		variable, isLocal := instr.Addr.(*ssa.Alloc)
		_, isParam := p.Value.(*ssa.Parameter)
		return isLocal && !p.ofCopy && (isParam || story.NamedOf(p.Type()) == w.subject) && w.to(part{variable, true})
	case *ssa.MapUpdate:
		return instr.Map == p.Value
	case *ssa.MakeClosure:
		return w.to(part{instr.Fn.(*ssa.Function).FreeVars[slices.Index(instr.Bindings, p.Value)], p.ofCopy})
	case *ssa.MakeInterface:
		// What takes a part by its methods, as package heap does, is likely to change it.
		_, isPointer := p.Type().Underlying().(*types.Pointer)
		return isPointer && !p.ofCopy && story.NamedOf(p.Type()) != w.subject && !instr.Type().Underlying().(*types.Interface).Empty() ||
			!p.ofCopy && w.to(part{Value: instr})
	case ssa.CallInstruction:
		// A pointer's wrapper of a method first passes it through this.
		if instr.Common().Value.Name() == "ssa:wrapnilchk" {
			return w.to(part{instr.Value(), p.ofCopy})
		}
		return w.byCall(instr.Common(), p)
	case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice, *ssa.Phi, *ssa.ChangeType:
		return w.to(part{instr.(ssa.Value), p.ofCopy})
	case *ssa.UnOp, *ssa.Field, *ssa.Index, *ssa.Lookup, *ssa.Range, *ssa.Next, *ssa.Extract:
		return w.to(part{Value: instr.(ssa.Value)})
	}
	return false
}

func (w *writes) byCall(call *ssa.CallCommon, p part) bool {
	at := slices.Index(call.Args, p.Value)
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return at == 0 && !p.ofCopy && slices.Contains([]string{"copy", "delete", "clear"}, builtin.Name())
	}
	callee := call.StaticCallee()
	if callee == nil || at < 0 || callee.Object() != nil && isDecoder(callee.Object()) && story.NamedOf(p.Type()) == w.subject {
		return false
	}
	path, name := load.SymbolOf(callee)
	isStandard := path != "" && w.prog.IsStandard(load.Owner(callee))
	receiver, _, _ := strings.Cut(name, ".")
	switch _, isPointer := p.Type().Underlying().(*types.Pointer); {
	case types.IsInterface(p.Type()):
		return library.Fills.Covers(path, name)
	case isStandard && (at > 0 || library.Inert.Covers(path, receiver)):
		return false
	case w.prog.Body(callee) == nil:
		return isPointer && !p.ofCopy && !library.OnlyReads.Covers(path, name)
	}
	return w.to(part{callee.Params[at], p.ofCopy})
}

// initialises reports whether a store sets a field that has just been found nil.
func initialises(store *ssa.Store) bool {
	field, isField := store.Addr.(*ssa.FieldAddr)
	before := store.Block().Preds
	if !isField || len(before) != 1 {
		return false
	}
	branch, ok := before[0].Instrs[len(before[0].Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	test, ok := branch.Cond.(*ssa.BinOp)
	if !ok || (test.Op == token.EQL) != (before[0].Succs[0] == store.Block()) {
		return false
	}
	read, isRead := test.X.(*ssa.UnOp)
	null, isConst := test.Y.(*ssa.Const)
	if !isRead || !isConst || !null.IsNil() {
		return false
	}
	tested, ok := read.X.(*ssa.FieldAddr)
	return ok && tested.X == field.X && tested.Field == field.Field
}
