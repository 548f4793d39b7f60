// Package reach says which of a module's functions some runs can have entered, so that what
// they found can outlast an edit to any other.
//
// All that a function names may run, and so may every method of a type that it puts in an
// interface, or gives to another module's generic code. That takes in the types which reflection
// leads to from there, and all that start-up code names.
//
// Most of a service would then be within reach of each handler, so one kind of call is left
// out: a direct one behind a fence, to a function that the interpreter never entered. A native
// run passes such a fence only to repeat what the interpreter has done.
//
// A context carries the [Log] of a package's work to whatever runs its code.
//
// Functions that do not run are still read, to place fences and to plan stories. A package's
// [Face] is all that other packages read of it, and most edits leave that as it is.
package reach

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// Set is what some work rests on, of the bodies of functions. A nil one stands for all of them.
type Set struct {
	// Funcs holds names in order, by their files. A method goes without its receiver, and a
	// function literal by the declaration that holds it.
	Funcs map[string][]string
	// Words are the pairs of words that were looked for in all strings, as by load.Wording.
	Words []string
}

// WholeFile is the name that stands for every byte of a file, as where a line of it is shown.
const WholeFile = ""

func insert(sorted []string, name string) []string {
	if at, isThere := slices.BinarySearch(sorted, name); !isThere {
		return slices.Insert(sorted, at, name)
	}
	return sorted
}

// Add adds one function.
func (s *Set) Add(file, name string) {
	if s.Funcs == nil {
		s.Funcs = map[string][]string{}
	}
	s.Funcs[file] = insert(s.Funcs[file], name)
}

// Join adds all of another set.
func (s *Set) Join(other *Set) {
	for file, names := range other.Funcs {
		for _, name := range names {
			s.Add(file, name)
		}
	}
	for _, pair := range other.Words {
		s.Words = insert(s.Words, pair)
	}
}

// Files returns the files of the functions, in order.
func (s *Set) Files() []string { return slices.Sorted(maps.Keys(s.Funcs)) }

// Log gathers what the work on a package has run, from any goroutine. A nil Log keeps nothing.
type Log struct {
	mu     sync.Mutex
	set    Set
	isLost bool
}

type logKey struct{}

// Watch returns a context with a new log.
func Watch(ctx context.Context) (context.Context, *Log) {
	l := &Log{}
	return context.WithValue(ctx, logKey{}, l), l
}

// LogOf returns the log of a context, or nil.
func LogOf(ctx context.Context) *Log {
	l, _ := ctx.Value(logKey{}).(*Log)
	return l
}

// Add notes that some functions may have run, which is any for a nil set.
func (l *Log) Add(set *Set) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isLost = l.isLost || set == nil; !l.isLost {
		l.set.Join(set)
	}
}

// Set returns what may have run, or nil if that is not known.
func (l *Log) Set() *Set {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isLost {
		return nil
	}
	set := &Set{}
	set.Join(&l.set)
	return set
}
