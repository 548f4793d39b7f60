package impact

import (
	"go/token"
	"go/types"
	"maps"

	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// linkStartUp makes each variable depend on the affected start-up code that could set it,
// and reports whether that affects any more.
func (c *Change) linkStartUp() (more bool) {
	for key := range c.affected {
		if !c.has(key, func(s sketch) bool { return s.runsAtStart() }) {
			continue
		}
		var reached []Key
		assigned := map[Key]bool{}
		c.visit(key, func(used Key) bool {
			for _, decls := range c.decls {
				if decls[used] != nil {
					maps.Copy(assigned, decls[used].assigns)
				}
			}
			reached = append(reached, used)
			return true
		})
		for _, used := range reached[1:] {
			if c.isSettable(used, key.Name == startUp, assigned[used]) {
				c.link(used, key)
				more = more || !c.affected[used]
			}
		}
	}
	return more
}

// isSettable reports whether a key names a variable that a function could set. Only an init
// function can set one that is otherwise constant, and only an assignment one that refers to nothing.
func (c *Change) isSettable(key Key, byInit, assigned bool) bool {
	for _, decls := range c.decls {
		if d := decls[key]; d != nil && d.pieces[0].kind == token.VAR && key.Name != startUp {
			v, typed := d.object(key).(*types.Var)
			if !typed || (assigned || !isSealed(v.Type())) && (byInit || !c.constantsOf(d.pkg)[v]) {
				return true
			}
		}
	}
	return false
}

// isSealed reports whether reading a variable gives no way to change it.
func isSealed(t types.Type) bool { return isPlain(t) || t == types.Universe.Lookup("error").Type() }

func (c *Change) constantsOf(pkg *load.Package) map[*types.Var]bool {
	if c.constants[pkg] == nil {
		c.constants[pkg] = effect.Constants(pkg)
	}
	return c.constants[pkg]
}
