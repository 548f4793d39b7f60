package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/debuglog"
)

// debugFlags are for those who work on fencepost.
type debugFlags struct {
	topics  []string
	profile string
}

func (f *debugFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.topics, "debug", nil, "print each function's `TOPICS` on standard error: time, paths, queries")
	flags.StringVar(&f.profile, "cpuprofile", "", "write a profile of fencepost itself to a new `FILE`")
	cobra.CheckErr(flags.MarkHidden("cpuprofile"))
}

// needsSearch reports whether a cached result would leave a topic with nothing to print.
func (f *debugFlags) needsSearch() bool {
	return slices.ContainsFunc(f.topics, func(name string) bool { return debuglog.Topic(name) != debuglog.Time })
}

// start returns the context of a run, and what ends its log and its profile.
func (f *debugFlags) start(ctx context.Context, print func(string)) (_ context.Context, end func() error, err error) {
	var topics []debuglog.Topic
	for _, name := range f.topics {
		if topics = append(topics, debuglog.Topic(name)); !slices.Contains(debuglog.Topics, debuglog.Topic(name)) {
			return nil, nil, fmt.Errorf("--debug %s: must be time, paths or queries, or several with commas", name)
		}
	}
	if topics != nil {
		ctx = debuglog.To(ctx, topics, print)
	}
	ctx, endTask := debuglog.Task(ctx, "the run")
	if f.profile == "" {
		return ctx, func() error { endTask(); return nil }, nil
	}
	file, err := os.OpenFile(f.profile, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return nil, nil, fmt.Errorf("--cpuprofile: %w", err)
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return ctx, func() error {
		endTask()
		pprof.StopCPUProfile()
		return file.Close()
	}, nil
}
