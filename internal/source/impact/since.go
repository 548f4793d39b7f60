package impact

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/git"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Recent is what the changes since a revision reach in a program. The old version is only
// parsed, so it need not compile.
type Recent struct {
	*Change
	// lines holds the changed lines of each changed file.
	lines map[string][]Span
	// redefined holds what uses a constant, a variable or a type that has another meaning.
	redefined map[Key]bool
}

// Since compares a program, which was loaded by a configuration, with a git revision.
func Since(ctx context.Context, cfg load.Config, prog *load.Program, rev string) (*Recent, error) {
	base := Base{Revision: rev}
	p, _, err := survey(ctx, cfg, base)
	if err != nil {
		return nil, err
	}
	moves, err := git.Moves(ctx, cfg.Dir, rev)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", base, err)
	}
	r := &Recent{Change: p.read(nil, prog), lines: map[string][]Span{}}
	for _, pkg := range prog.Packages {
		for _, file := range pkg.Files {
			if _, changed := p.Overlay[file.Path]; changed {
				r.lines[file.Path] = p.changedLines(cmp.Or(moves[file.Path], file.Path), file.Path)
			}
		}
	}
	outside := maps.Clone(r.edited)
	r.findRedefined()
	maps.Copy(r.edited, outside)
	r.markEdited()
	r.settle()
	return r, nil
}

func (p *Plan) changedLines(oldPath, path string) (changed []Span) {
	var (
		spans [2]Span
		lines [2][]string
	)
	for side, overlay := range []load.Overlay{p.Overlay, nil} {
		content, _ := overlay.ReadFile([]string{oldPath, path}[side]) // One that is absent is empty.
		lines[side] = slices.Collect(strings.Lines(string(content)))
		spans[side] = Span{path, 1, len(lines[side])}
	}
	if len(lines[Old]) == 0 {
		return []Span{spans[New]}
	}
	for _, h := range finestRuns(spans, lines) {
		changed = append(changed, h.Spans[New])
	}
	return changed
}

// unloaded returns what the program uses, and the change may reach, in packages that are not loaded.
func (r *Recent) unloaded() (keys []Key) {
	for _, used := range r.uses {
		for key := range used {
			if owner, _, _ := strings.Cut(key.Name, "."); r.decls[New][key] == nil && r.plan.tainted[key.Dir].has(owner) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// findRedefined first finds the variables to which a changed function gives another value.
func (r *Recent) findRedefined() {
	clear(r.edited)
	isElsewhere := false
	for key, respelt := range r.plan.respelt {
		if d := r.decls[New][key]; r.plan.redefined[key] || respelt && d != nil && d.pieces[0].kind == token.FUNC {
			r.edited[key], isElsewhere = true, isElsewhere || d == nil
		}
	}
	r.settle()
	seeds := map[Key]bool{}
	for key, d := range r.decls[New] {
		isNew := r.plan.rewritten[key] && !r.plan.respelt[key]
		if s := d.pieces[0]; r.plan.redefined[key] || s.kind == token.VAR && !isNew && (r.Revalues(key) || r.plan.embedding[key.Dir] && len(s.embeds()) > 0) {
			seeds[key] = true
		}
	}
	for _, key := range r.unloaded() {
		// Without their types, one that is as it was may rest on any that is not.
		if r.plan.redefined[key] || isElsewhere && !r.plan.rewritten[key] {
			seeds[key] = true
		}
	}
	r.edited = seeds
	r.propagate()
	r.redefined = maps.Clone(r.affected)
}

// markEdited adds all else that has changed, be it only in a comment or a directive.
func (r *Recent) markEdited() {
	for _, key := range r.unloaded() {
		r.edited[key] = true
	}
	for key, d := range r.decls[New] {
		// What an init function has ceased to set can no longer be told.
		lostInit := d.pieces[0].kind == token.VAR && r.plan.rewritten[Key{key.Dir, startUp}]
		if r.plan.rewritten[key] || lostInit || r.plan.tainted[key.Dir][everything] || slices.ContainsFunc(d.pieces, r.alters) {
			r.edited[key] = true
		}
	}
	for key := range r.plan.rewritten {
		if owner, _, isMethod := strings.Cut(key.Name, "."); isMethod && r.decls[New][key] == nil {
			r.edited[Key{key.Dir, owner}] = true
		}
	}
}

// alters reports whether a declaration, or a directive above it, has gained or lost a line.
func (r *Recent) alters(s sketch) bool {
	start := s.node.Pos()
	if fn, ok := s.node.(*ast.FuncDecl); ok && fn.Doc != nil {
		start = fn.Doc.Pos()
	}
	first, last := s.file.line(start), s.file.line(s.node.End())
	return slices.ContainsFunc(r.lines[s.file.path], func(changed Span) bool { return changed.First <= last && first <= changed.Last })
}

// Touches reports whether a line of a site has changed, or its declaration uses a constant, a
// variable or a type that has, however indirectly.
func (r *Recent) Touches(pkg *load.Package, file *load.File, site *border.Site) bool {
	fset, last := r.progs[New].Fset, site.Line
	for node := range ast.Preorder(file.Syntax) {
		if e, ok := node.(ast.Expr); ok && !joinsConditions(e) {
			if at := fset.PositionFor(e.Pos(), false); at.Line == site.Line && at.Column == site.Column {
				last = fset.PositionFor(e.End(), false).Line
				break
			}
		}
	}
	if slices.ContainsFunc(r.lines[site.File], func(s Span) bool { return max(s.First, site.Line) <= min(s.Last, last) }) {
		return true
	}
	return slices.ContainsFunc(piecesOf(file.Syntax), func(p piece) bool {
		holds := fset.PositionFor(p.node.Pos(), false).Line <= site.Line && site.Line <= fset.PositionFor(p.node.End(), false).Line
		return holds && slices.ContainsFunc(p.names, func(name string) bool { return r.redefined[Key{pkg.Dir, name}] })
	})
}

func joinsConditions(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}
