package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// noteOrigin gives a trait to memory of an argument that the outcome leads to. The caller may
// hold that too, so it is neither a copy nor another part with the same content.
func (a *artist) noteOrigin(in ref) {
	if a.inRecipe || a.sketching || a.Portray.Story {
		return
	}
	if at := slices.IndexFunc(a.past.given, func(g givenRegion) bool { return g.in == in }); at >= 0 {
		given := a.past.given[at]
		text := "leaves " + a.holder() + " sharing memory with what " + strings.TrimSuffix(given.name, "[]") + " was before the call"
		a.origins = append(a.origins, trait{key: fmt.Sprint(len(a.strokes), " is ", given.place), text: text})
	}
}

// leftBehind has a trait for each part of an argument that was changed, and that the outcome
// no longer leads to. The caller may have kept another way to it.
func (a *artist) leftBehind() (traits []trait) {
	for _, given := range a.past.given {
		add := func(at int, t *rtype, v Value) {
			name := strings.TrimSuffix(given.name, "[]")
			traits = append(traits, trait{
				key: fmt.Sprint("behind ", given.place, " ", at), strokes: a.sketch(func() { a.draw(t, v) }),
				text: "writes to memory that " + name + " no longer leads to", unlike: "leaves other values in memory that " + name + " no longer leads to",
			})
		}
		o, isObject := given.in.(*object)
		if _, shown := a.seen[address{in: given.in}]; !isObject && !shown && a.past.calls[0].wrote(func(in ref) bool { return in == given.in }) {
			add(0, given.typ, given.via)
		}
		for at := 0; isObject && given.elem.size > 0 && at < len(o.cells); at += given.elem.size {
			end := at + given.elem.size
			if !a.shown[content{address{o, uint64(at)}, given.elem, 1}] && !slices.Equal(o.cells[at:end], given.before[at:end]) {
				add(at/given.elem.size, given.elem, a.read(given.elem, o, at))
			}
		}
	}
	return traits
}

// noteCapacity gives a trait to the capacity of a slice, and to what lies in it past its length.
func (a *artist) noteCapacity(t *rtype, slice Value) {
	if a.inRecipe || a.sketching || a.Portray.Story || !a.Portray.Capacities[a.field.key()] {
		return
	}
	name, w, elem := a.holder(), slice.window(), a.elem(t)
	strokes := a.sketch(func() {
		a.number(term.Int64, w.capacity)
		a.hint("loose %t", w.loose && !w.clipped)
		for i := slice.int(); w.array != nil && w.array.lifetime == ofRun && i < w.capacity.int() && a.open == ""; i++ {
			if v := a.read(elem, w.array, w.offset+i*elem.size); !isAlwaysZero(elem, v) {
				a.hint("spare %d", i-slice.int())
				a.draw(elem, v)
			}
		}
	})
	text := "gives " + name + " another capacity, on which other code depends"
	a.capacities = append(a.capacities, trait{key: fmt.Sprint("capacity ", len(a.capacities)), strokes: strokes, text: text, unlike: text})
}

// holder says where the value that is being drawn is.
func (a *artist) holder() string {
	if a.field.Var == nil {
		return "what it hands back"
	}
	return a.field.Name()
}

// heldRegion is memory that the caller of a story, or the state of its values, can reach.
type heldRegion struct {
	region
	// key and text say through which argument or result.
	key, text, in string
}

// sharing has a trait for each way in which memory that a story's caller passed or got is also
// the state's, or that of another argument or result.
func (a *artist) sharing() (traits []trait) {
	var exposed, hidden []heldRegion
	w, alike := a.newTracer(), map[string]int{}
	for _, c := range a.past.calls {
		for i, v := range c.values {
			w.regions = nil
			w.follow(v.typ, v.value, v.name, false)
			for j, r := range w.regions {
				held := heldRegion{r, fmt.Sprint(c.key, " ", i), v.name + " of " + c.name, c.name}
				if j > 0 {
					held.key, held.text = held.key+" "+r.name, "a part of "+held.text
				}
				if r.typ.kind == kindSlice && !a.decide(Pin, a.less(Value{}, r.via.window().capacity)) {
					continue
				}
				if r.hidden {
					hidden = append(hidden, held)
				} else if a.isOpen(&r) {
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
				key: fmt.Sprint(key, alike[key]), in: mine.in, strokes: a.sketch(func() { a.drawHeld(&mine.region) }), text: "shares" + between, unlike: "shares other" + between,
			})
		}
	}
	return traits
}

// isOpen reports whether the holder of a region can set any of it.
func (a *artist) isOpen(r *region) bool {
	for cell := r.from; cell < r.to && (r.elem == nil || cell < r.from+r.elem.size); cell++ {
		if _, _, exposed := a.locate(r, cell, nil); exposed {
			return true
		}
	}
	return false
}

// drawHeld draws what a caller's shared slice or map now holds.
func (a *artist) drawHeld(r *region) {
	if t, ok := r.in.(*table); ok && t.elem.kind <= kindString {
		a.drawMap(r.via)
	}
	if r.typ.kind == kindSlice {
		a.number(term.Int64, r.via.window().capacity)
		for i := 0; i < r.via.int() && r.elem.kind <= kindString; i++ {
			a.draw(r.elem, a.read(r.elem, r.via.window().array, r.from+i))
		}
	}
}

// afterPanic has the traits of a story's last call, if that panicked: the value, and any change
// to the state. A caller could recover and go on, where the story ends.
func (a *artist) afterPanic() (traits []trait) {
	for _, c := range a.past.calls {
		if c.panicked != nil && !c.panicked.fault {
			strokes := a.sketch(func() { a.drawBoxed(c.panicked.value, "Error", "String") })
			traits = append(traits, trait{key: c.key + " panics", strokes: strokes, in: c.name, text: "panics", unlike: "panics with another value"})
		}
		if c.panicked != nil && c.wrote(func(ref) bool { return true }) {
			strokes := a.sketch(func() {
				for _, v := range c.values {
					a.draw(v.typ, v.value)
				}
			})
			traits = append(traits, trait{
				key: c.key + " wrote", strokes: strokes, in: c.name, text: "changes its state before it panics", unlike: "may leave another state when it panics",
			})
		}
	}
	return traits
}
