package scope

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

const (
	// maxGroup bounds the packages that are linked as one, and so wait for each other.
	maxGroup = 32
	// maxBand bounds those that are done in the order of their paths, which is how results are shown.
	maxBand = 4 * maxGroup
	// firstHurried is the size of the first group where time may run out. Each is twice the last.
	firstHurried = 2
	// lightWeight is about what any test binary has. Package net/http has nearly twice as much.
	lightWeight = 100
)

// EachPackage calls work with the index of each of the Packages, a few at a time.
func (s *Scope) EachPackage(ctx context.Context, work func(ctx context.Context, i int) error) error {
	if _, isWithin := ctx.Value(workerKey{}).(*worker); isWithin && len(s.Packages) == 1 {
		return work(ctx, 0)
	}
	defer debuglog.Phase(ctx, "packages")()
	running, ctx := errgroup.WithContext(ctx)
	// One package more than jobs keeps the cores busy between the stages of another.
	turns, begun := newTurns(s.Jobs+1), 0
	for _, members := range groupsOf(s.Packages, s.Hurried) {
		builds := runner.NewGroup(len(members))
		for at, i := range members {
			w := turns.begin(ctx, begun, at == 0)
			begun++
			ctx, leave := context.WithValue(ctx, workerKey{}, w), func() {}
			if len(s.Packages) > 1 {
				ctx, leave = builds.Join(ctx, w)
			}
			running.Go(func() error {
				defer w.end()
				defer leave()
				if err := ctx.Err(); err != nil {
					return err
				}
				ctx, end := debuglog.Task(ctx, "package "+s.Packages[i].Path)
				defer end()
				return work(ctx, i)
			})
		}
	}
	return running.Wait()
}

// groupsOf returns the indexes of some packages, in the groups that are built together.
//
// What lies between two members of a group, importing one and imported by the other, is compiled
// again for that group. So that this does not grow with the module, a large one is done in bands,
// of which none imports a later one.
func groupsOf(packages []*load.Package, isHurried bool) (groups [][]int) {
	order := make([]int, len(packages))
	for i := range order {
		order[i] = i
	}
	if isHurried {
		return hurriedGroups(packages, order)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(packages[a].Weight, packages[b].Weight) })
	for _, band := range cutEvenly(order, maxBand) {
		slices.Sort(band)
		groups = append(groups, cutEvenly(band, maxGroup)...)
	}
	return groups
}

// hurriedGroups keeps to an order, but begins with packages that import little. Those can be
// finished even where the go command has yet to compile the standard library for the probes.
func hurriedGroups(packages []*load.Package, order []int) (groups [][]int) {
	light := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return packages[i].Weight > lightWeight })
	light = light[:min(len(light), firstHurried)]
	order = slices.Concat(light, slices.DeleteFunc(order, func(i int) bool { return slices.Contains(light, i) }))
	for size := firstHurried; len(order) > 0; size = min(2*size, maxGroup) {
		size = min(size, len(order))
		groups, order = append(groups, order[:size]), order[size:]
	}
	return groups
}

// cutEvenly cuts a list into the fewest parts that are no longer than most.
func cutEvenly(list []int, most int) (parts [][]int) {
	count := (len(list) + most - 1) / most
	for i := range count {
		parts = append(parts, list[i*len(list)/count:(i+1)*len(list)/count])
	}
	return parts
}
