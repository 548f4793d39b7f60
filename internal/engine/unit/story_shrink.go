package unit

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// A loop of up to loopToTry rounds is unrolled to see whether some of them can go,
// and one of up to loopToWrite reads better unrolled.
const loopToTry, loopToWrite = 12, 2

// editor changes a story by its calls, where the goal's own shrinker sees only a list of values.
type editor struct {
	storyUnit
	sig  *value.Signature
	goal Goal
}

// Shrink returns nil for a story that would check nothing, or that serves only with a nil receiver.
func (s storyUnit) Shrink(sig *value.Signature, c *Case, goal Goal) *Case {
	e := editor{s, sig, goal}
	if goal.IsAnyCall() {
		return nil
	} else if c = e.withReceivers(c); c == nil {
		return nil
	}
	if plainer := e.plainer(c); value.Key(plainer.Args...) != value.Key(c.Args...) {
		c = plainer
	} else {
		c = e.sparest(c)
	}
	if flat := e.calls(c).Unrolled(loopToTry); flat.Loops() < e.calls(c).Loops() {
		if flat := e.first(c, flat); flat != nil {
			if flat = e.plainer(flat); e.calls(flat).Calls() < e.calls(c).Calls() {
				c = flat
			}
		}
	}
	if shorter := e.shortest(c); shorter != c {
		// What is left may now do with plainer values, and then with fewer calls again.
		c = e.shortest(e.plainer(shorter))
	}
	if plainest := e.plainest(c); plainest != c {
		c = e.plainest(e.shortest(e.plainer(plainest)))
	}
	unrolled := e.calls(c).Unrolled(loopToWrite)
	if c = e.first(c, unrolled.Tidied().Spread(false), unrolled.Tidied().Spread(true), unrolled.Tidied(), unrolled, e.calls(c)); c == nil {
		return nil
	}
	return e.concluded(c)
}

func (s storyUnit) Shorten(sig *value.Signature, c *Case, goal Goal) *Case {
	e := editor{s, sig, goal}
	if e.calls(c).PassesTokens() {
		return c
	} else if shorter := e.shortest(c); shorter != c {
		return cmp.Or(e.concluded(shorter), c)
	}
	return c
}

// maxLikenings bounds the values that one story tries to take from another.
const maxLikenings = 6

func (s storyUnit) Liken(sig *value.Signature, c, other *Case, goal Goal) *Case {
	e := editor{s, sig, goal}
	if ways := e.calls(c).Likenings(e.calls(other)); len(ways) > 1 && len(ways) <= maxLikenings && !e.calls(c).PassesTokens() && !e.calls(other).PassesTokens() {
		for _, liken := range ways {
			if alike := e.first(c, liken(e.calls(c))); alike != nil && e.calls(alike).SaysAsMuchAs(e.calls(c)) {
				c = alike
			}
		}
	}
	return c
}

// concluded adds to a story that is as short as can be what a reader would miss. It returns nil
// if its test would say nothing of its last call.
func (e editor) concluded(c *Case) *Case {
	for i, sequence := range e.calls(c).Answered() {
		if answered := e.first(c, sequence); answered != nil && (i == 0 || e.calls(answered).Succeeds() && !e.calls(c).Succeeds()) {
			c = answered
		}
	}
	if furnished := e.calls(c).Furnished(); furnished != nil {
		c = cmp.Or(e.first(c, furnished), c)
	}
	c = cmp.Or(e.first(c, e.calls(c).Rephrased()...), c)
	if marked, hasTokens := e.calls(c).WithTokens(); hasTokens {
		c = cmp.Or(e.first(c, marked), c)
	}
	if e.calls(c).Shows() {
		return c
	} else if !e.calls(c).IsCutShort() {
		return nil
	}
	return e.withQuestion(c)
}

func (e editor) calls(c *Case) *story.Sequence { return e.sequence(e.sig, c) }

// first returns the case of the first sequence that serves as well as another, or nil.
func (e editor) first(than *Case, sequences ...*story.Sequence) *Case {
	for _, sequence := range sequences {
		if args, ok := sequence.Args(); ok {
			if c := e.goal.Try(args, than); c != nil && e.goal.Trusts(c) {
				return c
			}
		}
	}
	return nil
}

// withReceivers returns a case that calls no method on nil, or else nil.
func (e editor) withReceivers(c *Case) *Case {
	if filled, hadNil := e.calls(c).WithReceivers(); hadNil {
		return e.first(c, filled)
	}
	return c
}

func (e editor) plainer(c *Case) *Case {
	if plainer := e.withReceivers(e.goal.Shrink(c, false)); plainer != nil {
		return plainer
	}
	return c
}

// plainest takes what the facilities offer in place of a story's inputs, for as long as that serves.
func (e editor) plainest(c *Case) *Case {
	if plainer := e.first(c, e.calls(c).Plainer()...); plainer != nil {
		return e.plainest(plainer)
	}
	return c
}

// sparest makes each change that the story's inputs offer, where it then serves as well.
func (e editor) sparest(c *Case) *Case {
	for change, hasMore := 0, true; hasMore; change++ {
		var sparer *story.Sequence
		if sparer, hasMore = e.calls(c).Sparer(change); sparer != nil {
			c = cmp.Or(e.first(c, sparer), c)
		}
	}
	return c
}

// shortest takes calls out of a story until no single one can go.
func (e editor) shortest(c *Case) *Case {
	for sequence := range e.calls(c).Unrolled(loopToWrite).Shorter() {
		if shorter := e.first(c, sequence); shorter != nil {
			return e.shortest(shorter)
		}
	}
	return c
}

// withQuestion ends a story that shows only that it does not panic with a call that shows what it did,
// if there is one. It takes the one that has most to say.
func (e editor) withQuestion(c *Case) *Case {
	best, most := c, 0
	for _, sequence := range e.calls(c).Questions() {
		if longer := e.first(c, sequence); longer != nil && e.calls(longer).Answer() > most && e.bearsOnAnswer(longer) {
			best, most = longer, e.calls(longer).Answer()
		}
	}
	return best
}

// bearsOnAnswer is false for a question that a new value answers in the same way, as a cache does for its capacity.
func (e editor) bearsOnAnswer(c *Case) bool {
	sequence := e.calls(c).Foreasked()
	if sequence == nil {
		return true
	}
	twice := e.first(c, sequence)
	return twice == nil || !e.calls(twice).AnswersAlike()
}
