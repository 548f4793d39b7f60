package pin

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Owns reports whether a site is the target's own, and not one that it adopted.
func (t *Target) Owns(site *border.Site) bool {
	return site.Func == t.Name || slices.ContainsFunc(t.Members, func(fn *load.Func) bool { return fn.Name == site.Func })
}

// Member returns the function that a row is there for.
func (j *Job) Member(r *Row) string {
	if r.site >= 0 && int(r.site) < len(j.explorer.Sites) {
		return j.MemberFor(j.site(r.site))
	}
	return j.MemberFor(nil)
}

// MemberFor returns the function under which a site is reported.
func (t *Target) MemberFor(site *border.Site) string {
	switch {
	case t.Operations == nil:
		return t.Name
	case site != nil && t.Owns(site):
		return site.Func
	}
	return t.Members[0].Name
}

// LastCalled returns the member that a story calls last, or else the first.
func (j *Job) LastCalled(args []value.Value) string {
	if at := slices.IndexFunc(j.Members, isFunc(j.storyWitness(args).Last())); at >= 0 {
		return j.Members[at].Name
	}
	return j.MemberFor(nil)
}

// endsElsewhere reports whether a story's last call is of a function that another unit
// answers for, and that this one calls only to set things up.
func (j *Job) endsElsewhere(args []value.Value) bool {
	if j.Operations == nil {
		return false
	}
	last := j.storyWitness(args).Last()
	return !slices.ContainsFunc(j.Members, isFunc(last)) && slices.ContainsFunc(j.shared.pkg.Funcs, isFunc(last))
}

func isFunc(called *types.Func) func(*load.Func) bool {
	return func(fn *load.Func) bool { return fn.Is(called) }
}
