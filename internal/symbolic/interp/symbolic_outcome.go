package interp

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Scope says what a [SymbolicOutcome] can be compared with.
type Scope uint8

// The scopes. One encoder serves both, and differs only as they say.
const (
	// AcrossRuns is for runs on one Machine, such as those with and without a mutant. Types,
	// functions and lasting memory go by their addresses. Everything counts: capacities, the
	// places of pointers and slices, the order of a map's entries, each lock that is taken,
	// the operands of a fault, and the parts of the arguments that they no longer lead to.
	// Formatted text adds no decisions, so a run takes the path that it would without.
	AcrossRuns Scope = iota + 1
	// AcrossVersions is for two versions of a program, given one Space. Nothing goes by its
	// address, and the tokens hold only what a test could assert, with the text of errors.
	// What else a caller could tell is kept apart, as traits.
	AcrossVersions
)

// Encoding says how to encode an outcome. The zero one asks for none.
type Encoding struct {
	Scope Scope

	// The rest is for AcrossVersions.

	// InFull spells out each argument, at the price of a path for each length.
	InFull bool
	// Layout says which fields of a struct count.
	Layout *input.Layout
	// Story says that the function plays one, so that its calls are what callers make.
	Story bool
	// Capacities names, by load.FieldName, the fields whose slices' capacity counts, with "" for those in no field.
	Capacities map[string]bool
}

// SymbolicOutcome is an outcome, with all that it refers to, as a list of tokens. Two with the
// same marks stand for the same values wherever their terms agree.
type SymbolicOutcome struct {
	// Pins are the decisions, beyond those of the path, that fix its marks.
	Pins []Decision
	// Abridged says that it names an argument in place of spelling out its content.
	Abridged bool
	// Writers names the calls that changed shared memory with no lock held. Outside a story the name is "".
	Writers []string

	encoded
	// traits has a list for each kind, the plainest first. Accesses are the last kind, which
	// counts only if either run synchronises.
	traits       [][]trait
	accesses     func() []trait
	synchronises bool
}

// encoded is some values as tokens.
type encoded struct {
	// tokens end in a mark of their own, so a shorter list parts from a longer before its end.
	tokens []outcomeToken
	// size also counts the tokens of recipes.
	size int
	// obstacle says why the tokens do not tell all, so that nothing equals them.
	obstacle reason.Reason
}

// outcomeToken is a mark of a value's structure, with the number or the recipe that stands there, if any.
type outcomeToken struct {
	mark   string
	recipe []outcomeToken
	// A number has a sort and a value, and a term if it depends on the inputs.
	bits uint64
	sym  *term.Term
	sort term.Sort
	// vague marks one that may differ though a test would see no difference.
	vague bool
}

const numberMark = "number"

func (t *outcomeToken) term(b *term.Builder) *term.Term {
	if t.sym != nil {
		return t.sym
	}
	return b.Const(t.sort, t.bits)
}

// Contrast is how two outcomes compare, on a path that both their runs take.
type Contrast struct {
	// Differs is false wherever they are the same in every way. It is nil if a run has no
	// outcome, or if Obstacle says why that cannot be told.
	Differs  *term.Term
	Obstacle reason.Reason
	// Vague says that where Differs holds, the results may be equal all the same.
	Vague bool
	// Pairs are the numbers that stand in the same place but are not the same term.
	Pairs [][2]*term.Term
	// Mismatch, if any, tells the runs apart by something that is no part of an outcome.
	// The Possible ones do so for some inputs.
	Mismatch *Mismatch
	Possible []PossibleMismatch
}

// Contrast compares the outcome with another of its scope. Either may be nil. Equal, where set,
// knows more terms to be identical than the builder does.
func (o *SymbolicOutcome) Contrast(b *term.Builder, other *SymbolicOutcome, equal func(x, y *term.Term) bool) Contrast {
	if o == nil || other == nil {
		return Contrast{}
	}
	if obstacle := cmp.Or(o.obstacle, other.obstacle); obstacle != reason.None {
		return Contrast{Obstacle: obstacle}
	}
	c := contrastTokens(b, o.tokens, other.tokens, equal)
	for i := range o.traits {
		c.contrastTraits(b, [2][]trait{o.traits[i], other.traits[i]}, equal)
	}
	if c.Mismatch == nil && (o.synchronises || other.synchronises) {
		c.contrastTraits(b, [2][]trait{o.accesses(), other.accesses()}, equal)
	}
	return c
}

func contrastTokens(b *term.Builder, tokens, others []outcomeToken, equal func(x, y *term.Term) bool) (c Contrast) {
	if !c.pair(b, tokens, others, equal) {
		return Contrast{Differs: b.Bool(true), Vague: c.Vague}
	}
	c.Differs = b.Bool(false)
	for _, pair := range c.Pairs {
		c.Differs = b.Or(c.Differs, b.Not(b.Identical(pair[0], pair[1])))
	}
	return c
}

// pair gathers the Pairs of two lists, and reports whether their marks are the same.
func (c *Contrast) pair(b *term.Builder, tokens, others []outcomeToken, equal func(x, y *term.Term) bool) bool {
	for i := range tokens {
		switch mine, theirs := &tokens[i], &others[i]; {
		case mine.mark != theirs.mark || mine.sort != theirs.sort:
			c.Vague = mine.vague || theirs.vague
			return false
		case !c.pair(b, mine.recipe, theirs.recipe, equal):
			return false
		case mine.mark == numberMark:
			if x, y := mine.term(b), theirs.term(b); x != y && (equal == nil || !equal(x, y)) {
				c.Pairs, c.Vague = append(c.Pairs, [2]*term.Term{x, y}), c.Vague || mine.vague
			}
		}
	}
	return true
}
