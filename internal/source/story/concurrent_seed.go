package story

import (
	"maps"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Goroutines show what they were given only later, so a seed goes on to let time pass, or to stop them.

// pauses are those that seeds sleep for, where each duration that the code is given is a second.
var pauses = []time.Duration{time.Second, time.Minute}

const maxConcurrentSeeds = 240

// concurrentSeeds returns stories that start what can be started, make one call once or several times, and then end in each way.
func (c *Operations) concurrentSeeds(sig *value.Signature) (seeds [][]value.Value) {
	if !c.isConcurrent() {
		return nil
	}
	for _, size := range []uint64{small, 1} {
		for at, o := range c.ops {
			if o.form > invoking && !o.spawns || c.stubOf(o) != nil || c.isStopper(o) && o.isMethod() || o.sleeps() {
				continue
			}
			s := c.newSeeder(sig, size, 0)
			if !s.addBusy(at) {
				continue
			}
			endings := s.endings()
			if size == 1 {
				endings = append(endings, s.staggered(at)...)
			}
			for _, ended := range endings {
				if args, ok := ended.Args(); ok {
					seeds = append(seeds, args)
				}
				if args, ok := ended.slowed().Args(); ok && size == small {
					seeds = append(seeds, args)
				}
			}
		}
	}
	return seeds[:min(len(seeds), maxConcurrentSeeds)]
}

// addBusy adds an operation, after filling its channels and starting its receiver.
func (s *seeder) addBusy(at int) bool {
	o := s.operations.ops[at]
	for _, p := range o.params {
		if (p.role == handle || p.role == handles) && s.operations.kinds[p.kind].passedAs != nil {
			s.addFirst(func(other *op) bool { return other.channel == sending && other.params[0].kind == p.kind })
			s.repeat()
		}
	}
	if on := o.link().On; on != 0 && !o.starts() {
		s.addFirst(func(other *op) bool { return other.link().On == on && other.starts() && len(other.inputs) <= 2 })
	}
	if !s.add(at) {
		return false
	}
	last := s.last()
	for i, p := range o.params {
		if made, ok := s.made[p.kind]; ok && p.role == handles {
			last.from[i] = []int{made}
		} else if p.role == plain && isFlatSlice(p.typ) && len(last.args[i].Elems) == 1 {
			last.args[i].Elems = slices.Repeat(last.args[i].Elems, 2*int(s.size)+1)
		}
	}
	if s.hold(); !o.starts() {
		s.repeat()
	}
	for _, a := range s.actions {
		for i, p := range s.operations.ops[a.op].params {
			if p.role == plain && input.LibraryName(p.typ) == "time.Duration" {
				a.args[i].Bits = uint64(time.Second)
			}
		}
	}
	return true
}

func (o *op) starts() bool { return o.spawns || o.needs != nil && o.needs.Starts }

func (s *seeder) addFirst(is func(*op) bool) bool {
	at := slices.IndexFunc(s.operations.ops, is)
	return at >= 0 && s.add(at)
}

// repeat puts the last step in a loop, unless the seed is to be the smallest.
func (s *seeder) repeat() {
	if len(s.actions) > 0 && s.size == small && s.operations.ops[s.last().op].repeats {
		s.last().times, s.last().varies = small, s.operations.ops[s.last().op].varied >= 0
	}
}

func (s *seeder) fork() *seeder {
	other, sequence := *s, *s.Sequence
	other.Sequence, sequence.actions, other.made = &sequence, slices.Clone(s.actions), map[int]int{}
	maps.Copy(other.made, s.made)
	return &other
}

// endings returns the seed as it is, after each pause, and stopped. Each then looks at what there is to see.
func (s *seeder) endings() (all []*Sequence) {
	c, ended := s.operations, []*seeder{s.fork()}
	holds := func(o *op) bool { _, ok := s.made[o.params[0].kind]; return ok }
	for _, pause := range pauses {
		if slept := s.fork(); slept.addFirst((*op).sleeps) {
			slept.last().args[0].Bits, ended = uint64(pause), append(ended, slept)
		}
	}
	for _, stops := range []func(*op) bool{func(o *op) bool { return c.isStopper(o) && holds(o) }, func(o *op) bool { return o.cancels }} {
		if stopped := s.fork(); stopped.addFirst(stops) {
			ended = append(ended, stopped, stopped.closedFirst())
		}
	}
	for _, e := range ended {
		for at, o := range c.ops {
			if looked := e.fork(); o.channel >= counting && holds(o) && looked.add(at) {
				all = append(all, looked.Sequence)
			}
		}
		e.observe()
		all = append(all, e.Sequence)
	}
	return all
}

// staggered returns the seed with its call made again a moment later, and then looked at a second after the
// first. What a goroutine does in batches is so seen half done.
func (s *seeder) staggered(at int) []*Sequence {
	o, other := s.operations.ops[at], s.fork()
	sleep := func(pause time.Duration) bool {
		ok := other.addFirst((*op).sleeps)
		if ok {
			other.last().args[0].Bits = uint64(pause)
		}
		return ok
	}
	if !o.repeats || o.varied < 0 || !sleep(time.Millisecond) {
		return nil
	}
	other.actions = append(other.actions, s.round(action{op: at, args: s.last().args, from: s.last().from, varies: true}, 1))
	sleep(time.Second - time.Millisecond)
	other.observe()
	return []*Sequence{other.Sequence}
}

// closedFirst returns the seed with its last step before the call, which may not return until a channel is closed.
func (s *seeder) closedFirst() *seeder {
	other, last := s.fork(), len(s.actions)-1
	if last > 0 && !slices.Contains(slices.Concat(s.last().from...), last-1) {
		other.actions[last-1], other.actions[last] = s.actions[last], s.actions[last-1]
		other.hold()
	}
	return other
}

// slowed returns the sequence with stubs that take time, or an empty one if it has none.
func (t *Sequence) slowed() *Sequence {
	slowed := *t
	slowed.actions = slices.Clone(t.actions)
	for at, s := range t.actions {
		slowed.actions[at].isSlow = t.operations.guardedStub(t.operations.ops[s.op]) != nil
	}
	if !slices.ContainsFunc(slowed.actions, func(s action) bool { return s.isSlow }) {
		slowed.actions = nil
	}
	return &slowed
}
