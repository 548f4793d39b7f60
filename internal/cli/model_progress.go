package cli

import (
	"fmt"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// newRunProgress returns a bar that counts runs towards their cap.
func newRunProgress(file *os.File, most int) *progress {
	p := newProgress(file)
	if term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		p.display = mpb.New(mpb.WithOutput(file), mpb.WithWidth(40))
		p.bar = p.display.AddBar(int64(most)+1, mpb.AppendDecorators(decor.Any(func(s decor.Statistics) string {
			return fmt.Sprintf("%d runs, of at most %d", s.Current, most)
		})))
		p.warnings = p.display
	}
	return p
}
