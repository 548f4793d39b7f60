package story

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Sequence is a sequence of calls that was played.
type Sequence struct {
	operations *Operations
	sig        *value.Signature
	actions    []action
	// written is what the writer got. Rivals are the outcomes of shifted runs, which a
	// test must tell from this one.
	written string
	rivals  []value.Outcome
	log     []value.Value
	mask    Mask
	// kept are checks that its test has on disk, and is not to lose.
	kept Checks
	// across are the stories on the other side of its border.
	across []*Sequence
	// hasStarted says that it started goroutines.
	hasStarted bool
}

// action is one step that was not skipped.
type action struct {
	op int
	// times counts the calls before the one that is checked.
	times  int
	varies bool
	// omits are the precautions that it does without, and isSlow says that the stub which it makes takes time.
	omits  precaution
	isSlow bool
	// args has the value of each plain parameter, and from the actions that made the
	// variables of each other.
	args []value.Value
	from [][]int
	// entry is its place in the log, which it lacks if it faulted.
	entry value.Value
	step  int
}

func (s *action) end() uint64 {
	if len(s.entry.Elems) == 0 {
		return panicked
	}
	return s.entry.Elems[entryEnd].Bits
}

func output(entry value.Value, slot int) value.Value { return entry.Elems[entryFields+slot] }

// Steps returns the number of steps in the arguments of a player.
func Steps(args []value.Value) int { return len(args[0].Elems) }

// Prefix returns the arguments with only their first steps.
func Prefix(args []value.Value, steps int) []value.Value {
	return []value.Value{{Elems: args[0].Elems[:steps:steps]}}
}

// DryRun returns the first steps, and then the next one as far as is needed to write it
// down. That one may fault if it is played.
func (c *Operations) DryRun(args []value.Value, steps int) []value.Value {
	prefix := Prefix(args, steps)
	if steps < Steps(args) {
		next := slices.Clone(args[0].Elems[steps].Elems)
		if slices.ContainsFunc(c.ops[next[stepOp].Bits].params, param.isRehearsed) {
			next[stepTimes].Bits = math.MaxUint64
			prefix[0].Elems = append(prefix[0].Elems, value.Value{Elems: next})
		}
	}
	return prefix
}

// SequenceOf returns the sequence of a run that returned. If the arguments have a step more than
// its log, that step is taken to have faulted.
func (c *Operations) SequenceOf(sig *value.Signature, args []value.Value, o *value.Outcome, rivals []value.Outcome) *Sequence {
	t := &Sequence{operations: c, sig: sig, written: o.Results[1].Text, rivals: rivals, log: o.Results[0].Elems, hasStarted: o.Concurrent}
	log, actionOf := o.Results[0].Elems, map[int]int{}
	for at, step := range args[0].Elems[:min(Steps(args), len(log)+1)] {
		s := action{op: int(step.Elems[stepOp].Bits), step: at}
		if at < len(log) {
			s.entry = log[at]
		}
		if s.end() == skipped {
			continue
		}
		t.fill(&s, step, func(kind, pick int) int {
			made := find(func(step int) bool {
				earlier, ok := actionOf[step]
				return ok && t.made(&t.actions[earlier]) == kind
			}, at, pick)
			if made < 0 {
				return -1
			}
			return actionOf[made]
		})
		actionOf[at], t.actions = len(t.actions), append(t.actions, s)
		if s.end() == panicked {
			break
		}
	}
	return t
}

// Masked returns the sequence with no checks of some parts of its log.
func (t *Sequence) Masked(mask Mask) *Sequence {
	masked := *t
	masked.mask = mask
	return &masked
}

// fill fills an action from its step, given the action that each pick stands for.
func (t *Sequence) fill(s *action, step value.Value, resolve func(kind, pick int) int) {
	o, mode := t.operations.ops[s.op], step.Elems[stepMode].Bits
	if o.repeats && mode >= modeRepeat {
		s.times = int(step.Elems[stepTimes].Bits)
		s.varies = s.times > 0 && mode == modeVary && o.varied >= 0
	}
	if c := t.operations; c.isConcurrent() {
		s.omits, s.isSlow = precaution(step.Elems[stepFields+c.omitted].Bits), c.guardedStub(o) != nil && step.Elems[stepFields+c.slow].Bits != 0
	}
	s.args, s.from = make([]value.Value, len(o.params)), make([][]int, len(o.params))
	for i, p := range o.params {
		if p.slot < 0 {
			continue
		}
		picks := step.Elems[stepFields+p.slot : stepFields+p.slot+1]
		switch p.role {
		case plain, derived, recorder:
			s.args[i], picks = picks[0], nil
		case handles:
			picks = picks[0].Elems
		}
		for _, pick := range picks {
			if made := resolve(p.kind, int(pick.Bits)); made >= 0 {
				s.from[i] = append(s.from[i], made)
			}
		}
	}
}

// made returns the kind of the variable that an action made, or -1.
func (t *Sequence) made(s *action) int {
	kind := -1
	if s.end() != played {
		return kind
	}
	for _, r := range t.operations.ops[s.op].results {
		switch {
		case r.role == failure && output(s.entry, r.slot).Bits != 0:
			return -1
		case r.role == handle && (r.isNil < 0 || output(s.entry, r.isNil).Bits == 0):
			kind = r.kind
		}
	}
	return kind
}

// stubMade returns the stub that an action makes, or nil.
func (t *Sequence) stubMade(s *action) *Stub {
	if o := t.operations.ops[s.op]; o.form == building {
		return t.operations.stubOf(o)
	}
	return nil
}

// uses counts the operands that are what an action made, that of a deferred stop included.
func (t *Sequence) uses(made int) (count int) {
	if t.takes(made, stopping) {
		count++
	}
	for _, later := range t.actions[made+1:] {
		for _, from := range slices.Concat(later.from...) {
			if from == made {
				count++
			}
		}
	}
	return count
}

// Args returns the plainest arguments that play the sequence: no step is skipped, and no
// unused field is set. It reports whether they can express it.
func (t *Sequence) Args() (args []value.Value, ok bool) {
	shape, steps := t.sig.Params[0].At(0), value.Value{}
	for at, s := range t.actions {
		step := value.Zero(shape)
		step.Elems[stepOp].Bits, step.Elems[stepTimes].Bits = uint64(s.op), uint64(s.times)
		t.encodePrecautions(&s, step)
		if s.varies {
			step.Elems[stepMode].Bits = modeVary
		} else if s.times > 0 {
			step.Elems[stepMode].Bits = modeRepeat
		}
		for i, p := range t.operations.ops[s.op].params {
			var picks []value.Value
			for _, from := range s.from[i] {
				if at-1-from > maxPick {
					return nil, false
				}
				picks = append(picks, value.Value{Bits: uint64(at - 1 - from)})
			}
			switch {
			case p.role == plain, p.input != nil:
				step.Elems[stepFields+p.slot] = s.args[i]
			case p.role == handle:
				step.Elems[stepFields+p.slot] = append(picks, value.Value{})[0]
			case p.role == handles:
				step.Elems[stepFields+p.slot] = value.Value{Elems: picks, Nil: picks == nil}
			}
		}
		steps.Elems = append(steps.Elems, step)
	}
	return []value.Value{steps}, len(steps.Elems) > 0
}

// isFiller reports whether a text has only the letters that a shrinker puts where any would do.
func isFiller(text string) bool {
	return len(text) <= 26 && !strings.ContainsFunc(text, func(c rune) bool { return 'c' < c && c <= 'z' })
}

// Spread returns the sequence with its filler letters replaced by the alphabet in turn, so
// that a byte which ends up in the wrong place shows. Equal texts stay equal if asked.
func (t *Sequence) Spread(keepEqual bool) *Sequence {
	spread, next, known := *t, 0, map[string]string{}
	spread.actions = slices.Clone(t.actions)
	for at := range spread.actions {
		s := &spread.actions[at]
		s.args = slices.Clone(s.args)
		for i, arg := range s.args {
			if _, ok := known[arg.Text]; !ok || !keepEqual {
				text := []byte(arg.Text)
				for j, c := range text {
					if 'a' <= c && c <= 'z' && isFiller(arg.Text) {
						text[j], next = 'a'+byte(next%26), next+1
					}
				}
				known[arg.Text] = string(text)
			}
			s.args[i].Text = known[arg.Text]
		}
	}
	return &spread
}

// Calls returns how many calls the sequence makes.
func (t *Sequence) Calls() (calls int) {
	for _, s := range t.actions {
		calls += 1 + s.times
	}
	return calls
}

// Loops returns how many it has.
func (t *Sequence) Loops() (loops int) {
	for _, s := range t.actions {
		loops += min(s.times, 1)
	}
	return loops
}

// Unrolled returns the sequence with each loop of up to so many rounds written out. A call
// that is repeated more often than that becomes a loop.
func (t *Sequence) Unrolled(rounds int) *Sequence {
	unrolled, moved := *t, map[int]int{}
	unrolled.actions = nil
	for at := 0; at < len(t.actions); at++ {
		s := t.actions[at]
		if last, calls := t.repeatsUntil(at); calls > rounds+1 {
			at, s = last, t.actions[last]
			s.times = calls - 1
		}
		s.from = s.moved(moved)
		if s.times <= rounds {
			for round := 1; round <= s.times; round++ {
				unrolled.actions = append(unrolled.actions, t.round(s, round))
			}
			s.times, s.varies = 0, false
		}
		moved[at], unrolled.actions = len(unrolled.actions), append(unrolled.actions, s)
	}
	return &unrolled
}

// repeatsUntil returns the last action in the row that makes the same call as the first, and their count of calls.
func (t *Sequence) repeatsUntil(first int) (last, calls int) {
	s := &t.actions[first]
	canLoop := func(other *action) bool {
		return other.op == s.op && t.operations.ops[s.op].repeats && !other.varies && t.made(other) < 0 &&
			value.Key(other.args...) == value.Key(s.args...) && slices.EqualFunc(other.from, s.from, slices.Equal)
	}
	last, calls = first, 1+s.times
	for canLoop(s) && last+1 < len(t.actions) && canLoop(&t.actions[last+1]) && calls+t.actions[last+1].times <= maxTimes {
		last++
		calls += 1 + t.actions[last].times
	}
	return last, calls
}

// round returns one round of an action's loop as an action of its own.
func (t *Sequence) round(s action, round int) action {
	if o := t.operations.ops[s.op]; s.varies {
		s.args = slices.Clone(s.args)
		arg, shape := &s.args[o.varied], t.sig.Params[0].At(0).At(stepFields+o.params[o.varied].slot)
		if shape.Kind == value.String {
			arg.Text += strconv.Itoa(round)
		} else {
			arg.Bits = input.SortOf(shape).Wrap(arg.Bits + uint64(round))
		}
	}
	s.times, s.varies = 0, false
	return s
}
