package fuzz

import (
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Meets reports whether an input meets every part of a goal.
func (t *Target) Meets(args []value.Value, goal Goal) bool {
	c := checker{meter: meter{Target: t}, goal: goal}
	return c.check(args, RowFuel, hangFuel)
}

// checker tests inputs against a goal, and keeps what the last one did.
type checker struct {
	meter
	goal    Goal
	reached []border.Reach
	steps   int
	// result is set where the input met the goal, and hung if it did so by a hang.
	result value.Outcome
	hung   bool
}

// observe runs an input with no mutant.
func (c *checker) observe(args []value.Value, fuel int) {
	run := c.run(args, border.Mutant{}, fuel)
	c.reached, c.steps = append(c.reached[:0], run.Reached...), run.Steps
}

// check tests what is cheap first. A mutated run gets its fuel from the steps
// of the plain one.
func (c *checker) check(args []value.Value, fuel int, mutatedFuel func(steps int) int) bool {
	c.observe(args, fuel)
	if !c.decidesAsWanted() {
		return false
	}
	c.result, c.hung = c.outcome(), false
	if c.goal.Fault != "" {
		return len(c.goal.Catches) == 0 && c.result.End == value.Faulted &&
			(c.goal.Where == "" || c.goal.Where == c.result.Where) && withoutNumbers(c.result.Message) == withoutNumbers(c.goal.Fault)
	}
	if !c.result.Assertable() {
		return false
	}
	for _, wanted := range c.goal.Catches {
		c.run(args, wanted.Mutant, mutatedFuel(c.steps))
		mutated := c.outcome()
		how := c.Signature.Compare(&c.result, &mutated)
		if how == value.Same || how < wanted.AtLeast {
			return false
		}
		c.hung = c.hung || how == value.ByHang
	}
	return true
}

// decidesAsWanted reports whether the last run took the sides, and had a
// visit that each mutant would change.
func (c *checker) decidesAsWanted() bool {
	for _, side := range c.goal.Sides {
		if r := findReach(c.reached, side.Site); r == nil || !r.Took(side.Holds) {
			return false
		}
	}
	for _, sign := range c.goal.GapSigns {
		if r := findReach(c.reached, sign.Site); r == nil || sign.Below && r.Below == 0 || !sign.Below && r.Above == 0 {
			return false
		}
	}
	for _, wanted := range c.goal.Catches {
		if _, ok := c.infects(c.reached, wanted.Mutant); !ok {
			return false
		}
	}
	return true
}

func (t *Target) infects(reached []border.Reach, mutant border.Mutant) (gap float64, ok bool) {
	r := findReach(reached, mutant.Site)
	if r == nil {
		return 0, false
	}
	return r.Infects(&t.Sites[mutant.Site], mutant)
}

func withoutNumbers(message string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, message)
}
