package cli

import (
	"bytes"
	"os"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/render/html"
	"github.com/fencepost-go/fencepost/internal/report"
)

// pageFlag is the file that --html names.
type pageFlag string

func (f *pageFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "html", "", "also write the result to `FILE`, as a page with pictures")
}

func (f *pageFlag) validate(cmd *cobra.Command) error {
	return checkOutput(cmd, "html", string(*f), html.IsOwn)
}

func (f *pageFlag) write(result report.Report) error {
	if *f == "" {
		return nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := html.Write(&content, result, dir); err != nil {
		return err
	}
	return os.WriteFile(string(*f), content.Bytes(), 0o666)
}
