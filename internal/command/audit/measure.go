package audit

import (
	"context"
	"fmt"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/native/suite"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// keptHistory is the runs of the last audit, with the version that each function then had.
type keptHistory struct {
	suite.History
	Versions []string
}

// measure runs the tests under each shift, but for the runs that the cache holds and no edit bears on.
func (a *packageAudit) measure(ctx context.Context) (err error) {
	request := suite.Request{
		Package: a.pkg, Tags: a.Tags, TestFlags: a.TestFlags, Network: a.Network, Slack: true,
		Scratch: a.Scratch, Cores: a.Cores, Warn: a.Progress.Warn,
	}
	for _, s := range a.subjects {
		request.Mutants = append(request.Mutants, pin.ShiftsOf(s.borders)...)
	}
	parts := cache.TestPartsOf(ctx)
	// A function that never runs still has a say in the order of initialisers, by what it names.
	premises := ""
	if parts != nil && !a.pkg.Cgo {
		premises, request.Earlier = fmt.Sprint(a.pkg.Info.InitOrder), &suite.History{}
		if kept := cache.Recall[keptHistory](ctx, parts, premises); kept != nil {
			kept.Forget(func(i int) bool { return versionOf(parts, kept.Funcs[i]) != kept.Versions[i] })
			request.Earlier = &kept.History
		}
	}
	if a.measured, err = suite.Run(ctx, request); err != nil || a.measured.History == nil {
		return err
	}
	kept := &keptHistory{History: *a.measured.History}
	for _, fn := range kept.Funcs {
		kept.Versions = append(kept.Versions, versionOf(parts, fn))
	}
	parts.Recount(a.measured.Recalled, len(kept.Runs))
	return cache.Keep(parts, premises, &reach.Set{}, kept)
}

func versionOf(parts *cache.Parts, fn instrument.Func) string {
	var one reach.Set
	one.Add(fn.File, fn.Name)
	return parts.Version(&one)
}
