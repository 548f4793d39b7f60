package effect

import (
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// excused reports whether the code around an instruction shows that the standard
// function which it calls, or the value which it puts in an interface, is harmless.
func excused(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.MakeInterface:
		return isConsole(instr)
	case *ssa.UnOp:
		return comparesLocal(instr)
	case *ssa.Store:
		return setsDialer(instr)
	case *ssa.MakeClosure:
		return !slices.ContainsFunc(*instr.Referrers(), func(use ssa.Instruction) bool { return !setsDialer(use) }) && len(*instr.Referrers()) > 0
	case *ssa.Call:
		switch traits, args := library.TraitsOf(load.SymbolOf(instr.Call.StaticCallee())), instr.Call.Args; {
		case traits&library.PrintsToWriter != 0:
			return isConsole(args[0])
		case traits&library.ZoneByLayout != 0:
			layout, ok := args[0].(*ssa.Const)
			return ok && !zoneInLayout.MatchString(constant.StringVal(layout.Value))
		case traits&library.MakesLocal != 0:
			return !slices.ContainsFunc(*instr.Referrers(), func(use ssa.Instruction) bool { return !ignoresZone(use) })
		}
		return IsStopwatch(instr)
	}
	return false
}

// setsDialer reports whether an instruction puts a function where it is called only to make a
// connection. The floor refuses before that.
func setsDialer(instr ssa.Instruction) bool {
	store, ok := instr.(*ssa.Store)
	if !ok {
		return false
	}
	field, ok := store.Addr.(*ssa.FieldAddr)
	_, isFunc := store.Val.Type().Underlying().(*types.Signature)
	if !ok || !isFunc || !hasTrait(field.X.Type(), library.Dials) {
		return false
	}
	_, isLiteral := field.X.(*ssa.Alloc)
	return isLiteral
}

func isNarrowed(t types.Type) bool { return hasTrait(t, library.Narrowed) }

// hasTrait reports whether a library's type, or the one that a pointer points to, has a trait.
func hasTrait(t types.Type, trait library.Trait) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && trait.Covers(library.Symbol(named.Obj()))
}

// isApart reports whether a function is a literal by which a player has a facility run the user's start-up code.
func isApart(prog *load.Program, fn *ssa.Function) bool {
	if fn.Parent() == nil || !prog.IsInPlayers(fn.Pos()) {
		return false
	}
	uses := *fn.Referrers()
	if len(uses) == 1 {
		if closure, ok := uses[0].(*ssa.MakeClosure); ok {
			uses = *closure.Referrers()
		}
	}
	return slices.ContainsFunc(uses, func(use ssa.Instruction) bool {
		call, ok := use.(*ssa.Call)
		return ok && strings.HasSuffix(call.Call.Value.Name(), "ApartNatively")
	})
}

// comparesLocal reports whether an instruction reads time.Local only to compare the pointer.
func comparesLocal(read *ssa.UnOp) bool {
	g, ok := read.X.(*ssa.Global)
	return ok && g.String() == "time.Local" && !slices.ContainsFunc(*read.Referrers(), func(use ssa.Instruction) bool {
		_, compares := use.(*ssa.BinOp)
		return !compares
	})
}

var zoneInLayout = regexp.MustCompile(`MST|[Z-]07`)

// ignoresZone reports whether a time is only passed to a method that shows nothing of its zone.
func ignoresZone(use ssa.Instruction) bool {
	call, ok := use.(*ssa.Call)
	return ok && calls(call, library.ZoneFree) && call.Call.Signature().Recv() != nil
}

// calls reports whether a call is of a library function with a trait.
func calls(call ssa.CallInstruction, trait library.Trait) bool {
	return trait.Covers(load.SymbolOf(call.Common().StaticCallee()))
}

// isConsole reports whether a value is a writer that nobody reads, such as os.Stdout, as
// itself or as a mere writer.
func isConsole(v ssa.Value) bool {
	if boxed, ok := v.(*ssa.MakeInterface); ok && types.TypeString(boxed.Type(), nil) == "io.Writer" {
		v = boxed.X
	}
	read, ok := v.(*ssa.UnOp)
	if !ok || read.Op != token.MUL {
		return false
	}
	g, ok := read.X.(*ssa.Global)
	return ok && library.Console.Covers(g.Pkg.Pkg.Path(), g.Name())
}

// ShowsAddress reports whether a conversion turns a pointer into a number that is
// used for more than comparing it with another.
func ShowsAddress(conversion *ssa.Convert) bool {
	isAddress := func(v ssa.Value) bool {
		c, ok := v.(*ssa.Convert)
		return ok && c.X.Type().Underlying() == types.Typ[types.UnsafePointer] && c.Type().Underlying() == types.Typ[types.Uintptr]
	}
	return isAddress(conversion) && slices.ContainsFunc(*conversion.Referrers(), func(use ssa.Instruction) bool {
		op, ok := use.(*ssa.BinOp)
		return !ok || !isAddress(op.X) || !isAddress(op.Y) || op.Type().Underlying() == types.Typ[types.Uintptr]
	})
}
