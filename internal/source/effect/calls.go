package effect

import (
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// excused reports whether the code around an instruction shows that the standard
// function which it calls, or the value which it puts in an interface, is harmless.
func excused(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.MakeInterface:
		return isConsole(instr)
	case *ssa.Call:
		callee, args := instr.Call.StaticCallee(), instr.Call.Args
		if callee == nil {
			return false
		}
		switch callee.String() {
		case "time.Now", "time.Since":
			return IsStopwatch(instr)
		case "(*os.File).Write", "(*os.File).WriteString", "log.New", "log/slog.NewTextHandler", "log/slog.NewJSONHandler":
			return isConsole(args[0])
		case "time.Parse":
			layout, ok := args[0].(*ssa.Const)
			return ok && !zoneInLayout.MatchString(constant.StringVal(layout.Value))
		case "time.Unix", "time.UnixMilli", "time.UnixMicro":
			return !slices.ContainsFunc(*instr.Referrers(), func(use ssa.Instruction) bool { return !ignoresZone(use) })
		}
	}
	return false
}

var zoneInLayout = regexp.MustCompile(`MST|[Z-]07`)

func ignoresZone(use ssa.Instruction) bool {
	call, ok := use.(*ssa.Call)
	return ok && call.Call.StaticCallee() != nil && zoneFree.MatchString(call.Call.StaticCallee().String())
}

var zoneFree = regexp.MustCompile(`^\(time\.Time\)\.(UTC|In|Unix.*|Before|After|Equal|Compare|Sub|IsZero)$`)

// isConsole reports whether a value is os.Stdout, os.Stderr or io.Discard, as
// itself or as a mere writer.
func isConsole(v ssa.Value) bool {
	if boxed, ok := v.(*ssa.MakeInterface); ok && types.TypeString(boxed.Type(), nil) == "io.Writer" {
		v = boxed.X
	}
	load, ok := v.(*ssa.UnOp)
	if !ok || load.Op != token.MUL {
		return false
	}
	g, ok := load.X.(*ssa.Global)
	return ok && slices.Contains([]string{"os.Stdout", "os.Stderr", "io.Discard"}, g.String())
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
