package diff

import (
	"context"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// comparison is a pairing with its jobs, while it is being compared.
type comparison struct {
	*pairing
	compare.Pair
	jobs []*pin.Job
}

// use calls work with the versions of a unit. The entry has a status only if that went wrong.
func (v *versions) use(ctx context.Context, u unitKey, work func(ctx context.Context, run *comparison) error) report.Entry {
	v.open.Do(func() { v.prepare(ctx) })
	run := &comparison{pairing: v.pairings[u]}
	if run.pairing == nil {
		return report.Entry{Status: report.Skipped, Reason: reason.NoSuchInstance}
	} else if run.mapping == nil {
		return run.obstacle
	}
	var (
		entry report.Entry
		use   func(ctx context.Context, side int)
	)
	use = func(ctx context.Context, side int) {
		if side == len(v.builds) {
			v.pair(run)
			if err := work(ctx, run); err != nil && ctx.Err() == nil {
				entry.Stop(report.Error, reason.Fault.Of(err.Error()))
			}
			return
		}
		if own := v.builds[side].Use(ctx, run.targets[side], func(j *pin.Job) {
			run.jobs = append(run.jobs, j)
			use(j.Context(), side+1)
		}); own.Status != "" {
			entry = own
		}
	}
	use(ctx, 0)
	return entry
}

func (v *versions) pair(run *comparison) {
	var sides []*compare.Version
	for _, j := range run.jobs {
		sides = append(sides, &compare.Version{
			Target: j.Explorer.Symbolic(), Object: j.Object, Body: j.Body(), Unit: j.Unit,
			Natively: j.Executor.Natively, BorderInputs: j.BorderInputs, Hints: j.Explorer.Hints,
		})
	}
	run.Pair = compare.Pair{Old: sides[impact.Old], New: sides[impact.New], Mapping: run.mapping}
	if v.reference != nil {
		run.Judged = impact.New
	}
	if len(sides) > int(rest) {
		if whole, err := v.mapping(run.targets, rest); err == nil && whole.IsPlain() && run.mapping.IsPlain() {
			run.Rest = sides[rest]
		}
	}
}
