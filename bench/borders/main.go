// Borders measures how long one straight border takes, as its variables and constraints grow,
// beside the time to load a small package. Run it from the project's root with
// "go run ./bench/borders".
//
// A time covers choosing the points and working out their shift error. It is the median over
// some seeded random polytopes, each tested at the facet with the most vertices.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/polytope/polytopetest"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const repeats = 5

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "borders:", err)
		os.Exit(2)
	}
}

func run() error {
	load, err := median(func(int) error { return loadExample() })
	if err != nil {
		return err
	}
	fmt.Printf("Loading examples/shipping: %s\n\n", load)
	// The loaded program would otherwise be collected during the first rows.
	runtime.GC()
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "variables\tconstraints\tvertices\tnx1\tnxn\tvxv\t")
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

func loadExample() error {
	scratch, err := os.MkdirTemp("", "fencepost-bench")
	if err != nil {
		return err
	}
	_, err = load.Packages(context.Background(), load.Config{Patterns: []string{"./examples/shipping"}, StandIns: interp.StandIns, Scratch: scratch})
	return errors.Join(err, os.RemoveAll(scratch))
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
