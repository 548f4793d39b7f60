package gen

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/reach"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// memory is what a run would find for a target whose test is on disk just as gen wrote it.
type memory struct {
	// Test is nil if the target gets none.
	Test    *testfile.Written
	Entry   report.Entry
	Reports []report.Generated
	// Unpinned has the reason and the hint for each report, should it have a border that is not pinned.
	Unpinned []report.Entry
	Seen     pin.Seen
	// Anchors holds the positions in the Reports that move with a declaration.
	Anchors map[string]anchor
}

// anchor is a place in a declaration, which is counted among those of its file but for the imports.
type anchor struct{ File, Decl, Offset int }

// openCache lets the cache keep what is found for the package's targets, if it can, and on request answer for them.
func (p *plan) openCache(ctx context.Context, recalls bool) {
	if cache.PartsOf(ctx) != nil && len(p.targets) > 0 && !p.pkg.Cgo && !p.Pictures && !p.hasExtraCode() && len(p.blocked) == 0 {
		p.premisesOf, p.recalls = pin.Premises(p.Scope, p.pkg), recalls
	}
}

// recallTarget notes a runnable target's premises. It settles the target, and reports that it has, if
// an earlier run has the result and no edit bears on that.
func (p *plan) recallTarget(ctx context.Context, t *target) bool {
	isPlain := t.old == nil || t.old.Stored == t.old.original && !t.old.isFollowed && t.old.path == t.home()
	if p.premisesOf == nil || !isPlain || t.isLeftOut || t.TakesState() {
		return false
	}
	var members reach.Set
	for _, fn := range t.Unit.Members() {
		members.Add(fn.File.Path, fn.Decl.Name.Name)
	}
	parts := cache.PartsOf(ctx)
	if t.premises = p.premisesOf(t.Target) + t.role() + parts.Version(&members); !p.recalls {
		return false
	}
	if t.memory = cache.Recall[memory](ctx, parts, t.premises+t.oldText()); t.memory == nil {
		return false
	}
	t.settled, t.isWhole, t.memory.Entry.Position = true, true, t.Entry.Position
	for i := range t.reports {
		t.memory.Reports[i].Position = t.reports[i].Position
	}
	t.Entry, t.reports, t.seen = t.memory.Entry, t.memory.Reports, t.memory.Seen
	for position := range positionsIn(t.reports) {
		if at, moves := t.memory.Anchors[*position]; moves {
			*position = p.Position(declarations(p.pkg.Files[at.File].Syntax)[at.Decl].Pos() + token.Pos(at.Offset))
		}
	}
	return true
}

// role spells out the premises that a target has from its helpers and its callers.
func (t *target) role() string {
	var role strings.Builder
	fmt.Fprintln(&role, t.remainder != nil)
	for _, helper := range t.helpers {
		fmt.Fprintln(&role, helper.Name, helper.Runnable(), helper.Unit.Geometric())
	}
	for i := 0; t.remainder != nil && i < len(t.remainder.borders); i++ {
		site := t.remainder.borders[i]
		fmt.Fprint(&role, slices.Contains(t.Sites, site))
		for _, shift := range site.Shifts() {
			fmt.Fprint(&role, t.remainder.closed[shift])
		}
	}
	return role.String()
}

// whyUnpinned is WhyUnpinned, for one of the target's reports.
func (t *target) whyUnpinned(i int) (why reason.Reason, hint string) {
	if t.memory != nil {
		return t.memory.Unpinned[i].Reason, t.memory.Unpinned[i].Hint
	}
	return t.WhyUnpinned(t.reports[i].Name)
}

func (t *target) oldText() string {
	if t.old == nil {
		return ""
	}
	return t.old.original.Text()
}

// remember keeps what was found for each target that a run after the edits would only repeat.
func (p *plan) remember(parts *cache.Parts) error {
	for _, file := range p.pkg.Files {
		targets := slices.DeleteFunc(slices.Clone(p.targets), func(t *target) bool { return t.File != file || !p.isAtRest(t) })
		var tests map[string]*testfile.Written
		var texts map[string]string
		if at := slices.IndexFunc(p.edits, func(e Edit) bool { return e.Path == testfile.PathFor(file.Path) }); at >= 0 && len(targets) > 0 && p.edits[at].Content != nil {
			var err error
			if tests, err = testfile.Writings(p.spec(file, p.entries(file)...)); err != nil {
				return err
			}
			if texts, err = testfile.Texts(p.edits[at].Path, p.edits[at].Content); err != nil {
				return err
			}
		}
		for _, t := range targets {
			m, text := &memory{Test: tests[t.Name], Entry: t.Entry, Reports: t.reports, Seen: t.seen}, texts[t.Name]
			// The replay of other rows may count other disagreements.
			if (m.Test == nil) != (t.test == nil) || t.reports[0].Dropped > 0 && text != t.oldText() || !p.anchor(m, t.Ran) {
				continue
			}
			for i := range t.reports {
				why, hint := t.whyUnpinned(i)
				m.Unpinned = append(m.Unpinned, report.Entry{Reason: why, Hint: hint})
			}
			if err := cache.Keep(parts, t.premises+text, t.Ran, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// isAtRest reports whether a target was searched, and has nothing to tell of its old test.
func (p *plan) isAtRest(t *target) bool {
	if t.premises == "" || t.Ran == nil || !t.settled || t.replayed == nil || p.staysStale {
		return false
	}
	return t.merged == nil && !t.hasChanges() && len(t.replayed.lost) == 0 && (t.old == nil || t.test != nil && t.isWhole)
}

// anchor ties each position in a memory to its declaration, or else to the whole of its file. It
// reports whether it could.
func (p *plan) anchor(m *memory, ran *reach.Set) bool {
	m.Anchors = map[string]anchor{}
	for position := range positionsIn(m.Reports) {
		place, files := report.PlaceOf(*position), ran.Files()
		if at, isWithin := p.anchorOf(place); isWithin {
			m.Anchors[*position] = at
		} else if i := slices.IndexFunc(files, func(file string) bool { return p.Short(file) == place.File }); i >= 0 {
			ran.Add(files[i], reach.WholeFile)
		} else {
			return false
		}
	}
	return true
}

func (p *plan) anchorOf(place report.Place) (at anchor, isWithin bool) {
	for i, file := range p.pkg.Files {
		if lines := p.Prog.Fset.File(file.Syntax.Package); p.Short(file.Path) == place.File && 0 < place.Line && place.Line <= lines.LineCount() {
			pos := lines.LineStart(place.Line) + token.Pos(place.Column-1)
			for j, decl := range declarations(file.Syntax) {
				if decl.Pos() <= pos && pos < decl.End() {
					return anchor{i, j, int(pos - decl.Pos())}, true
				}
			}
		}
	}
	return at, false
}

func declarations(file *ast.File) []ast.Decl {
	return slices.DeleteFunc(slices.Clone(file.Decls), func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		return ok && group.Tok == token.IMPORT
	})
}

// positionsIn yields those of the borders and findings in some reports.
func positionsIn(reports []report.Generated) iter.Seq[*string] {
	var all []*string
	for _, r := range reports {
		for i := range r.Comparisons {
			all = append(all, &r.Comparisons[i].Position)
		}
		for i := range r.Findings {
			all = append(all, &r.Findings[i].Position)
		}
	}
	return slices.Values(all)
}
