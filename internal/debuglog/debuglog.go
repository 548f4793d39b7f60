// Package debuglog tells maintainers what the engine did, and where its time went.
//
// The log travels in a context, so the engine has no state for it, and with no log each call
// here does nothing. Work is divided into tasks, such as one function or one build. A task
// keeps its lines and prints them together when it ends, so tasks that run at once do not mix.
//
// Time is wall time, and each moment goes to the innermost phase that is open. So a task's
// phases add up to its time, and "explore" leaves out the "solve" within it.
package debuglog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Topic is a kind of line.
type Topic string

// The topics.
const (
	Time    Topic = "time"    // each task's time by phase
	Paths   Topic = "paths"   // each new path, with its conditions
	Queries Topic = "queries" // each query, with the solver's answer
)

// Topics lists them all.
var Topics = []Topic{Time, Paths, Queries}

// log is where the tasks of one run print.
type log struct {
	topics []Topic
	print  func(string)
}

// task is the record of one piece of work.
type task struct {
	*log
	mu    sync.Mutex
	lines []string
	// open holds the phases that have begun and not ended, and since when the last has had the clock.
	open   []*phase
	since  time.Time
	phases map[string]*phase
}

type phase struct {
	name  string
	count int
	spent time.Duration
}

type key struct{}

func current(ctx context.Context) *task {
	t, _ := ctx.Value(key{}).(*task)
	return t
}

// To returns a context whose tasks print on some topics. Print may be called from any goroutine.
func To(ctx context.Context, topics []Topic, print func(text string)) context.Context {
	return context.WithValue(ctx, key{}, &task{log: &log{topics, print}, phases: map[string]*phase{}})
}

// Wants reports whether a topic is printed, for a caller whose line is dear to make.
func Wants(ctx context.Context, topic Topic) bool {
	t := current(ctx)
	return t != nil && slices.Contains(t.topics, topic)
}

// Printf adds a line to the context's task.
func Printf(ctx context.Context, topic Topic, format string, args ...any) {
	if t := current(ctx); Wants(ctx, topic) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.lines = append(t.lines, fmt.Sprintf(format, args...))
	}
}

// Task begins a piece of work that does one thing at a time. End prints its record.
func Task(ctx context.Context, name string) (_ context.Context, end func()) {
	outer := current(ctx)
	if outer == nil {
		return ctx, func() {}
	}
	t := &task{log: outer.log, phases: map[string]*phase{}}
	ctx = context.WithValue(ctx, key{}, t)
	endRest := Phase(ctx, "other")
	return ctx, func() {
		endRest()
		t.finish(name)
	}
}

// Phase charges the task's time to a name until end is called.
func Phase(ctx context.Context, name string) (end func()) {
	t := current(ctx)
	if t == nil {
		return func() {}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.charge()
	p := cmp.Or(t.phases[name], &phase{name: name})
	p.count++
	t.phases[name], t.open = p, append(t.open, p)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.charge()
		for i, other := range slices.Backward(t.open) {
			if other == p {
				t.open = slices.Delete(t.open, i, i+1)
				break
			}
		}
	}
}

func (t *task) charge() {
	now := time.Now()
	if len(t.open) > 0 {
		t.open[len(t.open)-1].spent += now.Sub(t.since)
	}
	t.since = now
}

func (t *task) finish(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	heading := "debug: " + name
	if slices.Contains(t.topics, Time) {
		heading += ": " + t.times()
	} else if len(t.lines) == 0 {
		return
	}
	t.print(strings.Join(append([]string{heading}, t.lines...), "\n    "))
}

// times lists the phases, longest first.
func (t *task) times() string {
	var total time.Duration
	var parts []string
	for _, p := range slices.SortedFunc(maps.Values(t.phases), func(a, b *phase) int {
		return cmp.Or(cmp.Compare(b.spent, a.spent), cmp.Compare(a.name, b.name))
	}) {
		total += p.spent
		part := fmt.Sprintf("%s %d", p.name, p.spent.Milliseconds())
		if p.count > 1 {
			part += fmt.Sprintf(" (%d times)", p.count)
		}
		parts = append(parts, part)
	}
	return fmt.Sprintf("%d ms: %s", total.Milliseconds(), strings.Join(parts, ", "))
}
