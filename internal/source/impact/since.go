package impact

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/git"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Selection is what the changes since a revision give the commands that run only the new version.
type Selection struct {
	files map[string]*sourceFile
	// lines holds the changed lines of each changed file.
	lines map[string][]*Hunk
	// covered holds what may need other tests, and redefined what uses a constant, a variable or
	// a type that has another meaning.
	covered, redefined map[Key]bool
	// oldUses are those of the old version.
	oldUses edges
}

// Since compares a program, which was loaded by a configuration, with a git revision. That need
// not compile.
func Since(ctx context.Context, cfg load.Config, prog *load.Program, revision string) (*Selection, error) {
	base := Base{Revision: revision}
	p, err := NewPlan(ctx, cfg, base)
	if err != nil {
		return nil, err
	}
	p.LeaveOut(prog.Broken)
	moves, err := git.Moves(ctx, cfg.Dir, revision)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", base, err)
	}
	now, err := p.newVersion(ctx, cfg, prog)
	if err != nil {
		return nil, err
	}
	c := p.compare(p.oldVersion(ctx, cfg), now)
	s := &Selection{files: now.files, lines: map[string][]*Hunk{}, redefined: c.redefined(), oldUses: c.versions[Old].uses}
	for path := range now.files {
		if _, changed := p.Overlay[path]; changed {
			s.lines[path] = changedLines(p.Overlay, cmp.Or(moves[path], path), path)
		}
	}
	s.cover(c)
	return s, ctx.Err()
}

// newVersion loads the program again if the change lies partly in packages that it only imports.
func (p *Plan) newVersion(ctx context.Context, cfg load.Config, prog *load.Program) (g *graph, err error) {
	dirs := slices.Clone(p.New)
	for _, pkg := range prog.Packages {
		dirs = append(dirs, pkg.Dir)
	}
	if dirs = slices.Compact(slices.Sorted(slices.Values(dirs))); len(dirs) > len(prog.Packages) {
		cfg.Patterns, cfg.Bare = dirs, true
		prog, err = load.Packages(ctx, cfg)
	}
	return loadedGraph(prog, p.dirs), err
}

// oldVersion is only parsed where it does not compile.
func (p *Plan) oldVersion(ctx context.Context, cfg load.Config) *graph {
	if len(p.Old) > 0 {
		cfg.Patterns, cfg.Bare, cfg.Comparison = p.Old, true, &load.Comparison{Overlay: p.Overlay}
		if prog, err := load.Packages(ctx, cfg); err == nil {
			return loadedGraph(prog, p.dirs)
		}
	}
	return parsedGraph(p.oldPackages, p.Overlay, p.dirs)
}

// redefined returns what uses a constant, a variable or a type that both versions have, with
// other meanings. A variable also gets one from the user's code that sets it.
func (c *Change) redefined() map[Key]bool {
	causes, redefined := map[Key]bool{}, map[Key]bool{}
	for key := range c.keys() {
		if c.altered[key] && !c.onlyGainsFields(key) {
			causes[key] = true
		}
	}
	reached := c.uses.dependents(causes)
	for key, d := range c.versions[New].decls {
		// The old graph also lacks the packages that no changed name reaches.
		isNew := c.edited[key] && !c.isInBoth(key)
		if !isNew && (d.kind() != token.FUNC && causes[key] || d.kind() == token.VAR && c.isMadeFrom(key, reached)) {
			redefined[key] = true
		}
	}
	return c.uses.dependents(redefined)
}

func (c *Change) onlyGainsFields(key Key) bool {
	if !c.isInBoth(key) {
		return false
	}
	had, wasStruct := c.versions[Old].decls[key].defs[0].fields()
	has, isStruct := c.versions[New].decls[key].defs[0].fields()
	return wasStruct && isStruct && !slices.ContainsFunc(had, func(field string) bool { return !slices.Contains(has, field) })
}

// Covers reports whether the change reaches a declaration, or has touched its lines.
func (s *Selection) Covers(key Key) bool { return s.covered[key] }

// Used returns the names in its own package that a declaration used in the old version, however
// indirectly. A type stands for its methods too.
func (s *Selection) Used(user Key) (names []string) {
	from := slices.DeleteFunc(slices.Collect(maps.Keys(s.oldUses)), func(key Key) bool {
		owner, _ := key.owner()
		return key != user && owner != user
	})
	s.oldUses.visit(func(key Key) bool {
		if key.Dir == user.Dir {
			names = append(names, key.Name)
		}
		return key.Dir == user.Dir
	}, from...)
	return names
}

// Touches reports whether a line of a site has changed, or its declaration uses a constant, a
// variable or a type that has, however indirectly. Dir is the folder of its package.
func (s *Selection) Touches(dir string, site *border.Site) bool {
	file, last := s.files[site.File], site.Line
	for node := range ast.Preorder(file.syntax) {
		if e, ok := node.(ast.Expr); ok && !joinsConditions(e) {
			if at := file.position(e.Pos()); at.Line == site.Line && at.Column == site.Column {
				last = file.position(e.End()).Line
				break
			}
		}
	}
	if slices.ContainsFunc(s.lines[site.File], func(h *Hunk) bool { return max(h.Spans[New].First, site.Line) <= min(h.Spans[New].Last, last) }) {
		return true
	}
	return slices.ContainsFunc(file.definitions(), func(def definition) bool {
		return def.span().Holds(token.Position{Filename: site.File, Line: site.Line}) &&
			slices.ContainsFunc(def.names, func(name string) bool { return s.redefined[Key{dir, name}] })
	})
}

func joinsConditions(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}
