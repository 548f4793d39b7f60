package change

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/effect"
	"github.com/fencepost-go/fencepost/internal/program"
)

// Key names a declaration in both versions.
type Key struct {
	// Dir is its package's folder, and Name has a method as Type.Method.
	Dir, Name string
}

// declaration is one version of what a Key names. Only startUp has several pieces.
type declaration struct {
	pkg    *program.Package
	pieces []sketch
	// text has its tokens, and form has them with local names numbered. For a constant both
	// are its value. They are empty where the versions cannot differ.
	text, form string
}

// Change is the difference between two loaded versions.
type Change struct {
	plan  *Plan
	progs [2]*program.Program
	decls [2]map[Key]*declaration
	// ordered has the variables whose initialisers may depend on their order.
	ordered [2][]Key
	// uses holds the edges of both versions.
	uses map[Key]map[Key]bool
	// edited holds what has changed itself, and altered those of them that have changed
	// in more than local names. Affected adds all that uses them.
	edited, altered, affected map[Key]bool
	hunks                     map[Key][]*Hunk
	constants                 map[*program.Package]map[*types.Var]bool
}

// Analyse compares the loaded versions. The old one is nil if it has none of the packages.
func (p *Plan) Analyse(before, after *program.Program) *Change {
	c := &Change{
		plan: p, progs: [2]*program.Program{before, after}, decls: [2]map[Key]*declaration{{}, {}}, uses: map[Key]map[Key]bool{},
		edited: map[Key]bool{}, altered: map[Key]bool{}, affected: map[Key]bool{}, hunks: map[Key][]*Hunk{},
		constants: map[*program.Package]map[*types.Var]bool{},
	}
	for side, prog := range c.progs {
		if prog != nil {
			c.read(Side(side), prog)
		}
	}
	for _, decls := range c.decls {
		for key := range decls {
			if old, now := c.decls[Old][key], c.decls[New][key]; old == nil || now == nil || old.text != now.text {
				c.edited[key], c.altered[key] = true, old == nil || now == nil || old.form != now.form
			}
		}
	}
	for _, key := range reordered(c.ordered) {
		c.edited[key], c.altered[key] = true, true
	}
	for path := range p.replaced {
		c.edited[Key{Dir: path}], c.altered[Key{Dir: path}] = true, true
	}
	for c.propagate(); c.linkStartUp(); {
		c.propagate()
	}
	c.cutHunks()
	return c
}

func (c *Change) link(from, to Key) {
	if c.uses[from] == nil {
		c.uses[from] = map[Key]bool{}
	}
	c.uses[from][to] = true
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

// linkStartUp makes each variable depend on the affected start-up code that could set it,
// and reports whether that affects any more.
func (c *Change) linkStartUp() (more bool) {
	for key := range c.affected {
		if !c.has(key, func(s sketch) bool { return s.runsAtStart() }) {
			continue
		}
		c.visit(key, func(used Key) bool {
			if used != key && c.isSettable(used, key.Name == startUp) {
				c.link(used, key)
				more = more || !c.affected[used]
			}
			return true
		})
	}
	return more
}

// isSettable reports whether a key names a variable that a function could set. Only an init
// function can set one that is otherwise constant.
func (c *Change) isSettable(key Key, byInit bool) bool {
	for _, decls := range c.decls {
		if d := decls[key]; d != nil && d.pieces[0].kind == token.VAR && key.Name != startUp {
			if byInit || d.pkg.Cgo {
				return true
			}
			if v, _ := d.pkg.Types.Scope().Lookup(key.Name).(*types.Var); !c.constantsOf(d.pkg)[v] {
				return true
			}
		}
	}
	return false
}

func (c *Change) constantsOf(pkg *program.Package) map[*types.Var]bool {
	if c.constants[pkg] == nil {
		c.constants[pkg] = effect.Constants(pkg)
	}
	return c.constants[pkg]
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
	slices.SortFunc(on, func(a, b Key) int { return cmp.Or(strings.Compare(a.Dir, b.Dir), strings.Compare(a.Name, b.Name)) })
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
