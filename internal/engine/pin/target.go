// Package pin finds the inputs that pin a function's borders, and those that make it
// panic. It is the engine that the commands share.
//
// A [Job] gathers candidate inputs, from the explorer and then from the native fuzzer.
// An executor vets each: the compiled code gives the outcome, and the interpreter must
// agree. What an input is good for is a set of needs, each with a rank. The job keeps
// the best input for each need, and at the end chooses the fewest [Row]s that meet
// them all, shrinking each as it is chosen.
package pin

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// tolerance is the relative error allowed where floats differ between processors.
const tolerance = 1e-12

// maxConditions bounds one function, for each unit of effort. Each input is run under the shifts
// of every condition that it meets, so far beyond this the cost grows faster than the function.
const maxConditions = 500

// Target is a function to work on.
type Target struct {
	*load.Func
	// Entry says why from the start, if the function is not to be run.
	Entry     report.Entry
	Signature value.Signature
	// Sites are those to work on: its own, and any that it adopted.
	Sites []*border.Site

	call    load.Callable
	summary effect.Summary
	// censuses are set by Contrast.
	censuses []census
	// limit is the most sites that one function may have.
	limit    int
	tooLarge bool
	// widths holds the guess for each trusted input, by its key.
	widths map[string]testfile.Width
	// refusals says why a row that catches a shift at some site could not be written.
	refusals map[border.ID]string
}

// NewTarget describes a function, with no sites yet.
func NewTarget(s *scope.Scope, pkg *load.Package, fn *load.Func) *Target {
	t := newTarget(s, pkg, fn, false)
	if t.Runnable() {
		t.checkSize(pkg)
	}
	return t
}

// NewEnsuredTarget is NewTarget, for calls that fault where an ensure does not hold. A search
// for faults tries no shift, so it takes a function of any size.
func NewEnsuredTarget(s *scope.Scope, pkg *load.Package, fn *load.Func) *Target {
	return newTarget(s, pkg, fn, true)
}

func newTarget(s *scope.Scope, pkg *load.Package, fn *load.Func, ensure bool) *Target {
	t := &Target{Func: fn, Entry: s.Entry(pkg, fn), limit: maxConditions * s.Solver.Effort}
	switch {
	case pkg.Cgo:
		t.Entry.Stop(report.Skipped, "is in a package that uses cgo")
	case fn.Ignored:
		t.Entry.Stop(report.Skipped, "has the directive ignore")
	case fn.Object == nil && fn.Operations != nil:
		t.refuse(fmt.Sprintf("is in a package with %s%d calls to put in sequence (--func picks fewer)", report.OverLimit, load.MaxCalls))
	case fn.Object == nil:
		t.Entry.Stop(report.Skipped, "has type parameters for which no type was found")
	default:
		t.call = pkg.Callable(fn, ensure)
		if t.Signature, t.summary = effect.Survey(s.Prog, fn.Object, t.call.Entry); t.summary.Rounds {
			t.Signature.Tolerance = tolerance
		}
		t.Signature.Zoned = t.summary.Latitude&library.Zoned != 0
		if t.checkInputs(); fn.Operations != nil {
			fn.Operations.Refine(&t.Signature)
		}
	}
	return t
}

// checkInputs skips a function that uses a parameter for which no value can be made.
func (t *Target) checkInputs() {
	for i, param := range t.call.Body.Params {
		if t.Signature.Params[i].Kind == value.Opaque && len(*param.Referrers()) > 0 {
			t.Entry.Stop(report.Skipped, "needs a value of type "+types.TypeString(param.Type(), (*types.Package).Name))
			t.Entry.Hint = providerHint(param.Type(), t.Object.Pkg())
			return
		}
	}
}

// checkSize refuses a function, or a story with a member, that has too many conditions to pin.
func (t *Target) checkSize(pkg *load.Package) {
	parts := scope.Parts(t.Func)
	for _, fn := range parts {
		conditions := 0
		for i := range pkg.Sites.Sites {
			if pkg.Sites.Sites[i].Func == fn.Name {
				conditions++
			}
		}
		if conditions > t.limit {
			reason := fmt.Sprintf("has %s%d conditions (--effort raises it)", report.OverLimit, t.limit)
			if len(parts) > 1 {
				reason = "is in a type where " + fn.Name + " " + reason
			}
			t.refuse(reason)
		}
	}
}

func (t *Target) refuse(reason string) {
	t.Entry.Stop(report.Partial, reason)
	t.tooLarge = true
}

// Runnable reports whether the function can be given to a Job.
func (t *Target) Runnable() bool { return t.Entry.Status != report.Skipped && !t.tooLarge }

// Clamps returns the shifts in a function that are equivalent by their form.
func Clamps(s *scope.Scope, pkg *load.Package, fn *load.Func) []border.Shift {
	if pkg.Cgo {
		return nil
	}
	pkg.SSA.Build()
	return explore.Clamps(pkg.Sites, s.Prog.SSA.FuncValue(fn.Origin), len(s.Prog.BoundsBeyond(fn.Decl.Pos(), fn.Origin)) == 0)
}

// SitesByFunc returns the sites of a package by the name of their function.
func SitesByFunc(pkg *load.Package) map[string][]*border.Site {
	sites := map[string][]*border.Site{}
	for i := range pkg.Sites.Sites {
		site := &pkg.Sites.Sites[i]
		sites[site.Func] = append(sites[site.Func], site)
	}
	return sites
}

// ShiftsOf returns the smallest shifts of some sites.
func ShiftsOf(sites []*border.Site) (shifts []border.Shift) {
	for _, site := range sites {
		shifts = append(shifts, site.Shifts...)
	}
	return shifts
}

// Adopt gives the borders among a helper's sites to its nearest caller, if it has one.
func Adopt(callers []*Target, helper string, sites []*border.Site) {
	var nearest *Target
	least := 0
	for _, t := range callers {
		if distance := slices.Index(t.summary.Helpers, helper); t.Runnable() && distance > 0 && (nearest == nil || distance < least) {
			nearest, least = t, distance
		}
	}
	if nearest == nil || len(sites) > nearest.limit {
		return
	}
	for _, site := range sites {
		if site.IsBorder() {
			nearest.Sites = append(slices.Clip(nearest.Sites), site)
		}
	}
}

// CallsAny reports whether the function can call one of some in its package, by their names.
func (t *Target) CallsAny(names map[string]bool) bool {
	return slices.ContainsFunc(t.summary.Helpers, func(name string) bool { return names[name] })
}

// Reachable returns the sites of the function and of those in its package that it can call.
func (t *Target) Reachable(byFunc map[string][]*border.Site) []*border.Site {
	sites := slices.Clone(byFunc[t.Name])
	for _, helper := range t.summary.Helpers {
		if helper != t.Name && len(byFunc[helper]) <= t.limit {
			sites = append(sites, byFunc[helper]...)
		}
	}
	return sites
}
