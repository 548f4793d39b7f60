package way

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// state is how a test went. In a loop, holding once counts for more than failing.
type state = byte

const (
	unmade state = iota
	failed
	held
)

// ending is how a run leaves the function.
type ending uint8

const (
	// raised is a panic that the function does not ask for itself.
	raised ending = iota
	recovered
	stopped
	// exited is by a return or a call of panic.
	exited
)

// end is where and how a run leaves the function.
type end struct {
	at   ssa.Instruction
	how  ending
	stop reason.Reason
}

// Key is equal for the runs that take one way.
type Key struct {
	end
	states string
}

// Way is a way through a function's conditions.
type Way struct {
	Key
	// states also tells, as those of the Key do not, which tests in loops were made and never held.
	states []state
	// succeeds says that some run of it returned, and with no error.
	succeeds bool
}

// Join takes in another run of the same way.
func (w *Way) Join(other *Way) {
	for i, s := range other.states {
		w.states[i] = max(w.states[i], s)
	}
	w.succeeds = w.succeeds || other.succeeds
}

// Follow returns the trace of a run, and the way that it took. There is none if it did not
// enter the function. Run must call it with the watcher.
func (c *Chart) Follow(run func(interp.Watcher) *interp.Trace) (*interp.Trace, *Way) {
	f := &follower{Chart: c, states: make([]state, len(c.tests))}
	trace := run(f)
	if len(f.calls) == 0 || trace.Outcome.Message == load.Excluded {
		return trace, nil
	}
	w := &Way{Key: Key{end: c.endOf(f.calls[0], trace)}, states: f.states}
	results, key := trace.Outcome.Results, slices.Clone(f.states)
	for i, t := range c.tests {
		if t.inLoop && key[i] == failed {
			key[i] = unmade
		} else if t.exit != nil && t.exit == w.at && w.how == exited && t.result < len(results) {
			key[i] = failed + state(results[t.result].Bits)
			w.states[i] = key[i]
		}
	}
	w.Key.states = string(key)
	w.succeeds = trace.Outcome.End == value.Returned && (!c.returnsError() || len(results) == 0 || results[len(results)-1].Nil)
	return trace, w
}

func (c *Chart) returnsError() bool {
	results := c.body.Signature.Results()
	return results.Len() > 0 && isError(results.At(results.Len()-1).Type())
}

func (c *Chart) endOf(block *ssa.BasicBlock, trace *interp.Trace) end {
	switch {
	case trace.Stop != reason.None:
		return end{last(block), stopped, trace.Stop}
	case trace.Raised == nil || trace.Raised.Parent() != c.body:
	case trace.Outcome.End != value.Panicked && trace.Outcome.End != value.Faulted:
		return end{at: trace.Raised, how: recovered}
	case trace.Raised != last(block):
		return end{at: trace.Raised, how: raised}
	}
	return end{at: last(block), how: exited}
}

// follower is an interp.Watcher.
type follower struct {
	*Chart
	// calls has the latest block of each call of the function, the outermost first.
	calls  []*ssa.BasicBlock
	states []state
}

func (f *follower) Enter(block *ssa.BasicBlock, _ int) {
	if block.Parent() != f.body {
		return
	}
	if block.Index == 0 {
		f.calls = append(f.calls, block)
		return
	}
	// Nothing says when a recursive call ends, but its last block leads nowhere.
	top := len(f.calls) - 1
	for top > 0 && !slices.Contains(f.calls[top].Succs, block) {
		top--
	}
	if i, ok := f.testAt[f.calls[top]]; ok && top == 0 {
		if side := slices.Index(f.tests[i].next[:], block); side >= 0 {
			f.states[i] = max(f.states[i], failed+state(side))
		}
	}
	f.calls = append(f.calls[:top], block)
}

func (f *follower) Decide(_ ssa.Instruction, holds bool) bool { return holds }
