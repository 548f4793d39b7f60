package partition

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// maxPaths bounds the paths, for each unit of effort.
	maxPaths = 128
	// A loop is followed past the rounds that were asked for, in case it soon ends, as one
	// over a table does. That stops at so many more paths, or rounds.
	maxFurther = 32
)

// lead is a part of the inputs that no known path holds: those that follow a prefix, and then
// none of the conditions known to come next.
type lead struct {
	prefix []step
	not    []*term.Term
	near   term.Model
	rounds int
}

func (p *Partition) fail(reason string) {
	if reason != "" {
		p.Partial, p.Exhaustive = cmp.Or(p.Partial, reason), false
	}
}

func (p *Partition) doubt(reason string) {
	if reason != "" {
		p.Caveat, p.Exhaustive = cmp.Or(p.Caveat, reason), false
	}
}

func (p *Partition) walk(rounds int) {
	leads, further := p.follow(lead{}, p.space.Complete(nil)), 0
	for len(leads) > 0 && p.ctx.Err() == nil {
		at := 0
		for i, l := range leads {
			if l.rounds < leads[at].rounds {
				at = i
			}
		}
		next, beyond := leads[at], leads[at].rounds > rounds
		if beyond {
			further++
		}
		if isSpent := len(p.Paths) >= maxPaths*p.Solver.Effort || p.probe.Used() > 1; isSpent && !beyond {
			p.fail(explore.TooManyPaths)
			break
		} else if isSpent || further > 2*maxFurther || next.rounds > rounds+maxFurther {
			break
		}
		leads = slices.Delete(leads, at, at+1)
		if point := p.enter(next); point != nil {
			leads = append(leads, p.follow(next, point)...)
		}
	}
	if len(leads) > 0 {
		p.keepRounds(rounds)
	}
	if p.Exhaustive && p.probe.RestsOnWords(&p.words) {
		p.doubt("may have other paths where int has 32 bits")
	}
}

// keepRounds drops the paths of more rounds, unless every path has as many.
func (p *Partition) keepRounds(rounds int) {
	if short := slices.DeleteFunc(slices.Clone(p.Paths), func(path *Path) bool { return path.rounds > rounds }); len(short) == 0 {
		p.Paths = p.Paths[:min(len(p.Paths), maxFurther/2)]
		p.fail(explore.TooManyPaths)
	} else if p.Partial == "" || len(short) < len(p.Paths) {
		p.Paths, p.Rounds = short, rounds
		p.fail(fmt.Sprintf("is followed for only %d rounds of a loop, or values of an index", rounds))
	}
}

// enter returns an input of a lead, or nil.
func (p *Partition) enter(l lead) term.Model {
	conds := conditions(l.prefix)
	for _, cond := range l.not {
		conds = append(conds, p.space.Terms.Not(cond))
	}
	status, point, proved := p.probe.Solve(conds, l.near)
	switch {
	case status == solve.Unknown:
		p.fail("has a condition that the solver cannot decide")
	case status == solve.Unsat && !proved:
		p.doubt("may have paths that only an input too long to build would take")
	}
	return point
}

// follow runs an input of a lead, adds its path, and returns the leads beside that.
func (p *Partition) follow(l lead, point term.Model) (leads []lead) {
	path := p.run(point)
	p.fail(path.trace.Stop)
	p.fail(path.trace.Inexact)
	if p.doubt(explore.Doubt(path.trace)); p.Exhaustive {
		p.words.Add(path.trace)
	}
	depth := len(l.prefix)
	if len(path.steps) < depth+min(len(l.not), 1) || !slices.Equal(conditions(path.steps[:depth]), conditions(l.prefix)) {
		p.fail("took another path than its conditions foretold")
		return nil
	}
	visits := map[interp.Edge]int{}
	path.rounds = l.rounds
	for i, s := range path.steps {
		// A loop's test is made once more than its body.
		path.rounds = max(path.rounds, visits[s.place])
		if visits[s.place]++; i < depth {
			continue
		}
		next := lead{prefix: path.steps[:i], not: []*term.Term{s.cond}, near: path.Example, rounds: max(l.rounds, visits[s.place]-1)}
		if i == depth {
			// The values that a number is pinned to count as rounds, since they may have no end.
			next.not, next.rounds = append(next.not, l.not...), max(next.rounds, len(l.not)+min(len(l.not), 1))
		}
		if !slices.Contains(next.not, p.space.Terms.Not(s.cond)) {
			leads = append(leads, next)
		}
	}
	if path.trace.Outcome.Message != load.Excluded {
		p.Paths = append(p.Paths, path)
	}
	return leads
}

// joinFolded widens a folded path by the one that leaves its loop at the first test, where
// the closed form is proved to hold there too.
func (p *Partition) joinFolded() {
	b := p.space.Terms
	for _, folded := range slices.Clone(p.Paths) {
		last := len(folded.steps) - 1
		if !folded.Folded || last < 0 {
			continue
		}
		twin := append(conditions(folded.steps[:last]), b.Not(folded.steps[last].cond))
		at := slices.IndexFunc(p.Paths, func(other *Path) bool { return slices.Equal(conditions(other.steps), twin) })
		if at < 0 {
			continue
		}
		differs := p.describe(folded).differs(b, p.describe(p.Paths[at]))
		if _, _, proved := p.probe.Solve(append(twin, differs), p.Paths[at].Example); proved {
			folded.steps, p.Paths = folded.steps[:last], slices.Delete(p.Paths, at, at+1)
		}
	}
}
