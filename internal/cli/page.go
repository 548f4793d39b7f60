package cli

import (
	"bytes"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/render/html"
)

// pageFlag is the file that --html names.
type pageFlag string

func (f *pageFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "html", "", "also write the result to `FILE`, as a page with pictures")
}

func (f *pageFlag) validate(cmd *cobra.Command) error {
	return checkOutput(cmd, "html", string(*f), html.IsOwn)
}

func (f *pageFlag) write(render func(io.Writer) error) error {
	if *f == "" {
		return nil
	}
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	return os.WriteFile(string(*f), content.Bytes(), 0o666)
}
