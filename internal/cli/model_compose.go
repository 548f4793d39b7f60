package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

type composeFlags struct {
	modelOutput
	out string
}

func newModelCompose() *cobra.Command {
	var f composeFlags
	cmd := &cobra.Command{
		Use:   "compose SYSTEM",
		Short: "Calculate a system's own model from those of its components",
		Long: `Compose calculates a system's output, next state and run time, piece by piece,
without running anything. It reports the system's jumps, and the inputs for which
a value leaves a component's measured range or a loop does not end.`,
		Example: "  fencepost model compose system.yaml --out system.json",
		Args:    oneFile("system file"),
		RunE:    f.run,
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.out, "out", "", "write the model to `FILE`")
	return cmd
}

func (f *composeFlags) run(cmd *cobra.Command, args []string) error {
	s, err := system.Load(args[0])
	if err == nil && f.out != "" {
		err = checkOut(f.out)
	}
	if err != nil {
		return err
	}
	if target, err := os.Stat(f.out); err == nil {
		for _, c := range s.Components {
			if info, err := os.Stat(c.Path); err == nil && os.SameFile(info, target) {
				return fmt.Errorf("--out %s: that is the model of the component %s", f.out, c.Name)
			}
		}
	}
	m, err := s.Compose(cmd.Context(), system.MaxPieces)
	if errors.Is(err, system.ErrTooLarge) {
		return fmt.Errorf("%w\nEval and test still work on %s", err, args[0])
	} else if err != nil {
		return err
	}
	result := modelreport.NewModel(m, f.out)
	if result.Wrote = f.out != ""; result.Wrote {
		if err := m.Save(f.out); err != nil {
			return err
		}
	}
	return f.print(cmd, result)
}
