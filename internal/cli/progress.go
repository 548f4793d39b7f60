package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// progress shows warnings, and on a terminal a bar below them.
type progress struct {
	file *os.File
	// warnings is the file, or while the bar is shown the space above it.
	warnings io.Writer
	display  *mpb.Progress
	bar      *mpb.Bar
}

func newProgress(file *os.File) *progress { return &progress{file: file, warnings: file} }

// Start implements scope.Progress.
func (p *progress) Start(functions int) {
	if functions == 0 || !term.IsTerminal(int(p.file.Fd())) || os.Getenv("TERM") == "dumb" {
		return
	}
	p.display = mpb.New(mpb.WithOutput(p.file), mpb.WithWidth(40))
	// The step that is never taken keeps the bar up while the tests are checked.
	p.bar = p.display.AddBar(int64(functions)+1, mpb.AppendDecorators(decor.Any(func(s decor.Statistics) string {
		return fmt.Sprintf("%d/%d functions", s.Current, functions)
	})))
	p.warnings = p.display
}

// Done implements scope.Progress.
func (p *progress) Done() {
	if p.bar != nil {
		p.bar.Increment()
	}
}

// Warn implements scope.Progress.
func (p *progress) Warn(message string) { _, _ = fmt.Fprintln(p.warnings, "fencepost:", message) }

func (p *progress) finish() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.display.Wait()
		p.warnings = p.file
	}
}
