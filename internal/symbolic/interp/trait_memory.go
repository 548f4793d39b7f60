package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// noteOrigin gives a trait to memory of an argument that the outcome leads to. The caller may
// hold that too, so it is neither a copy nor another part with the same content.
func (e *encoder) noteOrigin(in ref) {
	if e.past == nil || e.Encoding.Story {
		return
	}
	if at := slices.IndexFunc(e.past.given, func(g givenRegion) bool { return g.in == in }); at >= 0 {
		given := e.past.given[at]
		text := "leaves " + e.holder() + " sharing memory with what " + strings.TrimSuffix(given.name, "[]") + " was before the call"
		e.origins = append(e.origins, trait{key: fmt.Sprint(e.size, " is ", given.place), text: text})
	}
}

// leftBehind has a trait for each part of an argument that was changed, and that the outcome
// no longer leads to. The caller may have kept another way to it.
func (e *encoder) leftBehind() (traits []trait) {
	for _, given := range e.past.given {
		add := func(at int, t *rtype, v Value) {
			name := strings.TrimSuffix(given.name, "[]")
			traits = append(traits, trait{
				key: fmt.Sprint("behind ", given.place, " ", at), tokens: e.encodeApart(func(e *encoder) { e.encode(t, v) }),
				text: "writes to memory that " + name + " no longer leads to", unlike: "leaves other values in memory that " + name + " no longer leads to",
			})
		}
		o, isObject := given.in.(*object)
		if _, shown := e.seen[address{in: given.in}]; !isObject && !shown && e.past.calls[0].wrote(func(in ref) bool { return in == given.in }) {
			add(0, given.typ, given.via)
		}
		for at := 0; isObject && given.elem.size > 0 && at < len(o.cells); at += given.elem.size {
			end := at + given.elem.size
			if !e.written[content{address{o, uint64(at)}, given.elem, 1}] && !slices.Equal(o.cells[at:end], given.before[at:end]) {
				add(at/given.elem.size, given.elem, e.read(given.elem, o, at))
			}
		}
	}
	return traits
}

// noteCapacity gives a trait to the capacity of a slice, and to what lies in it past its length.
func (e *encoder) noteCapacity(t *rtype, slice Value) {
	if e.past == nil || e.Encoding.Story || !e.Encoding.Capacities[e.field.key()] {
		return
	}
	name, w, elem := e.holder(), slice.window(), e.elem(t)
	tokens := e.encodeApart(func(e *encoder) {
		e.number(term.Int64, w.capacity)
		e.hint("loose %t", w.loose && !w.clipped)
		for i := slice.int(); w.array != nil && w.array.lifetime == ofRun && i < w.capacity.int() && e.obstacle == reason.None; i++ {
			if v := e.read(elem, w.array, w.offset+i*elem.size); !isAlwaysZero(elem, v) {
				e.hint("spare %d", i-slice.int())
				e.encode(elem, v)
			}
		}
	})
	text := "gives " + name + " another capacity, on which other code depends"
	e.capacities = append(e.capacities, trait{key: fmt.Sprint("capacity ", len(e.capacities)), tokens: tokens, text: text, unlike: text})
}

// holder says where the value that is being encoded is.
func (e *encoder) holder() string {
	if e.field.Var == nil {
		return "what it hands back"
	}
	return e.field.Name()
}

// heldRegion is memory that the caller of a story, or the state of its values, can reach.
type heldRegion struct {
	region
	// key and text say through which argument or result.
	key, text, in string
}

// sharing has a trait for each way in which memory that a story's caller passed or got is also
// the state's, or that of another argument or result.
func (e *encoder) sharing() (traits []trait) {
	var exposed, hidden []heldRegion
	w, alike := e.newTracer(), map[string]int{}
	for _, c := range e.past.calls {
		for i, v := range c.values {
			w.regions = nil
			w.follow(v.typ, v.value, v.name, false)
			for j, r := range w.regions {
				held := heldRegion{r, fmt.Sprint(c.key, " ", i), v.name + " of " + c.name, c.name}
				if j > 0 {
					held.key, held.text = held.key+" "+r.name, "a part of "+held.text
				}
				if r.typ.kind == kindSlice && !e.decide(Pin, e.less(Value{}, r.via.window().capacity)) {
					continue
				}
				if r.hidden {
					hidden = append(hidden, held)
				} else if e.isOpen(&r) {
					exposed = append(exposed, held)
				}
			}
		}
	}
	for i, mine := range exposed {
		var others, keys []string
		for _, other := range slices.Concat(hidden, exposed[:i]) {
			if !mine.overlaps(&other.region) {
				continue
			}
			if other.hidden {
				other.key, other.text = other.name, "the state in "+strings.TrimRight(other.name, "[]")
			}
			others, keys = append(others, other.text), append(keys, fmt.Sprint(other.key, " at ", other.from-mine.from))
		}
		if slices.Sort(keys); len(others) > 0 {
			key, between := fmt.Sprint(mine.key, slices.Compact(keys)), " memory between "+mine.text+" and "+others[0]
			alike[key]++
			traits = append(traits, trait{
				key: fmt.Sprint(key, alike[key]), in: mine.in, tokens: e.encodeApart(func(e *encoder) { e.encodeHeld(&mine.region) }), text: "shares" + between, unlike: "shares other" + between,
			})
		}
	}
	return traits
}

// isOpen reports whether the holder of a region can set any of it.
func (e *encoder) isOpen(r *region) bool {
	for cell := r.from; cell < r.to && (r.elem == nil || cell < r.from+r.elem.size); cell++ {
		if _, _, exposed := e.locate(r, cell, nil); exposed {
			return true
		}
	}
	return false
}

// encodeHeld adds what a caller's shared slice or map now holds.
func (e *encoder) encodeHeld(r *region) {
	if t, ok := r.in.(*table); ok && t.elem.kind <= kindString {
		e.encodeMap(r.via)
	}
	if r.typ.kind == kindSlice {
		e.number(term.Int64, r.via.window().capacity)
		for i := 0; i < r.via.int() && r.elem.kind <= kindString; i++ {
			e.encode(r.elem, e.read(r.elem, r.via.window().array, r.from+i))
		}
	}
}

// afterPanic has the traits of a story's last call, if that panicked: the value, and any change
// to the state. A caller could recover and go on, where the story ends.
func (e *encoder) afterPanic() (traits []trait) {
	for _, c := range e.past.calls {
		if c.panicked != nil && !c.panicked.fault {
			tokens := e.encodeApart(func(e *encoder) { e.encodeBoxed(c.panicked.value, "Error", "String") })
			traits = append(traits, trait{key: c.key + " panics", tokens: tokens, in: c.name, text: "panics", unlike: "panics with another value"})
		}
		if c.panicked != nil && c.wrote(func(ref) bool { return true }) {
			tokens := e.encodeApart(func(e *encoder) {
				for _, v := range c.values {
					e.encode(v.typ, v.value)
				}
			})
			traits = append(traits, trait{
				key: c.key + " wrote", tokens: tokens, in: c.name, text: "changes its state before it panics", unlike: "may leave another state when it panics",
			})
		}
	}
	return traits
}
