package impact

import (
	"go/token"
	"go/types"
	"maps"

	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// constants holds, by package, the variables that nothing sets once it has started.
type constants map[*load.Package]map[*types.Var]bool

func (known constants) has(pkg *load.Package, v *types.Var) bool {
	if known[pkg] == nil {
		known[pkg] = effect.Constants(pkg)
	}
	return known[pkg][v]
}

// propagate finds all that the edited declarations affect, be it through the variables that
// start-up code sets.
func (c *Change) propagate() {
	known := constants{}
	for more := true; more; more = c.linkStartUp(known) {
		c.affected = c.uses.dependents(c.edited)
	}
}

// linkStartUp makes each variable depend on the affected start-up code that could set it,
// and reports whether that affects any more.
func (c *Change) linkStartUp(known constants) (more bool) {
	for key := range c.affected {
		if !c.has(key, definition.runsAtStart) {
			continue
		}
		var reached []Key
		assigned := map[Key]bool{}
		c.uses.visit(func(used Key) bool {
			for _, d := range c.declarations(used) {
				if d != nil {
					maps.Copy(assigned, d.assigns)
				}
			}
			reached = append(reached, used)
			return true
		}, key)
		for _, used := range reached[1:] {
			if c.isSettable(used, key.Name == startUp, assigned[used], known) {
				c.uses.link(used, key, depends)
				more = more || !c.affected[used]
			}
		}
	}
	return more
}

// isSettable reports whether a key names a variable that a function could set. Only an init
// function can set one that is otherwise constant, and only an assignment one that refers to nothing.
func (c *Change) isSettable(key Key, byInit, assigned bool, known constants) bool {
	for _, d := range c.declarations(key) {
		if d.kind() == token.VAR && key.Name != startUp {
			v, typed := d.object(key).(*types.Var)
			if !typed || (assigned || !isSealed(v.Type())) && (byInit || !known.has(d.pkg, v)) {
				return true
			}
		}
	}
	return false
}

// isSealed reports whether reading a variable gives no way to change it.
func isSealed(t types.Type) bool { return isPlain(t) || t == types.Universe.Lookup("error").Type() }
