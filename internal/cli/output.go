package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/render/html"
	"github.com/fencepost-go/fencepost/internal/render/sarif"
	"github.com/fencepost-go/fencepost/internal/render/text"
	"github.com/fencepost-go/fencepost/internal/report"
)

// outputFlags say how to show a result, whether it is fresh or merged.
type outputFlags struct {
	json, markdown, verbose bool
	sarif                   string
	html                    htmlFlag
	// isNarrow says that the user has picked the functions.
	isNarrow bool
}

func (f *outputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	flags.StringVar(&f.sarif, "sarif", "", "also write the findings to `FILE` as SARIF, for code scanning and editors")
	f.html.register(cmd)
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "say more")
}

// validate finds, before any work is done, what would keep the result from being shown.
func (f *outputFlags) validate(cmd *cobra.Command) error {
	if f.markdown && f.json {
		return errors.New("--markdown and --json both print the result: give one")
	}
	if f.sarif != "" && filepath.Clean(f.sarif) == filepath.Clean(string(f.html)) {
		return errors.New("--sarif and --html name the same file: give each its own")
	}
	return cmp.Or(checkOutput(cmd, "sarif", f.sarif, sarif.IsOwn), f.html.validate(cmd))
}

// checkOutput checks a flag that names a file to write. IsOwn tells a report that the flag wrote.
func checkOutput(cmd *cobra.Command, flag, path string, isOwn func(content []byte) bool) error {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	// Where the name is left out, the flag takes the next word for it.
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() || strings.HasPrefix(path, "-") ||
		strings.HasSuffix(path, "...") || strings.HasSuffix(path, ".go") {
		return fmt.Errorf("--%s %s: give the name of a file to write, such as fencepost.%[1]s", flag, path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--%s %s: there is no folder %s", flag, path, filepath.Dir(path))
	}
	return checkReplaceable(flag, path, "a report that --"+flag+" wrote", isOwn)
}

// checkReplaceable refuses a file that holds anything but an earlier output of the same kind.
func checkReplaceable(flag, path, kind string, isOwn func(content []byte) bool) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // There is nothing to lose.
	}
	if content, err := model.ReadText(path); err != nil || !isOwn(content) {
		return fmt.Errorf("--%s %s: that file is not %s, so it is left alone: remove it, or choose another", flag, path, kind)
	}
	return nil
}

// stream returns where the text of a result goes.
func (f *outputFlags) stream(cmd *cobra.Command, style report.Style) *text.Stream {
	style.Detailed = style.Detailed || f.verbose
	return text.NewStream(cmd.OutOrStdout(), text.Style{Style: style, Verbose: f.verbose, Narrow: f.isNarrow})
}

// print shows a result in each form that was asked for, and returns the error that gives its exit code.
func (f *outputFlags) print(cmd *cobra.Command, stream *text.Stream, result report.Analysis) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	switch diff, isDiff := result.(*report.Diff); {
	case f.markdown && !isDiff:
		return errors.New("--markdown is only for the results of diff")
	case f.markdown:
		err = text.WriteMarkdown(cmd.OutOrStdout(), diff)
	case f.json:
		err = report.WriteJSON(cmd.OutOrStdout(), result)
	default:
		err = stream.End(result)
	}
	if f.sarif != "" {
		err = cmp.Or(err, writeSARIF(cmd, f.sarif, result, dir))
	}
	page := func(w io.Writer) error { return html.Write(w, result, dir) }
	if err == nil {
		err = f.html.write(page)
	}
	return cmp.Or(err, verdict(cmd.Context(), result))
}

// verdict returns nil for a result that calls for exit code 0.
func verdict(ctx context.Context, result report.Analysis) error {
	switch unfinished := result.Made().Unfinished; {
	case ctx.Err() != nil || unfinished != nil && unfinished.Is(reason.Interrupted):
		return errInterrupted
	case len(result.Made().NotDone) > 0:
		return fmt.Errorf("could not do %s", reason.Count(len(result.Made().NotDone), "package"))
	case result.Found():
		return errFound
	case unfinished != nil && report.IsGate(result):
		return fmt.Errorf("--budget ran out before %s had looked at everything", result.Made().Command)
	}
	return ownFault(result)
}

func ownFault(result report.Analysis) error {
	failed := slices.DeleteFunc(result.Entries(), func(e report.Entry) bool { return e.Status != report.Error })
	if len(failed) == 0 {
		return nil
	}
	why, _, _ := strings.Cut(failed[0].Reason.Text(), "\n")
	return fmt.Errorf("could not analyse %s; %s: %s", reason.Count(len(failed), "function"), failed[0].Name, why)
}

func writeSARIF(cmd *cobra.Command, path string, result report.Analysis, dir string) error {
	var content bytes.Buffer
	release, _, _ := strings.Cut(cmd.Root().Version, ",")
	if err := sarif.Write(&content, result, sarif.Options{Dir: dir, Version: release, Warn: newProgress(os.Stderr).Warn}); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}
