package impact

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Side picks one of the two versions.
type Side int

// The sides.
const (
	Old Side = iota
	New
)

// Change is the difference between the graphs of two versions.
type Change struct {
	plan     *Plan
	versions [2]*graph
	// uses holds the edges of both versions, and those that only their difference gives.
	uses edges
	// edited holds what has changed itself, and altered those of them that have changed
	// in more than local names. Affected adds all that uses them.
	edited, altered, affected map[Key]bool
	hunks                     map[Key][]*Hunk
}

// Analyse compares the loaded versions. The old one is nil if it has none of the packages.
func (p *Plan) Analyse(before, after *load.Program) *Change {
	c := p.compare(loadedGraph(before, p.dirs), loadedGraph(after, p.dirs))
	c.cutHunks()
	return c
}

// compare pairs the declarations of two graphs by their keys. The new one may have more packages
// than the plan asks for, and those are as they were.
func (p *Plan) compare(old, now *graph) *Change {
	c := &Change{plan: p, versions: [2]*graph{old, now}, uses: edges{}, edited: map[Key]bool{}, altered: map[Key]bool{}, hunks: map[Key][]*Hunk{}}
	c.mergeEdges()
	c.markOutside()
	for key := range c.keys() {
		if len(p.folder(key.Dir).reached) > 0 {
			c.markDeclaration(key)
		}
	}
	for _, key := range reordered([2][]Key{old.ordered, now.ordered}) {
		c.mark(key)
	}
	c.linkAssertions()
	c.propagate()
	return c
}

// keys returns those of the declarations in either version.
func (c *Change) keys() map[Key]bool {
	keys := map[Key]bool{}
	for _, g := range c.versions {
		for key := range g.decls {
			keys[key] = true
		}
	}
	return keys
}

// declarations returns the versions of a key, by Side. One that is absent is nil.
func (c *Change) declarations(key Key) [2]*declaration {
	return [2]*declaration{c.versions[Old].decls[key], c.versions[New].decls[key]}
}

func (c *Change) isInBoth(key Key) bool {
	return c.versions[Old].decls[key] != nil && c.versions[New].decls[key] != nil
}

// has reports whether either version of a declaration has a definition of some sort.
func (c *Change) has(key Key, wanted func(definition) bool) bool {
	return slices.ContainsFunc(c.versions[:], func(g *graph) bool { return g.decls[key] != nil && slices.ContainsFunc(g.decls[key].defs, wanted) })
}

func (c *Change) is(key Key, kind token.Token) bool {
	return c.has(key, func(def definition) bool { return def.kind == kind })
}

func (c *Change) mergeEdges() {
	for side, g := range c.versions {
		for from, uses := range g.uses {
			d := c.declarations(from)
			// What a constant is made from is to blame for a new value, and may hide one where there are no types.
			isBlamed := Side(side) == New && (d[Old] == nil || d[New] != nil && d[Old].text != d[New].text) || d[New] != nil && !d[New].isTyped()
			for to, how := range uses {
				if how != spells || isBlamed {
					c.uses.link(from, to, how)
				}
			}
		}
	}
}

func (c *Change) mark(key Key) { c.edited[key], c.altered[key] = true, true }

// markOutside marks the changes that are no declarations, and links them to what they bear on.
func (c *Change) markOutside() {
	p := c.plan
	for pkg := range packages.Postorder(p.roots) {
		if key := (Key{Dir: pkg.PkgPath}); pkg.Module != nil && !pkg.Module.Main && len(p.folder(pkg.Dir).reached) > 0 {
			c.mark(key)
			for _, cause := range p.folder(pkg.Dir).doubts {
				c.uses.link(key, cause, depends)
			}
			for _, imported := range pkg.Imports {
				c.uses.link(key, Key{Dir: imported.PkgPath}, depends)
			}
		}
	}
	for cause := range p.doubts {
		c.mark(cause)
	}
	for _, g := range c.versions {
		for key, d := range g.decls {
			for _, cause := range slices.Concat(p.folder(key.Dir).doubts, p.settingsOf(d)) {
				c.uses.link(key, cause, depends)
			}
		}
	}
}

func (c *Change) markDeclaration(key Key) {
	old, now, folder := c.versions[Old].decls[key], c.versions[New].decls[key], c.plan.folder(key.Dir)
	switch {
	case old == nil || now == nil,
		folder.foreign && (old.pkg.Cgo || now.pkg.Cgo || c.has(key, lacksBody)),
		folder.embedded && len(now.defs[0].embeds()) > 0:
		c.mark(key)
	case !old.isTyped() || !now.isTyped():
		if old.written(key) != now.written(key) {
			c.mark(key)
		}
	case old.text != now.text:
		c.edited[key], c.altered[key] = true, old.form != now.form
	case c.isRespelt(key) && len(c.Bounds(key)) > 0:
		// Its value is the same in this build, but need not be in another.
		c.mark(key)
	}
}

// lacksBody reports whether assembly could supply a function's code, or a variable's value.
func lacksBody(def definition) bool {
	fn, ok := def.node.(*ast.FuncDecl)
	return ok && fn.Body == nil || def.kind == token.VAR && def.specs()[0].(*ast.ValueSpec).Values == nil
}

// isRespelt reports whether a constant has another expression, whatever its value.
func (c *Change) isRespelt(key Key) bool {
	old, now := c.versions[Old].decls[key], c.versions[New].decls[key]
	if old == nil || now.kind() != token.CONST {
		return false
	}
	_, mayDiffer := c.plan.Overlay[now.file.Path]
	return mayDiffer && old.defs[0].spelling(key.Name) != now.defs[0].spelling(key.Name)
}

// Affects reports whether the change can reach a declaration.
func (c *Change) Affects(key Key) bool { return c.affected[key] }

// Edits reports whether a declaration has itself changed.
func (c *Change) Edits(key Key) bool { return c.edited[key] }

// Reach returns the affected declarations that some others use, however indirectly, and those too.
func (c *Change) Reach(from ...Key) map[Key]bool {
	reach := map[Key]bool{}
	c.uses.visit(func(used Key) bool {
		if c.affected[used] {
			reach[used] = true
		}
		return c.affected[used]
	}, from...)
	return reach
}

// RestsOn returns the functions, among some that are known to behave as they did, through
// which alone the change reaches a declaration. It reports whether those are the only ways.
// With none, nothing has changed but local names.
func (c *Change) RestsOn(key Key, same func(Key) bool) (on []Key, only bool) {
	only = true
	c.uses.visit(func(used Key) bool {
		switch {
		case !c.affected[used]:
			return false
		case used != key && same(used) && !c.changesType(used):
			on = append(on, used)
			return false
		}
		only = only && !c.altered[used]
		return only
	}, key)
	slices.SortFunc(on, compareKeys)
	return on, only
}

// changesType reports whether a function uses a changed type, which its callers might look into.
func (c *Change) changesType(key Key) bool {
	for used := range c.Reach(key) {
		if c.altered[used] && c.is(used, token.TYPE) {
			return true
		}
	}
	return false
}

// Revalued returns the constants of a package that both versions have, with other values.
func (c *Change) Revalued(dir string) (names []string) {
	for key := range c.edited {
		if key.Dir == dir && c.isInBoth(key) && c.versions[New].decls[key].kind() == token.CONST {
			names = append(names, key.Name)
		}
	}
	return names
}
