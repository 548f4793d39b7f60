package paths

import (
	"fmt"
	"math"

	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

func (e explainer) parameters() (names []string, sources []bool) {
	names, sources = []string{}, []bool{}
	for i, shape := range e.job.Signature.Params {
		names, sources = append(names, formula.ParamName(e.job.Object, i)), append(sources, shape.Kind != value.String)
	}
	return names, sources
}

func (e explainer) domain(path partition.Row, asWritten bool, rows []*pin.Row) report.ExplainedPath {
	d := report.ExplainedPath{
		Domain: path.Domain, Computation: path.Computation.Text, Example: e.job.Executor.Witness(path.Args),
		Folded: path.Folded, OnlyNaN: path.OnlyNaN, AsWritten: asWritten, Borders: []report.PathBorder{}, Inside: e.points(path.Inside),
		Brief: path.Brief, Outcome: path.Outcome, Either: path.Either,
	}
	if asWritten {
		d.End = e.Position(path.End)
	}
	for _, w := range path.Ways {
		d.Ways = append(d.Ways, report.Way{Domain: w.Domain, Example: e.job.Executor.Witness(w.Args)})
	}
	for _, b := range path.Borders {
		held, counts := e.job.Chooser.Border(b.Site, rows)
		pinned := counts && held.Verdict == report.Pinned
		notes := append([]string{}, b.Notes...)
		if pinned && b.Error != nil && b.Error.Slide > 1 {
			notes = append(notes, whyPinned(held))
		}
		d.Borders = append(d.Borders, report.PathBorder{
			Position: held.Position, Text: b.Text, Closed: b.Closed, On: e.points(b.On), Off: e.points(b.Off), Extra: e.points(b.Extra),
			ShiftError: DescribeError(b.Error), Pinned: pinned, Notes: notes,
		})
	}
	return d
}

// whyPinned squares a pinned border with a shift error that lets it move.
func whyPinned(b report.Border) string {
	for _, shift := range b.Shifts {
		if shift.Result == report.Equivalent {
			return "is pinned, since the shift to " + shift.To + " alters no outcome"
		}
	}
	return "is pinned, which asks only that some point, on any path, catch its smallest shifts"
}

// DescribeError gives a shift error, which may be nil, in numbers and in words.
func DescribeError(e *partition.ShiftError) report.ShiftError {
	if e == nil {
		return report.ShiftError{}
	}
	volume, slide := report.Size(e.Volume), report.Size(e.Slide)
	words := fmt.Sprintf("could move by up to %v unnoticed", slide)
	switch {
	case math.IsInf(e.Slide, 1) && math.IsInf(e.Volume, 1):
		words = "could move without limit unnoticed"
	case math.IsInf(e.Slide, 1):
		words = "could move as far as its sides let it, unnoticed"
	case e.Tight:
		words += ", which passes no input"
	}
	if math.IsInf(e.Volume, 1) && !math.IsInf(e.Slide, 1) {
		words += ", or tilt without limit"
	}
	return report.ShiftError{Volume: &volume, Exact: e.Exact || math.IsInf(e.Volume, 1), Slide: &slide, Words: words}
}

func (e explainer) points(models []term.Model) []report.Point {
	points := []report.Point{}
	for _, model := range models {
		points = append(points, formula.Arguments(e.job.Object, e.job.Signature.Params, e.partition.Args(model)))
	}
	return points
}
