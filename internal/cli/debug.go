package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/debuglog"
)

// debugFlags are for those who work on fencepost.
type debugFlags struct {
	topics []string
}

func (f *debugFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.topics, "debug", nil, "print each function's `TOPICS` on standard error: time, paths, queries")
}

// needsSearch reports whether a cached result would leave a topic with nothing to print.
func (f *debugFlags) needsSearch() bool {
	return slices.ContainsFunc(f.topics, func(name string) bool { return debuglog.Topic(name) != debuglog.Time })
}

// start returns the context of a run, and what ends its log.
func (f *debugFlags) start(ctx context.Context, print func(string)) (_ context.Context, end func(), err error) {
	var topics []debuglog.Topic
	for _, name := range f.topics {
		if topics = append(topics, debuglog.Topic(name)); !slices.Contains(debuglog.Topics, debuglog.Topic(name)) {
			return nil, nil, fmt.Errorf("--debug %s: must be time, paths or queries, or several with commas", name)
		}
	}
	if topics != nil {
		ctx = debuglog.To(ctx, topics, print)
	}
	ctx, end = debuglog.Task(ctx, "the run")
	return ctx, end, nil
}
