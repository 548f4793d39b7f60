package trial

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

// safe is the distance of a call that the tables' errors cannot make fail.
const safe = 2

// distance makes a call on the tables, and returns the share of their errors that it would
// take for it to fail. Where there is no prediction, a failure is neither near nor ruled out.
func (t *trial) distance(run *system.Run, inputs []float64) (distance float64, goesOn bool) {
	state := slices.Clone(run.Now)
	output, err := run.Call(inputs)
	if problem, ok := errors.AsType[*system.Problem](err); ok {
		if problem.Status == model.Outside {
			return 1, false
		}
		return 0, false
	} else if !t.Expect.Holds(inputs, output, run.Seconds) {
		return 0, true
	}
	mayFail := func(times float64) bool {
		spread := t.Spread(inputs, state, times)
		return spread.Problem || slices.ContainsFunc(spread.Outcomes, func(o system.Outcome) bool { return !t.Expect.HoldsThroughout(inputs, o) })
	}
	if !mayFail(1) {
		return safe, true
	}
	low, high := 0.0, 1.0
	for range 6 {
		if middle := (low + high) / 2; mayFail(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high, true
}

// distanceAfter returns the distance of the last call of a sequence.
func (t *trial) distanceAfter(sequence [][]float64) float64 {
	run := t.Start(nil)
	for _, inputs := range sequence[:len(sequence)-1] {
		if _, err := run.Call(inputs); err != nil {
			return safe
		}
	}
	distance, _ := t.distance(run, sequence[len(sequence)-1])
	return distance
}

// shortened drops the calls that a suspect does not need, since each would be a real run.
func (t *trial) shortened(s suspect) suspect {
	for size := len(s.inputs) - 1; size > 0; size /= 2 {
		for from := 0; from+size < len(s.inputs); {
			if shorter := slices.Concat(s.inputs[:from], s.inputs[from+size:]); t.distanceAfter(shorter) <= s.distance {
				s.inputs = shorter
			} else {
				from += size
			}
		}
	}
	return s
}

// fromPieces returns the suspects in a system with no state, and how many points it judged.
func (t *trial) fromPieces(composed *model.Model) (suspects []suspect, count int) {
	run := t.Start(nil)
	for i := range composed.Pieces {
		p := &composed.Pieces[i]
		points := t.points(composed, p)
		// One point shows all that a step predicts. If it is in doubt, the truth may lie anywhere in it.
		if p.Status == model.Measured && p.Output.IsConstant() && p.Seconds.IsConstant() && len(p.Cuts) == 0 && !t.Expect.UsesInputs() && !slopes(t.System) {
			if distance, _ := t.distance(run, points[0]); distance == safe {
				count++
				continue
			}
			for _, share := range []float64{0.25, 0.75} {
				points = append(points, t.between(t.corner(p, points[0], -1), t.corner(p, points[0], 1), share))
			}
		}
		for _, inputs := range points {
			count++
			if distance, _ := t.distance(run, inputs); distance <= 1 {
				suspects = append(suspects, suspect{[][]float64{inputs}, distance, fmt.Sprint(t.first.Find(inputs))})
			}
		}
	}
	return suspects, count
}

// slopes reports whether a value can vary within one of the system's subdomains.
func slopes(s *system.System) bool {
	return slices.ContainsFunc(s.Components, func(c *system.Component) bool { return c.Kind == model.Linear })
}

// points returns inputs for a piece: its middle, its ends, and where the condition's own numbers come up.
func (t *trial) points(composed *model.Model, p *model.Piece) [][]float64 {
	axes := composed.Axes()
	middle := system.Within(axes, p)
	if p.Status != model.Measured {
		return [][]float64{middle[:len(t.Inputs)]}
	}
	lowest, highest := t.corner(p, middle, -1), t.corner(p, middle, 1)
	points := [][]float64{middle, lowest, highest}
	if low, high := p.Output.At(lowest), p.Output.At(highest); low < high {
		for _, output := range t.Expect.Across(system.Range{Low: low, High: high}) {
			if low < output && output < high {
				points = append(points, t.between(lowest, highest, (output-low)/(high-low)))
			}
		}
	}
	for i, axis := range t.Inputs {
		low, high := inset(axis, p.Box[i], 0), inset(axis, p.Box[i], 1)
		for _, x := range t.Expect.Across(system.Range{Low: low, High: high}) {
			point := slices.Clone(middle)
			if point[i] = x; axis.Integer {
				point[i] = math.Round(x)
			}
			if x == low || x == high || t.Expect.UsesInputs() {
				points = append(points, t.toward(p, middle, point))
			}
		}
	}
	var distinct [][]float64
	for _, point := range points {
		if point = point[:len(t.Inputs)]; !slices.ContainsFunc(distinct, func(other []float64) bool { return slices.Equal(other, point) }) {
			distinct = append(distinct, point)
		}
	}
	return distinct
}

// inset returns a round value at one end of an interval, clear of the bracket around a border.
func inset(axis model.Axis, in model.Interval, side int) float64 {
	low, high := axis.Ends(in)
	end, inwards := low, min(1e-6*axis.Width(), in.Width()/10)
	if side == 1 {
		end, inwards = high, -inwards
	}
	if axis.Integer || model.Digits(end) <= 7 {
		return end
	}
	return model.Roundest(min(end+inwards/10, end+inwards), max(end+inwards/10, end+inwards))
}

// corner returns the point of a piece where its output is greatest, or with a sign of -1 least.
func (t *trial) corner(p *model.Piece, middle []float64, sign float64) []float64 {
	point := slices.Clone(middle)
	for i, axis := range t.Inputs {
		slope := 1.0
		if p.Output.Slopes != nil {
			slope = cmp.Or(p.Output.Slopes[i], 1)
		}
		if slope*sign > 0 {
			point[i] = inset(axis, p.Box[i], 1)
		} else {
			point[i] = inset(axis, p.Box[i], 0)
		}
	}
	return t.toward(p, middle, point)
}

// toward goes from the middle of a piece to a point, as far as its slanted sides allow.
func (t *trial) toward(p *model.Piece, middle, point []float64) []float64 {
	share := 1.0
	for _, cut := range p.Cuts {
		if from, to := cut.At(middle), cut.At(point); cut.Holds(middle) && !cut.Holds(point) {
			share = min(share, 0.999*from/(from-to))
		}
	}
	if share == 1 {
		return point
	}
	return t.between(middle, point, share)
}

func (t *trial) between(a, b []float64, share float64) []float64 {
	point := slices.Clone(a)
	for i, axis := range t.Inputs {
		x, slack := a[i]+share*(b[i]-a[i]), 1e-4*math.Abs(b[i]-a[i])*min(share, 1-share)
		if point[i] = model.Roundest(x-slack, x+slack); axis.Integer {
			point[i] = math.Round(x)
		}
	}
	return point
}

// fromSequences returns the suspects among random sequences from reset. In every other one,
// each call takes a point of the least visited subdomain that its state allows, so that a
// narrow one is not left to chance.
func (t *trial) fromSequences() (suspects []suspect) {
	const perFamily = 3
	run, visits, families := t.Start(nil), map[int]int{}, map[string][]suspect{}
	run.Tracing = true
	var order []string
	for i := 0; i < t.Sequences && t.ctx.Err() == nil; i++ {
		run.Reset()
		var sequence [][]float64
		for goesOn := true; goesOn && len(sequence) < t.Length; {
			inputs := t.draw(nil, t.randomShares())
			if i%2 == 1 && t.first != nil {
				inputs = t.aim(run.Now, visits, inputs)
			}
			sequence, t.result.Points = append(sequence, inputs), t.result.Points+1
			var distance float64
			if distance, goesOn = t.distance(run, inputs); distance > 1 {
				continue
			}
			s := suspect{slices.Clone(sequence), distance, family(run.Visits)}
			if len(t.State) == 0 {
				s.inputs = s.inputs[len(s.inputs)-1:]
			}
			if families[s.family] == nil {
				order = append(order, s.family)
			}
			kin := slices.Concat(families[s.family], []suspect{s})
			slices.SortStableFunc(kin, func(a, b suspect) int {
				return cmp.Or(cmp.Compare(a.distance, b.distance), len(a.inputs)-len(b.inputs))
			})
			families[s.family] = kin[:min(len(kin), perFamily)]
		}
	}
	t.result.Sequences = t.Sequences
	for _, name := range order {
		suspects = append(suspects, families[name]...)
	}
	return suspects
}

func (t *trial) aim(state []float64, visits map[int]int, otherwise []float64) []float64 {
	reach := model.Spans(t.Inputs)
	for _, x := range state {
		reach = append(reach, model.Interval{From: x, To: model.Above(x)})
	}
	chosen, least := -1, math.Inf(1)
	t.first.Each(reach, func(piece int) {
		if score := float64(visits[piece]) + t.random.Float64(); score < least {
			chosen, least = piece, score
		}
	})
	if chosen < 0 {
		return otherwise
	}
	points := t.points(t.first.Model, &t.first.Pieces[chosen])
	visits[chosen]++
	return points[visits[chosen]%len(points)]
}

// family names the pieces that a call went through.
func family(visits []system.Visit) string {
	var name strings.Builder
	for _, visit := range visits[:min(len(visits), 32)] {
		fmt.Fprint(&name, visit.Use.Label, ":", visit.Piece, " ")
	}
	return name.String()
}
