package interp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Two versions are alike to other goroutines if each call synchronises by the same events, and
// uses the same memory between them. A call that is one critical section is atomic, so what it
// does in there shows in its outcome, and only what it does outside needs comparing.

// lockReader reads the synchronising of a history.
type lockReader struct {
	*Machine
	*history
	story  bool
	layout *input.Layout
	// order has the mutexes and atomic variables by first use, and mutexes the names of the former.
	order   []address
	mutexes map[string]bool
}

func (m *Machine) newLockReader(h *history) *lockReader {
	r := &lockReader{Machine: m, history: h, story: m.Encoding.Story, layout: m.Encoding.Layout, mutexes: map[string]bool{}}
	for _, c := range h.calls {
		for _, p := range c.periods[1:] {
			if !slices.Contains(r.order, p.on) {
				r.order = append(r.order, p.on)
			}
			if name, _ := r.identify(c, p.on.in, int(p.on.offset)); strings.HasSuffix(p.event, "Lock") {
				r.mutexes[name] = true
			}
		}
	}
	return r
}

// identify names a shared cell for people, and for the other version. Stories may be played on
// other fields, and so go by name. All the elements of a slice are one.
func (r *lockReader) identify(c *outerCall, in ref, cell int) (name, key string) {
	region := c.regionAt(in, cell)
	if region == nil {
		region = &c.shared[in][0]
		cell = region.from
	}
	name, key, _ = r.locate(region, cell, r.layout)
	if r.story || region.place == "" {
		key = name
	}
	return name, key
}

// identifyLock is identify for what an event is on. In a story any field may play the part,
// unless callers can lock it too.
func (r *lockReader) identifyLock(c *outerCall, on address) (name, key string) {
	name, key = r.identify(c, on.in, int(on.offset))
	region := c.regionAt(on.in, int(on.offset))
	if _, _, exposed := r.locate(region, int(on.offset), nil); r.story && exposed {
		return name, fmt.Sprint(name, slices.Index(r.order, on))
	} else if r.story {
		return name, fmt.Sprint(slices.Index(r.order, on))
	}
	if region.typ.kind == kindSlice || strings.Contains(key, "[]") {
		key += fmt.Sprint(" at ", on.offset)
	}
	return name, key
}

// leftLocked has a trait for each mutex that is held when the run ends.
func (r *lockReader) leftLocked() (traits []trait) {
	for on, count := range r.locks {
		for _, c := range slices.Backward(r.calls) {
			if count == 0 || c.regionAt(on.in, int(on.offset)) == nil {
				continue
			}
			name, key := r.identifyLock(c, on)
			text := "leaves " + name + " locked"
			if c.panicked != nil {
				text += " when it panics"
			}
			traits = append(traits, trait{key: fmt.Sprint(key, " held ", count), in: c.name, text: text})
			break
		}
	}
	slices.SortFunc(traits, func(a, b trait) int { return cmp.Or(strings.Compare(a.key, b.key), strings.Compare(a.text, b.text)) })
	return traits
}

// maxListed bounds the events that a trait's text lists.
const maxListed = 6

// events has a trait for each call that synchronises.
func (r *lockReader) events() (traits []trait) {
	for _, c := range r.calls {
		key, listed := c.key, []string(nil)
		for _, p := range c.periods[1:] {
			name, on := r.identifyLock(c, p.on)
			if key += fmt.Sprint(", ", p.event, " ", on); p.event != endEvent {
				listed = append(listed, describeEvent(p.event, name))
			}
		}
		if len(listed) > maxListed {
			listed = append(listed[:maxListed], "so on")
		}
		if len(listed) > 0 {
			traits = append(traits, trait{key: key, in: c.name, text: "synchronises by " + strings.Join(listed, " then ")})
		}
	}
	return traits
}

func describeEvent(event, name string) string {
	if strings.HasPrefix(event, atomicEvent) {
		return "an " + event + " of " + name
	}
	return name + "." + event
}

// isAtomic reports whether a call is one critical section, of the only mutex that there is.
func (r *lockReader) isAtomic(c *outerCall) bool {
	events := 0
	for _, p := range c.periods[1:] {
		if strings.HasPrefix(p.event, atomicEvent) {
			return false
		}
		if p.event != onceEvent && p.event != endEvent {
			events++
		}
	}
	return events <= 2 && len(r.mutexes) == 1
}

// accesses has a trait for each use of shared memory whose time matters.
func (r *lockReader) accesses() (traits []trait) {
	for _, c := range r.calls {
		isAtomic := r.isAtomic(c)
		for i, p := range c.periods {
			found := map[string]string{}
			for _, a := range p.accesses {
				if strings.HasPrefix(p.event, atomicEvent) || isAtomic && (p.guard == writing || p.guard == reading && !a.writes) {
					continue
				}
				verb := map[bool]string{false: "reads ", true: "writes "}[a.writes]
				for cell := a.from; cell < a.to; cell++ {
					if name, key := r.identify(c, a.in, cell); name == stubName {
						found["calls"] = "calls " + name
					} else if p.event != onceEvent || (address{a.in, uint64(cell)}) != p.on {
						found[verb+key] = verb + name
					}
				}
			}
			for _, key := range slices.Sorted(maps.Keys(found)) {
				traits = append(traits, trait{key: fmt.Sprint(c.key, " ", i, " ", key), in: c.name, text: found[key] + " " + r.when(c, i)})
			}
		}
	}
	return traits
}

// when says which of a call's periods one is.
func (r *lockReader) when(c *outerCall, i int) string {
	if len(c.periods) == 1 {
		return "with no lock held"
	}
	if i == 0 {
		name, _ := r.identifyLock(c, c.periods[1].on)
		return "before " + describeEvent(c.periods[1].event, name)
	}
	p := c.periods[i]
	name, _ := r.identifyLock(c, p.on)
	if p.event == endEvent {
		return "after it has used " + name
	}
	if p.guard == 0 && p.event != onceEvent {
		return "after " + describeEvent(p.event, name)
	}
	return "under " + describeEvent(p.event, name)
}

// revisited names memory that one call uses in two critical sections or atomic operations, or
// is "". Another goroutine could see it, or change it, in between, and no run shows that.
func (r *lockReader) revisited() reason.Reason {
	for _, c := range r.calls {
		section, inOnce, usedIn := 0, 0, map[address]int{}
		for i, p := range c.periods {
			isAtomic := strings.HasPrefix(p.event, atomicEvent)
			if p.event == onceEvent {
				inOnce++
			} else if p.event == endEvent && !strings.HasPrefix(c.periods[i-1].event, atomicEvent) {
				inOnce--
			}
			if i > 0 && (p.guard == 0 || c.periods[i-1].guard == 0) {
				section = i
			}
			own := section
			if isAtomic {
				own = -i
			}
			for _, a := range p.accesses {
				for cell := a.from; cell < a.to && inOnce == 0 && len(c.periods) > 1 && (p.guard != 0 || isAtomic || a.writes); cell++ {
					at := address{a.in, uint64(cell)}
					if earlier, used := usedIn[at]; used && earlier != own {
						name, _ := r.identify(c, a.in, cell)
						if c.name == "" {
							return reason.Revisits.Of(name)
						}
						return reason.RevisitsIn.Of(name, c.name)
					}
					usedIn[at] = own
				}
			}
		}
	}
	return reason.None
}
