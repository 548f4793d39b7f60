package agent

import (
	"hash/maphash"
	"log"
	"reflect"
	"slices"
	"time"
)

// leastRest is how long a variable is watched, with nothing called, to see whether it changes by itself.
const leastRest = 10 * time.Millisecond

// variables holds the package variables that a call must leave as they are.
type variables struct {
	watched []*variable
	// trusting says that the user's set-up, or a story's, is running.
	trusting bool
}

type variable struct {
	name  string
	save  func(seen map[place]bool) *snapshot
	saved *snapshot
	// dirty says that it changed before it was last saved.
	dirty bool
}

func saveVariables(pointers map[string]any) *variables {
	var names []string
	for name := range pointers {
		names = append(names, name)
	}
	slices.Sort(names)
	vs := &variables{}
	for _, name := range names {
		pointer := reflect.ValueOf(pointers[name])
		vs.watched = append(vs.watched, &variable{name: name, save: func(seen map[place]bool) *snapshot { return save(pointer, seen) }})
	}
	vs.watched = append(vs.watched, &variable{name: "log.std", save: saveLogger})
	seen := map[place]bool{}
	for _, v := range vs.watched {
		v.saved = v.save(seen)
	}
	return vs
}

// saveLogger saves the standard logger's settings and its writer. What an installed writer
// keeps in a buffer now, it writes out later.
func saveLogger(seen map[place]bool) *snapshot {
	s := &saver{seen: seen}
	writer := log.Writer()
	s.follow(reflect.ValueOf(&writer))
	s.table(func() uint64 { return maphash.String(seed, log.Prefix()) + uint64(log.Flags()) })
	return &s.snapshot
}

// resave saves a variable again if it has changed, and reports whether it had.
func (v *variable) resave() bool {
	if v.saved.holds() {
		return false
	}
	v.saved = v.save(map[place]bool{})
	return true
}

func (vs *variables) markDirty() (dirty bool) {
	for _, v := range vs.watched {
		v.dirty = v.resave() || v.dirty
		dirty = dirty || v.dirty
	}
	return dirty
}

func (vs *variables) forgetChanged() { vs.watched = slices.DeleteFunc(vs.watched, (*variable).resave) }

// once lets a sync.Once set variables, since that looks the same whenever it happens.
func (vs *variables) once() (end func()) {
	if vs.trusting {
		return func() {}
	}
	vs.markDirty()
	return func() {
		for _, v := range vs.watched {
			v.resave()
		}
	}
}

// trust gives up the variables that are set while it is on. Each row's test sets those again.
func (vs *variables) trust(on bool) {
	if on && !vs.trusting {
		vs.markDirty()
	} else if !on && vs.trusting {
		vs.forgetChanged()
	}
	vs.trusting = on
}

// changed names a variable that runs of some length have changed, if any. One that a
// background goroutine keeps changing does not count, now or later.
func (vs *variables) changed(elapsed time.Duration) string {
	if !vs.markDirty() {
		return ""
	}
	time.Sleep(min(max(leastRest, 2*elapsed), 10*leastRest))
	vs.forgetChanged()
	for _, v := range vs.watched {
		if v.dirty {
			return v.name
		}
	}
	return ""
}
