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
	return !opts.Hurried && opts.Base == "" && (len(opts.Patterns) > 1 || strings.Contains(strings.Join(opts.Patterns, ""), "..."))
}

// inWaves loads and does some packages, a wave at a time. To put the most promising first, to
// follow a change and to move a test, a run has to see them all at once.
func (r *run[T]) inWaves(ctx context.Context, l *listing, todo []*packages.Package) error {
	waves := [][]*packages.Package{todo}
	if r.mayHaveWaves() && !slices.ContainsFunc(todo, func(pkg *packages.Package) bool { return r.isLinked(pkg.Dir) }) {
		waves = l.waves(todo)
	}
	for i, wave := range waves {
		if i > 0 && scope.CutoffOf(ctx).Why() != reason.None {
			break
		}
		s, err := l.open(ctx, wave)
		if err != nil {
			return err
		}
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

// waves divides some roots into lists, of which none imports a later one.
//
// A package with a set-up or a provider comes in an earlier wave than its importers. It is loaded
// with those test files, whose initialisers they must not see.
func (l *listing) waves(roots []*packages.Package) (waves [][]*packages.Package) {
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
	}
	slices.SortStableFunc(roots, func(a, b *packages.Package) int { return cmp.Compare(earliest[a], earliest[b]) })
	start, size := 0, int64(0)
	for i, root := range roots {
		size += sizeOf(root)
		if next := i + 1; next == len(roots) || next-start == maxWavePackages || size >= maxWaveBytes || earliest[roots[next]] > earliest[root] {
			waves, start, size = append(waves, roots[start:next]), next, 0
		}
	}
	return waves
}

func sizeOf(pkg *packages.Package) (size int64) {
	for _, path := range pkg.GoFiles {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}
