// Package revision says which lines and functions differ from a git revision. It only
// reads the repository.
package revision

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/program"
)

// hunk matches the start of a hunk, and gives the first new line and the count.
var hunk = regexp.MustCompile(`(?m)^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// span is the lines from first to last. It is empty where lines were only removed, after first.
type span struct{ first, last int }

// Changes holds the lines that differ from a git revision, by file. A file that it
// lacks has changed throughout.
type Changes map[string][]span

// Touch reports whether any line of a site has changed.
func (c Changes) Touch(fset *token.FileSet, file *ast.File, site *border.Site) bool {
	changed, existed := c[site.File]
	if !existed {
		return true
	}
	last := site.Line
	for node := range ast.Preorder(file) {
		if e, ok := node.(ast.Expr); ok && !joinsConditions(e) {
			if at := fset.PositionFor(e.Pos(), false); at.Line == site.Line && at.Column == site.Column {
				last = fset.PositionFor(e.End(), false).Line
				break
			}
		}
	}
	return slices.ContainsFunc(changed, func(s span) bool { return max(s.first, site.Line) <= min(s.last, last) })
}

func joinsConditions(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}

// history is a revision of the repository that holds some packages.
type history struct {
	repository
	commit string
	// renamed gives the old path of each file that has moved since.
	renamed map[string]string
}

// Histories holds one revision of each repository, by its root.
type Histories map[string]*history

func (known Histories) of(ctx context.Context, dir, base string) (*history, error) {
	root, err := repository{dir: dir}.git(ctx, "rev-parse", "--show-toplevel")
	if err != nil || known[root] != nil {
		return known[root], err
	}
	h := &history{repository: repository{dir: root}, renamed: map[string]string{}}
	if h.commit, err = h.resolve(ctx, base); err != nil {
		return nil, err
	}
	moves, err := h.git(ctx, "diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", h.commit, "--")
	for fields := strings.Split(moves, "\x00"); len(fields) >= 3; fields = fields[3:] {
		h.renamed[fields[2]] = fields[1]
	}
	known[root] = h
	return h, err
}

// ChangesIn compares a package's files, as they are on disk, with a revision.
func (known Histories) ChangesIn(ctx context.Context, pkg *program.Package, base string) (Changes, error) {
	h, err := known.of(ctx, pkg.Dir, base)
	if err != nil {
		return nil, err
	}
	folder, err := repository{dir: pkg.Dir}.git(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	old, err := h.git(ctx, "ls-tree", "--name-only", "-z", h.commit, "--", "./"+folder)
	if err != nil {
		return nil, err
	}
	changed := Changes{}
	for _, file := range pkg.Files {
		name := folder + filepath.Base(file.Path)
		if h.renamed[name] == "" && !slices.Contains(strings.Split(old, "\x00"), name) {
			continue
		}
		patch, err := h.git(ctx, "diff-index", "--find-renames", "--patch", "--unified=0", "--inter-hunk-context=0",
			"--text", "--ignore-cr-at-eol", h.commit, "--", name, cmp.Or(h.renamed[name], name))
		if err != nil {
			return nil, err
		}
		changed[file.Path] = newLines(patch)
	}
	return changed, nil
}

func newLines(patch string) (spans []span) {
	for _, match := range hunk.FindAllStringSubmatch(patch, -1) {
		first, _ := strconv.Atoi(match[1]) // The pattern allows only digits.
		count, err := strconv.Atoi(match[2])
		if err != nil {
			count = 1
		}
		spans = append(spans, span{first, first + count - 1})
	}
	return spans
}
