package fuzz

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// shrinkBudget bounds the work on one input. Most need a small part of it.
	shrinkBudget work = 60_000_000
	// perScore is the work of making and scoring a candidate, beside its size.
	perScore work = 200
)

// shrinker is a descent: it takes any change that lowers the score and still
// meets the goal. Which changes it tries depends only on the present input, so
// a finished descent has nothing left to do when it is started again.
type shrinker struct {
	checker
	shape  *value.Shape
	toward *value.Value
	// norm is that of all the arguments, or nil if the smallest input is wanted.
	norm   *Norm
	budget work
	// mutatedFuel is short unless that has proved to mislead.
	mutatedFuel func(steps int) int
	// repairing says that a change which loses the goal gets a second change.
	repairing bool

	// hopeful says that a change is worth a run if it would be better but for the present outcome's flaws.
	hopeful bool
	// changing is the shape of the place being shrunk.
	changing *value.Shape

	// The present input, with what it did.
	tree     tree
	score    score
	trace    []border.Reach
	fuel     int
	needHang bool
	// outcomeFlaws is the part of the score that its outcome has.
	outcomeFlaws int
}

// Shrink returns the plainest input that it can find to meet the goal. Where it
// finds none, or Args does not meet the goal either, it returns Args.
func (t *Target) Shrink(req ShrinkRequest) []value.Value {
	// A hang is costly to confirm, so the descent takes a long run for one.
	d := t.descend(req, shortFuel)
	if args := d.tree[0].Elems; !d.needHang || t.Meets(args, req.Goal) {
		return args
	}
	return t.descend(req, hangFuel).tree[0].Elems
}

func (t *Target) descend(req ShrinkRequest, mutatedFuel func(steps int) int) *shrinker {
	d := &shrinker{checker: checker{meter: meter{Target: t}, goal: req.Goal}, shape: argsShape(t.Signature.Params), mutatedFuel: mutatedFuel}
	if d.budget = shrinkBudget / work(max(req.Slowdown, 1)); req.Toward != nil {
		d.toward = &value.Value{Elems: req.Toward}
	}
	if len(req.Norm.Parts) > 0 {
		d.norm = &req.Norm
	}
	d.observe(req.Args, RowFuel)
	d.result = d.outcome()
	d.adopt(req.Args, d.scoreOf(req.Args).plus(d.resultScore(req.Args)))
	if d.norm == nil {
		d.settle()
		return d
	}
	if req.Toward != nil {
		req.Real = append(slices.Clip(req.Real), req.Toward)
	}
	d.startFromReal(req.Real)
	d.settle()
	settled := d.score
	if d.editSamples(); d.score != settled {
		d.settle()
	}
	return d
}

// settle makes passes until neither a change nor a repair helps.
func (d *shrinker) settle() {
	defer func() { d.repairing = false }()
	for !d.exhausted() {
		before := d.score
		d.pass()
		if d.score == before && d.repairing {
			break
		}
		d.repairing = d.score == before
	}
}

func (d *shrinker) exhausted() bool { return d.spent > d.budget }

// pass tries once to make each place plainer, outer places first.
func (d *shrinker) pass() {
	if !d.repairing && len(d.tree) > 1 && isScript(d.tree[1].shape) {
		// Each step that goes makes every later run cheaper.
		d.changing = d.tree[1].shape
		d.shrinkWhole(1, nil)
	}
	if !d.repairing {
		d.shrinkTogether()
	}
	for at := 0; at < len(d.tree) && !d.exhausted(); at++ {
		d.changing = d.tree[at].shape
		toward := d.tree.counterpart(at, d.toward)
		if p := &d.tree[at]; toward != nil && (identical(p.Value, *toward) || d.put(at, *toward)) {
			continue
		}
		if d.norm != nil && at > 0 && !d.gone(at) {
			d.conform(at)
			d.conformNames(at)
		}
		switch {
		case d.gone(at):
		case isNumber(d.changing):
			d.shrinkNumber(at, toward)
		case isText(d.changing):
			d.shrinkText(at, toward)
		case d.changing.Form == value.AsTime:
			d.shrinkTime(at)
		case at > 0:
			d.shrinkWhole(at, toward)
		}
	}
}

// shrinkWhole tries a value that has parts as zero, or with fewer of them.
func (d *shrinker) shrinkWhole(at int, toward *value.Value) {
	s := d.tree[at].shape
	if d.put(at, blank(s)) || !isList(s) {
		return
	}
	if mine := d.tree[at].Value; toward != nil && s.Kind == value.Slice {
		n := min(len(mine.Elems), len(toward.Elems))
		_ = d.put(at, value.Value{Elems: slices.Concat(toward.Elems[:n], mine.Elems[n:])}) ||
			d.put(at, value.Value{Elems: slices.Concat(mine.Elems, toward.Elems[n:])})
	}
	width := len(s.Parts)
	d.eachChunk(at, func(v value.Value, from, to int) bool {
		return d.put(at, ofElems(s, slices.Concat(v.Elems[:from*width], v.Elems[to*width:])))
	})
	if s.Kind != value.Slice || d.repairing {
		return
	}
	d.eachChunk(at, func(v value.Value, from, to int) bool {
		elems := slices.Clone(v.Elems)
		for i := from; i < to; i++ {
			elems[i] = value.Zero(s.At(0))
		}
		return to-from > 1 && d.put(at, value.Value{Elems: elems})
	})
}

// maxChunks bounds the chunks of one size that are tried in vain.
const maxChunks = 40

// eachChunk offers a change ever shorter parts of a text or list, from the end.
func (d *shrinker) eachChunk(at int, change func(v value.Value, from, to int) bool) {
	size := func() int { return length(d.changing, d.valueAt(at)) }
	for n := size(); n > 0; n = shorter(n) {
		stride, failures := n, 0
		if n <= 4 && size() <= maxChunks {
			stride = 1
		}
		for to := size(); to >= n && failures < maxChunks && !d.exhausted(); to = min(to-stride, size()) {
			if !change(d.tree[at].Value, to-n, to) {
				failures += 1 + size()/256
			}
		}
	}
}

func shorter(n int) int {
	if n <= 4 {
		return n - 1
	}
	return max(n/2, 4)
}

// gone reports whether a change to a map's key has taken away the place being shrunk.
func (d *shrinker) gone(at int) bool { return at >= len(d.tree) || d.tree[at].shape != d.changing }

func (d *shrinker) valueAt(at int) value.Value {
	if d.gone(at) {
		return value.Value{}
	}
	return d.tree[at].Value
}

// put tries another value in the place being shrunk.
func (d *shrinker) put(at int, v value.Value) bool {
	if d.gone(at) || d.exhausted() {
		return false
	}
	args := d.tree.with(at, v)
	if d.repairing {
		return d.repair(args, at, repairDepth)
	}
	return d.attempt(args)
}

func (d *shrinker) scoreOf(args []value.Value) score {
	elems, bytes := inputSize(args)
	d.spent += perScore + work(30*elems+6*bytes)
	if d.norm == nil {
		return scoreOf(d.shape, value.Value{Elems: args}, d.toward).plus(score{odd: zeroTimesCost(d.shape.Parts, args)})
	}
	s := inputScore(d.shape, d.norm, args)
	if d.toward != nil {
		s = s.plus(rowApart(d.shape, value.Value{Elems: args}, d.toward))
	}
	return s
}

// resultScore is that of the outcome of the input that was checked last.
func (d *shrinker) resultScore(args []value.Value) score {
	if d.norm == nil {
		return score{odd: outcomeCost(&d.result)}
	}
	return outcomeScore(d.Signature, d.norm, args, &d.result)
}

// promises reports whether an input with some score is worth running.
func (d *shrinker) promises(s score) bool {
	if !d.hopeful {
		s.flaws += d.outcomeFlaws
	}
	return s.less(d.score)
}

// attempt adopts an input that is plainer and meets the goal.
func (d *shrinker) attempt(args []value.Value) bool {
	if d.exhausted() {
		return false
	}
	s := d.scoreOf(args)
	if !d.promises(s) || !d.check(args, d.fuel, d.mutatedFuel) {
		return false
	}
	if s = s.plus(d.resultScore(args)); !s.less(d.score) {
		return false
	}
	d.adopt(args, s)
	return true
}

// adopt makes the input that was run last the present one.
func (d *shrinker) adopt(args []value.Value, s score) {
	d.tree, d.score = newTree(d.shape, args, math.MaxInt), s
	d.trace, d.fuel, d.needHang = slices.Clone(d.reached), min(shortFuel(d.steps), RowFuel), d.hung
	d.outcomeFlaws = d.resultScore(args).flaws
	d.spent += perElem * work(len(d.tree))
}
