package interp

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// history is what a run did that its results do not show: how each call from outside
// synchronised, and which of its caller's memory it used meanwhile.
type history struct {
	// given are the parts of the arguments, as they were at the start.
	given []givenRegion
	calls []*outerCall
	// open is the call under way, if any.
	open *outerCall
}

type givenRegion struct {
	region
	before []Value
}

// outerCall is the function under test, or one call that a story makes.
type outerCall struct {
	// name is "" for the function under test. Key tells the call from the others of its story.
	name, key string
	// values are its arguments, and then its results.
	values   []outerValue
	panicked *targetPanic
	// shared holds the memory that another goroutine could reach.
	shared map[ref][]region
	// periods begin with the call, and with each event.
	periods []period
	// held has the mutexes that it holds, as Machine.locks does.
	held map[address]int
}

type outerValue struct {
	boxed
	name string
}

// period is the time from one synchronising event to the next.
type period struct {
	// event is such as Lock or atomic.Add, and on is the mutex or variable.
	event string
	on    address
	// guard is writing, reading or 0, by the strongest lock that is held.
	guard    int
	accesses []access
}

// access is a use of the cells from from to to, or of a map.
type access struct {
	in       ref
	from, to int
	writes   bool
}

// give records a part of an argument.
func (m *Machine) give(t *rtype, v Value, name, place string) {
	r, ok := m.regionOf(t, v, name)
	if !ok || m.history == nil {
		return
	}
	given := givenRegion{region: r}
	if o, ok := r.in.(*object); ok {
		given.before = slices.Clone(o.cells)
	}
	given.place = place
	m.history.given = append(m.history.given, given)
	if c := m.history.open; c != nil {
		c.shared[r.in] = append(c.shared[r.in], given.region)
	}
}

// isOuter reports whether a call is the function under test, or one that a story makes.
func (m *Machine) isOuter(fn *function) bool {
	return m.history.open == nil && (fn.watched || !m.Encoding.Story)
}

// callFromOutside is call, where isOuter holds.
func (m *Machine) callFromOutside(fn *function, args, env []Value) (result Value) {
	h, c := m.history, &outerCall{shared: map[ref][]region{}, periods: []period{{}}, held: map[address]int{}}
	if m.Encoding.Story {
		c.name = load.NameOf(fn.ssa)
		c.key = fmt.Sprint(c.name, " ", len(slices.DeleteFunc(slices.Clone(h.calls), func(other *outerCall) bool { return other.name != c.name })))
	}
	for i, param := range fn.ssa.Params {
		c.values = append(c.values, outerValue{boxed{m.typeOf(param.Type()), args[i]}, param.Name()})
	}
	if len(env) > 0 {
		c.values = append(c.values, outerValue{boxed{m.typeOf(fn.ssa.Signature), Value{Ref: &closure{fn, env}}}, "the closure"})
	}
	for _, given := range h.given {
		c.shared[given.in] = append(c.shared[given.in], given.region)
	}
	h.calls, h.open = append(h.calls, c), c
	m.share(c)
	c.panicked = m.catch(func() { result = m.call(fn, args, env) })
	if h.open = nil; c.panicked != nil {
		panic(c.panicked)
	}
	results := fn.ssa.Signature.Results()
	for i := range results.Len() {
		v := outerValue{boxed{m.typeOf(results.At(i).Type()), result}, "the result"}
		if results.Len() > 1 {
			v.value = result.result(i)
		}
		c.values = append(c.values, v)
	}
	if len(m.locks) > 0 {
		m.share(c)
	}
	return result
}

// share adds what a call's values now lead to. It stays shared, even if they cease to.
func (m *Machine) share(c *outerCall) {
	w := m.newTracer()
	for _, v := range c.values {
		w.follow(v.typ, v.value, v.name, false)
	}
	for _, r := range w.regions {
		if !slices.ContainsFunc(c.shared[r.in], func(known region) bool { return known.from <= r.from && r.to <= known.to }) {
			c.shared[r.in] = append(c.shared[r.in], r)
		}
	}
}

// regionAt returns the shared region that holds a cell, or nil.
func (c *outerCall) regionAt(in ref, cell int) *region {
	for i := range c.shared[in] {
		if r := &c.shared[in][i]; r.from <= cell && cell < r.to {
			return r
		}
	}
	return nil
}

// noteAccess hears of each use of memory.
func (m *Machine) noteAccess(in ref, from, size int, writes bool) {
	if m.history == nil || m.history.open == nil || m.history.open.shared[in] == nil || size == 0 {
		return
	}
	periods := m.history.open.periods
	p, made := &periods[len(periods)-1], access{in, from, from + size, writes}
	if !slices.Contains(p.accesses[max(len(p.accesses)-8, 0):], made) {
		p.accesses = append(p.accesses, made)
	}
}

// The events that come in pairs round what they guard. Nothing else of a mutex has an end.
const (
	onceEvent   = "Do"
	atomicEvent = "atomic "
	endEvent    = "end"
)

// eventOf returns what a function of the standard library does to synchronise, or "".
func eventOf(fn *ssa.Function) string {
	owner, method, isMethod := strings.Cut(load.NameOf(fn), ".")
	switch path := load.Owner(fn).Path(); {
	case path == "sync" && (owner == "Mutex" || owner == "RWMutex" || owner == "Once"):
		return method
	case path == "sync/atomic" && isMethod:
		return atomicEvent + method
	case path == "sync/atomic":
		for _, operation := range []string{"Load", "Store", "Swap", "Add", "And", "Or", "CompareAndSwap"} {
			if strings.HasPrefix(owner, operation) {
				return atomicEvent + operation
			}
		}
	}
	return ""
}

// noted makes the model of a function that synchronises add to the history.
func noted(event string, model native) native {
	return func(m *Machine, args []Value) Value {
		if m.history == nil || m.history.open == nil {
			result := model(m, args)
			if m.Encoding.Scope != AcrossVersions && (strings.HasSuffix(event, "Lock") || strings.HasPrefix(event, atomicEvent)) {
				m.noteReturnTo(m.addressOf(args[0]))
			}
			return result
		}
		c, on := m.history.open, m.addressOf(args[0])
		if m.share(c); c.regionAt(on.in, int(on.offset)) == nil {
			return model(m, args)
		}
		switch {
		case strings.HasPrefix(event, "Try"):
			m.doubt(reason.TryLock)
		case event == onceEvent && !m.Encoding.Story:
			m.doubt(reason.SyncOnce)
		}
		if event == onceEvent || strings.HasPrefix(event, atomicEvent) {
			c.begin(event, on)
			defer func() {
				m.share(c)
				c.begin(endEvent, on)
			}()
			return model(m, args)
		}
		result := model(m, args)
		c.held[on] = m.locks[on]
		c.begin(event, on)
		return result
	}
}

func (c *outerCall) begin(event string, on address) {
	p := period{event: event, on: on}
	for _, count := range c.held {
		if count < 0 || count > 0 && p.guard == 0 {
			p.guard = min(count, reading)
		}
	}
	c.periods = append(c.periods, p)
}

// wrote reports whether the call has changed shared memory.
func (c *outerCall) wrote(in func(ref) bool) bool {
	return slices.ContainsFunc(c.periods, func(p period) bool {
		return slices.ContainsFunc(p.accesses, func(a access) bool { return a.writes && in(a.in) })
	})
}
