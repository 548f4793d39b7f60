package models

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modeltest"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

func (b *bench) shape() error {
	fmt.Println("shape           subdomains  runs  mean error  worst  worst as reported  over 2%")
	for _, way := range []struct {
		name    string
		kind    model.Kind
		uniform int
	}{{"uniform steps", model.Step, 320}, {"refined steps", model.Step, 0}, {"refined lines", model.Linear, 0}} {
		opts := modeltest.Options(0, 100)
		opts.Kind, opts.Uniform, opts.Refine = way.kind, way.uniform, way.uniform == 0
		result, err := b.fit("shape", opts)
		if err != nil {
			return err
		}
		m, mean, over := result.Model, 0.0, 0
		errors := modeltest.TrueErrors(m, modeltest.Shape)
		for i, e := range errors {
			if mean += e * m.Pieces[i].Box[0].Width() / 100; e > 2 {
				over++
			}
		}
		_, reported := m.Errors()
		fmt.Printf("%-15s %10d %5d %10.2f%% %5.2f%% %17.2f%% %8d\n", way.name, len(m.Pieces), m.Runs, mean, slices.Max(errors), reported, over)
	}
	return nil
}

func (b *bench) twice() error {
	s, err := b.system("twice.yaml", 0)
	if err != nil {
		return err
	}
	composed, err := s.Compose(b.ctx, system.MaxPieces)
	if err != nil {
		return err
	}
	var jumps []float64
	for _, border := range composed.Borders {
		jumps = append(jumps, border.At())
	}
	fmt.Printf("shape then shape: jumps at %.2f, truly at %.2f\n", jumps, modeltest.TwiceJumps)
	result, err := b.test(s, 0)
	if err != nil {
		return err
	}
	for _, f := range result.Failures {
		fmt.Printf("  %v gives %.2f\n", f.Inputs[0][0], *f.Output)
	}
	fmt.Printf("  confirmed %d in %d real runs\n", len(result.Failures), result.RealRuns)
	return nil
}

func (b *bench) editor() error {
	const sequences, length = 1000, 50
	result, err := b.fit("editor", modeltest.Options(0, 100))
	if err != nil {
		return err
	}
	run, random := alone(result.Model).Start(nil), rand.New(rand.NewPCG(99, 99))
	var squares, size float64
	impossible := 0
	for range sequences {
		run.Reset()
		var state []float64
		for range length {
			inputs := []float64{100 * random.Float64()}
			got, err := run.Call(inputs)
			if err != nil {
				return err
			}
			var want float64
			want, state = modeltest.Editor(inputs, state)
			squares, size = squares+(got-want)*(got-want), size+math.Abs(want)
			if h := math.Abs(run.Now[1]); h <= 0.5 || h > 1 {
				impossible++
			}
		}
	}
	fmt.Printf("editor: %d runs; root-mean-square error %.2f%% on %d fresh sequences of %d, with %d impossible states predicted\n",
		result.Model.Runs, 100*math.Sqrt(squares*sequences*length)/size, sequences, length, impossible)
	for _, box := range result.Model.Reached {
		fmt.Println(" ", model.DescribeBox(result.Model.State, box))
	}
	return nil
}

func (b *bench) desk() error {
	s, err := b.system("desk.yaml", -100, "front", "compress", "abs")
	if err != nil {
		return err
	}
	result, err := b.test(s, 3000)
	if err != nil {
		return err
	}
	v := result.Validation
	fmt.Printf("desk: mean distance %.2f%% in output and %.2f%% in state, over %d of %d real calls\n", v.OutputDistance, v.StateDistance, v.Compared, v.Runs)
	return nil
}

func (b *bench) loop() error {
	s, err := b.system("loop.yaml", 0, "large", "slow", "halve")
	if err != nil {
		return err
	}
	for _, c := range []struct {
		name string
		*system.System
	}{{"slow", system.Of(s.Components[1])}, {"loop", s}} {
		result, err := b.test(c.System, 200)
		if err != nil {
			return err
		}
		v := result.Validation
		fmt.Printf("%s: mean run time %.1f ms, predicted %.1f ms; mean distance %.1f%% in run time and %.2f%% in output, over %d real calls\n",
			c.name, 1000*v.RealSeconds, 1000*v.PredictedSeconds, v.SecondsDistance, v.OutputDistance, v.Compared)
	}
	return nil
}
