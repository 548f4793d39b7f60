package fuzz

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Held lists, by parameter, the only values that a search may pass. One with no entry is free.
type Held map[int][]value.Value

// Admits reports whether each held argument has one of its values.
func (h Held) Admits(args []value.Value) bool {
	for i := range h {
		if !h.admits(i, args[i]) {
			return false
		}
	}
	return true
}

func (h Held) admits(param int, arg value.Value) bool {
	key := value.Key(arg)
	return slices.ContainsFunc(h[param], func(v value.Value) bool { return value.Key(v) == key })
}

// Fit returns some inputs, with the held values in turn where they have others.
func (h Held) Fit(inputs [][]value.Value) [][]value.Value {
	fitted := slices.Clone(inputs)
	for turn, args := range inputs {
		if h.Admits(args) {
			continue
		}
		fitted[turn] = slices.Clone(args)
		for i, values := range h {
			if !h.admits(i, args[i]) {
				fitted[turn][i] = values[turn%len(values)]
			}
		}
	}
	return fitted
}

// Holding returns the target with a subject that stops at once on an input that is not admitted.
func (t *Target) Holding(h Held) *Target {
	if len(h) == 0 {
		return t
	}
	holding := *t
	holding.Subject = &heldSubject{Subject: t.Subject, held: h}
	return &holding
}

type heldSubject struct {
	Subject
	held    Held
	refused bool
}

func (s *heldSubject) Run(args []value.Value, mutant border.Mutant, fuel int) Run {
	if s.refused = !s.held.Admits(args); s.refused {
		return Run{End: value.Stopped}
	}
	return s.Subject.Run(args, mutant, fuel)
}

func (s *heldSubject) Outcome() value.Outcome {
	if s.refused {
		return value.Outcome{End: value.Stopped}
	}
	return s.Subject.Outcome()
}
