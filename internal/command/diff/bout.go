package diff

import (
	"context"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// bout is a comparison under way.
type bout struct {
	*duel
	compare.Pair
	jobs []*pin.Job
}

// fight calls work with the versions of a unit. The entry has a status only if that went wrong.
func (a *arena) fight(ctx context.Context, u unitKey, work func(ctx context.Context, b *bout) error) report.Entry {
	a.open.Do(func() { a.prepare(ctx) })
	b := &bout{duel: a.duels[u]}
	if b.duel == nil {
		return report.Entry{Status: report.Skipped, Reason: reason.NoSuchInstance}
	} else if b.fit == nil {
		return b.obstacle
	}
	var (
		entry report.Entry
		use   func(ctx context.Context, side int)
	)
	use = func(ctx context.Context, side int) {
		if side == len(a.builds) {
			a.seat(b)
			if err := work(ctx, b); err != nil && ctx.Err() == nil {
				entry.Stop(report.Error, reason.Fault.Of(err.Error()))
			}
			return
		}
		if own := a.builds[side].Use(ctx, b.targets[side], func(j *pin.Job) {
			b.jobs = append(b.jobs, j)
			use(j.Context(), side+1)
		}); own.Status != "" {
			entry = own
		}
	}
	use(ctx, 0)
	return entry
}

func (a *arena) seat(b *bout) {
	var versions []*compare.Version
	for _, j := range b.jobs {
		versions = append(versions, &compare.Version{
			Target: j.Explorer.Symbolic(), Object: j.Object, Body: j.Body(), Unit: j.Unit,
			Natively: j.Executor.Natively, Leads: j.Leads, Hints: j.Explorer.Hints,
		})
	}
	b.Pair = compare.Pair{Old: versions[impact.Old], New: versions[impact.New], Fit: b.fit}
	if a.reference != nil {
		b.Judged = impact.New
	}
	if len(versions) > int(rest) {
		if whole, err := a.fit(b.targets, rest); err == nil && whole.IsPlain() && b.fit.IsPlain() {
			b.Rest = versions[rest]
		}
	}
}
