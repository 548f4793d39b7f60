package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/gen"
)

// strategyFlags say how points are chosen.
type strategyFlags struct {
	name string
}

func (f *strategyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "strategy", "lean", "how to choose rows: lean")
}

func (f *strategyFlags) parse() (gen.Strategy, error) {
	if f.name != "lean" {
		return gen.Strategy{}, fmt.Errorf("--strategy %s: must be lean", f.name)
	}
	return gen.Strategy{Name: f.name}, nil
}
