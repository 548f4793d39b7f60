package fuzz

import (
	"math/bits"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// entry is an input that has been run.
type entry struct {
	args    []value.Value
	reached []border.Reach
	steps   int
	// weight is what it takes to run and to change: the less the better.
	weight int
	// sound says that the run ended in a way that a row can expect.
	sound bool
	// said holds words from the results of a script.
	said []string
	// missing is that of its Run.
	missing []string
	// tree is made when it is first needed.
	tree tree
}

// The features of a run at one site are each side's count of visits, in
// buckets, and then whether it was on the border.
const (
	buckets         = 8
	featuresPerSite = 2*buckets + 1
)

func bucket(count uint32) int {
	if count <= 3 {
		return int(count) - 1
	}
	return min(bits.Len32(count), buckets-1)
}

// appendFeatures numbers the features of a run.
func appendFeatures(features []int, reached []border.Reach) []int {
	for i := range reached {
		r := &reached[i]
		first := int(r.Site) * featuresPerSite
		if r.True > 0 {
			features = append(features, first+bucket(r.True))
		}
		if r.False > 0 {
			features = append(features, first+buckets+bucket(r.False))
		}
		if r.On {
			features = append(features, first+2*buckets)
		}
	}
	return features
}

// slot holds the best input with one feature.
type slot struct {
	best *entry
	// runs counts those that had the feature.
	runs int
}

// pool keeps an input for each feature that any run has had.
type pool struct {
	byFeature []*slot
	slots     []*slot
}

// admit gives the run each slot that it is the first or best for, calling
// keep for a lasting copy. It reports whether the run did something new.
func (p *pool) admit(run *entry, features []int, keep func() *entry) (novel bool) {
	for _, feature := range features {
		n := p.byFeature[feature]
		switch {
		case n == nil:
			n = &slot{best: keep()}
			p.byFeature[feature], p.slots = n, append(p.slots, n)
			novel = true
		case run.sound && !n.best.sound:
			n.best, novel = keep(), true
		case run.sound == n.best.sound && run.weight < n.best.weight:
			n.best = keep()
		}
		n.runs++
	}
	return novel
}

// choose favours features that few runs have had.
func (p *pool) choose(m *mutator) *entry {
	chosen := pick(m, p.slots)
	for rivals := m.IntN(4); rivals > 0; rivals-- {
		if rival := pick(m, p.slots); rival.best.sound && (rival.runs < chosen.runs || !chosen.best.sound) {
			chosen = rival
		}
	}
	return chosen.best
}
