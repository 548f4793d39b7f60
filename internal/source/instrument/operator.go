package instrument

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// operators lists every kind of mutant. One may add its mutants to the sites of those
// before it, and its probe at a site is outside theirs.
var operators = []*operator{shift, removal, droppedRemainder, droppedReturn, clockChange}

// operator is a kind of mutant. The searches and the suite need know no more of it than
// what its mutants carry. The interpreter may have a part for it too, by its name.
type operator struct {
	name border.Operator
	// find is shown each node that is not constant, outer first, and calls finder.mutate.
	find func(f *finder, n ast.Node, stack []ast.Node)
	// infection says how to tell that a mutant would change a run.
	infection infection
	// rewrite puts its probe at a site, given its mutants there. It is nil where an
	// earlier operator's probe serves.
	rewrite func(r *rewriter, site *located, mutants []border.Mutant)
	// describe says what a site becomes, in a few words or as Go.
	describe func(site *border.Site, m border.Mutant) string
	// edit returns Go that compiles in place of the site's node and does what the mutant
	// does, or "" where there is none.
	edit func(f *file, site *located, m border.Mutant) string
	// followsShifts, if set, says which of its mutants are seldom caught where no shift of their site is.
	followsShifts func(m border.Mutant) bool
	// shows is what a row that is there for one of its flagged mutants is named after.
	shows func(m border.Mutant) string
}

// infection is a way to tell that a mutant would change a run, without running it.
type infection uint8

const (
	// byFlag gives each mutant a flag, which its probe raises at the visits that it may change.
	byFlag infection = iota
	// byGap is for a move of a border, which changes just the visits that it passes.
	byGap
)

func operatorOf(m border.Mutant) *operator {
	return operators[slices.IndexFunc(operators, func(op *operator) bool { return op.name == m.Operator })]
}

// Describe says what one of a site's Mutants makes of it.
func Describe(site *border.Site, m border.Mutant) string { return operatorOf(m).describe(site, m) }

// Shows says what is special about an input that catches a mutant with a flag.
func Shows(m border.Mutant) string { return operatorOf(m).shows(m) }

// FollowsShifts reports whether a mutant is worth a search only once a shift of its site is caught.
func FollowsShifts(m border.Mutant) bool {
	follows := operatorOf(m).followsShifts
	return follows != nil && follows(m)
}

// Edit is Go source that compiles in place of some bytes of a file.
type Edit struct {
	Start, End int
	Text       string
}

// Edit returns one of a site's Mutants as a change to that site's file, if it can be written as one.
func (x *Index) Edit(m border.Mutant) (Edit, bool) {
	site := x.located[m.Site]
	f := site.file
	text := operatorOf(m).edit(f, site, m)
	return Edit{f.tokens.Offset(site.node.Pos()), f.tokens.Offset(site.node.End()), text}, text != ""
}
