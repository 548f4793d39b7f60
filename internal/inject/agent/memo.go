package agent

import (
	"reflect"
	"sync"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// memos are the package variables that only cache. They are put back as they began, so that no
// verdict depends on the runs before it.
type memos struct {
	all []memo
	// areKept says that the next run is to find them as the last left them.
	areKept bool
}

type memo struct {
	value.Memo
	pointer reflect.Value
	restore func()
}

// takeMemos takes some variables out of those that must not change.
func takeMemos(variables map[string]any, named []value.Memo) *memos {
	ms := &memos{}
	for _, m := range named {
		if pointer, isWatched := variables[m.Name]; isWatched {
			ms.all = append(ms.all, memo{m, reflect.ValueOf(pointer), restorer(reflect.ValueOf(pointer).Elem())})
			delete(variables, m.Name)
		}
	}
	return ms
}

// restorer returns a function that gives a map or a slice the entries that it has now.
func restorer(variable reflect.Value) func() {
	if variable.Kind() == reflect.Pointer && !variable.IsNil() {
		variable = variable.Elem()
	}
	if m, ok := variable.Addr().Interface().(*sync.Map); ok {
		first := map[any]any{}
		m.Range(func(key, elem any) bool { first[key] = elem; return true })
		return func() {
			m.Range(func(key, _ any) bool { m.Delete(key); return true })
			for key, elem := range first {
				m.Store(key, elem)
			}
		}
	}
	first := copyOf(variable)
	return func() { variable.Set(copyOf(first)) }
}

func copyOf(v reflect.Value) reflect.Value {
	switch {
	case v.IsNil():
		return reflect.Zero(v.Type())
	case v.Kind() == reflect.Slice:
		return reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v)
	}
	clone := reflect.MakeMap(v.Type())
	for entries := v.MapRange(); entries.Next(); {
		clone.SetMapIndex(entries.Key(), entries.Value())
	}
	return clone
}

// beforeRun restores those that a mutant could have filled. The others may be dear to fill.
func (ms *memos) beforeRun() {
	for _, m := range ms.all {
		if m.HasSites && !ms.areKept {
			m.restore()
		}
	}
}

func (ms *memos) restore() {
	for _, m := range ms.all {
		m.restore()
	}
}

// stateful names one that is no mere cache to a call, if there is one: a second call, which finds
// it filled, changes it again or has another outcome.
func (ms *memos) stateful(subject fuzz.Subject, args []value.Value) string {
	if len(ms.all) == 0 {
		return ""
	}
	ms.restore()
	ms.areKept = true
	defer func() { ms.areKept = false }()
	// fills returns the outcome of a call, and a memo that it changed.
	fills := func() (outcome value.Outcome, filled string) {
		var before []*snapshot
		for _, m := range ms.all {
			before = append(before, save(m.pointer, map[place]bool{}))
		}
		subject.Run(args, border.Mutant{}, fuzz.RowFuel)
		outcome = subject.Outcome()
		for i, m := range ms.all {
			if !before[i].holds() {
				filled = m.Name
			}
		}
		return outcome, filled
	}
	first, filled := fills()
	if filled == "" {
		return ""
	}
	if second, again := fills(); again != "" || reflect.DeepEqual(first, second) {
		return again
	}
	return filled
}
