package fit

import (
	"context"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
)

const (
	// A state number is pushed outwards at most maxPushes times, by pushLength calls.
	maxPushes  = 12
	pushLength = 20
	// leastGain is the share of its range by which a push must move a number to be worth another.
	leastGain = 0.005
)

// step is one call of a sequence.
type step struct {
	component.Call
	component.Result
}

// walk learns which states arise, by sequences of calls.
type walk struct {
	Options
	ctx    context.Context
	runner *component.Runner

	steps []step
	// random counts the first steps, which are those of random sequences from reset.
	random int
	// growing marks the state numbers that pushing did not bring to a stop, downwards and upwards.
	growing [model.MaxState][2]bool
}

// route is a sequence to make. Without inputs to repeat, each call has random ones.
type route struct {
	from   component.State
	length int
	repeat []float64
}

// allowance keeps most of the runs for the fit itself.
func (w *walk) allowance() int {
	runs, _ := w.runner.Runs()
	return (w.MaxRuns - runs) / 3
}

func (w *walk) fromReset() error {
	if !w.Stateful {
		return nil
	}
	length := max(1, min(w.Length, w.allowance()/4))
	routes := slices.Repeat([]route{{length: length}}, max(1, min(w.Sequences, w.allowance()/length)))
	if err := w.follow(routes); err != nil {
		return err
	}
	w.random = len(w.steps)
	// Random sequences soon leave the states next to reset, and may never see their extremes.
	if w.allowance() > 2 {
		if err := w.follow([]route{{"", 1, w.corner(false)}, {"", 1, w.corner(true)}}); err != nil {
			return err
		}
	}
	return w.push()
}

// from goes on from the states that some later runs left.
func (w *walk) from(strays []step) error {
	w.steps = append(w.steps, strays...)
	const most = 12
	var routes []route
	for i := 0; i < len(strays); i += 1 + len(strays)/most {
		routes = append(routes, route{from: strays[i].Result.State, length: min(pushLength, w.allowance()/most)})
	}
	if err := w.follow(routes); err != nil {
		return err
	}
	return w.push()
}

// push goes on from the extreme states, since random sequences seldom fill a tank or run a
// counter to its limit. It repeats the call that led to each, and tries the ends of the
// inputs, and random ones.
func (w *walk) push() error {
	moved := map[[2]int]bool{}
	for round := range maxPushes {
		var routes []route
		before := w.extremes()
		for number, pair := range before {
			for side, extreme := range pair {
				if round > 0 && !moved[[2]int{number, side}] {
					continue
				}
				from := extreme.Result.State
				routes = append(routes, route{from, pushLength, extreme.Inputs}, route{from: from, length: pushLength / 2})
				if round == 0 {
					routes = append(routes, route{from, pushLength, w.corner(false)}, route{from, pushLength, w.corner(true)})
				}
			}
		}
		if len(routes) == 0 || len(routes)*pushLength > w.allowance() {
			break
		}
		if err := w.follow(routes); err != nil {
			return err
		}
		after := w.extremes()
		for number := range before {
			at := func(s step) float64 { return s.Result.State.Numbers()[number] }
			// A counter that moves at all may be on its way somewhere.
			least := leastGain * (at(after[number][1]) - at(after[number][0]))
			for side := range 2 {
				gain := (at(after[number][side]) - at(before[number][side])) * float64(2*side-1)
				moved[[2]int{number, side}] = gain > least
				w.growing[number][side] = gain > 4*least
			}
		}
	}
	return nil
}

func (w *walk) corner(high bool) (inputs []float64) {
	for _, axis := range w.Inputs {
		if high {
			inputs = append(inputs, axis.Max)
		} else {
			inputs = append(inputs, axis.Min)
		}
	}
	return inputs
}

// extremes returns for each state number the first steps to leave its least and its greatest.
func (w *walk) extremes() (found [][2]step) {
	var values [][2]float64
	for _, s := range w.steps {
		for i, x := range s.Result.State.Numbers() {
			if i == len(found) {
				found, values = append(found, [2]step{s, s}), append(values, [2]float64{x, x})
			}
			if x < values[i][0] {
				found[i][0], values[i][0] = s, x
			} else if x > values[i][1] {
				found[i][1], values[i][1] = s, x
			}
		}
	}
	return found
}

func (w *walk) follow(routes []route) error {
	var group errgroup.Group
	taken := make([][]step, len(routes))
	for i, r := range routes {
		random := rand.New(rand.NewPCG(w.Seed, uint64(len(w.steps))<<20+uint64(i)))
		group.Go(func() error {
			for state := r.from; len(taken[i]) < r.length; {
				call := component.Call{Inputs: r.repeat, State: state}
				if call.Inputs == nil {
					for _, axis := range w.Inputs {
						call.Inputs = append(call.Inputs, axis.Near(axis.Span(), random.Float64(), 1e-5))
					}
				}
				result, err := w.runner.Run(w.ctx, call)
				if err != nil {
					return err
				}
				taken[i] = append(taken[i], step{call, result})
				// Each hang costs seconds, so one ends its sequence.
				if result.Hung || r.repeat != nil && (result.Fault != "" || result.State == state) {
					break
				} else if result.Fault == "" {
					state = result.State
				}
			}
			return nil
		})
	}
	err := group.Wait()
	w.steps = append(w.steps, slices.Concat(taken...)...)
	return err
}
