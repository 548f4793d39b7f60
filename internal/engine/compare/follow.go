package compare

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// runBoth runs two versions symbolically, and contrasts their outcomes. Arguments are spelt out
// only where naming them leaves the question open.
func (s *search) runBoth(versions [2]*Version, args []value.Value, path *explore.Path) (runs [2]run, contrast interp.Contrast) {
	for _, inFull := range []bool{false, true} {
		for side, v := range versions {
			r, encoding := run{controlFlow: &controlFlow{}}, s.encoding
			encoding.InFull, encoding.Layout = inFull, v.layout
			r.Trace = v.trace(args, interp.Call{Space: s.spaces[side], Watcher: r.controlFlow, Encoding: encoding})
			runs[side], path.Traces = r, append(path.Traces, r.Trace)
		}
		old, now := runs[impact.Old], runs[impact.New]
		if old.Symbolic == nil || now.Symbolic == nil {
			return runs, interp.Contrast{}
		}
		contrast = old.Symbolic.Contrast(s.space.Terms, now.Symbolic, s.algebra.equal)
		if isOpen := contrast.Vague && contrast.Differs.IsTrue() || contrast.Mismatch != nil; !isOpen || !old.Symbolic.Abridged && !now.Symbolic.Abridged {
			break
		}
	}
	return runs, contrast
}

// follow runs one input, notes what it shows, and returns its path.
func (c *comparison) follow(s *search, args []value.Value, model term.Model) (path explore.Path) {
	runs, contrast := s.runBoth(c.versions(), args, &path)
	j := newJoint(s.space.Terms, runs)
	defer func() {
		path.Decisions, path.Urgent = j.decisions, j.urgent
		path.Enough = path.Enough || s.proving && (cmp.Or(s.inexact, s.doubt) != reason.None || len(s.pieces) > 0 || c.result.Mismatch != nil)
	}()
	if c.cutShort(s, j, args) {
		return path
	}
	s.allowed = true
	for side, r := range runs {
		s.vet(r.Trace)
		s.cover(side, r)
	}
	j.interleave()
	if contrast.Differs == nil {
		s.doubt = cmp.Or(s.doubt, contrast.Obstacle)
	} else if runs[impact.Old].Extends != runs[impact.New].Extends {
		s.doubt = cmp.Or(s.doubt, reason.OneAppends)
	}
	old, now := runs[impact.Old].Outcome, runs[impact.New].Outcome
	c.result.Overlooks = c.result.Overlooks || old.End == value.Faulted && old.Message != now.Message
	differs := contrast.Differs != nil && j.ask(contrast.Differs, s.space.Complete(model), !s.domainsOnly)
	if isKnown(old) && isKnown(now) {
		s.ended++
	}
	if differs || s.domainsOnly || c.Mapping.differ(old, now) {
		p := &piece{args: args, model: model, pairs: contrast.Pairs, seen: c.Mapping.differ(old, now), plain: c.Mapping.differPlainly(old, now)}
		path.Found = c.keep(s, p, j, differs && !contrast.Vague, &path)
		path.Enough = path.Found && c.Brief && c.Rest == nil
		return path
	}
	c.noteMismatch(s, j, contrast, args, s.space.Complete(model))
	c.keepAgreeing(s, args, j)
	path.Enough = s.within != nil && len(s.agreeing) >= 3
	return path
}

// cutShort reports whether an input is outside what the search is about. Its path then ends
// at the decision that makes it so.
func (c *comparison) cutShort(s *search, j *joint, args []value.Value) bool {
	judged, other := j.runs[c.Judged], j.runs[1-c.Judged]
	// The judged version comes first, as it does on a path that a search is confined to.
	if isExcluded(judged.Outcome) && len(judged.blocks) == 0 {
		s.vet(judged.Trace)
		j.addAssumed(c.Judged)
		return true
	}
	j.addAssumed(c.Judged)
	if at := s.departure(judged); at >= 0 {
		s.inexact = cmp.Or(s.inexact, judged.Inexact)
		j.add(judged.Decisions[:min(judged.decided[at], len(judged.Decisions))]...)
		return true
	}
	if s.within != nil {
		j.add(judged.Decisions...)
	}
	j.addAssumed(1 - c.Judged)
	if isExcluded(other.Outcome) && len(other.blocks) == 0 {
		s.vet(other.Trace)
		return true
	}
	s.assume(interp.Conditions(j.decisions))
	if c.playsSteps() && j.endAtSkippedStep(s.space) {
		j.interleave()
		return true
	}
	unexpected := c.Mapping.isUnexpected(args) && !c.Mapping.agree(judged.Outcome, other.Outcome)
	if c.nilReceiver = c.nilReceiver || unexpected; unexpected || isExcluded(judged.Outcome) || isExcluded(other.Outcome) {
		s.inexact = cmp.Or(s.inexact, judged.Inexact, other.Inexact)
		j.interleave()
		return true
	}
	return false
}

// departure returns the block at which a run leaves the path that the search is confined
// to, or -1. A run that faults on its way is still on it.
func (s *search) departure(r run) int {
	for i := 0; s.within != nil && i < min(len(r.blocks), len(s.within.blocks)); i++ {
		if r.blocks[i] != s.within.blocks[i] {
			return i
		}
	}
	return -1
}

func (s *search) cover(side int, r run) {
	for _, block := range r.blocks {
		s.entered[side][block] = true
	}
	for _, t := range r.choices {
		s.chosen[side][t] = true
	}
}

// keep adds a piece, and reports whether it shows a difference unlike those before.
func (c *comparison) keep(s *search, p *piece, j *joint, sure bool, path *explore.Path) bool {
	p.conds = interp.Conditions(j.decisions)
	if len(p.pairs) == 1 && p.pairs[0][0].Sort == term.Bool && !s.domainsOnly {
		p.conds = j.splitTruths(p.pairs[0], p.model)
	}
	for side, r := range j.runs {
		p.symbolicChoices[side] = r.symbolicChoices(j.returned[side])
	}
	p.path = j.runs[c.Judged].path()
	p.inexact = cmp.Or(j.runs[impact.Old].Inexact, j.runs[impact.New].Inexact) != reason.None
	p.sure = sure && p.seen && !p.inexact
	p.symptom = c.symptomOf(j.runs, j.parting)
	if c.Rest != nil {
		runs, contrast := s.runBoth([2]*Version{c.Old, c.Rest}, p.args, path)
		s.vet(runs[impact.New].Trace)
		rest := newJoint(s.space.Terms, runs)
		rest.interleave()
		j.add(rest.decisions...)
		sure = sure && contrast.Differs != nil && !contrast.Vague
		p.hidden = contrast.Differs != nil && !j.ask(contrast.Differs, s.space.Complete(p.model), true) ||
			c.Mapping.agree(runs[impact.Old].Outcome, runs[impact.New].Outcome)
	}
	s.vague = s.vague || !sure || !p.seen
	if identity := j.identity(); s.seen[identity] && !p.plain {
		return false
	} else if s.seen[identity] {
		p.conds = nil
	} else {
		s.seen[identity] = true
	}
	novel := p.seen && !s.seen[p.symptom]
	if s.seen[p.symptom] = s.seen[p.symptom] || p.seen; len(s.pieces) < maxPieces || novel {
		s.pieces = append(s.pieces, p)
	} else {
		s.overflowed = true
	}
	return novel
}

// symptomOf sums up how two runs differ.
func (c *comparison) symptomOf(runs [2]run, parting [2]interp.Edge) (symptom uint64) {
	for _, h := range c.touched(runs) {
		symptom = mix(symptom, uint64(slices.Index(c.Hunks, h)))
	}
	for side, r := range runs {
		symptom = mix(mix(symptom, uint64(parting[side])), uint64(r.Outcome.End))
	}
	return symptom
}

func (c *comparison) keepAgreeing(s *search, args []value.Value, j *joint) {
	old, now := j.runs[impact.Old], j.runs[impact.New]
	if !isKnown(old.Outcome) || !isKnown(now.Outcome) || old.Guessed || now.Guessed {
		if len(s.unfollowed) < maxSamples {
			s.unfollowed = append(s.unfollowed, args)
		}
		return
	}
	newPath, newBlock := s.within != nil, false
	for side, r := range j.runs {
		newPath, s.sampled[side][r.path()] = newPath || !s.sampled[side][r.path()], true
		for _, block := range r.blocks {
			newBlock, s.sampledBlocks[block] = newBlock || !s.sampledBlocks[block], true
		}
	}
	if newBlock || newPath && len(s.agreeing) < maxSamples {
		s.agreeing = append(s.agreeing, sample{args, c.touched(j.runs), newBlock})
	}
	s.sound[j.runs[c.Judged].path()] = true
}
