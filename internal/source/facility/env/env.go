// Package env supplies the environment variables that code reads by constant names. A test starts
// by emptying them all, and a step sets one.
package env

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is the environment.
var Facility = &facility.Facility{
	Sensor: needs.Sensor{Claims: reason.Environment, Constant: variables},
	Steps:  steps,
	SetUp: facility.SetUp{
		Test: func(scope *literal.Scope, t string, n *needs.Needs) []string {
			return append(emptying(n, func(name string) string { return write(scope, t, name, `""`) }), unsetting(n, scope.Import)...)
		},
		Player: func(p facility.Player, n *needs.Needs) []string {
			return append(emptying(n, func(name string) string { return setenv(p.T, name, `""`) }), p.Trusted(unsetting(n, p.Imports))...)
		},
	},
	Model: &facility.Model{
		Source:   model,
		Calls:    map[string]string{"os.Getenv": "Getenv", "os.LookupEnv": "LookupEnv", "os.Unsetenv": "Unsetenv"},
		Controls: map[string]string{"testing.T.Setenv": "Setenv"},
	},
}

//go:embed model/model.go
var model string

var variables = []library.Key{library.Variable, library.OptionalVariable}

// emptying returns the statements that empty the variables until the test ends.
func emptying(n *needs.Needs, empty func(name string) string) (lines []string) {
	for _, name := range n.Names(variables...) {
		lines = append(lines, empty(name))
	}
	return lines
}

// unsetting returns those that then unset each variable whose absence the code can tell.
func unsetting(n *needs.Needs, imports literal.Imports) (lines []string) {
	for _, name := range n.Names(library.OptionalVariable) {
		lines = append(lines, fmt.Sprintf("_ = %s.Unsetenv(%q)", imports("os", "os"), name))
	}
	return lines
}

func steps(n *needs.Needs, _ facility.Finder) (steps []*facility.Step) {
	for _, name := range n.Names(variables...) {
		steps = append(steps, &facility.Step{
			Name: name, Label: "Set()", Params: []types.Type{types.Typ[types.String]},
			Play:  func(p facility.Player, args []string) string { return setenv(p.T, name, args[0]) },
			Write: func(scope *literal.Scope, t string, args []string) string { return write(scope, t, name, args[0]) },
			Read:  func(call *ast.CallExpr) ([]ast.Expr, bool) { return read(call, name) },
		})
	}
	return steps
}

func setenv(owner, name, content string) string {
	return fmt.Sprintf("%s.Setenv(%q, %s)", owner, name, content)
}

// helper stands for T.Setenv before Go 1.17.
const (
	helper       = "setenv"
	helperSource = `func(name, value string) (restore func()) {
old, isSet := {{os}}.LookupEnv(name)
_ = {{os}}.Setenv(name, value)
if !isSet {
return func() { _ = {{os}}.Unsetenv(name) }
}
return func() { _ = {{os}}.Setenv(name, old) }
}`
)

func write(scope *literal.Scope, t, name, content string) string {
	switch {
	case t == "":
		return setenv(scope.Import("os", "os"), name, content)
	case scope.Allows("1.17"):
		return setenv(t, name, content)
	}
	return fmt.Sprintf("defer %s(%q, %s)()", scope.Declare(helper, literal.Imports(scope.Import).Expand(helperSource)), name, content)
}

func read(call *ast.CallExpr, name string) ([]ast.Expr, bool) {
	if len(call.Args) != 2 || types.ExprString(call.Args[0]) != strconv.Quote(name) {
		return nil, false
	}
	callee := types.ExprString(call.Fun)
	return call.Args[1:], strings.HasSuffix(callee, ".Setenv") || strings.HasPrefix(callee, helper)
}
