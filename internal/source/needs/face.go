package needs

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// Face spells out all that the reader learns from one function's declaration.
func (r *Reader) Face(fn *types.Func) string {
	f := r.factsOf(fn)
	return fmt.Sprintln(f.Needs.String(), firstOfEach(f.named, nameOf), firstOfEach(f.methods, (*types.Func).FullName), f.forwards, f.insists)
}

// String spells out the needs, but for the Funcs that they come from.
func (n *Needs) String() string {
	settings := firstOfEach(n.Settings, func(s Setting) string { return fmt.Sprintln(s.Text, s.Type, s.Outside) })
	keys := firstOfEach(slices.Concat(n.Keys, []Key{{}}, n.Passed), func(key Key) string { return fmt.Sprintf("%v %q", key.Kind, key.Name) })
	return fmt.Sprintln(n.World, n.Shared, n.Effect.Text(), n.Waits, n.Starts, n.Varies, keys, n.Route, n.Documents, n.Records, firstOfEach(n.Carried, Carried.String), n.Invoked, settings,
		firstOfEach(n.Configurations, (*Configuration).String), n.Incidental)
}

func nameOf(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok {
		return fn.FullName()
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// firstOfEach spells a list without its repeats.
func firstOfEach[T any](list []T, spell func(T) string) string {
	var all strings.Builder
	seen := map[string]bool{}
	for _, item := range list {
		if text := spell(item); !seen[text] {
			seen[text] = true
			all.WriteString(text + ",")
		}
	}
	return all.String()
}
