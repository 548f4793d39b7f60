package pin

import (
	"cmp"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/reach"
	"github.com/fencepost-go/fencepost/internal/symbolic/static"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// maxConditions bounds one function, for each unit of effort. Each input is run under the shifts
// of every condition that it meets, so far beyond this the cost grows faster than the function.
const maxConditions = 500

// Target is a unit to work on, with its function.
type Target struct {
	*load.Func
	Unit unit.Unit
	// Entry says why from the start, if the function is not to be run.
	Entry     report.Entry
	Signature value.Signature
	// Sites are those to work on: its own, and any that it adopted.
	Sites []*border.Site
	// Ran is what its job can have run, if the context had a reach.Log and that is known.
	Ran *reach.Set

	scope   *scope.Scope
	pkg     *load.Package
	call    load.Callable
	summary effect.Summary
	// samples are set by SampleStates.
	samples []stateSample
	// recorded and tested are set by StartFromTests.
	recorded, tested [][]value.Value
	// seen and held are set by CallAsCallersDo.
	seen [][]value.Value
	held fuzz.Held
	// after are the targets whose jobs come first, and isNeeded says whether it then has one.
	after    []*Target
	isNeeded func() bool
	// limit is the most sites that one function may have.
	limit   int
	refused bool
	// portability is that of its latest job.
	portability unit.Portability
}

// NewTarget describes a unit, with no sites yet.
func NewTarget(s *scope.Scope, pkg *load.Package, u unit.Unit) *Target {
	t := newTarget(s, pkg, u, false)
	if t.Runnable() {
		t.checkSize()
	}
	return t
}

// NewEnsuredTarget is NewTarget, for calls that fault where an ensure does not hold. A search
// for faults tries no shift, so it takes a function of any size.
func NewEnsuredTarget(s *scope.Scope, pkg *load.Package, u unit.Unit) *Target {
	return newTarget(s, pkg, u, true)
}

func newTarget(s *scope.Scope, pkg *load.Package, u unit.Unit, ensure bool) *Target {
	t := &Target{Func: u.Func(), Unit: u, Entry: s.Entry(pkg, u.Func()), scope: s, pkg: pkg, limit: maxConditions * s.Solver.Effort}
	switch {
	case pkg.Cgo:
		t.Entry.Stop(report.Skipped, reason.Cgo)
	case t.Ignored:
		t.Entry.Stop(report.Skipped, reason.Ignored)
	default:
		survey := u.Open(ensure, &t.Entry)
		if t.refused = survey == nil; !t.refused {
			t.call, t.Signature, t.summary = survey.Callable, survey.Signature, survey.Effects
			t.checkInputs()
		}
	}
	return t
}

// checkInputs skips a function that uses a parameter for which no value can be made.
func (t *Target) checkInputs() {
	for i, param := range t.call.Body.Params {
		if t.Signature.Params[i].Kind == value.Opaque && len(*param.Referrers()) > 0 {
			t.Entry.Stop(report.Skipped, reason.NeedsValue.Of(types.TypeString(param.Type(), (*types.Package).Name)))
			t.Entry.Hint = providerHint(param.Type(), t.Object.Pkg())
			return
		}
	}
}

// checkSize refuses a unit with a member that has too many conditions to pin.
func (t *Target) checkSize() {
	parts := t.Unit.Members()
	for _, fn := range parts {
		conditions := 0
		for i := range t.pkg.Sites.Sites {
			if t.pkg.Sites.Sites[i].Func == fn.Name {
				conditions++
			}
		}
		if conditions > t.limit {
			why := reason.TooManyConditions.Of(strconv.Itoa(t.limit))
			if len(parts) > 1 {
				why = reason.MemberTooLarge.Of(fn.Name).Because(why)
			}
			t.Entry.Stop(report.Partial, why)
			t.refused = true
		}
	}
}

// Runnable reports whether the function can be given to a Job.
func (t *Target) Runnable() bool { return t.Entry.Status != report.Skipped && !t.refused }

// StartFromTests has a table's fuzzer start from every call in the tests, since any one may be
// all that comes near a gap. A sample of those that were recorded also counts as real.
func (t *Target) StartFromTests(recorded [][]value.Value) {
	count := min(len(recorded), maxSeen)
	for i := range count {
		t.recorded = append(t.recorded, recorded[i*len(recorded)/count])
	}
	t.tested = slices.Clone(recorded)
	for _, call := range t.pkg.RealCalls().All(t.Object, t.Signature.Params) {
		t.tested = append(t.tested, call.Args)
	}
}

// search says how to look for the target's inputs.
func (t *Target) search() unit.Search {
	search := t.Unit.Search(&t.Signature)
	search.Real, search.Size = t.held.Fit(slices.Concat(t.recorded, t.seen, search.Real)), t.size(search.Size)
	return search
}

// Body returns the function, without the harness of its directives.
func (t *Target) Body() *ssa.Function { return t.call.Body }

type formKey struct{ fn *load.Func }

// EquivalentByForm returns the shifts in a function that are shown to be so without a run. It reads
// only the function's helpers, so it needs no premise.
func EquivalentByForm(s *scope.Scope, pkg *load.Package, fn *load.Func) []border.Mutant {
	if pkg.Cgo {
		return nil
	}
	pkg.Build()
	return load.Remember(s.Prog, formKey{fn}, func() []border.Mutant {
		return static.Equivalent(pkg.Sites, s.Prog.SSA.FuncValue(fn.Origin), len(s.Prog.BoundsOfForm(fn.Origin)) == 0)
	})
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
func ShiftsOf(sites []*border.Site) (shifts []border.Mutant) {
	for _, site := range sites {
		shifts = append(shifts, site.Shifts()...)
	}
	return shifts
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

// Borrow gives the target the parameters and results of another version's. Its interfaces may
// then hold types whose effects were not surveyed, so it runs natively only where the
// interpreter finds none.
func (t *Target) Borrow(from *Target) {
	t.Signature.Params, t.Signature.Results, t.Signature.Choices = from.Signature.Params, from.Signature.Results, from.Signature.Choices
	t.summary.Effect, t.summary.Unfenced = cmp.Or(t.summary.Effect, reason.CallsArgument), t.summary.Unfenced|value.Elsewhere
}
