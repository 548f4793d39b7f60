package interp

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// trait is something that a caller could tell of a run, though not by its outcome: with another
// goroutine, say, or by writing to a slice that it was given.
type trait struct {
	// key is equal for the same trait of two versions.
	key string
	// text says what the function does, such as "leaves mu locked". In a story, in names the
	// function that does.
	text, in string
	// Where there are tokens, those must be equal too, and unlike says that they are not.
	tokens []outcomeToken
	unlike string
}

// Mismatch is a trait in which two runs differ.
type Mismatch struct {
	// Text says what a version does, and In names the call of a story that does it, if one does.
	Text, In string
	// Only says of each run whether it alone has the trait.
	Only [2]bool
}

// PossibleMismatch is one that applies where a condition holds.
type PossibleMismatch struct {
	Cond *term.Term
	Mismatch
}

// contrastTraits adds to a contrast the first trait, of two lists, in which they differ or may.
func (c *Contrast) contrastTraits(b *term.Builder, traits [2][]trait, equal func(x, y *term.Term) bool) {
	keys := [2]map[string]bool{{}, {}}
	for side, list := range traits {
		for _, t := range list {
			keys[side][t.key] = true
		}
	}
	for _, side := range []int{1, 0} {
		for _, t := range traits[side] {
			if c.Mismatch == nil && !keys[1-side][t.key] {
				c.Mismatch = &Mismatch{Text: t.text, In: t.in, Only: [2]bool{side == 0, side == 1}}
			}
		}
	}
	for _, t := range traits[0] {
		if c.Mismatch != nil || t.tokens == nil {
			continue
		}
		theirs := traits[1][slices.IndexFunc(traits[1], func(other trait) bool { return other.key == t.key })]
		switch own := contrastTokens(b, t.tokens, theirs.tokens, equal); {
		case own.Differs.IsTrue():
			c.Mismatch = &Mismatch{Text: t.unlike, In: t.in}
		case len(own.Pairs) > 0:
			c.Possible = append(c.Possible, PossibleMismatch{own.Differs, Mismatch{Text: t.unlike, In: t.in}})
		}
	}
}

func (e *encoder) addTraits() {
	locks := e.newLockReader(e.past)
	traits := [][]trait{locks.leftLocked(), locks.events()}
	if e.Encoding.Story {
		traits = append(traits, e.sharing(), e.afterPanic())
	} else {
		traits = append(traits, e.origins, e.leftBehind(), e.capacities)
	}
	e.traits, e.accesses, e.synchronises = traits, locks.accesses, len(locks.order) > 0
	for _, c := range e.past.calls {
		if len(c.periods) == 1 && c.wrote(func(ref) bool { return true }) {
			e.Writers = append(e.Writers, c.name)
		}
	}
	if revisited := locks.revisited(); revisited != reason.None {
		e.doubt(revisited)
	}
}

// encodeApart returns the tokens of a trait, which are no part of the outcome's.
func (e *encoder) encodeApart(encode func(*encoder)) []outcomeToken {
	apart := e.newEncoder()
	encode(apart)
	apart.mark("end of trait")
	e.Abridged = e.Abridged || apart.Abridged
	e.giveUp(apart.obstacle)
	return apart.tokens
}
