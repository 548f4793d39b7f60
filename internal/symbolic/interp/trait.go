package interp

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// trait is something that a caller could tell of a run, though not by its outcome: with another
// goroutine, say, or by writing to a slice that it was given.
type trait struct {
	// key is equal for the same trait of two versions.
	key string
	// text says what the function does, such as "leaves mu locked". In a story, in names the
	// function that does.
	text, in string
	// Where there are strokes, those must be equal too, and unlike says that they are not.
	strokes []stroke
	unlike  string
}

// Remark is a trait in which two runs differ.
type Remark struct {
	// Text says what a version does, and In names the call of a story that does it, if one does.
	Text, In string
	// Only says of each run whether it alone has the trait.
	Only [2]bool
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
			if c.Remark == nil && !keys[1-side][t.key] {
				c.Remark = &Remark{Text: t.text, In: t.in, Only: [2]bool{side == 0, side == 1}}
			}
		}
	}
	for _, t := range traits[0] {
		if c.Remark != nil || t.strokes == nil {
			continue
		}
		theirs := traits[1][slices.IndexFunc(traits[1], func(other trait) bool { return other.key == t.key })]
		switch own := contrastStrokes(b, t.strokes, theirs.strokes, equal); {
		case own.Differs.IsTrue():
			c.Remark = &Remark{Text: t.unlike, In: t.in}
		case len(own.Pairs) > 0:
			c.Chances = append(c.Chances, Chance{own.Differs, Remark{Text: t.unlike, In: t.in}})
		}
	}
}

// Chance is a remark that applies where a condition holds.
type Chance struct {
	Cond *term.Term
	Remark
}

// sketch returns what a function draws, in place of adding it to the outcome.
func (a *artist) sketch(draw func()) []stroke {
	apart := a.newArtist()
	apart.past, apart.sketching, apart.field = a.past, true, a.field
	outcome := *a
	*a = *apart
	draw()
	a.mark("end of sketch")
	strokes := a.strokes
	outcome.Abridged, outcome.open = outcome.Abridged || a.Abridged, cmp.Or(outcome.open, a.open)
	*a = outcome
	return strokes
}
