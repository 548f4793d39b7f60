package cli

import "github.com/spf13/cobra"

func newModel() *cobra.Command {
	return &cobra.Command{Use: "model", Hidden: true}
}
