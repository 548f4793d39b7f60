package batch

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// A wave is loaded, worked on and let go before the next, so that memory does not grow with the
// module. Each pays again for the code that it imports, so one holds a service of ordinary size.
const (
	maxWavePackages = 96
	maxWaveBytes    = 1536 << 10
)

// mayHaveWaves reports whether the packages are worth listing for that alone.
func (opts Options) mayHaveWaves() bool {
	return opts.Base == "" && (len(opts.Patterns) > 1 || strings.Contains(strings.Join(opts.Patterns, ""), "..."))
}

// inWaves loads and does some packages, a wave at a time. To follow a change and to move a test,
// a run has to see them all at once.
func (r *run[T]) inWaves(ctx context.Context, l *listing, todo []*packages.Package) error {
	waves := [][]*packages.Package{todo}
	if r.mayHaveWaves() && !slices.ContainsFunc(todo, func(pkg *packages.Package) bool { return r.isLinked(pkg.Dir) }) {
		waves = l.waves(todo)
	}
	// A broken package is loaded again with each wave that imports it.
	progress := unrepeated{r.Progress, map[string]bool{}}
	for i, wave := range waves {
		if i > 0 && scope.CutoffOf(ctx).Why() != reason.None {
			break
		}
		s, err := l.telling(progress, r.Omit).open(ctx, wave)
		if err != nil {
			return err
		}
		s.Progress = r.Progress
		announce(r.Options, s, slices.Concat(waves[i+1:]...)...)
		loaded := pathsOf(s.Packages)
		for _, pkg := range wave {
			l.sound[pkg] = slices.Contains(loaded, pkg.PkgPath)
		}
		if err := r.finish(ctx, s, len(todo)-len(wave)); err != nil {
			return err
		}
	}
	return nil
}

// unrepeated passes each warning on once. It is for one goroutine.
type unrepeated struct {
	scope.Progress
	said map[string]bool
}

func (u unrepeated) Warn(message string) {
	if !u.said[message] {
		u.said[message] = true
		u.Progress.Warn(message)
	}
}

// waves divides some roots into lists, of which none imports a later one. To put the most
// promising first, a hurried run has as few as it can.
func (l *listing) waves(roots []*packages.Package) (waves [][]*packages.Package) {
	if l.opts.Hurried {
		return l.levels(roots)
	}
	for _, level := range l.levels(roots) {
		waves = append(waves, cutBySize(level)...)
	}
	return waves
}

// levels puts a package with a set-up or a provider in an earlier list than its importers. It is
// loaded with those test files, whose initialisers they must not see.
func (l *listing) levels(roots []*packages.Package) (levels [][]*packages.Package) {
	roots = slices.Clone(roots)
	slices.SortStableFunc(roots, func(a, b *packages.Package) int { return cmp.Compare(len(l.below[a]), len(l.below[b])) })
	// earliest is the first level for each root, and after that for its importers.
	earliest, after := map[*packages.Package]int{}, map[*packages.Package]int{}
	for _, root := range roots {
		for _, imported := range l.below[root] {
			earliest[root] = max(earliest[root], after[imported])
		}
		if after[root] = earliest[root]; len(roots) > 1 && hasHelpers(root.Dir) {
			after[root]++
		}
		if earliest[root] == len(levels) {
			levels = append(levels, nil)
		}
		levels[earliest[root]] = append(levels[earliest[root]], root)
	}
	return levels
}

func cutBySize(roots []*packages.Package) (waves [][]*packages.Package) {
	start, size := 0, int64(0)
	for i, root := range roots {
		size += sizeOf(root)
		if next := i + 1; next == len(roots) || next-start == maxWavePackages || size >= maxWaveBytes {
			waves, start, size = append(waves, roots[start:next]), next, 0
		}
	}
	return waves
}

// vouchForHelped loads apart the other shards' packages that have a set-up or a provider, and that
// some roots import. Those that are sound can then be loaded without their test files.
func (l *listing) vouchForHelped(ctx context.Context, importers []*packages.Package) {
	helped := slices.DeleteFunc(slices.Clone(l.roots), func(root *packages.Package) bool {
		isImporter := func(pkg *packages.Package) bool { return slices.Contains(l.below[pkg], root) }
		return l.opts.InShard(root.PkgPath) || l.sound[root] || !slices.ContainsFunc(importers, isImporter) || !hasHelpers(root.Dir)
	})
	if len(helped) == 0 || l.opts.Base != "" {
		return
	}
	if s, err := l.quiet().open(ctx, helped); err == nil {
		defer s.Close()
		for _, root := range helped {
			l.sound[root] = slices.Contains(pathsOf(s.Prog.Packages), root.PkgPath)
		}
	}
}

func sizeOf(pkg *packages.Package) (size int64) {
	for _, path := range pkg.GoFiles {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}
