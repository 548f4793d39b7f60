// Package instrument finds the sites and mutants of a package, and rewrites the package
// so that each site can record its visits or be mutated.
//
// Each kind of mutant is one operator, in one list. [Find] has them find their
// sites, and numbers those for the interpreter and the native build alike.
// [Index.Rewrite] has them insert calls to package probe into the source text. It adds
// no line and moves no operand, so positions and the order of evaluation hold,
// and it names nothing but the injected packages, so it does not matter what the user
// shadows. The result is meant for an overlay: no file is written. It depends on no
// other package's sites, so any packages can be built together, and an edit to one
// leaves the others in Go's build cache.
// [Index.RewriteTests] does the same for a run of the user's own tests.
package instrument

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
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
	// Info needs Types, Uses and Scopes.
	Info *types.Info
}

// Index holds the sites of a package. It is safe for concurrent use.
type Index struct {
	// First is the key of the first site, and stands for the package.
	First border.Key
	// Sites are listed by ID: by file name, and then in source order.
	Sites []border.Site

	located []*located
	files   []*file
	byPos   map[token.Pos]border.ID
}

// file is one source file with the sites in it.
type file struct {
	info    *types.Info
	pkg     *types.Package
	syntax  *ast.File
	tokens  *token.File
	content []byte
	// sites are listed by their anchor.
	sites map[ast.Node][]*located
}

// Find lists the sites of a package.
func Find(src Source) *Index {
	// Keys are so far apart that those of two packages do not meet.
	sum := sha256.Sum256([]byte(src.Pkg.Path()))
	x := &Index{First: border.Key(binary.BigEndian.Uint64(sum[:]) >> 1), byPos: map[token.Pos]border.ID{}}
	for i, syntax := range src.Files {
		x.files = append(x.files, &file{
			info: src.Info, pkg: src.Pkg, sites: map[ast.Node][]*located{},
			syntax: syntax, tokens: src.Fset.File(syntax.Package), content: src.Content[i],
		})
	}
	sortFiles(x.files)
	for _, f := range x.files {
		x.located = append(x.located, f.findSites()...)
	}
	for id, site := range x.located {
		site.Site = numbered(site.Site, id)
		if x.Sites = append(x.Sites, site.Site); site.instruction.IsValid() {
			x.byPos[site.instruction] = site.ID
		}
	}
	return x
}

// Join numbers the sites of the packages that a run watches, in the order given. The
// first is the one under test, whose sites keep their IDs.
func Join(packages ...*Index) (numbering border.Numbering, sites []border.Site) {
	for _, x := range packages {
		numbering = append(numbering, border.Package{First: x.First, Sites: len(x.Sites)})
		for _, site := range x.Sites {
			sites = append(sites, numbered(site, len(sites)))
		}
	}
	return numbering, sites
}

func numbered(site border.Site, id int) border.Site {
	site.ID, site.Mutants = border.ID(id), slices.Clone(site.Mutants)
	for i := range site.Mutants {
		site.Mutants[i].Site = site.ID
	}
	return site
}

func sortFiles(files []*file) {
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.tokens.Name(), b.tokens.Name()) })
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

// source returns a node as it was written.
func (f *file) source(n ast.Node) string {
	return string(f.content[f.tokens.Offset(n.Pos()):f.tokens.Offset(n.End())])
}

// text returns an expression on one line, or the first line of a statement.
func (f *file) text(n ast.Node) string {
	line, _, more := strings.Cut(f.source(n), "\n")
	if e, ok := n.(ast.Expr); ok && more {
		return elidedFunc.ReplaceAllString(strings.NewReplacer("\r", "", "\n", " ").Replace(types.ExprString(e)), "$1 {…}")
	}
	return strings.TrimSuffix(line, "\r")
}

// elidedFunc matches how package types abridges a function literal.
var elidedFunc = regexp.MustCompile(`\((func\(.*?) literal\)`)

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
