package pin

import (
	"go/token"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

func (t *Target) member(name string) *load.Func {
	members := t.Unit.Members()
	if at := slices.IndexFunc(members, func(fn *load.Func) bool { return fn.Name == name }); at >= 0 {
		return members[at]
	}
	return nil
}

// Owns reports whether a site is the target's own, and not one that it adopted.
func (t *Target) Owns(site *border.Site) bool { return t.member(site.Func) != nil }

// MemberFor returns the function under which a site is reported.
func (t *Target) MemberFor(site *border.Site) string {
	if site != nil && t.Owns(site) {
		return site.Func
	}
	return t.Unit.Members()[0].Name
}

// MemberOf returns the function that a row is there for.
func (t *Target) MemberOf(r *Row) string {
	if r.site >= 0 && int(r.site) < len(t.pkg.Sites.Sites) {
		return t.MemberFor(t.site(r.site))
	}
	return t.MemberFor(nil)
}

func (t *Target) site(id border.ID) *border.Site { return &t.pkg.Sites.Sites[id] }

// hasSides reports whether a site is one of the conditions of the function's own paths.
func (t *Target) hasSides(site *border.Site) bool { return t.Owns(site) && site.Form.Decides() }

// helpers returns the function and those of its package that it can call, nearest first.
func (t *Target) helpers() []*load.Func {
	var helpers []*load.Func
	for _, name := range t.summary.Helpers {
		if at := slices.IndexFunc(t.pkg.Funcs, func(fn *load.Func) bool { return fn.Name == name }); at >= 0 {
			helpers = append(helpers, t.pkg.Funcs[at])
		}
	}
	return helpers
}

// holder returns the name of the function whose source holds a position, or "".
func (t *Target) holder(pos token.Pos) string {
	for _, fn := range t.pkg.Funcs {
		if fn.Decl.Pos() <= pos && pos < fn.Decl.End() {
			return fn.Name
		}
	}
	return ""
}
