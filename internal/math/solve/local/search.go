// Package local looks for a solution by moving one variable at a time.
//
// Each round takes a violated constraint and gathers the moves that would mend
// one of its comparisons: by undoing the operations above a variable, and by
// galloping along a variable until the operands cross, then bisecting. It makes
// the move that leaves the least weight violated. Constraints gain weight while
// they stay violated, and a stalled search starts again with a variable thrown
// to a notable value. It never proves anything.
package local

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/domain"
	"github.com/fencepost-go/fencepost/internal/math/solve/interval"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Space is a query with what is known of its solutions.
type Space struct {
	*query.Query
	Box  interval.Box
	Sets []domain.Set // by node, for narrow variables

	plain bool // the solution being shrunk has no overflow
}

// Search is a search in progress, which can be resumed.
type Search struct {
	Space
	point, trial query.Point // equal, except during a trial
	weights      []int
	random       *rand.Rand
	notable      map[term.Sort][]uint64
	restarts     int
	rounds       int   // since the last restart
	held         int32 // the variable just moved, which only a solution may move again

	goal       goal
	best       move
	inversions int // left for this goal
	path       []int32
}

// goal is a boolean node that is not logic, and the value it should have.
type goal struct {
	node int32
	want uint64
}

type move struct {
	variable int32
	value    uint64
	solves   bool
	weight   int     // change in the violated weight
	gap      float64 // left between the goal's operands
	change   float64
}

func (m move) better(other move) bool {
	switch {
	case other.variable == 0:
		return true
	case m.solves != other.solves:
		return m.solves
	case m.weight != other.weight:
		return m.weight < other.weight
	case m.gap != other.gap:
		return m.gap < other.gap
	}
	return m.change < other.change
}

// Limits on one round, so that a wide constraint does not use the whole budget.
const (
	maxGoals      = 8
	maxVariables  = 6
	maxInversions = 48
)

// New starts a search at the point of the box nearest to the query's.
func New(space Space) *Search {
	s := &Search{Space: space, point: space.Start(), random: rand.New(rand.NewPCG(1, 2))}
	s.weights = make([]int, len(s.Nodes))
	s.Box.Nearest(s.Query, s.point)
	s.Check(s.point)
	s.trial = slices.Clone(s.point)
	return s
}

// Run searches until it has a solution or the meter runs out.
func (s *Search) Run() (query.Status, query.Point) {
	for s.Violated(s.point) != 0 {
		if s.Exhausted() {
			return query.Unknown, nil
		}
		s.round()
	}
	return query.Sat, s.point
}

func (s *Search) round() {
	root := s.pickViolated()
	s.best = move{}
	goals := s.gather(nil, goal{root, 1})
	for _, s.goal = range goals {
		s.inversions = maxInversions
		s.invertGoal()
	}
	for _, s.goal = range goals {
		s.scanGoal()
	}
	s.rounds++
	patience := 3 + 2*len(s.Vars)*(1+s.restarts%3)
	if !s.best.solves && (s.best.variable == 0 || s.rounds > patience) {
		s.restart(root)
		return
	}
	s.commit(s.best.variable, s.best.value)
}

// pickViolated also adds weight to every violated constraint.
func (s *Search) pickViolated() (picked int32) {
	count := 0
	for _, root := range s.Roots {
		if s.point[root] == 0 {
			s.weights[root]++
			if count++; s.random.IntN(count) == 0 {
				picked = root
			}
		}
	}
	s.Spend(10 + len(s.Roots)/4)
	return picked
}

// gather appends the unmet goals under the logic of g.
func (s *Search) gather(goals []goal, g goal) []goal {
	n := &s.Nodes[g.node]
	s.Spend(1)
	if s.point[g.node] == g.want || len(goals) == maxGoals || s.Exhausted() || slices.Contains(goals, g) {
		return goals
	}
	if r := s.Box[g.node]; r.Single() && r.Lo != g.want {
		return goals
	}
	x, y := goal{n.X, g.want}, goal{n.Y, g.want}
	switch {
	case n.Op == term.Not:
		return s.gather(goals, goal{n.X, g.want ^ 1})
	case n.Op == term.Eq && n.A.Sort == term.Bool:
		x.want, y.want = s.point[n.X]^1, s.point[n.Y]^1
	case n.Op != term.And && n.Op != term.Or:
		return append(goals, g)
	}
	if s.restarts > 0 && s.random.IntN(2) == 0 {
		x, y = y, x
	}
	return s.gather(s.gather(goals, x), y)
}

// propose tries a move, and keeps it if it is the best of the round.
func (s *Search) propose(v int32, value uint64) {
	sort := s.Nodes[v].Sort
	value = s.allowed(v, value)
	m := move{variable: v, value: value, change: query.Change(sort, s.Near[v], value)}
	if value == s.point[v] || s.best.solves && m.change >= s.best.change {
		return
	}
	cone := s.Cone(v)
	s.trial[v] = value
	s.Update(s.trial, cone)
	m.solves = s.Violated(s.trial) == 0
	if !m.solves {
		m.gap = s.gap()
		m.weight = s.weightChange(v)
		for _, i := range cone {
			m.weight += s.weightChange(i)
		}
	}
	if (m.solves || v != s.held && (m.gap < math.Inf(1) || m.weight < 0)) && m.better(s.best) {
		s.best = m
	}
	s.undo(v, cone)
}

func (s *Search) weightChange(i int32) int {
	if !s.Nodes[i].Root {
		return 0
	}
	return (1 + s.weights[i]) * (int(s.point[i]) - int(s.trial[i]))
}

// allowed returns the closest value that is not known to be hopeless.
func (s *Space) allowed(v int32, value uint64) uint64 {
	sort := s.Nodes[v].Sort
	value = s.Box[v].Clamp(sort, value)
	if domain.Narrow(sort) {
		value, _ = s.Sets[v].Nearest(sort, value)
	}
	s.Spend(3)
	return value
}

// gap returns 0 if the trial meets the goal, and else how far off it is.
func (s *Search) gap() float64 {
	n := &s.Nodes[s.goal.node]
	switch {
	case s.trial[s.goal.node] == s.goal.want:
		return 0
	case n.Y == 0:
		return math.Inf(1)
	}
	sort, x, y := n.A.Sort, s.trial[n.X], s.trial[n.Y]
	if query.IsNaN(sort, x) || query.IsNaN(sort, y) {
		return math.Inf(1)
	}
	return 1 + float64(query.Apart(query.Rank(sort, x), query.Rank(sort, y)))
}

func (s *Search) undo(v int32, nodes []int32) {
	s.trial[v] = s.point[v]
	for _, i := range nodes {
		s.trial[i] = s.point[i]
	}
	s.Spend(1 + len(nodes)/4)
}

func (s *Search) commit(v int32, value uint64) {
	s.point[v] = value
	s.Update(s.point, s.Cone(v))
	s.undo(v, s.Cone(v))
	if len(s.Vars) > 1 {
		s.held = v
	}
}

// variables returns some of the variables under a node.
func (s *Search) variables(node int32) []int32 {
	under := s.Support(node)
	vars := make([]int32, 0, len(s.Vars))
	for _, v := range s.Vars {
		if under[v] && !s.Box[v].Single() {
			vars = append(vars, v)
		}
	}
	if len(vars) > maxVariables {
		s.random.Shuffle(len(vars), func(i, j int) { vars[i], vars[j] = vars[j], vars[i] })
	}
	return vars[:min(len(vars), maxVariables)]
}
