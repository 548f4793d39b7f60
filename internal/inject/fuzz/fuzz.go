package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// fuzzBudget is the work of the fuzzer at Effort 1.
	fuzzBudget work = 350_000_000
	// leastPatience is the thousandths of the budget that a small function may
	// spend in vain, which is enough to walk some way along a border.
	leastPatience work = 60
	// mostPatience is the most that any may.
	mostPatience work = 200
	// perTurn is the work of choosing an input and changing it.
	perTurn work = 300
	// burst is how many changes are tried for one choice of lead.
	burst = 12
)

// fuzzer is the state of one search.
type fuzzer struct {
	meter
	mutator
	pool   pool
	thrift thrift
	shape  *value.Shape
	// quests are those that were asked for. bySite also has the others.
	quests []*quest
	bySite [][]*quest
	// met marks the sites that a run has reached.
	met []bool
	// leads are those of the sites met, and focus the one being followed.
	leads []*lead
	focus *lead
	// origin is the input to start from while no run has reached a site.
	origin *entry
	// progressAt is what had been spent when a quest last gained, or a new side was taken.
	progressAt work
	trial      trial
	// states has a script for each state reached, and stateAt its place by hash.
	states  []*entry
	stateAt map[uint64]int
	// faults has the lightest input for each run-time panic, if they were asked for.
	faults map[string]*entry
}

// Fuzz looks for inputs that catch the mutants and take the sides, and returns
// the best that it finds for each. Their outcomes are assertable, unless they are
// the faults that were asked for. A catch
// ByHang has only been followed for RowFuel steps, so Judge has the last word.
//
// Half of the work goes to inputs that did something rare, and half to those
// nearest to what is still open. It ends when all is found, when progress has
// stalled, or when the budget is spent.
func (t *Target) Fuzz(req Request) [][]value.Value {
	run, findings := t.PrepareFuzz(req)
	run()
	return findings()
}

// PrepareFuzz is Fuzz in two parts, so that the findings can be had while a run is stuck.
func (t *Target) PrepareFuzz(req Request) (run func(), findings func() [][]value.Value) {
	h := newFuzzer(t, req)
	return func() { h.fuzz(req) }, h.findings
}

func (h *fuzzer) fuzz(req Request) {
	budget := fuzzBudget * work(max(req.Effort, 1)) / work(max(req.Slowdown, 1))
	for _, seed := range append(slices.Clip(req.Seeds), h.origin.args) {
		if h.spent < budget {
			h.examine(seed, RowFuel)
		}
	}
	for len(h.shape.Parts) > 0 && h.spent < budget && h.spent-h.progressAt < h.patience(budget) {
		h.explore()
		h.follow()
	}
}

func newFuzzer(t *Target, req Request) *fuzzer {
	h := &fuzzer{
		meter: meter{Target: t},
		mutator: mutator{Rand: rand.New(rand.NewPCG(1+req.Attempt, 2)), numerals: t.Signature.World != 0, words: Hints{
			Ints: slices.Clone(req.Hints.Ints), Floats: slices.Clone(req.Hints.Floats), Strings: slices.Clone(req.Hints.Strings),
		}},
		pool:    pool{byFeature: make([]*niche, featuresPerSite*len(t.Sites))},
		shape:   argsShape(t.Signature.Params),
		bySite:  make([][]*quest, len(t.Sites)),
		met:     make([]bool, len(t.Sites)),
		origin:  &entry{},
		stateAt: map[uint64]int{},
	}
	for i := range t.Signature.Params {
		h.origin.args = append(h.origin.args, blank(&t.Signature.Params[i]))
	}
	if req.Faults {
		h.faults = map[string]*entry{}
	}
	h.thrift = newThrift(h.origin.args)
	for _, mutant := range req.Mutants {
		h.quests = append(h.quests, &quest{site: &t.Sites[mutant.Site], mutant: mutant, asked: true})
	}
	for _, side := range req.Sides {
		h.quests = append(h.quests, &quest{site: &t.Sites[side.Site], holds: side.Holds, asked: true})
	}
	for _, q := range h.quests {
		h.bySite[q.site.ID] = append(h.bySite[q.site.ID], q)
	}
	return h
}

// patience is how much may be spent with no progress. It grows with what is
// open and with the size of the function, and is 0 once all is done.
func (h *fuzzer) patience(budget work) work {
	var open work
	if h.faults != nil {
		open = 4
	}
	for _, q := range h.quests {
		if q.found == nil {
			open += 8
		} else if !q.done() {
			open++
		}
	}
	if open == 0 {
		return 0
	}
	return budget / 1000 * min((leastPatience+work(len(h.pool.niches)))*min(open, 8)/8+2*open, mostPatience)
}

// explore changes inputs from the pool, at random or towards any border.
func (h *fuzzer) explore() {
	h.focus = nil
	for i := 0; i < burst; i++ {
		from := h.anyEntry()
		if len(from.reached) > 0 && h.oneIn(4) {
			site := &h.Sites[pick(&h.mutator, from.reached).Site]
			h.steer(from, aim{site, float64(int64(h.nearby())) * clearStep(site)})
		} else {
			h.try(h.vary(from), from)
		}
	}
}

// follow works on the open lead that has had the least attention.
func (h *fuzzer) follow() {
	h.leads = slices.DeleteFunc(h.leads, func(l *lead) bool { return l.quest.done() })
	for _, l := range h.leads {
		if l.reached() && (h.focus == nil || l.turn() < h.focus.turn()) {
			h.focus = l
		}
	}
	l, before := h.focus, h.spent
	if l == nil {
		return
	}
	for i := 0; i < burst && !l.quest.done(); i++ {
		from := l.start(&h.mutator)
		if residual, ok := l.residual(from.reached); ok && residual != 0 && h.oneIn(3) {
			h.steer(from, l.aim)
			continue
		}
		// A change that leaves the border is often followed by one that returns to it.
		if reached := h.try(h.vary(from), from); reached != nil && h.oneIn(3) {
			if residual, ok := l.residual(reached); ok && residual != 0 {
				h.steer(h.trial.keep(), l.aim)
			}
		}
	}
	l.spent += h.spent - before
}

func (h *fuzzer) anyEntry() *entry {
	if len(h.states) > 0 && (len(h.pool.niches) == 0 || h.oneIn(2)) {
		return h.anyState()
	}
	if len(h.pool.niches) == 0 {
		return h.origin
	}
	return h.pool.choose(&h.mutator)
}

func (h *fuzzer) vary(from *entry) []value.Value {
	if len(from.said) > 0 && h.oneIn(8) {
		h.peers, h.donor = h.treeOf(from), h.treeOf(h.anyEntry())
		return h.echo(&h.shape.Parts[0], from.args[0], from.said)
	}
	return h.havoc(h.treeOf(from), h.treeOf(h.anyEntry()))
}

func (h *fuzzer) treeOf(e *entry) tree {
	if e.tree == nil {
		e.tree = newTree(h.shape, e.args, 2*usualLength)
	}
	return e.tree
}

// meet starts the leads of a site that a run has reached for the first time.
func (h *fuzzer) meet(id border.ID) {
	h.met[id] = true
	site := &h.Sites[id]
	if site.Form != border.Plain {
		h.bySite[id] = append(h.bySite[id], &quest{site: site, holds: true}, &quest{site: site})
	}
	for _, q := range h.bySite[id] {
		aims := []aim{sideAim(site, q.holds)}
		if !q.isSide() {
			aims = mutantAims(site, q.mutant)
		}
		for _, a := range aims {
			q.leads = append(q.leads, &lead{aim: a, quest: q})
		}
		h.leads = append(h.leads, q.leads...)
	}
}

// findings returns the inputs found, each once, in the order of the request.
func (h *fuzzer) findings() [][]value.Value {
	var inputs [][]value.Value
	seen := map[string]bool{}
	for _, q := range h.quests {
		if q.found == nil {
			continue
		}
		if key := value.Key(q.found.args...); !seen[key] {
			seen[key] = true
			inputs = append(inputs, q.found.args)
		}
	}
	kinds := make([]string, 0, len(h.faults))
	for kind := range h.faults {
		kinds = append(kinds, kind)
	}
	slices.Sort(kinds)
	for _, kind := range kinds {
		inputs = append(inputs, h.faults[kind].args)
	}
	return inputs
}
