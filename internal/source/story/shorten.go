package story

import (
	"iter"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
)

// Shorter yields the sequence without each of its calls in turn, the last first. Whatever took the value
// that the call made takes the one before it of that kind, or else goes too.
//
// A search over the steps as plain data can miss these. A step picks its variables by their distance,
// which changes for all that follow when one goes.
func (t *Sequence) Shorter() iter.Seq[*Sequence] {
	return func(yield func(*Sequence) bool) {
		for gone := range slices.Backward(t.actions) {
			for _, heir := range t.heirs(gone) {
				if !yield(t.without(gone, heir)) {
					return
				}
			}
			if sum := t.summed(gone); sum != nil && !yield(sum) {
				return
			}
		}
		for _, shorter := range t.withoutAnswered() {
			if !yield(shorter) {
				return
			}
		}
	}
}

// summed returns the sequence with one step in place of two in a row that each give a facility an amount, as
// two sleeps do. It is nil if the action is not the second of those.
func (t *Sequence) summed(second int) *Sequence {
	s := &t.actions[second]
	o := t.operations.ops[s.op]
	if second == 0 || t.actions[second-1].op != s.op || o.form != supplying || len(o.params) != 1 || o.params[0].role != plain || t.shapeOf(o.params[0]).Kind != value.Int {
		return nil
	}
	sum := value.Value{Bits: t.actions[second-1].args[0].Bits + s.args[0].Bits}
	if shape := t.shapeOf(o.params[0]); shape.Limited && int64(sum.Bits) > shape.Max {
		return nil
	}
	return changing(second-1, 0, func(value.Value) value.Value { return sum })(t.without(second, -1))
}

// heirs returns the actions whose value could stand for that of another. The last is -1, for none.
func (t *Sequence) heirs(gone int) (heirs []int) {
	s := &t.actions[gone]
	for at := gone - 1; at >= 0 && t.uses(gone) > 0; at-- {
		if t.made(&t.actions[at]) == t.made(s) && (len(heirs) == 0 || slices.Contains(slices.Concat(s.from...), at)) {
			heirs = append(heirs, at)
		}
	}
	return append(heirs, -1)
}

func (t *Sequence) without(gone, heir int) *Sequence {
	shorter, moved := *t, map[int]int{-1: -1}
	shorter.actions = nil
	for at, s := range t.actions {
		if moved[at] = -1; at == gone {
			moved[at] = moved[heir]
			continue
		}
		isWhole := true
		s.from = s.moved(moved)
		for i, p := range t.operations.ops[s.op].params {
			s.from[i] = slices.DeleteFunc(s.from[i], func(from int) bool { return from < 0 })
			isWhole = isWhole && (!p.isRequired() || len(s.from[i]) > 0)
		}
		if isWhole {
			moved[at], shorter.actions = len(shorter.actions), append(shorter.actions, s)
		}
	}
	return &shorter
}

// moved returns an action's operands, once the actions have other places.
func (s *action) moved(to map[int]int) [][]int {
	from := make([][]int, len(s.from))
	for i := range from {
		for _, made := range s.from[i] {
			from[i] = append(from[i], to[made])
		}
	}
	return from
}

// Tidied returns the sequence with each stub scripted just after it is made, where that needs no other variable.
func (t *Sequence) Tidied() *Sequence {
	tidied, moved := *t, map[int]int{}
	tidied.actions = nil
	for at := range t.actions {
		for next := at; next < len(t.actions); next++ {
			s := t.actions[next]
			isScript := t.operations.stubOf(t.operations.ops[s.op]) != nil && slices.Equal(slices.Concat(s.from...), []int{at})
			if _, isPlaced := moved[next]; !isPlaced && (next == at || isScript) {
				s.from = s.moved(moved)
				moved[next], tidied.actions = len(tidied.actions), append(tidied.actions, s)
			}
		}
	}
	return &tidied
}

// maxQuestions bounds the calls that are tried at the end of one story.
const maxQuestions = 8

// Questions returns the sequence with each further call that takes nothing but the value that it last
// worked on or made, and has a result to check.
func (t *Sequence) Questions() (longer []*Sequence) {
	subjects := []int{len(t.actions) - 1}
	if s := t.last(); t.operations.ops[s.op].isMethod() {
		subjects = append(slices.Clone(s.from[0]), subjects...)
	}
	for _, subject := range subjects {
		for at, o := range t.operations.ops {
			if len(longer) < maxQuestions && o.isMethod() && len(o.params) == 1 && o.params[0].role == handle && o.params[0].kind == t.made(&t.actions[subject]) &&
				slices.ContainsFunc(o.results, func(r result) bool { return r.role == plain || r.role == record }) {
				asking := *t
				asking.actions = append(slices.Clip(t.actions), action{op: at, args: make([]value.Value, 1), from: [][]int{{subject}}})
				longer = append(longer, &asking)
			}
		}
	}
	return longer
}

// unanswered returns the action that makes a facility's stub which is asked something and has no script, or -1.
func (t *Sequence) unanswered() int {
	return slices.IndexFunc(t.actions, func(s action) bool {
		stub := t.stubMade(&s)
		return stub != nil && stub.declared != nil && !stub.IsShared() && s.end() == played && len(output(s.entry, t.operations.ops[s.op].results[0].slot).Elems) > 0 &&
			!slices.ContainsFunc(t.actions, func(other action) bool { return t.operations.ops[other.op].answers(t.operations, stub) })
	})
}

func (o *op) answers(c *Operations, stub *Stub) bool {
	return o.form == calling && c.stubOf(o) == stub && !o.installs
}

// Answered returns the sequence with an empty answer for such a stub, and with a thin and a full one that most code accepts.
// Its last call would otherwise end in the stub's own error, whatever the story is about.
func (t *Sequence) Answered() (all []*Sequence) {
	made := t.unanswered()
	if made < 0 {
		return t.scripted()
	}
	stub := t.stubMade(&t.actions[made])
	at := slices.IndexFunc(t.operations.ops, func(o *op) bool { return o.answers(t.operations, stub) && !o.fails })
	if at < 0 {
		return nil
	}
	for _, depth := range []int{0, thinDepth, math.MaxInt} {
		script := action{op: at, args: []value.Value{{}}, from: [][]int{{made}}}
		for _, p := range t.operations.ops[at].params[1:] {
			v := value.Zero(t.shapeOf(p))
			if depth > 0 {
				v = thinned(t.shapeOf(p), p.input.Seed(t.shapeOf(p), &seeder{Sequence: t, size: 1}), depth)
			}
			script.args, script.from = append(script.args, v), append(script.from, nil)
		}
		answered := *t
		answered.actions = append(slices.Clip(t.actions), script)
		all = append(all, answered.Tidied())
	}
	return all
}

// thinDepth reaches the fields of a document in a message.
const thinDepth = 3

// thinned returns a value with nothing but numbers and flags from some depth on.
func thinned(shape *value.Shape, v value.Value, depth int) value.Value {
	if depth <= 0 && (shape.Kind >= value.String || shape.Described()) {
		return value.Zero(shape)
	}
	v.Elems = slices.Clone(v.Elems)
	for i, elem := range v.Elems {
		v.Elems[i] = thinned(shape.At(i), elem, depth-1)
	}
	return v
}

// Succeeds reports whether the last call returns, and with no error in its results or in a recorder.
func (t *Sequence) Succeeds() bool {
	return t.endsWell() && !t.hasFailed(t.last()) && !t.isRefused(t.last())
}

// isRefused reports whether a call leaves a code with which no body goes, as it does a status of 404.
func (t *Sequence) isRefused(s *action) bool {
	o := t.operations.ops[s.op]
	codes, _ := o.recorded(facility.Code)
	return len(codes) > 0 && slices.ContainsFunc(o.params, func(p param) bool {
		return p.role == recorder && slices.ContainsFunc(p.recorder.Fields, func(field facility.Field) bool {
			return field.Kind == facility.Body && field.GoesWith != nil && !field.GoesWith(int(output(s.entry, codes[0]).Bits))
		})
	})
}

// WithReceivers returns the sequence with a zero value in place of each receiver that is nil, if any is.
func (t *Sequence) WithReceivers() (_ *Sequence, hadNil bool) {
	filled := *t
	filled.actions = slices.Clone(t.actions)
	for at, s := range filled.actions {
		if o := t.operations.ops[s.op]; o.hasPlainPointerReceiver() && s.args[0].Nil {
			filled.actions[at].args = slices.Concat([]value.Value{value.To(value.Zero(t.shapeOf(o.params[0]).At(0)))}, s.args[1:])
			hadNil = true
		}
	}
	return &filled, hadNil
}

func (o *op) hasPlainPointerReceiver() bool {
	return o.isMethod() && o.params[0].role == plain && isPointer(o.params[0].typ)
}
