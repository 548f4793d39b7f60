package interp

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Portrait is an outcome in symbolic form. Unlike a Digest it names nothing by its
// address, so those of two versions of a program can be compared, given one Space.
type Portrait struct {
	// Pins are the decisions, beyond those of the path, that fix its outline.
	Pins []Decision
	// Abridged says that it names an argument in place of spelling out its content.
	Abridged bool
	// Writers names the calls that changed shared memory with no lock held. Outside a story the name is "".
	Writers []string

	strokes []stroke
	// open says why it does not tell all, so that nothing equals it.
	open string
	// traits has a list for each kind, the plainest first. Accesses are the last kind, which
	// counts only if either run synchronises.
	traits       [][]trait
	accesses     func() []trait
	synchronises bool
}

// stroke is a part of an outline, with the term of the number there, if any.
type stroke struct {
	mark string
	term *term.Term
	// vague marks one that may differ though a test would see no difference.
	vague bool
}

// Sitting says how to draw a Portrait.
type Sitting struct {
	// InFull spells out each argument, at the price of a path for each length.
	InFull bool
	// Layout says which fields of a struct count.
	Layout *input.Layout
	// Story says that the function plays one, so that its calls are what callers make.
	Story bool
	// Capacities names, by program.FieldName, the fields whose slices' capacity counts, with "" for those in no field.
	Capacities map[string]bool
}

// Contrast is how two outcomes compare, on a path that both their runs take.
type Contrast struct {
	// Differs is false wherever they are the same in every way. It is nil if Obstacle says
	// why that cannot be told.
	Differs  *term.Term
	Obstacle string
	// Vague says that where Differs holds, the results may be equal all the same.
	Vague bool
	// Pairs are the numbers that stand in the same place but are not the same term.
	Pairs [][2]*term.Term
	// Remark, if any, tells the runs apart by something that is no part of an outcome.
	// Chances may do so for some inputs.
	Remark  *Remark
	Chances []Chance
}

// Contrast compares the outcome with another. Equal may know more terms to be identical than
// the builder does.
func (p *Portrait) Contrast(b *term.Builder, other *Portrait, equal func(x, y *term.Term) bool) Contrast {
	if obstacle := cmp.Or(p.open, other.open); obstacle != "" {
		return Contrast{Obstacle: obstacle}
	}
	c := contrastStrokes(b, p.strokes, other.strokes, equal)
	for i := range p.traits {
		c.contrastTraits(b, [2][]trait{p.traits[i], other.traits[i]}, equal)
	}
	if c.Remark == nil && (p.synchronises || other.synchronises) {
		c.contrastTraits(b, [2][]trait{p.accesses(), other.accesses()}, equal)
	}
	return c
}

func contrastStrokes(b *term.Builder, strokes, others []stroke, equal func(x, y *term.Term) bool) Contrast {
	c := Contrast{Differs: b.Bool(false)}
	for i, mine := range strokes {
		// Every portrait ends in a mark of its own, so a shorter one parts before its end.
		switch theirs := others[i]; {
		case mine.mark != theirs.mark:
			return Contrast{Differs: b.Bool(true), Vague: mine.vague || theirs.vague}
		case mine.term != theirs.term && !equal(mine.term, theirs.term):
			c.Differs, c.Vague = b.Or(c.Differs, b.Not(b.Identical(mine.term, theirs.term))), c.Vague || mine.vague
			c.Pairs = append(c.Pairs, [2]*term.Term{mine.term, theirs.term})
		}
	}
	return c
}

// unknowable is the Ref of an unbuilt cell in a run that is portrayed. It tells which
// input the cell came from.
type unknowable struct{ node *input.Node }

func (*unknowable) isRef() {}

func (m *Machine) portray(args []Value, result Value, p *targetPanic) *Portrait {
	a, made := m.newArtist(), len(m.trace.Decisions)
	a.past, m.history = m.history, nil
	for i, arg := range args {
		if shape := &m.Signature.Params[i]; !shape.Frozen && shape.Has(value.Bytes, value.Slice, value.Pointer, value.Map) {
			a.draw(m.typeOf(m.Func.Params[i].Type()), arg)
		}
	}
	switch {
	case p != nil && p.fault:
		a.mark("fault")
	case p != nil:
		a.mark("panic")
		a.drawBoxed(p.value, "Error", "String")
	default:
		a.mark("return")
		for i, v := range m.results(result) {
			if !m.Signature.Results[i].Frozen {
				a.draw(m.resultType(i), v)
			}
		}
	}
	a.mark("end of portrait")
	a.addTraits()
	a.Pins, m.trace.Decisions = m.trace.Decisions[made:], m.trace.Decisions[:made:made]
	return &a.Portrait
}

func (a *artist) addTraits() {
	locks := a.newLockReader(a.past)
	traits := [][]trait{locks.leftLocked(), locks.events()}
	if a.Portray.Story {
		traits = append(traits, a.sharing(), a.afterPanic())
	} else {
		traits = append(traits, a.origins, a.leftBehind(), a.capacities)
	}
	a.traits, a.accesses, a.synchronises = traits, locks.accesses, len(locks.order) > 0
	for _, c := range a.past.calls {
		if len(c.periods) == 1 && c.wrote(func(ref) bool { return true }) {
			a.Writers = append(a.Writers, c.name)
		}
	}
	if revisited := locks.revisited(); revisited != "" {
		a.doubt(revisited)
	}
}

// portrayRecipe is recipe, for a run that is portrayed.
func (m *Machine) portrayRecipe(method string, ingredients []Value) *Digest {
	a := m.newArtist()
	a.inRecipe = true
	a.mark("recipe " + method)
	for _, v := range ingredients {
		a.drawBoxed(v)
	}
	if a.mark("end of recipe"); !a.symbolic && a.open == "" {
		return nil
	}
	return &Digest{portrait: &a.Portrait}
}
