package fuzz

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// RowFuel bounds the steps of a row, so that generated tests stay quick.
const RowFuel = 200_000

// hangFuel is how long a mutated row must run to be called endless, given the
// steps of the plain one. It lets a 16-bit counter wrap round.
func hangFuel(steps int) int { return min(100_000+1000*steps, 20*RowFuel) }

// Verdict is all that is known of one input.
type Verdict struct {
	Args    []value.Value
	Outcome value.Outcome
	Reached []border.Reach
	// Caught is empty unless the outcome is assertable.
	Caught []Catch
	// Elsewhere holds the other outcomes that a native run has in other time zones, or on other disks.
	Elsewhere []value.Outcome
	// ByDisk says that some are of the second kind.
	ByDisk bool
	// Strays says that the call has a folder, and that a smallest shift would take it outside.
	Strays bool
}

// Catch is a mutant that changes an input's outcome.
type Catch struct {
	Mutant border.Mutant
	How    value.Difference
	// Gap is x-y at a visit that the mutant changes.
	Gap float64
	// Outcome is that of the mutated run.
	Outcome value.Outcome
}

// Judge runs an input, and again under each of the mutants that would
// infect the run.
func (t *Target) Judge(args []value.Value, mutants []border.Mutant) Verdict {
	return t.judge(args, mutants, hangFuel, t.isEndless)
}

// Screen is a cheap Judge, for choosing the inputs to judge. It takes a mutated run that is
// much longer than the plain one to be endless.
func (t *Target) Screen(args []value.Value, mutants []border.Mutant) Verdict {
	return t.judge(args, mutants, func(steps int) int { return 4 * shortFuel(steps) }, func([]value.Value, border.Mutant, int) bool { return true })
}

func (t *Target) judge(args []value.Value, mutants []border.Mutant, fuel func(steps int) int, isEndless func([]value.Value, border.Mutant, int) bool) Verdict {
	run := t.Subject.Run(args, border.Mutant{}, RowFuel)
	v := Verdict{Args: args, Reached: slices.Clone(run.Reached), Outcome: t.Subject.Outcome()}
	if !v.Outcome.Assertable() {
		return v
	}
	m := meter{Target: t, plain: v.Outcome}
	for _, mutant := range mutants {
		reach := v.Reach(mutant.Site)
		if reach == nil {
			continue
		}
		gap, infects := reach.Infects(&t.Sites[mutant.Site], mutant)
		if !infects {
			continue
		}
		m.run(args, mutant, fuel(run.Steps))
		mutated := m.outcome()
		if how := t.Signature.Compare(&v.Outcome, &mutated); how > value.ByHang || how == value.ByHang && isEndless(args, mutant, run.Steps) {
			v.Caught = append(v.Caught, Catch{Mutant: mutant, How: how, Gap: gap, Outcome: mutated})
		}
	}
	return v
}

// Reach returns the input's visits to a site, or nil.
func (v *Verdict) Reach(site border.ID) *border.Reach { return findReach(v.Reached, site) }

// Catch returns how the input catches a mutant, or nil.
func (v *Verdict) Catch(mutant border.Mutant) *Catch {
	for i := range v.Caught {
		if v.Caught[i].Mutant == mutant {
			return &v.Caught[i]
		}
	}
	return nil
}

// Takes reports whether the input leaves a site by that side.
func (v *Verdict) Takes(side border.Side) bool {
	reach := v.Reach(side.Site)
	return reach != nil && reach.Took(side.Holds)
}
