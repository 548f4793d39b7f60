package compare

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/change"
	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/term"
	"github.com/fencepost-go/fencepost/internal/value"
)

// diagnose finds the kind and the cause of the difference at one input.
func (c *comparison) diagnose(s *survey, args []value.Value) *Difference {
	runs := c.watchBoth(args)
	d := &Difference{Hunks: c.touched(runs)}
	kind, culprits := c.classify(args, runs)
	var blamed []*change.Hunk
	if !isKnown(runs[change.Old].Outcome) || !isKnown(runs[change.New].Outcome) {
		d.Hunks, blamed = c.touchedNatively(args)
	}
	if len(d.Hunks) == 0 {
		d.Hunks = slices.Clone(c.Hunks)
	}
	for side, v := range c.versions() {
		if culprits[side] != nil {
			blamed = append(blamed, c.hunksAt(v, placeOf(culprits[side]))...)
		}
	}
	// Of the others, the likeliest is the one that the fewest agreeing inputs run through.
	innocence := map[*change.Hunk]int{}
	for _, agreeing := range s.agreeing {
		for _, h := range agreeing.hunks {
			innocence[h]++
		}
	}
	for _, h := range blamed {
		innocence[h] = -1
	}
	slices.SortStableFunc(d.Hunks, func(a, b *change.Hunk) int {
		return cmp.Or(innocence[a]-innocence[b], int(term.Truth(a.Spans[change.New].File == ""))-int(term.Truth(b.Spans[change.New].File == "")))
	})
	if d.Kind = kind; culprits[change.New] != nil {
		d.At = c.New.position(placeOf(culprits[change.New]))
	}
	return d
}

// touchedNatively serves where the interpreter stops. It returns the hunks that the compiled
// versions may have run through, and the first whose conditions went different ways in them.
func (c *comparison) touchedNatively(args []value.Value) (hunks, blamed []*change.Hunk) {
	var (
		inOrder []*change.Hunk
		went    [2]map[*change.Hunk][2]uint32
	)
	hasSite := map[*change.Hunk]bool{}
	for side, v := range c.versions() {
		went[side] = map[*change.Hunk][2]uint32{}
		for i := range v.Sites {
			for _, h := range c.hunksOn(v, sitePosition(&v.Sites[i])) {
				hasSite[h] = true
			}
		}
		for _, r := range v.Natively(input.Canonical(v.Signature.Params, v.own(args))).Reached {
			for _, h := range c.hunksOn(v, sitePosition(&v.Sites[r.Site])) {
				went[side][h], inOrder = [2]uint32{went[side][h][0] + r.False, went[side][h][1] + r.True}, append(inOrder, h)
			}
		}
	}
	// A condition that one version never came to is a consequence, where another can be the cause.
	for _, inBoth := range []bool{true, false} {
		for _, h := range inOrder {
			old, now := went[change.Old][h], went[change.New][h]
			if blamed == nil && old != now && (!inBoth || old != [2]uint32{} && now != [2]uint32{}) {
				blamed = []*change.Hunk{h}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Hunks), func(h *change.Hunk) bool { return hasSite[h] && !slices.Contains(inOrder, h) }), blamed
}
