package models

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modeltest"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

// fastest returns the least time that some work takes in several tries, which is the one
// least disturbed by other programs.
func fastest(tries int, work func() error) (time.Duration, error) {
	least := time.Duration(math.MaxInt64)
	for range tries {
		runtime.GC()
		began := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		least = min(least, time.Since(began))
	}
	return least, nil
}

func (b *bench) lookUp() error {
	const lookUps, runs = 200_000, 20
	s, err := system.Load(filepath.Join(b.dir, "shape.json"))
	if err != nil {
		return err
	}
	inputs, random, run := make([]float64, lookUps), rand.New(rand.NewPCG(1, 1)), s.Start(nil)
	for i := range inputs {
		inputs[i] = 100 * random.Float64()
	}
	table, err := fastest(20, func() (err error) {
		for i := 0; i < lookUps && err == nil; i++ {
			_, err = run.Call(inputs[i : i+1])
		}
		return err
	})
	if err != nil {
		return err
	}
	process, err := fastest(20, func() (err error) {
		for i := 0; i < runs && err == nil; i++ {
			_, err = b.commands["shape"].Run(b.ctx, inputs[i:i+1], "")
		}
		return err
	})
	each, start := table.Seconds()/lookUps, process.Seconds()/runs
	fmt.Printf("look-up: %.0f ns, against %.2f ms for the executable: %.0f times faster\n", 1e9*each, 1e3*start, start/each)
	return err
}

// growth composes shape with itself, from tables of more and more lines.
func (b *bench) growth() error {
	fmt.Println("compose  lines in shape  pieces produced      ms  µs a piece")
	for _, lines := range []int{30, 300, 3000, 30_000} {
		opts := modeltest.Options(0, 100)
		opts.Uniform, opts.Refine, opts.MaxRuns = lines, false, 6*lines+200
		opts.Cuts = map[string][]float64{"x": {22, 56.05}}
		result, err := modeltest.Fit(b.ctx, modeltest.Plain(modeltest.Shape), opts)
		if err != nil {
			return err
		}
		s := alone(result.Model)
		s.Steps = append(s.Steps, s.Steps[0])
		var composed *model.Model
		took, err := fastest(7, func() (err error) {
			composed, err = s.Compose(b.ctx, system.MaxPieces)
			return err
		})
		if err != nil {
			return err
		}
		fmt.Printf("%23d %16d %7.2f %11.1f\n", len(result.Model.Pieces), len(composed.Pieces), 1e3*took.Seconds(), 1e6*took.Seconds()/float64(len(composed.Pieces)))
	}
	return nil
}
