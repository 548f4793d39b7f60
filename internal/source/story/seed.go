package story

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// maxVariants bounds the seeds that end in one operation.
	maxVariants = 96
	// small is a limit that a few calls can reach, and yet has a half.
	small = 4
	// These bound the constructors of tours, the operations that they repeat, and the calls at their end.
	maxStarts, maxFillers, maxObservers = 4, 2, 4
)

// Seeds returns stories to start a search from: for each operation, the steps that make all
// that it takes, with arguments that most code accepts.
func (c *Operations) Seeds(sig *value.Signature) (seeds [][]value.Value) {
	for at, o := range c.ops {
		if o.form > invoking || c.stubOf(o) != nil {
			continue
		}
		for variant := range maxVariants {
			s := c.newSeeder(sig, []uint64{1, 1000}[variant%2], variant/2)
			if !s.add(at) || s.choices > 0 {
				break
			}
			if args, ok := s.Args(); ok {
				seeds = append(seeds, args)
			}
			if variant == 0 && slices.ContainsFunc(o.params, func(p param) bool { return p.role == recorder }) {
				seeds = append(seeds, s.failing()...)
			}
			if variant < 2 {
				seeds = append(seeds, s.opened()...)
			}
		}
		seeds = append(seeds, c.presetSeeds(sig, at)...)
	}
	return append(seeds, c.concurrentSeeds(sig)...)
}

// failing returns the seed with each of its stubs' scripts failing in turn. A handler must stop there, and
// a search that is after borders may not come upon it.
func (s *seeder) failing() (seeds [][]value.Value) {
	for _, a := range s.actions {
		o := s.operations.ops[a.op]
		for i, p := range o.params {
			if p.role != plain || s.operations.stubOf(o) == nil || s.shapeOf(p).Form != value.AsError {
				continue
			}
			passing := a.args[i]
			a.args[i] = value.To(value.Zero(s.shapeOf(p).At(0)))
			if args, ok := s.Args(); ok {
				seeds = append(seeds, args)
			}
			a.args[i] = passing
		}
	}
	return seeds
}

// tours returns stories that fill a value past a small limit and then look at it, for each way to
// make one. The operations that take the most are the likeliest to add something.
func (c *Operations) tours(sig *value.Signature) (tours [][]value.Value) {
	var starts, fillers []int
	for at, o := range c.ops {
		switch link := o.link(); {
		case c.stubOf(o) != nil, o.form > building:
		case link.On == 0 && link.Makes == 1:
			starts = append(starts, at)
		case link.On == 1 && o.repeats && o.varied >= 0:
			fillers = append(fillers, at)
		}
	}
	slices.SortStableFunc(fillers, func(a, b int) int { return len(c.ops[b].params) - len(c.ops[a].params) })
	for _, filler := range fillers[:min(len(fillers), maxFillers)] {
		for _, start := range starts[:min(len(starts), maxStarts)] {
			s := c.newSeeder(sig, small, 0)
			if !s.add(start) {
				continue
			}
			if s.hold(); !s.add(filler) {
				continue
			}
			loop := &s.actions[len(s.actions)-1]
			loop.times, loop.varies = small, true
			s.observe()
			if args, ok := s.Unrolled(small).Args(); ok {
				tours = append(tours, args)
			}
		}
	}
	return tours
}

// seeder writes one seed.
type seeder struct {
	*Sequence
	// made gives the action that made each kind, and is -1 while that is under way.
	made map[int]int
	// choices holds a digit for each choice that is yet to be made.
	choices int
	size    uint64
}

func (c *Operations) newSeeder(sig *value.Signature, size uint64, choices int) *seeder {
	s := &seeder{Sequence: &Sequence{operations: c, sig: sig}, made: map[int]int{}, choices: choices, size: size}
	for at, o := range c.ops {
		if o.setting.Outside || o.installs || o.form == configuring && len(o.params[0].names) > 0 {
			s.add(at)
		}
	}
	return s
}

// hold has the next steps use what the last one made.
func (s *seeder) hold() {
	last := len(s.actions) - 1
	for _, r := range s.operations.ops[s.actions[last].op].results {
		if r.role == handle {
			s.made[r.kind] = last
		}
	}
}

// observe adds calls that show the state: those that write to a recorder or take nothing.
func (s *seeder) observe() {
	count := 0
	for at, o := range s.operations.ops {
		link := o.link()
		records := slices.ContainsFunc(o.params, func(p param) bool { return p.role == recorder })
		if link.Tells && (records || link.On == 1 && len(o.params) == 1) && count < maxObservers && s.operations.stubOf(o) == nil &&
			!slices.ContainsFunc(s.actions, func(a action) bool { return a.op == at }) && s.add(at) {
			count++
		}
	}
}

func (s *seeder) Choose(among int) int {
	choice := s.choices % among
	s.choices /= among
	return choice
}

func (s *seeder) Earlier() (texts []string) {
	for _, earlier := range slices.Backward(s.actions) {
		for _, arg := range earlier.args {
			texts = append(texts, arg.Text)
		}
		if fn := s.operations.ops[earlier.op].fn; fn != nil {
			texts = append(texts, fn.Name())
		}
	}
	return texts
}

// add adds an operation after those that make what it takes, and reports whether it could.
func (s *seeder) add(at int) bool {
	o := s.operations.ops[at]
	added := action{op: at, args: make([]value.Value, len(o.params)), from: make([][]int, len(o.params))}
	for i, p := range o.params {
		switch p.role {
		case handle:
			if made := s.make(p.kind); made >= 0 {
				added.from[i] = []int{made}
			} else if !p.optional {
				return false
			}
		case plain:
			if added.args[i] = s.named(p, s.Sample(s.shapeOf(p))); p.names == nil && o.needs != nil && o.needs.IsKey(p.name) {
				added.args[i].Text = p.name
			}
		case derived, recorder:
			if p.input != nil {
				added.args[i] = p.input.Seed(s.shapeOf(p), s)
			}
		}
	}
	s.actions = append(s.actions, added)
	return true
}

func (t *Sequence) shapeOf(p param) *value.Shape {
	return t.sig.Params[0].At(0).At(stepFields + p.slot)
}

// make returns the action that made a value of a kind, or -1. A stub gets a script.
func (s *seeder) make(kind int) int {
	if made, begun := s.made[kind]; begun {
		return made
	}
	s.made[kind] = -1
	// A parser would most likely refuse the sample, so it comes after what cannot fail.
	for _, mayFail := range []bool{false, true} {
		for at, o := range s.operations.ops {
			makes := slices.ContainsFunc(o.results, func(r result) bool { return r.role == handle && r.kind == kind })
			if s.made[kind] < 0 && makes && slices.ContainsFunc(o.results, func(r result) bool { return r.role == failure }) == mayFail && s.add(at) {
				s.made[kind] = len(s.actions) - 1
			}
		}
	}
	for _, at := range s.scripts(s.operations.kinds[kind].stub) {
		s.add(at)
	}
	return s.made[kind]
}

// Sample returns a value in which nothing is empty, and nothing has failed.
func (s *seeder) Sample(shape *value.Shape) value.Value { return s.sample(shape, 0) }

func (s *seeder) sample(shape *value.Shape, depth int) value.Value {
	const maxDepth = 6
	v := value.Zero(shape)
	switch kind := shape.Kind; {
	case shape.Limited, shape.Char, depth > maxDepth, shape.Form == value.AsError:
	case shape.Described():
		return value.To(value.Zero(shape.At(0)))
	case kind == value.Int, kind == value.Uint:
		v.Bits = min(s.size, 1<<(shape.Bits-1)-1)
	case kind == value.Float && s.size == small:
		// Beside a small count, it is most likely a share of that.
		v = value.OfFloat(0.5)
	case kind == value.Float:
		v = value.OfFloat(float64(s.size))
	case kind == value.String, kind == value.Bytes:
		v = value.Value{Text: "1"}
	case kind == value.Pointer, kind == value.Slice:
		v = value.To(s.sample(shape.At(0), depth+1))
	case kind == value.Map:
		v = value.SortedMap([]value.Value{s.sample(shape.At(0), depth+1), s.sample(shape.At(1), depth+1)})
	case kind == value.Struct:
		for i := range v.Elems {
			v.Elems[i] = s.sample(shape.At(i), depth+1)
		}
	}
	return v
}
