package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// fuzzBudget is the most work for one function, at Effort 1.
	fuzzBudget work = 350_000_000
	// perTurn is the work of choosing an input and changing it.
	perTurn work = 300
	// burst is how many changes are tried for one choice of subgoal.
	burst = 12
)

// fuzzer is the state of one search.
type fuzzer struct {
	meter
	mutator
	pool     pool
	throttle throttle
	shape    *value.Shape
	// objectives are those that were asked for. bySite also has the others.
	objectives []*objective
	bySite     [][]*objective
	// met marks the sites that a run has reached.
	met []bool
	// subgoals are those of the sites met, and focus the one being followed.
	subgoals []*subgoal
	focus    *subgoal
	// origin is the input to start from while no run has reached a site.
	origin *entry
	// opened is the first seed that has a Sought value.
	opened   *entry
	progress progress
	trial    trial
	// states has a script for each state reached, and stateAt its place by hash.
	states  []*entry
	stateAt map[uint64]int
	// modest bounds the integers that a random change puts in a script.
	modest uint64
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
	budget := fuzzBudget * work(max(req.Effort, 1)*max(req.Size, 1)) / work(max(req.Slowdown, 1))
	for _, seed := range append(slices.Clip(req.Seeds), h.origin.args) {
		if h.spent < budget {
			h.examineSeed(seed)
		}
	}
	h.sweep()
	for h.progress.gained = h.spent; len(h.shape.Parts) > 0 && h.spent < budget && h.goesOn(&req); {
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
		pool:    pool{byFeature: make([]*slot, featuresPerSite*len(t.Sites))},
		shape:   argsShape(t.Signature.Params),
		bySite:  make([][]*objective, len(t.Sites)),
		met:     make([]bool, len(t.Sites)),
		origin:  &entry{},
		stateAt: map[uint64]int{},
	}
	for i := range t.Signature.Params {
		h.origin.args = append(h.origin.args, blank(&t.Signature.Params[i]))
	}
	if h.playsScripts() {
		h.learnSteps(h.shape.Parts[0].At(0), req.Seeds)
		h.modest = modestLimit(&req)
		h.shape.Walk(func(part *value.Shape) { h.seeks = h.seeks || part.Sought })
	}
	if req.Faults {
		h.faults = map[string]*entry{}
	}
	h.throttle = newThrottle(h.origin.args)
	for _, mutant := range req.Mutants {
		h.objectives = append(h.objectives, &objective{site: &t.Sites[mutant.Site], mutant: mutant, asked: true})
	}
	for _, side := range req.Sides {
		h.objectives = append(h.objectives, &objective{site: &t.Sites[side.Site], holds: side.Holds, asked: true})
	}
	for _, o := range h.objectives {
		h.bySite[o.site.ID] = append(h.bySite[o.site.ID], o)
	}
	return h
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

// follow works on the open subgoal that has had the least attention.
func (h *fuzzer) follow() {
	h.subgoals = slices.DeleteFunc(h.subgoals, func(sub *subgoal) bool { return sub.objective.done() })
	for _, sub := range h.subgoals {
		if sub.reached() && (h.focus == nil || sub.attention() < h.focus.attention()) {
			h.focus = sub
		}
	}
	sub, before := h.focus, h.spent
	if sub == nil {
		return
	}
	for i := 0; i < burst && !sub.objective.done(); i++ {
		if h.oneIn(4) {
			// An early check often matters only to an input that passes all the later ones.
			if from := h.anyEntry(); findReach(from.reached, sub.site.ID) != nil {
				h.steer(from, sub.aim)
				continue
			}
		}
		from := sub.start(&h.mutator)
		if residual, ok := sub.residual(from.reached); ok && residual != 0 && h.oneIn(3) {
			h.steer(from, sub.aim)
			continue
		}
		// A change that leaves the border is often followed by one that returns to it.
		if reached := h.try(h.vary(from), from); reached != nil && h.oneIn(3) {
			if residual, ok := sub.residual(reached); ok && residual != 0 {
				h.steer(h.trial.keep(), sub.aim)
			}
		}
	}
	sub.spent += h.spent - before
}

func (h *fuzzer) anyEntry() *entry {
	if len(h.states) > 0 && (len(h.pool.slots) == 0 || h.oneIn(2)) {
		return h.anyState()
	}
	if len(h.pool.slots) == 0 {
		return h.origin
	}
	return h.pool.choose(&h.mutator)
}

func (h *fuzzer) vary(from *entry) []value.Value {
	if h.playsScripts() {
		return h.varyScript(from)
	}
	return h.havoc(h.treeOf(from), h.treeOf(h.anyEntry()))
}

func (h *fuzzer) treeOf(e *entry) tree {
	if e.tree == nil {
		e.tree = newTree(h.shape, e.args, 2*usualLength)
	}
	return e.tree
}

// meet starts the subgoals of a site that a run has reached for the first time.
func (h *fuzzer) meet(id border.ID) {
	h.met[id] = true
	site := &h.Sites[id]
	if site.Form != border.Plain {
		h.bySite[id] = append(h.bySite[id], &objective{site: site, holds: true}, &objective{site: site})
	}
	for _, o := range h.bySite[id] {
		aims := []aim{sideAim(site, o.holds)}
		if !o.isSide() {
			aims = mutantAims(site, o.mutant)
		}
		for _, a := range aims {
			o.subgoals = append(o.subgoals, &subgoal{aim: a, objective: o})
		}
		h.subgoals = append(h.subgoals, o.subgoals...)
	}
}

// findings returns the inputs found, each once, in the order of the request.
func (h *fuzzer) findings() [][]value.Value {
	var inputs [][]value.Value
	seen := map[string]bool{}
	for _, o := range h.objectives {
		if o.found == nil {
			continue
		}
		if key := value.Key(o.found.args...); !seen[key] {
			seen[key] = true
			inputs = append(inputs, o.found.args)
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
