package compare

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

const (
	// maxConfirmations bounds the pieces with one symptom that are tried natively.
	maxConfirmations = 6
	// maxSymptoms bounds the symptoms that are diagnosed, and maxCauses the differences of one function.
	maxSymptoms, maxCauses = 40, 8
)

// explain confirms some pieces natively, and makes a difference for each of their causes.
func (c *comparison) explain(s *search, pieces []*piece) {
	var (
		differences []*Difference
		kinds       = map[*Difference][]report.ErrorKind{}
		explained   int
	)
	for _, alike := range bySymptom(pieces) {
		w, confirmed := c.confirmAny(alike)
		if w == nil || c.ctx.Err() != nil {
			continue
		}
		if c.Brief {
			c.result.Differences = []*Difference{{Witness: c.plainest(w, confirmed, nil)}}
			return
		}
		found := c.diagnose(s, w.shared)
		at := slices.IndexFunc(differences, func(d *Difference) bool { return d.cause() == found.cause() })
		if at < 0 {
			found.Witness, at, differences = w, len(differences), append(differences, found)
		}
		d := differences[at]
		d.pieces, kinds[d], explained = append(d.pieces, alike...), append(kinds[d], found.Kind), explained+len(alike)
	}
	for _, d := range differences[:min(len(differences), maxCauses-len(c.result.Differences))] {
		if slices.ContainsFunc(c.result.Differences, func(known *Difference) bool { return known.cause() == d.cause() }) {
			continue
		}
		w := c.plainest(d.Witness, d.pieces[0], nil)
		if c.diagnose(s, w.shared).cause() != d.cause() {
			w = c.plainest(d.Witness, d.pieces[0], func(args []value.Value) bool { return c.diagnose(s, args).cause() == d.cause() })
		}
		shrunk := c.diagnose(s, w.shared)
		d.Witness, d.Hunks, d.At, kinds[d] = w, shrunk.Hunks, shrunk.At, append(kinds[d], shrunk.Kind)
		if d.Kind = merge(kinds[d]); d.Kind == report.ComputationError && s.partial() != reason.None && c.alsoMovesBorder(s, d) {
			d.Kind = report.MixedError
		}
		c.judgeTesting(s, d)
		c.describeRegion(s, d, explained == len(s.pieces))
		c.result.Differences = append(c.result.Differences, d)
	}
}

func (d *Difference) cause() *impact.Hunk {
	if len(d.Hunks) == 0 {
		return nil
	}
	return d.Hunks[0]
}

// bySymptom groups pieces. Those that differ most plainly come first, and then the simplest.
func bySymptom(pieces []*piece) (groups [][]*piece) {
	rank := func(p *piece) int { return -int(term.Truth(p.seen) + term.Truth(p.plain)) }
	at := map[uint64]int{}
	for _, p := range slices.SortedStableFunc(slices.Values(pieces), func(a, b *piece) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(len(value.Key(a.args...)), len(value.Key(b.args...))))
	}) {
		if _, known := at[p.symptom]; !known {
			at[p.symptom], groups = len(groups), append(groups, nil)
		}
		groups[at[p.symptom]] = append(groups[at[p.symptom]], p)
	}
	return groups[:min(len(groups), maxSymptoms)]
}

func (c *comparison) confirmAny(alike []*piece) (*Witness, *piece) {
	for _, p := range unit.Spread(alike, maxConfirmations) {
		if w := c.confirm(p.args); w != nil {
			return w, p
		}
	}
	return nil, nil
}

// plainest shrinks a witness, by the interpreter where that sees the difference too.
func (c *comparison) plainest(w *Witness, of *piece, keeps func([]value.Value) bool) *Witness {
	run, differ := (*Version).natively, c.Mapping.differ
	if c.Mapping.differ(c.Old.interpreted(w.shared), c.New.interpreted(w.shared)) {
		run = (*Version).interpreted
	}
	if of.plain && c.Mapping.differPlainly(run(c.Old, w.shared), run(c.New, w.shared)) {
		differ = c.Mapping.differPlainly
	}
	shrunk := c.shrink(w.shared, func(args []value.Value) bool {
		return differ(run(c.Old, args), run(c.New, args)) && (keeps == nil || keeps(args))
	})
	return cmp.Or(c.confirm(shrunk), w)
}

// merge gives the kind of a cause from those of its witnesses. A witness is mixed wherever
// steering fails to explain it, which beside a moved border is more likely a repeat of that.
func merge(kinds []report.ErrorKind) report.ErrorKind {
	has := func(kind report.ErrorKind) bool { return slices.Contains(kinds, kind) }
	switch {
	case has(report.ComputationError) && slices.ContainsFunc(kinds, func(kind report.ErrorKind) bool { return kind != report.ComputationError }):
		return report.MixedError
	case has(report.ComputationError):
		return report.ComputationError
	case has(report.SubcaseError) && has(report.DomainError):
		return kinds[len(kinds)-1]
	case has(report.SubcaseError):
		return report.SubcaseError
	case has(report.DomainError):
		return report.DomainError
	}
	return report.MixedError
}

// alsoMovesBorder samples inputs for one at which a cause sends the versions different ways,
// since a search that is cut short may have seen only the paths that they share.
func (c *comparison) alsoMovesBorder(s *search, d *Difference) bool {
	if a := c.align(c.watchBoth(d.shared)); len(a.changed[impact.Old])+len(a.changed[impact.New]) == 0 {
		return false
	}
	sampler := c.newSampler(s)
	for range draws / 2 {
		args := sampler.near(d.pieces[sampler.IntN(len(d.pieces))].args, 1)
		if c.Mapping.differ(c.Old.interpreted(args), c.New.interpreted(args)) {
			if found := c.diagnose(s, args); found.Kind == report.MixedError && found.cause() == d.cause() {
				return true
			}
		}
	}
	return false
}
