package fuzz

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// A run of a script is dear, and few of its random changes fall on what a Sought value holds. So the
// changes that most often matter there are all tried once, before any other.

const (
	// maxSwept bounds the words that are tried as lines, and maxMarks those that are tried within one.
	maxSwept, maxMarks = 200, 6
	// sweepProbes is enough for a quantity on which a gap depends in a straight line.
	sweepProbes = 6
)

func (h *fuzzer) sweep() {
	var from *entry
	for _, slot := range h.pool.slots {
		if h.seeks && (from == nil || len(slot.best.reached) > len(from.reached)) && h.treeOf(slot.best).has(isSought) {
			from = slot.best
		}
	}
	if from = cmp.Or(from, h.opened); from == nil {
		return
	}
	t := h.treeOf(from)
	at := slices.IndexFunc(t, func(p place) bool { return p.shape.Sought })
	for _, line := range h.lines() {
		h.examine(t.with(at, withElem(t[at].shape, t[at].Value, 1, ofText(line+"\n"))), RowFuel)
	}
	for _, sub := range slices.Clone(h.subgoals) {
		if !sub.objective.isSide() && sub.nearest[0].entry != nil {
			h.sweepFields(sub, sub.nearest[0].entry)
		}
	}
}

// lines returns the shortest, and some with the code's own marks in them. Where a mutant's site has yet to be reached,
// each of its words is tried as a key too, since no run shows those of a file of settings.
func (h *fuzzer) lines() []string {
	lines := []string{"", "a"}
	var marks []string
	for _, n := range h.words.Ints {
		if n <= '~' && strings.ContainsRune("=:,;#|", rune(n)) {
			marks = learn(marks, byteText(uint64(n)))
		}
	}
	for _, word := range h.words.Strings {
		if len(word) == 1 && !isWordByte(word[0]) {
			marks = learn(marks, word)
		}
	}
	for _, mark := range marks[:min(len(marks), maxMarks)] {
		lines = append(lines, mark+"1", "a"+mark+"1", "a"+mark+"1"+mark+"2")
	}
	if !slices.ContainsFunc(h.objectives, func(o *objective) bool { return !o.isSide() && !h.met[o.site.ID] }) {
		return lines
	}
	at := slices.IndexFunc(marks, func(mark string) bool { return mark == "=" || mark == ":" })
	for _, word := range h.words.Strings[:min(len(h.words.Strings), maxSwept)] {
		if at >= 0 && !strings.Contains(word, marks[at]) {
			word += marks[at] + "1"
		}
		lines = append(lines, word)
	}
	return lines
}

// sweepFields moves each number of an input's Sought values, and the length of each content, towards a subgoal.
func (h *fuzzer) sweepFields(sub *subgoal, from *entry) {
	t := h.treeOf(from)
	residual, ok := sub.residual(from.reached)
	for at := 1; at < len(t) && ok && residual != 0 && sub.objective.found == nil; at++ {
		s := solver{probes: sweepProbes, probe: func(args []value.Value) (float64, bool) { return sub.residual(h.try(args, from)) }}
		switch p := &t[at]; {
		case !t[p.parent].shape.Sought || p.index == 0:
			continue
		case isText(p.shape):
			s.dimension = lengthDimension(t, at, 0)
		case isNumber(p.shape):
			s.dimension = numberDimension(t, at)
		default:
			continue
		}
		s.solve(residual, 1)
	}
}
