package effect

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/stdlib"
)

// globalEffect says what mentioning a package variable may lead to.
func globalEffect(prog *program.Program, g *ssa.Global) string {
	t := g.Type().(*types.Pointer).Elem()
	switch {
	case isError(t):
		return ""
	case prog.IsStandard(g.Pkg.Pkg):
		return stdlib.Effect(g.Pkg.Pkg.Path(), g.Name())
	case holdsCode(prog, t, map[types.Type]bool{}):
		return "calls through a package variable"
	}
	return ""
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// holdsCode reports whether a value of the type can lead to a function that
// the walk has not seen.
func holdsCode(prog *program.Program, t types.Type, seen map[types.Type]bool) bool {
	if seen[t] || isError(t) || inert[types.TypeString(t, nil)] {
		return false
	}
	seen[t] = true
	switch t.Underlying().(type) {
	case *types.Signature, *types.Interface, *types.Chan:
		return true
	}
	return slices.ContainsFunc(parts(t), func(part types.Type) bool { return holdsCode(prog, part, seen) })
}

// inert are standard types that behave as constants, whatever they hold or
// change inside.
var inert = map[string]bool{
	"regexp.Regexp": true, "strings.Replacer": true, "time.Time": true, "time.Location": true,
	"sync.Once": true, "sync.Mutex": true, "sync.RWMutex": true,
	"encoding/base64.Encoding": true, "encoding/base32.Encoding": true,
}

// writtenGlobal returns the package variable that an instruction may change,
// or nil. It follows addresses within one function; the interpreter sees the
// writes that get past it.
func writtenGlobal(prog *program.Program, instr ssa.Instruction) *ssa.Global {
	switch instr := instr.(type) {
	case *ssa.Store:
		return rootGlobal(instr.Addr)
	case *ssa.MapUpdate:
		return rootGlobal(instr.Map)
	case ssa.CallInstruction:
		call := instr.Common()
		if len(call.Args) > 0 && changesFirstArgument(prog, call) {
			return rootGlobal(call.Args[0])
		}
	}
	return nil
}

func changesFirstArgument(prog *program.Program, call *ssa.CallCommon) bool {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return slices.Contains([]string{"copy", "delete", "clear"}, builtin.Name())
	}
	callee := call.StaticCallee()
	if callee == nil {
		return false
	}
	pointer, ok := call.Args[0].Type().Underlying().(*types.Pointer)
	if !ok || inert[types.TypeString(pointer.Elem(), nil)] {
		return false
	}
	if owner := program.Owner(callee); owner != nil && prog.IsStandard(owner) {
		return owner.Path() != "unicode" && !strings.Contains(callee.Name(), "Load")
	}
	return writesThrough(prog, callee)
}

// writesThrough reports whether a function stores through its first parameter.
func writesThrough(prog *program.Program, fn *ssa.Function) bool {
	for _, block := range prog.Body(fn) {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				if root(instr.Addr) == fn.Params[0] {
					return true
				}
			case *ssa.MapUpdate:
				if root(instr.Map) == fn.Params[0] {
					return true
				}
			}
		}
	}
	return false
}

func rootGlobal(v ssa.Value) *ssa.Global {
	g, _ := root(v).(*ssa.Global)
	return g
}

// root returns the value from which an address or a container was reached.
func root(v ssa.Value) ssa.Value {
	for {
		switch step := v.(type) {
		case *ssa.FieldAddr:
			v = step.X
		case *ssa.IndexAddr:
			v = step.X
		case *ssa.Slice:
			v = step.X
		case *ssa.Lookup:
			v = step.X
		case *ssa.UnOp:
			if step.Op != token.MUL {
				return v
			}
			v = step.X
		default:
			return v
		}
	}
}
