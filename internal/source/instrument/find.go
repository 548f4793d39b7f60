package instrument

import (
	"cmp"
	"go/ast"
	"go/token"
	"math/bits"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// located is a site with the syntax that it came from.
type located struct {
	border.Site
	file *file
	// node is the operation, statement, case value, call or condition.
	node ast.Node
	// anchor is the node at which its probes go in: the switch of a case, or else its own.
	anchor ast.Node
	// instruction is the position of the site's SSA instruction, where it has one.
	instruction token.Pos
	// foundBy is the operator that made the site, with or without mutants.
	foundBy *operator
	// flags are those that its mutants have taken.
	flags border.Flags
}

// finder gathers the sites of one file.
type finder struct {
	*file
	operator   *operator
	function   string
	loopBounds map[ast.Expr]bool
	found      []*located
}

// findSites returns a file's sites in source order, and fills in its own table of them.
func (f *file) findSites() []*located {
	find := finder{file: f, loopBounds: map[ast.Expr]bool{}}
	for _, find.operator = range operators {
		for _, decl := range f.syntax.Decls {
			find.function = declName(decl)
			f.inspect(decl, func(n ast.Node, stack []ast.Node) { find.operator.find(&find, n, stack) })
		}
	}
	slices.SortStableFunc(find.found, func(a, b *located) int { return cmp.Compare(a.node.Pos(), b.node.Pos()) })
	f.tellApart(find.found)
	return find.found
}

// add makes a site of a node.
func (f *finder) add(site border.Site, n, anchor ast.Node, instruction token.Pos) *located {
	at := f.tokens.PositionFor(n.Pos(), false)
	site.Func, site.File, site.Line, site.Column = f.function, at.Filename, at.Line, at.Column
	added := &located{Site: site, file: f.file, node: n, anchor: anchor, instruction: instruction, foundBy: f.operator}
	f.found, f.sites[anchor] = append(f.found, added), append(f.sites[anchor], added)
	return added
}

// mutate gives a node a mutant of the present operator for each By. They join the
// node's site, which is made if there is none with room for their flags.
func (f *finder) mutate(n ast.Node, bys ...int32) {
	site := f.siteOf(n)
	if site == nil || f.operator.infection == byFlag && bits.LeadingZeros16(uint16(site.flags)) < len(bys) {
		site = f.add(border.Site{Form: border.Plain, Text: f.text(n), Routine: true}, n, n, token.NoPos)
	}
	for _, by := range bys {
		m := border.Mutant{Operator: f.operator.name, By: by}
		if f.operator.infection == byFlag {
			m.Flag = site.flags + 1
			site.flags |= m.Flag
		}
		site.Mutants = append(site.Mutants, m)
	}
}

// siteOf returns the latest site of a node, or nil. That of a Case is its switch's concern.
func (f *file) siteOf(n ast.Node) *located {
	if sites := f.sites[n]; len(sites) > 0 && sites[len(sites)-1].node == n {
		return sites[len(sites)-1]
	}
	return nil
}

func declName(decl ast.Decl) string {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok {
		return ""
	}
	if fn.Recv != nil {
		// Whatever stars and brackets a receiver has, its first name is its type.
		for n := range ast.Preorder(fn.Recv.List[0].Type) {
			if name, ok := n.(*ast.Ident); ok {
				return name.Name + "." + fn.Name.Name
			}
		}
	}
	return fn.Name.Name
}

// consumer returns the nearest enclosing node that is more than parentheses.
func consumer(stack []ast.Node) ast.Node {
	for _, n := range slices.Backward(stack) {
		if _, ok := n.(*ast.ParenExpr); !ok {
			return n
		}
	}
	return nil
}
