package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// recall notes the premises of a search that is prepared. It gives it an earlier audit's findings,
// and reports that it has, if no edit bears on those.
func (a *packageAudit) recall(ctx context.Context, t *search) bool {
	parts := cache.PartsOf(ctx)
	if parts == nil || a.Pictures {
		return false
	}
	if a.premisesOf == nil {
		a.premisesOf = pin.Premises(a.Scope, a.pkg)
	}
	var members reach.Set
	for _, fn := range t.Unit.Members() {
		members.Add(fn.File.Path, fn.Decl.Name.Name)
	}
	t.premises = a.premisesOf(t.Target) + a.role(t) + parts.Version(&members)
	found := cache.Recall[findings](ctx, parts, t.premises)
	// An edit elsewhere can lead the tests down other paths.
	if found == nil || slices.ContainsFunc(found.Routes, func(r route) bool { return a.isUnentered(t.Name, r) != (r.Unentered != nil) }) {
		return false
	}
	t.found, t.isRecalled = found, true
	return true
}

// role spells out the premises that a search has from the measurement, and from the other searches.
func (a *packageAudit) role(t *search) string {
	var role strings.Builder
	fmt.Fprintln(&role, t.Unit.Geometric(), t.offers, t.hasCaller, len(t.subjects), len(t.calls))
	for _, site := range t.Sites {
		fmt.Fprintln(&role, a.siteNames[site.ID])
	}
	for _, shift := range t.wanted {
		fmt.Fprintln(&role, a.nameOf(shift))
	}
	for _, helper := range t.helpers {
		fmt.Fprintln(&role, helper.Name, helper.Runnable(), helper.Unit.Geometric())
	}
	return role.String()
}

// remember sets a search's findings aside for the next audit.
func (a *packageAudit) remember(ctx context.Context, t *search) error {
	if t.premises == "" || t.Ran == nil {
		return nil
	}
	return cache.Keep(cache.PartsOf(ctx), t.premises, t.Ran, t.found)
}
