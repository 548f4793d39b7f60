package story

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// scene is a facility.Scene, with its place among the operations.
type scene struct {
	facility.Scene
	// putting is the operation that puts a thing in it.
	putting *op
	// views are the fields of the log that have what is left, in the entry of the last step that was played.
	views []int
}

// supplierOf returns a facility's way to make a parameter's values, or nil.
func (c collector) supplierOf(t types.Type) *facility.Param {
	supplier := facilities.All.Param(t)
	if supplier != nil && supplier.IsLastResort && (c.provider(t) != nil || c.wasStubbed(t) || c.Lacking.Has(facilities.All.Supplying(supplier))) {
		return nil
	} else if supplier != nil && supplier.For != nil {
		return supplier.For(t, c.needs)
	}
	return supplier
}

// inWorld returns some needs without the facilities that the tests lack.
func (c *Operations) inWorld(n *needs.Needs) *needs.Needs {
	supplied := *n
	supplied.World &= c.world
	return &supplied
}

// addScene lets a story put things in a scene, if its code needs one or takes a thing that lies in one.
func (c collector) addScene() {
	for _, o := range c.ops {
		for _, p := range o.params {
			if p.isSupplied() && p.supplier.IsPlaced {
				c.world |= facilities.All.Supplying(p.supplier)
			}
		}
	}
	at := slices.IndexFunc(c.facilities(), func(f *facility.Facility) bool { return f.Scene != nil })
	if at < 0 {
		return
	}
	c.scene = &scene{Scene: c.facilities()[at].Scene(c.inWorld(c.needs), c.Home)}
	supplier := &facility.Param{Input: func(*needs.Needs) facility.Input { return c.scene.Thing() }, IsPlaced: true}
	thing := param{role: derived, supplier: supplier, spreads: true, typ: types.Typ[types.Invalid], slot: -1, echo: -1}
	c.scene.putting = &op{form: supplying, step: c.scene.Step(), params: []param{thing}, varied: -1}
	c.ops = append(c.ops, c.scene.putting)
}

// finishScene finds each operation's names, and gives all the same fields for the views, since any may be the last.
func (c collector) finishScene() {
	if c.scene == nil {
		return
	}
	for _, t := range c.scene.Views() {
		c.scene.views, c.outputs = append(c.scene.views, len(c.outputs)), append(c.outputs, slot{typ: t})
	}
	for _, o := range c.ops {
		o.outputs = append(o.outputs, c.scene.views...)
		c.findNames(o)
	}
}

func (c *Operations) isPutting(o *op) bool { return c.scene != nil && o == c.scene.putting }

// interferes reports whether some steps change the scene under a value that is using it, as no caller
// need allow for.
func (c *Operations) interferes(steps []value.Value) bool {
	opOf := func(step value.Value) *op { return c.ops[step.Elems[stepOp].Bits] }
	first := slices.IndexFunc(steps, func(step value.Value) bool { return opOf(step).needs != nil })
	return first >= 0 && slices.ContainsFunc(steps[first:], func(step value.Value) bool { return c.isPutting(opOf(step)) })
}

// opened returns a seed after each of the scene's openings.
func (s *seeder) opened() (seeds [][]value.Value) {
	put := slices.IndexFunc(s.operations.ops, s.operations.isPutting)
	if put < 0 {
		return nil
	}
	seed, ok := s.Args()
	if !ok {
		return nil
	}
	thing := s.operations.ops[put].params[0]
	for _, opening := range s.operations.scene.Openings(s.shapeOf(thing), s) {
		step := value.Zero(s.sig.Params[0].At(0))
		step.Elems[stepOp].Bits, step.Elems[stepFields+thing.slot] = uint64(put), opening
		seeds = append(seeds, []value.Value{{Elems: slices.Insert(slices.Clone(seed[0].Elems), 0, step)}})
	}
	return seeds
}

// usualOpenings returns a few stories that put something in the scene, to a shrinker, which can add no step itself.
func (c *Operations) usualOpenings(sig *value.Signature) (stories [][]value.Value) {
	for at, o := range c.ops {
		if s := c.newSeeder(sig, small, 0); c.scene != nil && o.needs != nil && s.add(at) {
			stories = append(stories, s.opened()...)
		}
	}
	return stories[:min(len(stories), 2*maxObservers)]
}

// Plainer returns the sequence with each plainer value that a facility offers for one of its inputs.
func (t *Sequence) Plainer() (all []*Sequence) {
	for at, s := range t.actions {
		if t.operations.isPutting(t.operations.ops[s.op]) {
			all = append(all, t.withWaitApart(at)...)
		}
		for i, p := range t.operations.ops[s.op].params {
			simplified, ok := p.input.(facility.Simplified)
			if !ok {
				continue
			}
			for _, v := range simplified.Plainer(s.args[i]) {
				plainer := *t
				plainer.actions = slices.Clone(t.actions)
				plainer.actions[at].args = slices.Concat(s.args[:i], []value.Value{v}, s.args[i+1:])
				all = append(all, &plainer)
			}
		}
	}
	return all
}

// withWaitApart returns the sequence with a step of its own for the time that a thing lets pass, if it
// does. Either can then go without the other.
func (t *Sequence) withWaitApart(put int) []*Sequence {
	rest, wait := t.operations.scene.Wait(t.actions[put].args[0])
	sleep := slices.IndexFunc(t.operations.ops, func(o *op) bool { return o.step != nil && o.step.Most > 0 })
	if wait == 0 || sleep < 0 {
		return nil
	}
	apart, moved := *t, map[int]int{}
	apart.actions = nil
	for at, s := range t.actions {
		s.from = s.moved(moved)
		if moved[at], apart.actions = len(apart.actions), append(apart.actions, s); at == put {
			apart.actions[at].args = []value.Value{rest}
			apart.actions = append(apart.actions, action{op: sleep, args: []value.Value{{Bits: uint64(wait)}}, from: [][]int{nil}})
		}
	}
	return []*Sequence{&apart}
}

func isTimed(p param) bool {
	timed, ok := p.input.(facility.Timed)
	return ok && timed.IsTimed()
}

func (w *playerWriter) beginScene() {
	if w.scene != nil {
		w.statements(w.scene.Begin(w.names()))
	}
}

func (w *playerWriter) logViews() {
	if w.scene == nil {
		return
	}
	var fields []string
	for _, slot := range w.scene.views {
		fields = append(fields, strings.Replace(w.out(slot), "entry", "log["+w.Common+"at]", 1))
	}
	w.line("for %sat := len(%[1]slog) - 1; %[1]sat >= 0; %[1]sat-- {\nif %[1]slog[%[1]sat].End == %d {\n%s\nbreak\n}\n}", w.Common, played, w.scene.End(w.names(), fields))
}
