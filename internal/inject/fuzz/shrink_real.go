package fuzz

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// maxMoved bounds the real inputs that are moved to a border, and maxEdited the samples of
	// one place that are edited.
	maxMoved, maxEdited = 12, 3
	// moveDimensions bounds what is tried in one real input, and moveProbes the runs for each.
	moveDimensions, moveProbes = 16, 12
	// maxSpliced is the longest text that is worth setting into a sample.
	maxSpliced = 24
)

// smallNumbers are those that a person would think of first.
var smallNumbers = []uint64{2, 3, 4, 5, 1, 6, 10, 20, 100}

// startFromReal leaves the present input for a real one, either as it is or with one quantity
// moved to the border. No small change could cross from a call that fails to one that succeeds.
func (d *shrinker) startFromReal(inputs [][]value.Value) {
	type start struct {
		args  []value.Value
		score score
	}
	var starts []start
	for _, args := range inputs {
		starts = append(starts, start{args, d.scoreOf(args)})
	}
	slices.SortStableFunc(starts, func(a, b start) int { return a.score.compare(b.score) })
	d.hopeful = true
	defer func() { d.hopeful = false }()
	if d.toward != nil {
		d.graft(d.toward.Elems)
	}
	moved := 0
	for _, s := range starts {
		if d.exhausted() || !s.score.less(d.score) {
			return
		}
		if !d.attempt(s.args) && moved < maxMoved && d.moveToBorder(s.args) {
			moved++
		}
	}
}

// graft tries another input with one of the present one's values in it. The goal often rests on
// only one, and the others may have to change together.
func (d *shrinker) graft(onto []value.Value) {
	mine, stock := d.tree[0].Value, newTree(d.shape, onto, usualLength)
	for at := 1; at < len(stock) && !d.exhausted(); at++ {
		if v := stock.counterpart(at, &mine); v != nil && !identical(*v, stock[at].Value) {
			d.attempt(stock.with(at, *v))
		}
	}
}

// counterpart returns what other arguments have in a place, or nil.
func (t tree) counterpart(at int, other *value.Value) *value.Value {
	if at == 0 {
		return other
	}
	p := &t[at]
	if parent := t.counterpart(p.parent, other); parent != nil && p.index < len(parent.Elems) {
		return &parent.Elems[p.index]
	}
	return nil
}

// moveToBorder takes the input that was run last, and reports whether there was a border to move it to.
func (d *shrinker) moveToBorder(args []value.Value) bool {
	a, residual, ok := d.goalAim()
	if !ok {
		return false
	}
	for _, k := range quantities(newTree(d.shape, args, usualLength)) {
		s := solver{dimension: k, probes: moveProbes, probe: func(args []value.Value) (float64, bool) {
			d.observe(args, d.fuel)
			return a.residual(d.reached)
		}}
		if root, solved := s.solve(residual, firstMove(&k, residual)); solved {
			d.attempt(k.set(root))
		}
	}
	return true
}

// goalAim returns the gap that the goal needs at a site, and by how much the last run missed it.
func (d *shrinker) goalAim() (a aim, residual float64, ok bool) {
	switch {
	case len(d.goal.Catches) > 0:
		mutant := d.goal.Catches[0].Mutant
		gap, _ := d.infects(d.trace, mutant)
		a = aim{&d.Sites[mutant.Site], gap}
	case len(d.goal.Sides) > 0:
		a = sideAim(&d.Sites[d.goal.Sides[0].Site], d.goal.Sides[0].Holds)
	default:
		return a, 0, false
	}
	residual, ok = a.residual(d.reached)
	return a, residual, ok && residual != 0
}

// quantities returns the numbers of an input, those that its texts spell, and its lengths.
func quantities(t tree) (all []dimension) {
	for at := 1; at < len(t); at++ {
		p := &t[at]
		for i := range len(p.Text) {
			if isDigit(p.Text[i]) && (i == 0 || !isDigit(p.Text[i-1])) {
				all = append(all, digitsDimension(t, at, i))
			}
		}
		if isNumber(p.shape) && !p.shape.Limited {
			all = append(all, numberDimension(t, at))
		} else if size := length(p.shape, p.Value); size > 0 && (isText(p.shape) || p.shape.Kind == value.Slice) {
			all = append(all, lengthDimension(t, at, size))
		}
	}
	return all[:min(len(all), moveDimensions)]
}

// normAt returns the norm of a place.
func (d *shrinker) normAt(at int) *Norm {
	if at == 0 {
		return d.norm
	}
	p := &d.tree[at]
	parent := &d.tree[p.parent]
	return d.normAt(p.parent).part(parent.shape, parent.Value, p.index)
}

// conform tries in a place what its norm has to offer. Unlike the other changes, these may make
// an input longer.
func (d *shrinker) conform(at int) {
	n, s, v := d.normAt(at), d.changing, d.tree[at].Value
	if s.Limited || s.Form == value.AsTime || identical(v, blank(s)) && !n.Filled {
		return
	}
	d.hopeful = !d.repairing
	defer func() { d.hopeful = false }()
	samples := n.Samples
	if d.repairing {
		samples = n.nearest(v.Text)
	}
	for _, sample := range samples {
		_ = d.put(at, sample) || d.putInTwins(at, sample)
	}
	switch {
	case isNumber(s) && !s.Char:
		d.conformNumber(at, n)
	case len(v.Elems) == 0 && v.Text == "" && v.Bits == 0:
		_ = d.put(at, n.typical(s)) || s.Kind == value.Pointer && d.put(at, value.To(blank(s.At(0))))
	}
}

// putInTwins tries a number or text in a place and in those that have the same, since they may
// have to match: in all of them, and then in each one.
func (d *shrinker) putInTwins(at int, v value.Value) bool {
	if d.repairing || d.gone(at) || len(d.changing.Parts) > 0 || identical(d.tree[at].Value, v) {
		return false
	}
	var twins []int
	for i := range d.tree {
		if p := &d.tree[i]; i != at && len(twins) < spelledRun && identical(p.Value, d.tree[at].Value) && sameShape(p.shape, d.changing) &&
			(p.Bits != 0 || p.Text != "" || d.normAt(i).Filled) {
			twins = append(twins, i)
		}
	}
	try := func(others ...int) bool {
		return d.attempt(d.tree.withAll(append([]int{at}, others...), v))
	}
	return len(twins) > 0 && try(twins...) || len(twins) > 1 && len(twins) <= maxEdited && slices.ContainsFunc(twins, func(i int) bool { return try(i) })
}

// withAll returns the arguments with one value in several places that have no parts.
func (t tree) withAll(places []int, v value.Value) []value.Value {
	changed := slices.Clone(t)
	for _, at := range places {
		for changed[at].Value = v; at > 0; at = t[at].parent {
			parent := &changed[t[at].parent]
			parent.Elems = slices.Clone(parent.Elems)
			parent.Elems[t[at].index] = changed[at].Value
		}
	}
	// That puts each map in order again.
	return changed.withLeaves(func(_ *value.Shape, v value.Value) value.Value { return v })
}

func (d *shrinker) conformNumber(at int, n *Norm) {
	s, v := d.changing, d.valueAt(at)
	for flags := n.Flags; flags != 0; flags &= flags - 1 {
		d.put(at, value.Value{Bits: d.valueAt(at).Bits&n.Flags ^ flags&-flags})
	}
	if s.Kind == value.Float && v.Float64() < 0 {
		d.put(at, ofFloat(s, -v.Float64()))
	} else if size, negative := magnitude(s, v); negative {
		d.put(at, ofInteger(s, size))
	}
	for i, small := range smallNumbers {
		switch {
		case d.repairing && i >= repairedNumbers:
		case s.Kind == value.Float:
			d.put(at, ofFloat(s, float64(small)))
		default:
			_ = d.put(at, ofInteger(s, small)) || i < maxEdited && d.putInTwins(at, ofInteger(s, small))
		}
	}
}

// editSamples looks, for each text that is like no sample, for an edit of one that does what the
// text does. It comes last, when nothing is left of the text but what matters.
func (d *shrinker) editSamples() {
	for at := 1; at < len(d.tree) && !d.exhausted(); at++ {
		d.changing = d.tree[at].shape
		n, text := d.normAt(at), d.tree[at].Text
		if text == "" || len(n.Samples) == 0 || n.textCost(text) < madeUpText+textCost(text) {
			continue
		}
		for _, sample := range n.nearest(text) {
			d.splice(at, text, sample.Text)
		}
		for i := min(len(d.textAt(at)), maxSpliced); i >= 0; i-- {
			if text := d.textAt(at); i <= len(text) && n.isStrange(text, i) {
				_ = d.edit(at, i, i, "id") || d.edit(at, i, i, "1")
			}
		}
	}
}

// nearest returns the most usual sample, and those that have the most of a text's characters.
func (n *Norm) nearest(text string) []value.Value {
	if len(n.Samples) <= maxEdited {
		return n.Samples
	}
	text = text[:min(len(text), maxSpliced)]
	missing := func(sample value.Value) (count int) {
		for i := range len(text) {
			if strings.IndexByte(sample.Text, text[i]) < 0 {
				count++
			}
		}
		return 8*count + len(sample.Text)/8
	}
	samples := slices.Clone(n.Samples)
	if text != "" {
		slices.SortStableFunc(samples[1:], func(a, b value.Value) int { return missing(a) - missing(b) })
	}
	return samples[:maxEdited]
}

// splice tries a sample at the length of a text, and with the text, nothing or one of its
// marks in place of each word, between them and at either end.
func (d *shrinker) splice(at int, text, sample string) {
	try := func(from, to int, with string) { d.put(at, value.Value{Text: sample[:from] + with + sample[to:]}) }
	if more := len(text) - len(sample); more > 0 {
		try(len(sample), len(sample), text[len(sample):])
		try(0, 0, text[:more])
		try(0, 0, strings.Repeat("a", more))
	} else {
		try(len(text), len(sample), "")
	}
	if len(text) > maxSpliced {
		return
	}
	pieces := []string{text, ""}
	for _, r := range text {
		if char := string(r); !slices.Contains(pieces, char) && len(pieces) <= spelledRun/2 && !isWordByte(char[0]) {
			pieces = append(pieces, char)
		}
	}
	for _, piece := range pieces {
		try(len(sample), len(sample), piece)
		for from := 0; from < min(len(sample), maxSpelled); {
			to := from + 1
			for to < len(sample) && isWordByte(sample[from]) && isWordByte(sample[to]) && isDigit(sample[from]) == isDigit(sample[to]) {
				to++
			}
			try(from, from, piece)
			try(from, to, piece)
			from = to
		}
	}
}
