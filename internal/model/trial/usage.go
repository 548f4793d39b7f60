package trial

import (
	"errors"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

const (
	// The simulation ends at so many calls, or visits to components.
	usageCalls  = 100_000
	usageVisits = 3_000_000
	// A subdomain is hot with so many times the mean hits of the others, and of the share that
	// it had when the component was measured alone.
	hotOverOthers = 5
	hotOverAlone  = 2
	// stateBins is how finely a band of states is checked for stretches that never come up.
	stateBins = 20
)

func (t *trial) randomShares() []float64 {
	shares := make([]float64, len(t.Inputs))
	for i := range shares {
		shares[i] = t.random.Float64()
	}
	return shares
}

// evenShares returns the nth of a sequence of points that fills the ranges more evenly than
// random ones, and so gives a mean more exactly.
func (t *trial) evenShares(n int) []float64 {
	steps := [model.MaxInputs]float64{math.Phi, math.Sqrt2, math.Sqrt(3), math.Sqrt(7), math.Sqrt(11), math.Sqrt(13), math.Sqrt(17), math.Sqrt(19)}
	shares := make([]float64, len(t.Inputs))
	for i := range shares {
		_, shares[i] = math.Modf(float64(n+1) * steps[i])
	}
	return shares
}

// shares returns those for the nth call of a simulation. With state, calls must be independent.
func (t *trial) shares(n int) []float64 {
	if len(t.State) > 0 {
		return t.randomShares()
	}
	return t.evenShares(n)
}

// draw turns shares into inputs, by a profile or else uniformly.
func (t *trial) draw(profile []system.Usage, shares []float64) []float64 {
	box := model.Spans(t.Inputs)
	for _, usage := range profile {
		if usage.Weight > 0 {
			box = usage.Box
		}
		if shares[0] < usage.Weight {
			shares[0] /= usage.Weight
			break
		}
		shares[0] -= usage.Weight
	}
	for i, axis := range t.Inputs {
		low, high := axis.Ends(box[i])
		x := box[i].From + shares[i]*box[i].Width()
		if unit := math.Pow10(6 - int(math.Log10(max(high-low, 1e-200)))); axis.Integer {
			x = math.Round(x)
		} else if high > low {
			x = math.Round(x*unit) / unit
		}
		shares[i] = min(max(x, low), high) + 0
	}
	return shares
}

// tally counts what one use meets.
type tally struct {
	hits  []int
	calls int
	// bins marks, by group of states and by axis, the stretches that came up.
	bins [][][stateBins]bool
}

func (u *tally) count(visit system.Visit) {
	if u.calls++; visit.Piece >= 0 {
		u.hits[visit.Piece]++
	}
	state := visit.At[len(visit.Use.Inputs):]
	if group := slices.IndexFunc(visit.Use.Reached, func(box model.Box) bool { return box.Holds(state) }); group >= 0 {
		for axis, in := range visit.Use.Reached[group] {
			u.bins[group][axis][min(stateBins-1, int(stateBins*(state[axis]-in.From)/in.Width()))] = true
		}
	}
}

// simulate predicts the system in use, on the tables alone.
func (t *trial) simulate() {
	tallies := map[*system.Use]*tally{}
	for _, u := range t.Uses {
		tallies[u] = &tally{hits: make([]int, len(u.Pieces))}
		for range u.Reached {
			tallies[u].bins = append(tallies[u].bins, make([][stateBins]bool, len(u.State)))
		}
	}
	run, usage := t.Start(nil), &t.result.Usage
	run.Tracing, usage.Profile = true, t.Profile != nil
	var outputs, failures, unknown float64
	for visits, length := 0, 0; usage.Calls < usageCalls && visits < usageVisits && t.ctx.Err() == nil; usage.Calls++ {
		inputs := t.draw(t.Profile, t.shares(usage.Calls))
		output, err := run.Call(inputs)
		for _, visit := range run.Visits {
			tallies[visit.Use].count(visit)
		}
		switch problem, _ := errors.AsType[*system.Problem](err); {
		case problem != nil && problem.Status == model.Outside:
			unknown++
		case problem != nil:
			failures++
		default:
			outputs, usage.MeanOutput, usage.MeanSeconds = outputs+1, usage.MeanOutput+output, usage.MeanSeconds+run.Seconds
			if !t.Expect.Holds(inputs, output, run.Seconds) {
				failures++
			}
		}
		if visits, length = visits+len(run.Visits), length+1; length == t.Length || err != nil {
			length = 0
			run.Reset()
		}
	}
	usage.MeanOutput, usage.MeanSeconds = usage.MeanOutput/max(1, outputs), usage.MeanSeconds/max(1, outputs)
	usage.FailureProbability, usage.Unpredicted = failures/float64(usage.Calls), unknown/float64(usage.Calls)
	for _, u := range t.Uses {
		t.result.Uses = append(t.result.Uses, tallies[u].report(u))
	}
}

func (u *tally) report(use *system.Use) modelreport.Use {
	r := modelreport.Use{Name: use.Label, Inputs: use.Inputs, State: use.State, Calls: u.calls}
	possible := modelreport.CountPossible(use.Model)
	for i, p := range use.Pieces {
		if p.Status == model.NeverArose {
			continue
		}
		rate := float64(u.hits[i]) / float64(max(1, u.calls))
		hot := possible > 2 && rate > hotOverOthers*(1-rate)/float64(possible-1) && rate > hotOverAlone*p.Weight
		r.Subdomains = append(r.Subdomains, modelreport.Hits{Box: p.Box, Hits: u.hits[i], Rate: rate, Alone: p.Weight, Error: p.Error, Hot: hot})
	}
	for group, box := range use.Reached {
		r.Unreached = append(r.Unreached, unreached(use.State, box, u.bins[group])...)
	}
	return r
}

// unreached returns the parts of a group of states that never came up: all of it, or each
// stretch of a tenth or more along one axis.
func unreached(axes []model.Axis, group model.Box, bins [][stateBins]bool) (boxes []model.Box) {
	if !slices.Contains(bins[0][:], true) {
		return []model.Box{group}
	}
	for axis, in := range group {
		if low, high := axes[axis].Ends(in); high-low < 1e-9*axes[axis].Width() {
			continue
		}
		edge := func(bin int) float64 { return in.From + in.Width()*float64(bin)/stateBins }
		for from := 0; from < stateBins; from++ {
			to := from
			for to < stateBins && !bins[axis][to] {
				to++
			}
			box := slices.Clone(group)
			box[axis] = model.Interval{From: edge(from), To: edge(to)}
			if low, high := axes[axis].Ends(box[axis]); to-from >= stateBins/10 && low <= high {
				boxes = append(boxes, box)
			}
			from = to
		}
	}
	return boxes
}
