package story

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// A story whose code may start goroutines takes precautions: it lets them settle after each call, and
// stops them at its end. The search takes all of them, so most outcomes are steady and it need not find
// the right places. Once a story is chosen, each that it can do without is left out.

// precaution is a set of the things that a step does for the sake of goroutines.
type precaution uint8

const (
	waiting       precaution = 1 << iota // synctest.Wait follows the call
	waitingInLoop                        // and each round of its loop
	stopping                             // what it makes is stopped by a deferred call
	cancelling                           // its context is cancelled when the story ends
	locking                              // the stub that it makes notes its calls under a mutex
	sorting                              // and their order is not checked

	allPrecautions = sorting<<1 - 1
)

// concurrency is the part of some Operations that is about goroutines.
type concurrency struct {
	// omitted is the field of a step that holds the precautions which it leaves out. Slow is the one that
	// makes a stub take a second for each call.
	omitted, slow int
	// stoppers gives the operation that stops the values of a kind.
	stoppers map[int]*op
}

func (c *Operations) isConcurrent() bool { return c.world.Has(facilities.All.Scheduling()) }

// stopperNames are those of the methods that end a value's goroutines, the likeliest first.
var stopperNames = []string{"Close", "Stop", "Shutdown", "StopAndWait", "Quit", "Terminate", "Destroy", "Cancel"}

func isContext(t types.Type) bool { return input.LibraryName(t) == "context.Context" }

func (p param) isContext() bool { return p.role == plain && isContext(p.typ) }

// sharesContext reports whether a parameter is given the story's one context, and so the same in each round of a loop.
func (c collector) sharesContext(p param) bool { return p.isContext() && c.schedules() }

// schedules is isConcurrent, before the world is settled.
func (c collector) schedules() bool {
	return (c.needs.World &^ c.Lacking).Has(facilities.All.Scheduling())
}

// addConcurrency comes after all other operations are added.
func (c collector) addConcurrency() {
	if !c.isConcurrent() {
		return
	}
	c.stoppers = map[int]*op{}
	for _, o := range slices.Clone(c.ops) {
		if o.canSpawn() && c.Needs.Serves(o.fn) {
			c.addSpawning(o)
		}
		if rank := o.stopperRank(); rank >= 0 && c.stubOf(o) == nil {
			if known := c.stoppers[o.params[0].kind]; known == nil || rank < known.stopperRank() {
				c.stoppers[o.params[0].kind] = o
			}
		}
	}
	if slices.ContainsFunc(c.ops, func(o *op) bool { return slices.ContainsFunc(o.params, param.isContext) }) {
		c.addCancelling()
	}
	c.omitted, c.slow = len(c.inputs), len(c.inputs)+1
	c.inputs = append(c.inputs, slot{typ: types.Typ[types.Uint8], most: int64(allPrecautions)}, slot{typ: types.Typ[types.Uint8], most: 1})
	for _, o := range c.ops {
		if stub := c.guardedStub(o); stub != nil {
			stub.isGuarded, o.inputs = true, append(o.inputs, c.slow)
		}
		for _, f := range c.facilities() {
			if o.channel.receives() && f.Measure != nil && f.Measure(c.needs) != nil {
				o.measures = append(o.measures, measure{f.Measure(c.needs), take(&c.outputs, &o.outputs, slot{typ: types.Typ[types.Int64]})})
			}
		}
	}
}

// guardedStub returns the stub that an operation makes, if fencepost writes it and goroutines may call it.
func (c *Operations) guardedStub(o *op) *Stub {
	if stub := c.stubOf(o); c.isConcurrent() && o.form == building && stub != nil && stub.declared == nil && !stub.isLogger() {
		return stub
	}
	return nil
}

// stopperRank is -1 for an operation that is not likely to stop its first argument.
func (o *op) stopperRank() int {
	switch {
	case len(o.params) == 0 || o.params[0].role != handle:
		return -1
	case o.channel == closing, o.form == invoking && o.field == nil && len(o.params) == 1 && len(o.results) == 0:
		return 0
	case o.isMethod() && (len(o.params) == 1 || len(o.params) == 2 && o.params[1].isContext()):
		return slices.Index(stopperNames, o.fn.Name())
	}
	return -1
}

// stopperOf returns the operation that stops what another makes, or nil. What a method hands back is its receiver's to stop.
func (c *Operations) stopperOf(o *op) *op {
	at := slices.IndexFunc(o.results, func(r result) bool { return r.role == handle })
	if at < 0 || o.isMethod() || o.trusted || o.results[at].isClosed || !c.isConcurrent() {
		return nil
	}
	return c.stoppers[o.results[at].kind]
}

func (c *Operations) isStopper(o *op) bool {
	return o.stopperRank() >= 0 && c.stoppers[o.params[0].kind] != nil
}

// canSpawn reports whether a go statement could make the call, and would lose no result but an error.
func (o *op) canSpawn() bool {
	return o.form == calling && o.fn.Pos().IsValid() && !o.variadic && (!o.isMethod() || o.params[0].role == handle) &&
		!slices.ContainsFunc(o.params, func(p param) bool { return p.isSupplied() || p.role == sink }) &&
		!slices.ContainsFunc(o.results, func(r result) bool { return r.role != failure })
}

// addSpawning lets a story make a call in a goroutine of its own.
func (c collector) addSpawning(direct *op) {
	spell := func(args []string) string {
		if direct.isMethod() {
			return "go " + args[0] + "." + direct.fn.Name() + "(" + strings.Join(args[1:], ", ") + ")"
		}
		return "go " + direct.fn.Name() + "(" + strings.Join(args, ", ") + ")"
	}
	if len(c.ops) == maxOps {
		return
	}
	o := &op{form: supplying, fn: direct.fn, step: plainStep(direct.fn.Name()+"()", spell), params: slices.Clone(direct.params), inputs: direct.inputs, varied: -1, spawns: true}
	for i := range o.params {
		o.params[i].echo = -1
	}
	o.read = func(r *reader, expr ast.Expr) ([]ast.Expr, bool) {
		if spawned, ok := expr.(*ast.UnaryExpr); ok && spawned.Op == token.GO {
			return r.operands(direct, spawned.X)
		}
		return nil, false
	}
	c.ops = append(c.ops, o)
}

// The names of a story's context, and of the function that cancels it.
const contextName, cancelName = "ctx", "cancel"

func (c collector) addCancelling() {
	step := &facility.Step{
		Label: cancelName + "()",
		Play:  func(p facility.Player, _ []string) string { return p.Prefix + cancelName + "()" },
		Write: func(scope *literal.Scope, _ string, _ []string) string { return scope.Local(cancelName) + "()" },
	}
	c.add(&op{form: supplying, step: step, cancels: true, read: func(_ *reader, expr ast.Expr) ([]ast.Expr, bool) {
		call, ok := expr.(*ast.CallExpr)
		return nil, ok && isNamed(call.Fun, cancelName)
	}}, nil, signature(nil, nil))
}

// isNamed reports whether an expression is a local name, which has a number if the package declares it too.
func isNamed(expr ast.Expr, name string) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && strings.TrimRight(ident.Name, "0123456789") == name
}

// plainStep returns one that is spelt alike in a player and in a test.
func plainStep(label string, spell func(args []string) string) *facility.Step {
	return &facility.Step{
		Label: label,
		Play:  func(_ facility.Player, args []string) string { return spell(args) },
		Write: func(_ *literal.Scope, _ string, args []string) string { return spell(args) },
	}
}

func (o *op) sleeps() bool { return o.step != nil && o.fn != nil && o.fn.FullName() == "time.Sleep" }

// precautions returns those that a step of an operation takes, unless it leaves them out.
func (c *Operations) precautions(o *op) (taken precaution) {
	switch {
	case !c.isConcurrent():
		return 0
	case c.guardedStub(o) != nil:
		return locking | sorting
	case c.stubOf(o) == nil && (o.form <= invoking || o.form == supplying && o.channel != making):
		taken = waiting | waitingInLoop
	}
	if c.stopperOf(o) != nil {
		taken |= stopping
	}
	if slices.ContainsFunc(o.params, param.isContext) {
		taken |= cancelling
	}
	return taken
}

// takes reports whether an action's test takes a precaution.
func (t *Sequence) takes(at int, p precaution) bool {
	s := &t.actions[at]
	switch taken := t.operations.precautions(t.operations.ops[s.op]) &^ s.omits; {
	case taken&p == 0:
		return false
	case p == waitingInLoop:
		return s.times > 0
	case p == waiting:
		return s.end() == played
	case p == stopping:
		return t.made(s) >= 0 && !slices.ContainsFunc(t.actions, func(later action) bool {
			return t.operations.isStopper(t.operations.ops[later.op]) && later.from[0][0] == at
		})
	}
	return true
}

func (t *Sequence) encodePrecautions(s *action, step value.Value) {
	if c := t.operations; c.isConcurrent() {
		if step.Elems[stepFields+c.omitted].Bits = uint64(s.omits); s.isSlow {
			step.Elems[stepFields+c.slow].Bits = 1
		}
	}
}

// Bolder offers the sequence without all of its precautions, and if that does not serve, without one more at a
// time. It leaves out the earliest first, so that a wait stands next to what needs it.
func (t *Sequence) Bolder(serves func(*Sequence) bool) {
	type one struct {
		at int
		precaution
	}
	var taken []one
	for at := range t.actions {
		for p := precaution(1); p < allPrecautions; p <<= 1 {
			if t.takes(at, p) {
				taken = append(taken, one{at, p})
			}
		}
	}
	without := func(some ...one) *Sequence {
		bolder := *t
		bolder.actions = slices.Clone(t.actions)
		for _, left := range some {
			bolder.actions[left.at].omits |= left.precaution
		}
		return &bolder
	}
	if len(taken) == 0 || serves(without(taken...)) {
		return
	}
	var left []one
	for _, next := range taken {
		if serves(without(append(slices.Clip(left), next)...)) {
			left = append(left, next)
		}
	}
}

// misuses reports whether a fault may come of how a story uses goroutines: it goes on after it has stopped
// them, or a channel is closed twice where it has had a hand in that.
func (c *Operations) misuses(steps []value.Value, fault string) bool {
	started := map[*op]bool{}
	for at, step := range steps {
		o := c.ops[step.Elems[stepOp].Bits]
		isAgain := o.starts() && o.link().On != 0 && (started[o] || o.repeats && step.Elems[stepMode].Bits >= modeRepeat)
		if o.form == calling && c.isStopper(o) && at < len(steps)-1 || fault == "panic" && (o.channel == making || o.spawns || isAgain) {
			return c.isConcurrent()
		}
		started[o] = true
	}
	return false
}

// linkOf is an operation's link. To the search, a step that lets goroutines go on shows what they were doing.
func (c *Operations) linkOf(o *op) value.Link {
	link := o.link()
	if c.isConcurrent() && (o.sleeps() || o.cancels || c.isStopper(o)) {
		link.Tells, link.On = true, max(link.On, 1)
	}
	return link
}
