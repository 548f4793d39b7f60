package instrument

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
)

// edit replaces the text from start to end, which is often empty.
type edit struct {
	start, end token.Pos
	text       string
	// rank orders the edits at one place: those that close, inner first, and
	// then those that open, outer first.
	rank int
}

// edits must be made from the outside in. Each new text is set off by a space,
// since the old may touch a keyword, as in return(a).
type edits []edit

func (e *edits) replace(start, end token.Pos, text string) {
	*e = append(*e, edit{start: start, end: end, text: " " + text, rank: len(*e) + 1})
}

func (e *edits) insert(at token.Pos, text string) { e.replace(at, at, text) }

func (e *edits) follow(n ast.Node, text string) {
	*e = append(*e, edit{start: n.End(), end: n.End(), text: text, rank: -len(*e) - 1})
}

func (e *edits) wrap(n ast.Node, before, after string) {
	e.insert(n.Pos(), before)
	e.follow(n, after)
}

func (e *edits) apply(f *file) []byte {
	slices.SortFunc(*e, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.rank, b.rank)) })
	var out []byte
	copied := 0
	for _, edit := range *e {
		out = append(append(out, f.content[copied:f.tokens.Offset(edit.start)]...), edit.text...)
		copied = f.tokens.Offset(edit.end)
	}
	return append(out, f.content[copied:]...)
}
