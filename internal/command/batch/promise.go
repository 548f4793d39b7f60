package batch

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// What a package's builds and the search of a type with state cost, roughly, in searches of one function.
const (
	buildCost = 10
	storyCost = 20
)

// sortByPromise puts first the packages with the most borders for their cost.
func sortByPromise(s *scope.Scope) {
	promise := map[*load.Package]float64{}
	for _, pkg := range s.Packages {
		borders, cost := 0, buildCost
		for _, f := range unstarted(s, pkg) {
			borders, cost = borders+len(f.Borders), cost+min(len(f.Borders), 1)
		}
		for _, story := range pkg.Stories {
			if story.IsType() {
				cost += storyCost
			}
		}
		promise[pkg] = float64(borders) / float64(cost)
	}
	slices.SortStableFunc(s.Packages, func(a, b *load.Package) int { return cmp.Compare(promise[b], promise[a]) })
}

// unstarted lists the functions of a package that the run covers.
func unstarted(s *scope.Scope, pkg *load.Package) (functions []report.Unstarted) {
	// Which of them a change reaches is not known yet.
	if s.Comparison != nil {
		return nil
	}
	sites := pin.SitesByFunc(pkg)
	for _, fn := range pkg.Funcs {
		if s.Covers(fn.Name, fn.File) {
			functions = append(functions, report.Unstarted{Entry: s.Entry(pkg, fn), Borders: pin.Unexamined(s, sites[fn.Name])})
		}
	}
	return functions
}
