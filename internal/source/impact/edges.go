package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Key names a declaration in both versions. A package from another module is one vertex, with
// its import path for Dir.
type Key struct {
	// Dir is its package's folder, and Name has a method as Type.Method.
	Dir, Name string
}

// owner returns the type that a method belongs to, and the method's own name. That is empty, and
// the key unchanged, for anything else.
func (key Key) owner() (owner Key, method string) {
	key.Name, method, _ = strings.Cut(key.Name, ".")
	return key, method
}

func compareKeys(a, b Key) int {
	return cmp.Or(strings.Compare(a.Dir, b.Dir), strings.Compare(a.Name, b.Name))
}

func sortedKeys(set map[Key]bool) []Key { return slices.SortedFunc(maps.Keys(set), compareKeys) }

// use is how one declaration depends on another. A stronger one replaces a weaker.
type use int

const (
	// spells leads from a constant to what its expression names, which matters only if its value changes.
	spells use = iota + 1
	// holds leads from a variable to a method that its value has, but that did not make it.
	holds
	// depends is any other use.
	depends
)

// edges holds what each declaration uses.
type edges map[Key]map[Key]use

func (e edges) link(from, to Key, how use) {
	if e[from] == nil {
		e[from] = map[Key]use{}
	}
	e[from][to] = max(e[from][to], how)
}

// visit calls enter once for each of some declarations, and for what one uses wherever that returns true.
func (e edges) visit(enter func(Key) bool, from ...Key) {
	seen := map[Key]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if key := queue[0]; !seen[key] {
			if seen[key] = true; enter(key) {
				queue = slices.AppendSeq(queue, maps.Keys(e[key]))
			}
		}
	}
}

// dependents returns some declarations with all that use them, however indirectly.
func (e edges) dependents(of map[Key]bool) map[Key]bool {
	users, found := edges{}, map[Key]bool{}
	for user, uses := range e {
		for used, how := range uses {
			users.link(used, user, how)
		}
	}
	users.visit(func(key Key) bool {
		found[key] = true
		return true
	}, slices.Collect(maps.Keys(of))...)
	return found
}
