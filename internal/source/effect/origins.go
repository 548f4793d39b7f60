package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// origins says where the package variables that one package mentions get their values.
type origins struct {
	// setters are the initialisers' own instructions that may change each variable,
	// themselves or through the functions that they call.
	setters map[*ssa.Global][]ssa.Instruction
	// changed holds the variables that other functions may change.
	changed map[*ssa.Global]bool
}

type originsKey struct{ pkg *ssa.Package }

func originsOf(prog *load.Program, pkg *ssa.Package) *origins {
	return load.Remember(prog, originsKey{pkg}, func() *origins { return findOrigins(prog, pkg) })
}

func findOrigins(prog *load.Program, pkg *ssa.Package) *origins {
	prog.Build(pkg.Pkg)
	o := &origins{setters: map[*ssa.Global][]ssa.Instruction{}, changed: map[*ssa.Global]bool{}}
	initialiser := pkg.Func("init")
	for _, fn := range functionsOf(pkg) {
		if prog.IsInTests(fn.Pos()) {
			continue
		}
		eachOperand(fn, func(instr ssa.Instruction, operand ssa.Value) {
			if g, ok := operand.(*ssa.Global); ok && fn != initialiser && !isInit(fn) && !keepsCode(instr, g) {
				o.changed[g] = true
			}
		})
	}
	eachOperand(initialiser, func(root ssa.Instruction, operand ssa.Value) {
		if fn, ok := operand.(*ssa.Function); ok && isInit(fn) {
			// One init often sets several numbers and texts, each from a source of its own.
			o.addSetters(prog, root, fn, func(g *ssa.Global) bool { return !isBasic(g) })
			eachOperand(fn, func(inner ssa.Instruction, operand ssa.Value) { o.addSetters(prog, inner, operand, isBasic) })
		} else if _, calls := root.(*ssa.Call); calls || !ok {
			// A function that is only stored does not run yet.
			o.addSetters(prog, root, operand, func(*ssa.Global) bool { return true })
		}
	})
	return o
}

// addSetters notes an instruction under the wanted variables that it may set through one of its operands.
func (o *origins) addSetters(prog *load.Program, root ssa.Instruction, operand ssa.Value, isWanted func(*ssa.Global) bool) {
	seen := map[ssa.Value]bool{}
	var visit func(instr ssa.Instruction, operand ssa.Value)
	visit = func(instr ssa.Instruction, operand ssa.Value) {
		switch operand := operand.(type) {
		case *ssa.Global:
			if !seen[operand] && isWanted(operand) && (writes(prog, instr, operand) || instr == root && !isLoad(instr)) {
				o.setters[operand], seen[operand] = append(o.setters[operand], root), true
			}
		case *ssa.Function:
			if !seen[operand] && load.Owner(operand) == root.Parent().Pkg.Pkg {
				seen[operand] = true
				eachOperand(operand, visit)
			}
		}
	}
	visit(root, operand)
}

func isBasic(g *ssa.Global) bool {
	_, ok := g.Type().(*types.Pointer).Elem().Underlying().(*types.Basic)
	return ok
}

// StartsAlike reports whether a number, text or flag is sure to start with the same value in every run.
func StartsAlike(prog *load.Program, g *ssa.Global) bool {
	if !isBasic(g) || prog.IsStandard(g.Pkg.Pkg) || !prog.HasSource(g.Pkg.Pkg) {
		return false
	}
	w := newWalker(prog, nil)
	w.variable(g)
	return !w.findsEffect() && !w.summary.Unordered
}

func isLoad(instr ssa.Instruction) bool {
	load, ok := instr.(*ssa.UnOp)
	return ok && load.Op == token.MUL
}

func isInit(fn *ssa.Function) bool {
	return fn.Parent() == nil && strings.HasPrefix(fn.Name(), "init#")
}

// functionsOf returns all that a package declares, closures too, in no order.
func functionsOf(pkg *ssa.Package) (all []*ssa.Function) {
	for _, member := range pkg.Members {
		switch member := member.(type) {
		case *ssa.Function:
			all = append(all, member)
		case *ssa.Type:
			if named, ok := member.Type().(*types.Named); ok {
				for method := range named.Methods() {
					all = append(all, pkg.Prog.FuncValue(method))
				}
			}
		}
	}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].AnonFuncs...)
	}
	return all
}

func eachOperand(fn *ssa.Function, visit func(ssa.Instruction, ssa.Value)) {
	var operands []*ssa.Value
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			operands = instr.Operands(operands[:0])
			for _, operand := range operands {
				visit(instr, *operand)
			}
		}
	}
}

// keepsCode reports whether an instruction, and all that flows from it, can put no
// new function or interface in what v refers to.
func keepsCode(instr ssa.Instruction, v ssa.Value) bool {
	if _, iterates := v.(*ssa.Range); !iterates && isFlat(v.Type()) {
		return true
	}
	switch instr := instr.(type) {
	case *ssa.BinOp:
		return true
	case *ssa.Call:
		builtin, ok := instr.Call.Value.(*ssa.Builtin)
		return ok && builtin.Name() == "len" || calls(instr, library.Caches)
	case *ssa.Defer:
		return calls(instr, library.Caches)
	case *ssa.UnOp, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Field, *ssa.Index, *ssa.Slice, *ssa.Lookup, *ssa.Range, *ssa.Next, *ssa.Extract:
		part := instr.(ssa.Value)
		return !slices.ContainsFunc(*part.Referrers(), func(use ssa.Instruction) bool { return !keepsCode(use, part) })
	}
	return false
}

// isFlat reports whether a copy of a value shares no place for code with it.
func isFlat(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Signature, *types.Interface:
		return true
	case *types.Struct, *types.Array:
		return !slices.ContainsFunc(parts(t), func(part types.Type) bool { return !isFlat(part) })
	}
	return !holdsCode(t, map[types.Type]bool{})
}

// variable walks the code that gives a package variable its value. That finds the
// functions which it holds, and any clock or environment that went into it.
func (w *walker) variable(g *ssa.Global) {
	if w.traced[g] {
		return
	}
	if w.traced[g] = true; isMemo(w.prog, g) {
		w.summary.Memos = append(w.summary.Memos, value.Memo{Name: g.Pkg.Pkg.Path() + "." + g.Name(), HasSites: g.Pkg.Pkg == w.home})
	}
	for _, pkg := range w.canName(g) {
		w.follow(w.settersOf(g, pkg))
	}
}

type settersKey struct {
	g  *ssa.Global
	in *ssa.Package
}

// settersOf returns the trail of what one package does to a variable.
func (a *atlas) settersOf(g *ssa.Global, in *ssa.Package) *trail {
	return load.Remember(a.prog, settersKey{g, in}, func() *trail {
		return a.read(func(r *reader) {
			o, mixed := originsOf(a.prog, in), map[ssa.Instruction]bool{}
			if o.changed[g] && !isMemo(a.prog, g) && holdsCode(g.Type().(*types.Pointer).Elem(), map[types.Type]bool{}) {
				r.found(reason.CallsVariable)
			}
			for _, setter := range o.setters[g] {
				r.ingredient(setter, mixed)
			}
		})
	})
}

// canName returns the packages that could set a variable. One that holds plain data
// is taken to be set by its own package or the target's.
func (w *walker) canName(g *ssa.Global) []*ssa.Package {
	packages := []*ssa.Package{g.Pkg}
	if !ast.IsExported(g.Name()) || w.home == nil {
		return packages
	}
	code := holdsCode(g.Type(), map[types.Type]bool{})
	seen := map[*types.Package]bool{g.Pkg.Pkg: true}
	var visit func(pkg *types.Package)
	visit = func(pkg *types.Package) {
		if seen[pkg] || w.prog.IsStandard(pkg) || !code && pkg != w.home {
			return
		}
		if seen[pkg] = true; w.prog.HasSource(pkg) && slices.Contains(pkg.Imports(), g.Pkg.Pkg) {
			packages = append(packages, w.prog.SSA.Package(pkg))
		}
		for _, imported := range pkg.Imports() {
			visit(imported)
		}
	}
	visit(w.home)
	return packages
}

// ingredient reads an instruction of a package's initialiser, with those that make
// its operands, those that fill what it makes, and in an init function the branches before it.
func (r *reader) ingredient(instr ssa.Instruction, mixed map[ssa.Instruction]bool) {
	if mixed[instr] {
		return
	}
	mixed[instr] = true
	r.instruction(instr, starting)
	for _, operand := range instr.Operands(nil) {
		if maker, ok := (*operand).(ssa.Instruction); ok {
			r.ingredient(maker, mixed)
		}
	}
	if isFilledLater(instr) {
		for _, use := range *instr.(ssa.Value).Referrers() {
			r.ingredient(use, mixed)
		}
	}
	// A variable that is declared as a && b takes its value by way of branches too.
	if _, joins := instr.(*ssa.Phi); joins && !isInit(instr.Parent()) {
		r.branchesBetween(instr.Block().Idom(), instr.Block(), mixed)
	}
	if isInit(instr.Parent()) {
		for _, earlier := range instr.Block().Preds {
			r.ingredient(earlier.Instrs[len(earlier.Instrs)-1], mixed)
		}
	}
}

// branchesBetween reads those that decide the way from one block to a later one.
func (r *reader) branchesBetween(from, to *ssa.BasicBlock, mixed map[ssa.Instruction]bool) {
	for _, earlier := range to.Preds {
		if branch := earlier.Instrs[len(earlier.Instrs)-1]; !mixed[branch] {
			if r.ingredient(branch, mixed); earlier != from {
				r.branchesBetween(from, earlier, mixed)
			}
		}
	}
}

// isFilledLater reports whether the users of what an instruction makes may change it.
func isFilledLater(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Alloc, *ssa.MakeMap, *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	case ssa.Value:
		return isInit(instr.Parent()) && instr.Referrers() != nil && refers(instr.Type())
	}
	return false
}
