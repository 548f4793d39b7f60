package compare

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

const (
	// maxJudgedPaths bounds the paths that are looked into for one difference.
	maxJudgedPaths = 6
	// draws is how many random inputs are tried for one path. A verdict from sampling needs
	// leastDraws distinct ones to land on it.
	draws, leastDraws = 300, 8
)

// judgeTesting says whether one test for each path of the judged version would catch a
// difference. It would if some path is wrong on all its domain (Howden's theorems 3 and 7), and
// almost surely if one is wrong on all but a part with no volume (theorem 4).
func (c *comparison) judgeTesting(s *search, d *Difference) {
	d.Testing = report.TestingUnknown
	var suspects [][]value.Value
	seen, cleared := map[uint64]bool{}, 0
	for _, sound := range []bool{false, true} {
		for _, p := range d.pieces {
			if !p.seen || seen[p.path] || s.sound[p.path] != sound {
				continue
			}
			// Only a computation can be wrong nearly everywhere on a path where it is once right.
			if seen[p.path] = true; sound && d.Kind != report.ComputationError && d.Kind != report.MixedError {
				cleared++
			} else {
				suspects = append(suspects, p.args)
			}
		}
	}
	proved := s.isExact() && c.isUnbounded(s) && !s.overflowed && len(suspects) <= maxJudgedPaths
	if cleared > 0 {
		d.Testing = report.Unreliable
	}
	order := []report.PathTesting{report.TestingUnknown, report.Unreliable, report.AlmostReliable, report.Reliable}
	for _, args := range suspects[:min(len(suspects), maxJudgedPaths)] {
		verdict, sure := c.judgePath(s, args, d.Kind)
		proved = proved && sure
		if rank := slices.Index(order, verdict); rank > slices.Index(order, d.Testing) || verdict == d.Testing && sure {
			d.Testing, d.Proved = verdict, sure
		}
		if d.Testing == report.Reliable && (d.Proved || s.partial() != reason.None) {
			return
		}
	}
	if d.Testing == report.Unreliable {
		d.Proved = proved
	}
}

// judgePath gives the verdict for the path that a witness takes, and says whether it is proved.
func (c *comparison) judgePath(of *search, witness []value.Value, kind report.ErrorKind) (report.PathTesting, bool) {
	path := c.versions()[c.Judged].watched(witness, nil)
	p := plan{Bound: unit.Bound{Params: of.Params}, seeds: [][]value.Value{witness}, within: &path, share: 0.1}
	s := c.search(p)
	if len(s.agreeing) == 0 && s.isExact() && !s.Bounded && !s.vague {
		return report.Reliable, true
	}
	sampler := c.newSampler(s)
	wrong, right := sampler.around([][]value.Value{witness}, draws)
	var exceptions [][]value.Value
	for _, agreeing := range s.agreeing {
		exceptions = append(exceptions, agreeing.args)
	}
	_, nearRight := sampler.around(exceptions, draws/3)
	isNumeric := slices.ContainsFunc(s.pieces, func(p *piece) bool { return len(p.pairs) > 0 && p.pairs[0][0].Sort != term.Bool })
	switch {
	case right+len(exceptions) == 0 && wrong+len(s.pieces) < leastDraws && s.partial() != reason.None:
		return report.TestingUnknown, false
	case right+len(exceptions) == 0:
		return report.Reliable, false
	case right+nearRight > 0 || !isNumeric || kind != report.ComputationError && kind != report.MixedError:
		return report.Unreliable, true
	case wrong >= draws/10:
		p.domainsOnly = true
		return report.AlmostReliable, c.search(p).differsAsPolynomials()
	}
	return report.Unreliable, false
}

// differsAsPolynomials reports whether, everywhere in a search, the two results are different
// polynomials. Over the reals those are equal only on a set with no volume.
func (s *search) differsAsPolynomials() bool {
	return s.isExact() && !s.Bounded && !slices.ContainsFunc(s.pieces, func(p *piece) bool {
		return !slices.ContainsFunc(p.pairs, func(pair [2]*term.Term) bool {
			if pair[0].Sort == term.Bool {
				return false
			}
			gap := formula.Expand(pair[0]).Sub(formula.Expand(pair[1]))
			return len(gap) > 0 && gap.IsPlain()
		})
	})
}
