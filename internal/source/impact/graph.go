package impact

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Key names a declaration in both versions.
type Key struct {
	// Dir is its package's folder, and Name has a method as Type.Method.
	Dir, Name string
}

// declaration is one version of what a Key names. Only startUp has several pieces.
type declaration struct {
	pkg    *load.Package
	file   *load.File
	pieces []sketch
	boxing
	// assigns holds the variables that it assigns to, or takes the address of.
	assigns map[Key]bool
	// text has its tokens, and form has them with local names numbered. For a constant both
	// are its value. They are empty where the versions cannot differ.
	text, form string
}

// Change is the difference between two loaded versions.
type Change struct {
	plan  *Plan
	progs [2]*load.Program
	decls [2]map[Key]*declaration
	// ordered has the variables whose initialisers may depend on their order.
	ordered [2][]Key
	// uses holds the edges of both versions.
	uses map[Key]map[Key]bool
	// holds marks the edges that only lead from a variable to the methods of its value.
	holds map[[2]Key]bool
	// required holds the unexported methods that some interface has, by their Id.
	required map[string]bool
	readers  [2]*reader
	// edited holds what has changed itself, and altered those of them that have changed
	// in more than local names. Affected adds all that uses them.
	edited, altered, affected map[Key]bool
	hunks                     map[Key][]*Hunk
	constants                 map[*load.Package]map[*types.Var]bool
}

// Analyse compares the loaded versions. The old one is nil if it has none of the packages.
func (p *Plan) Analyse(before, after *load.Program) *Change {
	c := p.read(before, after)
	for _, decls := range c.decls {
		for key := range decls {
			if old, now := c.decls[Old][key], c.decls[New][key]; old == nil || now == nil || old.text != now.text {
				c.edited[key], c.altered[key] = true, old == nil || now == nil || old.form != now.form
			} else if p.respelt[key] && now.pieces[0].kind == token.CONST && len(c.Bounds(key)) > 0 {
				// Its value is the same in this build, but need not be in another.
				c.edited[key], c.altered[key] = true, true
			}
		}
	}
	for _, key := range reordered(c.ordered) {
		c.edited[key], c.altered[key] = true, true
	}
	c.linkAssertions()
	c.settle()
	c.cutHunks()
	return c
}

// read returns the declarations and their edges, with only the changes from outside them marked.
func (p *Plan) read(before, after *load.Program) *Change {
	c := &Change{
		plan: p, progs: [2]*load.Program{before, after}, decls: [2]map[Key]*declaration{{}, {}}, uses: map[Key]map[Key]bool{},
		edited: map[Key]bool{}, altered: map[Key]bool{}, affected: map[Key]bool{}, hunks: map[Key][]*Hunk{},
		constants: map[*load.Package]map[*types.Var]bool{}, holds: map[[2]Key]bool{}, required: map[string]bool{},
	}
	for _, prog := range c.progs {
		if prog != nil {
			c.findRequired(prog)
		}
	}
	for side, prog := range c.progs {
		if prog != nil {
			c.read(Side(side), prog)
		}
	}
	for pkg := range packages.Postorder(p.roots) {
		if key := (Key{Dir: pkg.PkgPath}); p.replaced[pkg.PkgPath] {
			c.edited[key], c.altered[key] = true, true
			for _, cause := range p.doubted[pkg.Dir] {
				c.link(key, cause)
			}
			for _, imported := range pkg.Imports {
				if p.replaced[imported.PkgPath] {
					c.link(key, Key{Dir: imported.PkgPath})
				}
			}
		}
	}
	for key := range p.doubts {
		c.edited[key], c.altered[key] = true, true
	}
	return c
}

// settle finds all that the edited declarations affect.
func (c *Change) settle() {
	for c.propagate(); c.linkStartUp(); {
		c.propagate()
	}
}

func sortedKeys(set map[Key]bool) []Key { return slices.SortedFunc(maps.Keys(set), compareKeys) }

func compareKeys(a, b Key) int {
	return cmp.Or(strings.Compare(a.Dir, b.Dir), strings.Compare(a.Name, b.Name))
}

func (c *Change) link(from, to Key) {
	if c.uses[from] == nil {
		c.uses[from] = map[Key]bool{}
	}
	c.uses[from][to] = true
	delete(c.holds, [2]Key{from, to})
}

func (c *Change) propagate() {
	users := map[Key][]Key{}
	for user, used := range c.uses {
		for key := range used {
			users[key] = append(users[key], user)
		}
	}
	clear(c.affected)
	for queue := slices.Collect(maps.Keys(c.edited)); len(queue) > 0; queue = queue[1:] {
		if !c.affected[queue[0]] {
			c.affected[queue[0]], queue = true, append(queue, users[queue[0]]...)
		}
	}
}

func (c *Change) has(key Key, wanted func(sketch) bool) bool {
	return slices.ContainsFunc(c.decls[:], func(decls map[Key]*declaration) bool {
		return decls[key] != nil && slices.ContainsFunc(decls[key].pieces, wanted)
	})
}

// visit calls enter for a declaration, and for what it uses wherever that returns true.
func (c *Change) visit(from Key, enter func(Key) bool) {
	seen := map[Key]bool{from: true}
	for queue := []Key{from}; len(queue) > 0; queue = queue[1:] {
		if !enter(queue[0]) {
			continue
		}
		for used := range c.uses[queue[0]] {
			if !seen[used] {
				seen[used], queue = true, append(queue, used)
			}
		}
	}
}

// Affects reports whether the change can reach a declaration.
func (c *Change) Affects(key Key) bool { return c.affected[key] }

// Edits reports whether a declaration has itself changed.
func (c *Change) Edits(key Key) bool { return c.edited[key] }

// Reach returns the affected declarations that some others use, however indirectly, and those too.
func (c *Change) Reach(from ...Key) map[Key]bool {
	reach := map[Key]bool{}
	for _, key := range from {
		c.visit(key, func(used Key) bool {
			fresh := c.affected[used] && !reach[used]
			if fresh {
				reach[used] = true
			}
			return fresh
		})
	}
	return reach
}

// RestsOn returns the functions, among some that are known to behave as they did, through
// which alone the change reaches a declaration. It reports whether those are the only ways.
// With none, nothing has changed but local names.
func (c *Change) RestsOn(key Key, same func(Key) bool) (on []Key, only bool) {
	only = true
	c.visit(key, func(used Key) bool {
		switch {
		case !c.affected[used]:
			return false
		case used != key && same(used) && !c.changesType(used):
			on = append(on, used)
			return false
		}
		only = only && !c.altered[used]
		return only
	})
	slices.SortFunc(on, compareKeys)
	return on, only
}

// changesType reports whether a function uses a changed type, which its callers might look into.
func (c *Change) changesType(key Key) bool {
	for used := range c.Reach(key) {
		if c.altered[used] && c.has(used, func(s sketch) bool { return s.kind == token.TYPE }) {
			return true
		}
	}
	return false
}

// Revalued returns the constants of a package that both versions have, with other values.
func (c *Change) Revalued(dir string) (names []string) {
	for key := range c.edited {
		if old, now := c.decls[Old][key], c.decls[New][key]; key.Dir == dir && old != nil && now != nil && now.pieces[0].kind == token.CONST {
			names = append(names, key.Name)
		}
	}
	return names
}
