package effect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Face spells out all that a walk from another package can learn from the body of a function,
// which is not generic. An edit that leaves it as it is changes no such package's Summary.
func Face(prog *load.Program, fn *ssa.Function) string {
	var face strings.Builder
	for _, when := range []phase{calling, underOnce, starting} {
		var sum trail
		route := routeOf(prog, atlasOf(prog).taskOf(fn, when).trail(), &sum)
		fmt.Fprintln(&face, route, sum.world, sum.traits, sum.rounds, sum.unordered)
	}
	for _, param := range fn.Params {
		for _, watched := range []bool{false, true} {
			fmt.Fprint(&face, (&tracker{prog, map[ssa.Value]bool{}, watched}).isWritten(param))
		}
	}
	// What changes a variable counts wherever it is, even if nothing calls it.
	uses := map[string]bool{}
	for all := []*ssa.Function{fn}; len(all) > 0; all = append(all[1:], all[0].AnonFuncs...) {
		eachOperand(all[0], func(instr ssa.Instruction, operand ssa.Value) {
			if g, ok := operand.(*ssa.Global); ok && !prog.IsStandard(g.Pkg.Pkg) {
				uses[g.String()+" changes"] = uses[g.String()+" changes"] || !keepsCode(instr, g)
				uses[g.String()+" is set"] = uses[g.String()+" is set"] || writes(prog, instr, g)
			}
		})
	}
	maps.DeleteFunc(uses, func(_ string, holds bool) bool { return !holds })
	fmt.Fprintln(&face, uses)
	return face.String()
}

// routeOf spells the steps of a trail whose order counts, and adds the rest to a sum. It takes in
// the function literals and the library's functions, so those that only compute leave no mark.
func routeOf(prog *load.Program, t, sum *trail) string {
	sum.world, sum.traits = sum.world|t.world, sum.traits|t.traits
	sum.rounds, sum.unordered = sum.rounds || t.rounds, sum.unordered || t.unordered
	var route strings.Builder
	within := func(kind string, inner *trail) {
		if steps := routeOf(prog, inner, sum); steps != "" {
			fmt.Fprintf(&route, "%s{%s}", kind, steps)
		}
	}
	for _, s := range t.steps {
		switch {
		case s.methods != nil:
			within("methods", s.methods)
		case s.variable != nil:
			fmt.Fprintln(&route, s.variable, s.when)
		case s.task == nil:
			fmt.Fprintln(&route, t.effect.Text())
		case s.task.fn.Parent() != nil, s.task.owner != nil && prog.IsStandard(s.task.owner):
			within("func", s.task.trail())
		default:
			fmt.Fprintln(&route, s.task.fn, s.task.when)
		}
	}
	return route.String()
}

// Variables spells out what a package's own functions do to variables, as far as [Constants] and
// [IsAssigned] tell.
func Variables(prog *load.Program, pkg *load.Package) []string {
	var facts []string
	for v, isConstant := range Constants(pkg) {
		facts = append(facts, fmt.Sprintln(v.Pkg().Path(), v.Name(), isConstant, pkg.IsOutsideSetting(v), pkg.IsSetUp(v)))
	}
	for g, isAssigned := range load.Remember(prog, assignedIn{pkg}, func() map[*ssa.Global]bool { return assignments(pkg) }) {
		facts = append(facts, fmt.Sprintln(g, isAssigned))
	}
	slices.Sort(facts)
	return facts
}
