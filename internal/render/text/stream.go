package text

import (
	"io"

	"github.com/fencepost-go/fencepost/internal/report"
)

// Stream writes the result of a run as its packages are done.
type Stream struct {
	w     io.Writer
	style Style
}

// NewStream returns a stream that has written nothing.
func NewStream(w io.Writer, style Style) *Stream { return &Stream{w: w, style: style} }

// Part takes the result of the next packages. What it does not write is left to End.
func (s *Stream) Part(report.Analysis) error { return nil }

// End writes what is left of the whole result.
func (s *Stream) End(whole report.Analysis) error { return Write(s.w, whole, s.style) }
