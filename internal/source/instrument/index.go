// Package instrument finds the sites of a package, and rewrites the package so that
// each site can record its operands or be shifted.
//
// [Find] numbers the sites, for the interpreter and the native build alike.
// [Index.Rewrite] inserts calls to package probe into the source text. It adds
// no line and moves no operand, so positions and the order of evaluation hold,
// and it names nothing but that package, so it does not matter what the user
// shadows. The result is meant for an overlay: no file is written.
// [Index.Gauge] does the same with package gauge, for the package's own tests.
package instrument

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// Source is a package that has been parsed and type-checked without errors.
type Source struct {
	Fset  *token.FileSet
	Files []*ast.File
	// Content holds the bytes that each of the Files was parsed from.
	Content [][]byte
	Pkg     *types.Package
	// Info needs Types and Uses.
	Info *types.Info
}

// Index holds the sites of a package. It is safe for concurrent use.
type Index struct {
	// Sites are listed by ID: by file name, and then in source order.
	Sites []border.Site

	files []*file
	byPos map[token.Pos]border.ID
}

// file is one source file with the decisions in it.
type file struct {
	info      *types.Info
	pkg       *types.Package
	syntax    *ast.File
	tokens    *token.File
	content   []byte
	decisions []decision
}

// decision is a site with the syntax that it came from.
type decision struct {
	site border.Site
	// node is the operation, assignment, case value, call or condition.
	node ast.Node
	// key is the position of the site's SSA instruction, where it has one.
	key token.Pos
}

// Find lists the sites of a package.
func Find(src Source) *Index {
	x := &Index{byPos: map[token.Pos]border.ID{}}
	for i, syntax := range src.Files {
		x.files = append(x.files, &file{
			info: src.Info, pkg: src.Pkg,
			syntax: syntax, tokens: src.Fset.File(syntax.Package), content: src.Content[i],
		})
	}
	sortFiles(x.files)
	for _, f := range x.files {
		f.decisions = decisionsIn(f)
		slices.SortStableFunc(f.decisions, func(a, b decision) int { return cmp.Compare(a.node.Pos(), b.node.Pos()) })
		for i := range f.decisions {
			x.add(&f.decisions[i])
		}
	}
	return x
}

func sortFiles(files []*file) {
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.tokens.Name(), b.tokens.Name()) })
}

func (x *Index) add(d *decision) {
	d.site.ID = border.ID(len(x.Sites))
	for i := range d.site.Shifts {
		d.site.Shifts[i].Site = d.site.ID
	}
	x.Sites = append(x.Sites, d.site)
	if d.key.IsValid() {
		x.byPos[d.key] = d.site.ID
	}
}

// At returns the site of a go/ssa instruction, given its position: a BinOp for
// a Comparison, a Case (X is the tag and Y the case) or a division, and otherwise
// a Call or a Convert. A Condition has no instruction of its own, and is never
// returned. In x /= y, the load and store of x may have that position too.
func (x *Index) At(pos token.Pos) (*border.Site, bool) {
	id, ok := x.byPos[pos]
	if !ok {
		return nil, false
	}
	return &x.Sites[id], true
}

// text returns an expression on one line.
func (f *file) text(e ast.Expr) string {
	text := string(f.content[f.tokens.Offset(e.Pos()):f.tokens.Offset(e.End())])
	if strings.Contains(text, "\n") {
		return strings.NewReplacer("\r", "", "\n", " ").Replace(types.ExprString(e))
	}
	return text
}

// newlines returns the line breaks between two positions.
func (f *file) newlines(start, end token.Pos) string {
	return strings.Repeat("\n", bytes.Count(f.content[f.tokens.Offset(start):f.tokens.Offset(end)], []byte("\n")))
}

// inspect is ast.PreorderStack without the insides of constant expressions,
// which never run, and which a call would stop from being constant.
func (f *file) inspect(root ast.Node, visit func(n ast.Node, stack []ast.Node)) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && f.constant(e) != nil {
			return false
		}
		visit(n, stack)
		return true
	})
}
