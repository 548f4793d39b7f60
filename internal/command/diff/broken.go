package diff

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// loadOld loads the old version. A package that is broken in either is left out of both.
func (r *session) loadOld(ctx context.Context) (err error) {
	r.LeaveOut(r.Plan.LeaveOut(r.Prog.Broken))
	for len(r.Plan.Old) > 0 {
		if r.old, err = r.load(ctx, r.Plan.Overlay); err == nil {
			return nil
		}
		failure, isBroken := errors.AsType[*load.BrokenError](err)
		if !isBroken || ctx.Err() != nil {
			return fmt.Errorf("%s: the base does not load:\n%w", r.Base, err)
		}
		broken := slices.Clone(failure.Packages)
		for i := range broken {
			broken[i].Reason = reason.BrokenInBase.Because(broken[i].Reason)
		}
		r.LeaveOut(append(broken, r.Plan.LeaveOut(broken)...))
		r.Prog.Packages = slices.DeleteFunc(r.Prog.Packages, func(pkg *load.Package) bool { return !slices.Contains(r.Plan.New, pkg.Dir) })
	}
	return nil
}
