package testfile

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
)

// Author says who wrote a row or a story.
type Author int

// The authors.
const (
	Fencepost Author = iota
	Both             // it is fencepost's, with a comment or a statement of the user's
	User
)

// Label is what can be told of a row or a story without types.
type Label struct {
	Name   string
	Author Author
	// IsMisnamed marks a row that is not where its name says, as when a user copies one and gives it another value.
	IsMisnamed bool
}

// Labels describes the test's rows or stories.
func (s *Stored) Labels() []Label {
	o := s.outline()
	labels := make([]Label, len(o.rows))
	pieces, _ := o.rowPieces()
	for _, p := range pieces {
		if i := slices.Index(o.rows, p.node); i >= 0 {
			if labels[i].Name = o.nameOf(i); o.added[p.node] {
				labels[i].Author = User
			} else if p.comments() != "" || o.isEdited(p.node) {
				labels[i].Author = Both
			}
		}
	}
	if o.table != nil {
		o.table.findMisnamed(labels)
	}
	return labels
}

// rowPieces returns the list that holds the rows or stories.
func (o *outline) rowPieces() ([]piece[ast.Node], string) {
	if o.table != nil {
		return piecesOf(o.file, o.rows, o.table.table.Lbrace+1, o.table.table.Rbrace)
	}
	return o.statements(o.decl.Body)
}

func (o *outline) statements(block *ast.BlockStmt) ([]piece[ast.Node], string) {
	var nodes []ast.Node
	for _, statement := range block.List {
		nodes = append(nodes, statement)
	}
	return piecesOf(o.file, nodes, block.Lbrace+1, block.Rbrace)
}

func (o *outline) hasAdded(root ast.Node) bool {
	_, found := first(root, func(node ast.Node) bool { return o.added[node] })
	return found
}

func (o *outline) isEdited(root ast.Node) bool {
	return o.hasAdded(root) || len(o.file.commentsIn(root.Pos(), root.End())) > 0
}

// Edited reports whether the test, or its fuzz target, holds something of the user's.
func (s *Stored) Edited() bool {
	o := s.outline()
	return s.remarks() != "" || o.isEdited(o.decl) || s.outlineAsWritten().isEdited(s.decl) || s.HasFuzz() && o.isFuzzEdited()
}

// HasAddedCode reports whether the user added more than comments, so that only running the
// test tells whether it passes.
func (s *Stored) HasAddedCode() bool {
	o := s.outline()
	return o.hasAdded(o.decl) || s.HasFuzz() && o.isFuzzEdited()
}

// IsAtBorder reports whether the name says that the row is on a border, or next to one.
func (l Label) IsAtBorder() bool {
	match := rowName.FindStringSubmatch(l.Name)
	return match != nil && match[1] != ""
}

// inHelper matches what follows a border that is in another function than the tested one.
var inHelper = regexp.MustCompile(` in ([\pL\pN_.]+)$`)

// contextOf matches what follows a condition to tell it from its twins, and the end of the condition.
var contextOf = regexp.MustCompile(`(?s)([\pL\pN_)\]}"'\x60]) (?:after|at|for|under|with) .*`)

// Texts returns the source text of the borders and conditions after which a row is named.
func (l Label) Texts() (texts []string) {
	for _, text := range l.placedTexts() {
		texts = append(texts, inHelper.ReplaceAllString(text, ""))
	}
	return texts
}

// placedTexts is Texts, with the helper that each may be in.
func (l Label) placedTexts() (texts []string) {
	for rest := l.Name; rest != ""; {
		// A row may be named after two, and either may hold a comma.
		part, cut := rest, len(rest)
		for i := range len(rest) {
			if strings.HasPrefix(rest[i:], ", ") && rowName.MatchString(rest[:i]) {
				part, cut = rest[:i], i+2
				break
			}
		}
		if match := rowName.FindStringSubmatch(part); match != nil && match[1]+match[2] != "" {
			texts = append(texts, contextOf.ReplaceAllString(match[1]+match[2], "$1"))
		}
		rest = rest[cut:]
	}
	return texts
}
