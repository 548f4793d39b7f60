package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// progress shows warnings, and on a terminal a bar below them.
type progress struct {
	file *os.File

	mu sync.Mutex
	// warnings is the file, or while the bar is shown the space above it.
	warnings io.Writer
	display  *mpb.Progress
	bar      *mpb.Bar
	// functions counts those of the packages that have started.
	expected, started, functions, done int
	isFinished                         bool
}

func newProgress(file *os.File) *progress { return &progress{file: file, warnings: file} }

// newRunProgress returns a bar that counts runs towards their cap.
func newRunProgress(file *os.File, most int) *progress {
	p := newProgress(file)
	if p.isOnTerminal() {
		p.showBar(most+1, fmt.Sprintf("runs, of at most %d", most))
	}
	return p
}

func (p *progress) isOnTerminal() bool {
	return term.IsTerminal(int(p.file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (p *progress) showBar(total int, unit string) {
	p.display = mpb.New(mpb.WithOutput(p.file), mpb.WithWidth(40))
	label := decor.Any(func(s decor.Statistics) string { return fmt.Sprint(s.Current, " ", unit) })
	p.bar, p.warnings = p.display.AddBar(int64(total), mpb.AppendDecorators(label)), p.display
}

// Expect implements scope.Progress.
func (p *progress) Expect(packages int) { p.expected = packages }

// Start implements scope.Progress.
func (p *progress) Start(functions int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started, p.functions = p.started+1, p.functions+functions
	p.update()
}

// update shows the count of functions.
func (p *progress) update() {
	if p.functions == 0 || p.isFinished || !p.isOnTerminal() {
		return
	}
	if p.bar == nil {
		p.showBar(0, "functions done")
	}
	// The packages to come are taken to be like those so far. The step that is never taken
	// leaves room for checking the tests.
	p.bar.SetTotal(int64(p.functions*max(p.expected, p.started)/p.started)+1, false)
	p.bar.SetCurrent(int64(p.done))
}

// Done implements scope.Progress.
func (p *progress) Done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done++; p.bar != nil {
		p.bar.Increment()
	}
}

// Warn implements scope.Progress.
func (p *progress) Warn(message string) { p.println("fencepost: " + message) }

func (p *progress) println(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, _ = fmt.Fprintln(p.warnings, text)
}

// without takes the bar away while something else is written to the terminal.
func (p *progress) without(write func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hideBar()
	write()
	p.update()
}

func (p *progress) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isFinished = true
	p.hideBar()
}

func (p *progress) hideBar() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.display.Wait()
		p.bar, p.warnings = nil, p.file
	}
}
