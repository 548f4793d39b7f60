// Package flags lets a story set the flags of a command whose Run function it calls, as with
// cobra, and the writer that the command prints to.
package flags

import (
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is a command's flags.
var Facility = &facility.Facility{Controls: controls}

func controls(n *needs.Needs, command types.Type) (steps []*facility.Step) {
	for selection := range types.NewMethodSet(command).Methods() {
		fn := selection.Obj().(*types.Func)
		switch params, results := input.Types(fn.Signature().Params()), input.Types(fn.Signature().Results()); {
		case fn.Name() == "SetOut" && len(params) == 1 && input.LibraryName(params[0]) == "io.Writer":
			steps = append(steps, &facility.Step{Func: fn})
		case fn.Name() == "Flags" && len(results) == 1 && strings.HasSuffix(results[0].String(), "pflag.FlagSet"):
			for _, name := range n.Names(library.Flag) {
				steps = append(steps, set(name))
			}
		}
	}
	return steps
}

func set(name string) *facility.Step {
	const setter = ".Flags().Set"
	spell := func(args []string) string { return args[0] + setter + "(" + strconv.Quote(name) + ", " + args[1] + ")" }
	return &facility.Step{
		Name: name, Label: "Set()",
		Params: []types.Type{types.Typ[types.String]}, Results: []types.Type{types.Universe.Lookup("error").Type()},
		Play:  func(_ facility.Player, args []string) string { return spell(args) },
		Write: func(_ *literal.Scope, _ string, args []string) string { return spell(args) },
		Read: func(call *ast.CallExpr) ([]ast.Expr, bool) {
			command, sets := strings.CutSuffix(types.ExprString(call.Fun), setter)
			if !sets || len(call.Args) != 2 || types.ExprString(call.Args[0]) != strconv.Quote(name) {
				return nil, false
			}
			return []ast.Expr{ast.NewIdent(command), call.Args[1]}, true
		},
	}
}
