package fuzz

import (
	"math"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// maxWords bounds each list of words that runs add to.
	maxWords = 1000
	// vastInteger is the size past which a product of two integers can overflow.
	vastInteger = math.MaxInt32
)

// trial is the input being examined. Few are worth keeping, so its buffers are
// reused and all else about it is worked out on demand.
type trial struct {
	entry
	kept            *entry
	features        []int
	mutatedFeatures []int
	// novel says that the run had a feature that none had before.
	novel      bool
	outcome    value.Outcome
	hasOutcome bool
}

// keep returns a lasting copy of the input.
func (t *trial) keep() *entry {
	if t.kept == nil {
		kept := t.entry
		kept.reached = slices.Clone(t.reached)
		t.kept = &kept
	}
	return t.kept
}

// try examines a change of another input, unless its like has been too
// expensive. It returns what the run reached, which the next one overwrites.
func (h *fuzzer) try(args []value.Value, from *entry) []border.Reach {
	elems, bytes := inputSize(args)
	h.spent += perTurn + work(elems*8+bytes/4)
	risks := h.throttle.assess(h.shape, args, elems+bytes)
	if !h.throttle.allows(risks, h.spent) {
		return nil
	}
	before := h.spent
	fuel := min(shortFuel(from.steps+elems+bytes), RowFuel)
	if h.throttle.allowsLongRun(h.spent) {
		fuel = RowFuel
	}
	h.examine(args, fuel)
	h.throttle.record(risks, h.spent-before, h.trial.steps)
	return h.trial.reached
}

// examine runs an input, and gives it to the pool and to each objective it serves.
func (h *fuzzer) examine(args []value.Value, fuel int) {
	run := h.run(args, border.Mutant{}, fuel)
	elems, bytes := inputSize(args)
	t := &h.trial
	t.entry = entry{
		args: args, reached: append(t.reached[:0], run.Reached...), steps: run.Steps, missing: run.Missing,
		weight: elems + bytes + run.Steps/8, sound: run.End == value.Returned || run.End == value.Panicked,
	}
	t.kept, t.hasOutcome = nil, false
	h.noteState()
	if h.faults != nil && run.End == value.Faulted {
		h.noteFault()
	}
	t.features = appendFeatures(t.features[:0], t.reached)
	if t.novel = h.pool.admit(&t.entry, t.features, t.keep); t.novel {
		h.learnWords()
		h.progress.novel = h.spent
	}
	for i := range t.reached {
		r := &t.reached[i]
		if !h.met[r.Site] {
			h.meet(r.Site)
		}
		for _, o := range h.bySite[r.Site] {
			if !o.done() || o.asked && t.kept != nil {
				h.advance(o, r)
			}
		}
	}
}

// noteFault keeps the trial if it is the lightest to panic as it did. Where a run has
// no position, the last site to be reached stands for one.
func (h *fuzzer) noteFault() {
	const maxFaults = 100
	t := &h.trial
	outcome := h.outcome()
	kind := withoutNumbers(outcome.Message) + outcome.Where
	if len(t.reached) > 0 && outcome.Where == "" {
		kind += strconv.Itoa(int(t.reached[len(t.reached)-1].Site))
	}
	if known := h.faults[kind]; known == nil && len(h.faults) < maxFaults || known != nil && t.weight < known.weight {
		if h.faults[kind] = t.keep(); known == nil {
			h.progress.gained = h.spent
		}
	}
}

// advance sees what the trial does for an objective. One that is done can still be
// given a plainer input.
func (h *fuzzer) advance(o *objective, r *border.Reach) {
	t := &h.trial
	if o.isSide() && t.sound && r.Took(o.holds) {
		if !o.asked {
			o.how, h.progress.gained = value.Plain, h.spent
		} else if h.assertable() {
			h.offer(o, value.Plain)
		}
		return
	}
	for _, sub := range o.subgoals {
		if !o.done() {
			sub.approach(&h.mutator, &t.entry, r, t.keep)
		}
		if t.sound && sub.infects(r) {
			h.tryMutant(sub)
			return
		}
	}
}

// tryMutant runs the trial mutated. An equivalent mutant changes decisions all
// the time, so one that has often failed is tried less and less.
func (h *fuzzer) tryMutant(sub *subgoal) {
	t, o := &h.trial, sub.objective
	novel := sub.notice(t.features, 0)
	if o.done() && t.weight >= o.found.weight ||
		!novel && sub != h.focus && !h.oneIn(1+min(o.failures/32, 32)) || !h.assertable() {
		return
	}
	run := h.run(t.args, o.mutant, shortFuel(t.steps))
	if run.End == value.Hung && o.found == nil && (o.failures < 4 || h.throttle.allowsLongRun(h.spent)) {
		run = h.run(t.args, o.mutant, RowFuel)
		h.throttle.record(0, 0, run.Steps)
	} else if run.End == value.Hung {
		o.failures++
		return
	}
	t.mutatedFeatures = appendFeatures(t.mutatedFeatures[:0], run.Reached)
	if sub.notice(t.mutatedFeatures, 1) || novel {
		sub.extend(&h.mutator, t.keep())
	}
	mutated := h.outcome()
	h.offer(o, h.Signature.Compare(&t.outcome, &mutated))
}

// assertable fetches the trial's outcome, and reports whether a row can expect
// it. It is first called before any mutated run.
func (h *fuzzer) assertable() bool {
	t := &h.trial
	if !t.hasOutcome {
		t.outcome, t.hasOutcome = h.outcome(), true
	}
	return t.outcome.Assertable()
}

// offer gives an objective the trial, if that makes a better row than it has.
func (h *fuzzer) offer(o *objective, how value.Difference) {
	if how <= o.how {
		o.failures++
	}
	if how == value.Same || how < o.how {
		return
	}
	t := &h.trial
	cost := Cost(h.shape.Parts, t.args) + outcomeCost(&t.outcome) + flawCost*noNorm.outcomeFlaws(h.Signature, &t.outcome)
	extreme := integersPast(vastInteger, h.shape, t.args, 0) != 0
	if how > o.how {
		if h.progress.gained = h.spent; !o.isSide() {
			h.progress.caught = h.spent
		}
	} else if extreme && !o.extreme || extreme == o.extreme && cost >= o.cost {
		return
	}
	o.found, o.how, o.cost, o.extreme = t.keep(), how, cost, extreme
}

// learnWords adds the constants that the trial was compared with.
func (h *fuzzer) learnWords() {
	for i := range h.trial.reached {
		r := &h.trial.reached[i]
		site := &h.Sites[r.Site]
		number, text := r.Y, r.TextY
		if site.ConstLeft {
			number, text = r.X, r.TextX
		}
		switch {
		case site.Operands == border.Strings && len(text) < usualText:
			h.words.Strings = learn(h.words.Strings, text)
		case !site.ConstLeft && !site.ConstRight:
		case site.Operands.IsInteger():
			h.words.Ints = learn(h.words.Ints, int64(number))
		case site.Operands.IsFloat():
			h.words.Floats = learn(h.words.Floats, math.Float64frombits(number))
		}
	}
}

func learn[T comparable](words []T, word T) []T {
	if len(words) >= maxWords || slices.Contains(words, word) {
		return words
	}
	return append(words, word)
}
