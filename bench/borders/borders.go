// Package borders measures how long one straight border takes, as its variables and constraints
// grow, beside the time to load a small package.
//
// A time covers choosing the points and working out their shift error. It is the median over
// some seeded random polytopes, each tested at the facet with the most vertices.
package borders

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/polytope/polytopetest"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const repeats = 5

// Benchmark is the subcommand.
var Benchmark = harness.Benchmark{Name: "borders", Summary: "Time the strategies on one border of a random polytope", InProcess: true, Setup: harness.NoFlags(run)}

func run(ctx context.Context, env *harness.Env) error {
	load, err := median(func(int) error { return loadExample(ctx, env) })
	if err != nil {
		return err
	}
	fmt.Printf("Loading examples/shipping: %s\n\n", load)
	// The loaded program would otherwise be collected during the first rows.
	runtime.GC()
	table := harness.Table(os.Stdout, "variables\tconstraints\tvertices\tnx1\tnxn\tvxv\t")
	for _, size := range [][2]int{{3, 20}, {4, 20}, {5, 20}, {6, 10}, {6, 20}, {6, 30}, {7, 20}} {
		borders, vertices := make([]strategy.Border, repeats), make([]int, repeats)
		for i := range borders {
			borders[i], vertices[i] = largestFacet(polytopetest.Random(rand.New(rand.NewPCG(uint64(i), 1)), size[0], size[1]))
		}
		slices.Sort(vertices)
		fmt.Fprintf(table, "%d\t%d\t%d\t", size[0], size[1], vertices[repeats/2])
		for _, name := range []strategy.Name{strategy.Nx1, strategy.NxN, strategy.VxV} {
			took, err := median(func(i int) error { return test(borders[i], name) })
			if errors.Is(err, polytope.ErrTooLarge) {
				took += " (gave up)"
			} else if err != nil {
				return err
			}
			fmt.Fprintf(table, "%s\t", took)
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

func median(work func(i int) error) (took string, err error) {
	times := make([]time.Duration, repeats)
	for i := range times {
		start := time.Now()
		err = errors.Join(err, work(i))
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return fmt.Sprintf("%.1f ms", times[repeats/2].Seconds()*1000), err
}

func loadExample(ctx context.Context, env *harness.Env) error {
	scratch, err := os.MkdirTemp(env.Work, "load")
	if err == nil {
		_, err = load.Packages(ctx, load.Config{Dir: env.Project, Patterns: []string{"./examples/shipping"}, StandIns: interp.StandIns, Scratch: scratch})
	}
	return err
}

func largestFacet(sides []polytope.Halfspace) (largest strategy.Border, vertices int) {
	for i, plane := range sides {
		b := strategy.Border{Plane: plane, Sides: slices.Delete(slices.Clone(sides), i, i+1)}
		if facet, err := b.At(new(big.Rat)); err == nil && len(facet.Vertices) > vertices {
			largest, vertices = b, len(facet.Vertices)
		}
	}
	return largest, vertices
}

func test(b strategy.Border, name strategy.Name) error {
	points, err := b.Choose(name, big.NewRat(1, 1000))
	if name == strategy.Nx1 && len(points.Off) == 1 {
		// A centroid has thousands of digits until it is rounded to an input.
		for i, x := range points.Off[0].Floats() {
			points.Off[0][i] = new(big.Rat).SetFloat64(x)
		}
	}
	if err == nil {
		_, err = b.ShiftError(points.On, points.Off)
	}
	return err
}
