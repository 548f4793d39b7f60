package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// A memo is an unexported variable in which one function keeps what it has worked out, and which no
// other names. To fill it is no side effect, since no later call can tell. That is judged here by
// form: either it is a map from all the function's arguments to its result, or a list whose elements
// owe nothing to them. The native run then confirms that a second call gives the same, and changes nothing.
// It can do so only for the variables of the module itself.
type memo struct {
	filler *ssa.Function
	// writes change it. Keys and kept are what they put in, and found what the function takes out.
	writes            []ssa.Instruction
	keys, kept, found []ssa.Value
}

type memosKey struct{ pkg *ssa.Package }

func memosOf(prog *load.Program, pkg *ssa.Package) map[*ssa.Global]*memo {
	return load.Remember(prog, memosKey{pkg}, func() map[*ssa.Global]*memo {
		prog.Build(pkg.Pkg)
		uses, memos := map[*ssa.Global][]ssa.Instruction{}, map[*ssa.Global]*memo{}
		for _, fn := range functionsOf(pkg) {
			if isInitial(fn) || prog.IsInTests(fn.Pos()) {
				continue
			}
			eachOperand(fn, func(instr ssa.Instruction, operand ssa.Value) {
				if g, ok := operand.(*ssa.Global); ok && g.Pkg == pkg && !ast.IsExported(g.Name()) {
					uses[g] = append(uses[g], instr)
				}
			})
		}
		for g, all := range uses {
			m := &memo{filler: all[0].Parent()}
			if !slices.ContainsFunc(all, func(use ssa.Instruction) bool { return use.Parent() != m.filler || !m.admits(use, g) }) && m.isSound() {
				memos[g] = m
			}
		}
		return memos
	})
}

func isMemo(prog *load.Program, g *ssa.Global) bool {
	return !ast.IsExported(g.Name()) && prog.IsOwn(g.Pkg.Pkg) && prog.HasSource(g.Pkg.Pkg) && memosOf(prog, g.Pkg)[g] != nil
}

// MemoWrites returns the instructions by which a function fills variables that only cache its work.
func MemoWrites(prog *load.Program, fn *ssa.Function) (writes []ssa.Instruction) {
	if fn.Pkg == nil || !prog.IsOwn(fn.Pkg.Pkg) || !prog.HasSource(fn.Pkg.Pkg) {
		return nil
	}
	for _, m := range memosOf(prog, fn.Pkg) {
		if m.filler == fn {
			writes = append(writes, m.writes...)
		}
	}
	return writes
}

// admits notes a use of the variable, and reports whether it is one that a memo has.
func (m *memo) admits(use ssa.Instruction, g *ssa.Global) bool {
	switch use := use.(type) {
	case *ssa.UnOp:
		return use.Op == token.MUL && !slices.ContainsFunc(*use.Referrers(), func(next ssa.Instruction) bool { return !m.admitsOfContent(next, use) })
	case *ssa.Store:
		_, isNew := use.Val.(*ssa.MakeMap)
		m.writes = append(m.writes, use)
		return use.Addr == g && (isNew || builtinOf(use.Val) == "append")
	}
	return m.admitsOfContent(use, g)
}

func (m *memo) admitsOfContent(use ssa.Instruction, content ssa.Value) bool {
	switch use := use.(type) {
	case *ssa.BinOp:
		return true
	case *ssa.Lookup:
		m.found = append(m.found, use)
		return use.X == content
	case *ssa.MapUpdate:
		m.writes, m.keys, m.kept = append(m.writes, use), append(m.keys, use.Key), append(m.kept, use.Value)
		return use.Map == content
	case *ssa.IndexAddr:
		_, isSlice := content.Type().Underlying().(*types.Slice)
		return isSlice && !slices.ContainsFunc(*use.Referrers(), func(next ssa.Instruction) bool { return !m.admitsOfElement(next, use) })
	case *ssa.Call:
		return len(use.Call.Args) > 0 && use.Call.Args[0] == content && m.admitsCall(use)
	}
	return false
}

func (m *memo) admitsOfElement(use ssa.Instruction, element ssa.Value) bool {
	if store, ok := use.(*ssa.Store); ok {
		m.writes, m.kept = append(m.writes, store), append(m.kept, store.Val)
		return store.Addr == element
	}
	m.found = append(m.found, element)
	return isLoad(use)
}

func (m *memo) admitsCall(call *ssa.Call) bool {
	args, name := call.Call.Args, builtinOf(call)
	if path, method := load.SymbolOf(call.Call.StaticCallee()); path == "sync" {
		name = method
	}
	switch name {
	case "len":
		return !slices.ContainsFunc(*call.Referrers(), func(use ssa.Instruction) bool {
			comparison, ok := use.(*ssa.BinOp)
			return !ok || comparison.Type().Underlying().(*types.Basic).Info()&types.IsBoolean == 0
		})
	case "Map.Load":
		m.found = append(m.found, call)
		return true
	case "append":
		m.kept = append(m.kept, args[1])
	case "Map.Store":
		m.keys, m.kept = append(m.keys, args[1]), append(m.kept, args[2])
	case "Map.LoadOrStore":
		m.keys, m.kept, m.found = append(m.keys, args[1]), append(m.kept, args[2]), append(m.found, call)
	case "clear", "delete", "Map.Clear", "Map.Delete":
	default:
		return false
	}
	m.writes = append(m.writes, call)
	return true
}

func builtinOf(v ssa.Value) string {
	if call, ok := v.(*ssa.Call); ok {
		if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

// isSound reports whether what is kept is the same whichever call comes first.
func (m *memo) isSound() bool {
	fn := m.filler
	if len(m.kept) == 0 || len(m.found) == 0 || fn.Parent() != nil || fn.TypeParams().Len() > 0 {
		return false
	}
	if len(m.keys) == 0 {
		sources := sourcesOf(m.kept...)
		return !slices.ContainsFunc(fn.Params, func(p *ssa.Parameter) bool { return sources[p] })
	}
	for _, key := range m.keys {
		sources := sourcesOf(key)
		if slices.ContainsFunc(fn.Params, func(p *ssa.Parameter) bool { return len(*p.Referrers()) > 0 && (!sources[p] || refers(p.Type())) }) {
			return false
		}
	}
	var results []ssa.Value
	for _, block := range fn.Blocks {
		if end, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok {
			results = append(results, end.Results...)
		}
	}
	returned := sourcesOf(results...)
	return slices.ContainsFunc(m.found, func(v ssa.Value) bool { return returned[v] }) && !slices.ContainsFunc(m.kept, func(v ssa.Value) bool {
		boxed, isBoxed := v.(*ssa.MakeInterface)
		return !returned[v] && (!isBoxed || !returned[boxed.X])
	})
}

// sourcesOf returns some values, and all that they are made from in their function.
func sourcesOf(values ...ssa.Value) map[ssa.Value]bool {
	sources := map[ssa.Value]bool{}
	var visit func(v ssa.Value)
	take := func(instr ssa.Instruction) {
		for _, operand := range instr.Operands(nil) {
			visit(*operand)
		}
	}
	visit = func(v ssa.Value) {
		if v == nil || sources[v] {
			return
		}
		sources[v] = true
		if maker, ok := v.(ssa.Instruction); ok {
			take(maker)
		}
		switch v.(type) {
		case *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice, *ssa.FieldAddr, *ssa.IndexAddr:
			for _, use := range *v.Referrers() {
				if take(use); isAddressOfPart(use) {
					visit(use.(ssa.Value))
				}
			}
		}
	}
	for _, v := range values {
		visit(v)
	}
	return sources
}

func isAddressOfPart(instr ssa.Instruction) bool {
	switch instr.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	}
	return false
}
