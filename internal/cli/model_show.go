package cli

import (
	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
)

func newModelShow() *cobra.Command {
	var out modelOutput
	cmd := &cobra.Command{
		Use:   "show MODEL",
		Short: "Print a model as a table, and mark its worst subdomains",
		Args:  oneFile("model file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := model.Load(args[0])
			if err != nil {
				return err
			}
			result := modelreport.NewModel(m, args[0])
			result.Table = true
			return out.print(cmd, result)
		},
	}
	out.register(cmd)
	return cmd
}
