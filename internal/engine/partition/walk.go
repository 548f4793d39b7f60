package partition

import (
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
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

// fork is an open node of the tree of paths, with the rounds of a loop that it takes to get there.
type fork struct {
	*explore.Node
	rounds int
}

// walk lists the paths, by expanding the fork of the fewest rounds.
func (p *Partition) walk(rounds int) {
	forks, further := p.follow(fork{Node: p.Root()}, p.space.Complete(nil)), 0
	for len(forks) > 0 && p.ctx.Err() == nil {
		at := 0
		for i, f := range forks {
			if f.rounds < forks[at].rounds {
				at = i
			}
		}
		next, beyond := forks[at], forks[at].rounds > rounds
		if beyond {
			further++
		}
		if isSpent := len(p.Paths) >= maxPaths*p.Solver.Effort || p.session.Used() > 1; isSpent && !beyond {
			p.Fail(reason.TooManyPaths)
			break
		} else if isSpent || further > 2*maxFurther || next.rounds > rounds+maxFurther {
			break
		}
		forks = slices.Delete(forks, at, at+1)
		p.session.Expand(next.Node, explore.Long, func(point term.Model) { forks = append(forks, p.follow(next, point)...) })
	}
	if len(forks) > 0 {
		p.keepRounds(rounds)
	}
	p.Exhaustive = p.session.Conclude(&p.Tree)
}

// keepRounds drops the paths of more rounds, unless every path has as many.
func (p *Partition) keepRounds(rounds int) {
	if short := slices.DeleteFunc(slices.Clone(p.Paths), func(path *Path) bool { return path.rounds > rounds }); len(short) == 0 {
		p.Paths = p.Paths[:min(len(p.Paths), maxFurther/2)]
		p.Fail(reason.TooManyPaths)
	} else if p.Partial == reason.None || len(short) < len(p.Paths) {
		p.Paths, p.Rounds = short, rounds
		p.Fail(reason.FewRounds.Of(strconv.Itoa(rounds)))
	}
}

// follow runs an input of a fork, adds its path, and returns the forks along that.
func (p *Partition) follow(from fork, point term.Model) (forks []fork) {
	path, prefix := p.run(point), from.Conditions()
	p.Vet(path.trace)
	depth := len(prefix)
	if len(path.steps) < depth || !slices.Equal(conditions(path.steps[:depth]), prefix) {
		return nil
	}
	// A loop's test is made once more than its body, so a step's round is its earlier visits.
	visits, rounds, decisions := map[interp.Edge]int{}, make([]int, len(path.steps)), make([]interp.Decision, len(path.steps))
	for i, s := range path.steps {
		rounds[i], decisions[i].Cond = visits[s.place], s.cond
		visits[s.place]++
	}
	growth := from.Grow(decisions[depth:], path.Example)
	for i, n := range growth.Opened() {
		next := fork{n, max(from.rounds, rounds[depth+i])}
		if n.Near = path.Example; n.Ways() > 1 {
			// The values that a number is pinned to count as rounds, since they may have no end.
			next.rounds = max(next.rounds, n.Ways())
		}
		forks = append(forks, next)
	}
	if growth.IsNew() && path.trace.Outcome.Message != load.Excluded {
		path.rounds, p.Paths = slices.Max(append(rounds, from.rounds)), append(p.Paths, path)
	}
	return forks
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
		skipped := append(conditions(folded.steps[:last]), b.Not(folded.steps[last].cond))
		at := slices.IndexFunc(p.Paths, func(other *Path) bool { return slices.Equal(conditions(other.steps), skipped) })
		if at < 0 {
			continue
		}
		differs := p.describe(folded).differs(b, p.describe(p.Paths[at]))
		if _, _, proved := p.session.Solve(append(skipped, differs), p.Paths[at].Example, explore.Long); proved {
			p.absorbed = append(p.absorbed, p.Paths[at].Example)
			folded.steps, p.Paths = folded.steps[:last], slices.Delete(p.Paths, at, at+1)
		}
	}
}
