package pin

import "slices"

// Task is a command's work on one target.
type Task interface {
	comparable
	// target is promoted from an embedded *Target.
	target() *Target
}

func (t *Target) target() *Target { return t }

// Schedule returns the tasks that may need a job. One that comes after others, which come after
// none, waits for their jobs. Prepare is called once a task's turn has come, and reports whether it needs one.
func Schedule[T Task](tasks []T, after func(T) []T, prepare func(T) bool) (open []T) {
	for _, t := range tasks {
		if len(after(t)) == 0 && prepare(t) {
			open = append(open, t)
		}
	}
	for _, t := range tasks {
		if len(after(t)) == 0 {
			continue
		}
		awaited := slices.DeleteFunc(slices.Clone(after(t)), func(first T) bool { return !slices.Contains(open, first) })
		if len(awaited) > 0 {
			t.target().after, t.target().isNeeded = Targets(awaited), func() bool { return prepare(t) }
		}
		if len(awaited) > 0 || prepare(t) {
			open = append(open, t)
		}
	}
	return open
}

// Targets returns those of some tasks.
func Targets[T Task](tasks []T) []*Target {
	targets := make([]*Target, len(tasks))
	for i, t := range tasks {
		targets[i] = t.target()
	}
	return targets
}
