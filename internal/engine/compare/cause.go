package compare

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// diagnose finds the kind and the cause of the difference at one input.
func (c *comparison) diagnose(s *search, args []value.Value) *Difference {
	runs := c.watchBoth(args)
	d := &Difference{Hunks: c.touched(runs)}
	kind, culprits := c.classify(args, runs)
	var blamed []*impact.Hunk
	if !isKnown(runs[impact.Old].Outcome) || !isKnown(runs[impact.New].Outcome) {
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
	innocence := map[*impact.Hunk]int{}
	for _, agreeing := range s.agreeing {
		for _, h := range agreeing.hunks {
			innocence[h]++
		}
	}
	for _, h := range blamed {
		innocence[h] = -1
	}
	slices.SortStableFunc(d.Hunks, func(a, b *impact.Hunk) int {
		return cmp.Or(innocence[a]-innocence[b], int(term.Truth(a.Spans[impact.New].File == ""))-int(term.Truth(b.Spans[impact.New].File == "")))
	})
	if d.Kind = kind; culprits[impact.New] != nil {
		d.At = c.New.position(placeOf(culprits[impact.New]))
	}
	return d
}

// touchedNatively serves where the interpreter stops. It returns the hunks that the compiled
// versions may have run through, and the first whose conditions went different ways in them.
func (c *comparison) touchedNatively(args []value.Value) (hunks, blamed []*impact.Hunk) {
	var (
		inOrder []*impact.Hunk
		went    [2]map[*impact.Hunk][2]uint32
	)
	hasSite := map[*impact.Hunk]bool{}
	for side, v := range c.versions() {
		went[side] = map[*impact.Hunk][2]uint32{}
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
			old, now := went[impact.Old][h], went[impact.New][h]
			if blamed == nil && old != now && (!inBoth || old != [2]uint32{} && now != [2]uint32{}) {
				blamed = []*impact.Hunk{h}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Hunks), func(h *impact.Hunk) bool { return hasSite[h] && !slices.Contains(inOrder, h) }), blamed
}
