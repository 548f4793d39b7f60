package diff

import (
	"context"
	"errors"
	"reflect"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// picture draws the two versions side by side, if they take and give values of the same shapes.
func (run *comparison) picture(ctx context.Context, differences []*compare.Difference) (*report.Picture, error) {
	if !run.New.Unit.Geometric() || !reflect.DeepEqual(run.Old.Signature.Params, run.New.Signature.Params) || !reflect.DeepEqual(run.Old.Signature.Results, run.New.Signature.Results) {
		return nil, nil
	}
	find := func(v *compare.Version) *partition.Partition {
		native := func(args []value.Value) value.Outcome { return v.Natively(args).Outcome }
		return partition.Find(ctx, partition.Subject{Target: v.Target, Object: v.Object, Native: native}, pin.DefaultRounds)
	}
	var witnesses [][]value.Value
	for _, d := range differences {
		witnesses = append(witnesses, d.Args[impact.New])
	}
	old, now := find(run.Old), find(run.New)
	return partition.Contrast(old, now, witnesses), errors.Join(old.Close(), now.Close())
}
