// Package config supplies the options that a program keeps in a package variable, which is nil
// until its main function loads them. A test starts by giving the variable its defaults. A step sets
// a variable of the environment, and loads the options again by the program's own function.
//
// Loading is native, and no fence foresees what it does. The floor still refuses its system calls.
package config

import (
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is the program's configuration.
var Facility = &facility.Facility{
	Sensor: needs.Sensor{Loads: true, OnNode: sense},
	Admits: reason.Unloaded,
	Lacks: func(pkg facility.Package) string {
		if version.Compare("go"+pkg.GoVersion, "go1.17") < 0 {
			return "A test can load it if go.mod says go 1.17 or later."
		}
		return ""
	},
	Steps: steps,
	SetUp: facility.SetUp{
		Common:  common,
		Player:  player,
		Helpers: "\nfunc $ApartNatively(do func()) { do() }\n",
	},
}

// speller writes the names of one configuration in some file.
type speller struct {
	*needs.Configuration
	home    *types.Package
	imports literal.Imports
}

func (s speller) object(obj types.Object) string {
	return strings.TrimPrefix(s.imports.Qualifier(s.home)(obj.Pkg())+"."+obj.Name(), ".")
}

func (s speller) variable() string { return s.object(s.Variable) }

func (s speller) call(chain needs.Chain) string {
	names := []string{s.object(chain[0])}
	for _, method := range chain[1:] {
		names = append(names, method.Name())
	}
	return strings.Join(names, "().") + "()"
}

// loading returns statements that put what a chain gives in a new variable, or else fail.
func (s speller) loading(chain needs.Chain, name, err, fail string) string {
	if !chain.Fails() {
		return name + " := " + s.call(chain)
	}
	return fmt.Sprintf("%s, %s := %s\nif %[2]s != nil {\n%[4]s\n}", name, err, s.call(chain), fail)
}

// witness assigns the variable with no check.
func (s speller) witness(chain needs.Chain) string {
	if chain.Fails() {
		return s.variable() + ", _ = " + s.call(chain)
	}
	return s.variable() + " = " + s.call(chain)
}

func (s speller) first() needs.Chain {
	if s.Default != nil {
		return s.Default
	}
	return s.Load
}

// emptying returns the statements that keep the real environment out of the first load.
func (s speller) emptying(t string) (lines []string) {
	for i := 0; s.Default == nil && i < len(s.Loaded); i++ {
		lines = append(lines, fmt.Sprintf(`%s.Setenv(%q, "")`, t, s.Loaded[i]))
	}
	return lines
}

// The functions that a test declares.
const (
	useDefaults = "useDefaultOptions"
	setOption   = "setOption"
)

func common(scope *literal.Scope, t string, n *needs.Needs) (lines []string) {
	for _, c := range n.Configurations {
		if s := (speller{c, n.For, scope.Import}); t == "" {
			lines = append(lines, s.witness(s.first()))
		} else {
			lines = append(lines, scope.Declare(useDefaults, s.helper(scope, "", s.emptying(t), s.first()))+"("+t+")")
		}
	}
	return lines
}

// helper returns the source of a function that loads the options until its test ends.
func (s speller) helper(scope *literal.Scope, params string, before []string, chain needs.Chain) string {
	t, old, made := scope.Local("t"), scope.Local("old"), s.call(chain)
	lines := slices.Clone(before)
	if chain.Fails() {
		made = scope.Local("loaded")
		lines = slices.Concat([]string{t + ".Helper()"}, lines, []string{s.loading(chain, made, scope.Local("err"), t+".Fatal("+scope.Local("err")+")")})
	}
	lines = append(lines, old+" := "+s.variable(), s.variable()+" = "+made, fmt.Sprintf("%s.Cleanup(func() { %s = %s })", t, s.variable(), old))
	return fmt.Sprintf("func(%s *%s%s) {\n%s\n}", t, scope.Std("testing", "T"), params, strings.Join(lines, "\n"))
}

func player(p facility.Player, n *needs.Needs) (lines []string) {
	for _, c := range n.Configurations {
		s := speller{c, n.For, p.Imports}
		lines = append(lines, s.play(p, s.emptying(p.T), s.first()))
	}
	return lines
}

// play loads the options in a player. Its process serves one function, so nothing need be put back.
func (s speller) play(p facility.Player, before []string, chain needs.Chain) string {
	loaded := p.Prefix + "loaded"
	load := s.loading(chain, loaded, p.Prefix+"err", p.T+".SkipNow()")
	lines := slices.Concat(before, []string{load}, p.Trusted([]string{s.variable() + " = " + loaded}))
	return p.Prefix + "ApartNatively(func() {\n" + strings.Join(lines, "\n") + "\n})"
}

func steps(n *needs.Needs, _ facility.Finder) (steps []*facility.Step) {
	for _, c := range n.Configurations {
		if c.Load == nil {
			continue
		}
		for _, o := range optionsOf(n, c) {
			name := o.name
			steps = append(steps, &facility.Step{
				Name: setOption + name, Label: setOption + "()", Params: []types.Type{types.Typ[types.String]},
				Samples: o.samples, Presets: len(n.Configurations) == 1,
				Play: func(p facility.Player, args []string) string {
					return speller{c, n.For, p.Imports}.play(p, []string{fmt.Sprintf("%s.Setenv(%q, %s)", p.T, name, args[0])}, c.Load)
				},
				Write: func(scope *literal.Scope, t string, args []string) string {
					s := speller{c, n.For, scope.Import}
					if t == "" {
						return fmt.Sprintf("%s(%q, %s); %s", scope.Std("os", "Setenv"), name, args[0], s.witness(c.Load))
					}
					params := scope.Local("name") + ", " + scope.Local("value")
					source := s.helper(scope, ", "+params+" "+scope.Builtin("string"), []string{t + ".Setenv(" + params + ")"}, c.Load)
					return fmt.Sprintf("%s(%s, %q, %s)", scope.Declare(setOption, source), t, name, args[0])
				},
				Read: func(call *ast.CallExpr) ([]ast.Expr, bool) {
					if len(call.Args) != 3 || types.ExprString(call.Args[1]) != strconv.Quote(name) {
						return nil, false
					}
					return call.Args[2:], strings.HasPrefix(types.ExprString(call.Fun), setOption)
				},
			})
		}
	}
	return steps
}
