package story

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// subject returns the action that made the receiver of the last call, if the scene could hold that
// value's state, and otherwise -1.
func (t *Sequence) subject() int {
	if t.operations.scene == nil || !t.endsWell() || !t.operations.ops[t.last().op].isMethod() || len(t.last().from[0]) == 0 {
		return -1
	}
	return t.last().from[0][0]
}

// Restarts reports whether the last call is of a value that was made after another of its kind was used.
func (t *Sequence) Restarts() bool {
	made := t.subject()
	for at := range made {
		if t.actions[at].op == t.actions[made].op && t.uses(at) > 0 {
			return true
		}
	}
	return false
}

// Restart returns the steps with that value closed and made again before the last call. Forgotten has
// none of the calls that the first one got. It reports false if there were none.
func (t *Sequence) Restart() (restarted, forgotten []value.Value, ok bool) {
	made, last := t.subject(), len(t.actions)-1
	if made < 0 || t.uses(made) < 2 && t.last().times == 0 || len(slices.Concat(t.actions[made].from...)) > 0 {
		return nil, nil, false
	}
	again, call := *t, *t.last()
	if again.actions = slices.Clone(t.actions[:last]); call.times > 0 {
		// The rounds of its loop go before the restart.
		if call.varies {
			return nil, nil, false
		}
		call.times--
		again.actions, call.times = append(again.actions, call), 0
	}
	if closer := slices.IndexFunc(t.operations.ops, func(o *op) bool { return o.isClose() && o.params[0].kind == t.made(&t.actions[made]) }); closer >= 0 {
		again.actions = append(again.actions, action{op: closer, args: make([]value.Value, 1), from: [][]int{{made}}})
	}
	call.from = slices.Concat([][]int{{len(again.actions)}}, call.from[1:])
	again.actions = append(again.actions, t.actions[made], call)
	fresh := &again
	for at := len(again.actions) - 3; at > made; at-- {
		if slices.Contains(slices.Concat(again.actions[at].from...), made) {
			fresh = fresh.without(at, -1)
		}
	}
	restarted, isWhole := again.Args()
	forgotten, ok = fresh.without(made, -1).Args()
	return restarted, forgotten, ok && isWhole
}
