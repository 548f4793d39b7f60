package cli

import (
	"bytes"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/render/html"
)

// htmlFlag is the file that --html names.
type htmlFlag string

func (f *htmlFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "html", "", "also write the result to `FILE`, as a page with pictures")
}

func (f *htmlFlag) validate(cmd *cobra.Command) error {
	return checkOutput(cmd, "html", string(*f), html.IsOwn)
}

func (f *htmlFlag) write(render func(io.Writer) error) error {
	if *f == "" {
		return nil
	}
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	return os.WriteFile(string(*f), content.Bytes(), 0o666)
}
