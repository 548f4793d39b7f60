package paths

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/formula"
	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/partition"
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/term"
	"github.com/fencepost-go/fencepost/internal/value"
)

func (e explainer) parameters() (names []string, sources []bool) {
	names, sources = []string{}, []bool{}
	for i, shape := range e.job.Signature.Params {
		names, sources = append(names, formula.ParamName(e.job.Object, i)), append(sources, shape.Kind != value.String)
	}
	return names, sources
}

func (e explainer) domain(path partition.Tested, rows []*pin.Row) report.Domain {
	d := report.Domain{
		Domain: path.Domain, Computation: path.Computation.Text, Example: e.job.Witness(e.partition.Args(path.Example)),
		Folded: path.Folded, OnlyNaN: path.OnlyNaN, AsWritten: path.AsWritten, Borders: []report.Edge{}, Inside: e.points(path.Inside),
	}
	for _, b := range path.Borders {
		held, counts := e.job.Border(b.Site, rows)
		d.Borders = append(d.Borders, report.Edge{
			Position: held.Position, Text: b.Text, Closed: b.Closed, On: e.points(b.On), Off: e.points(b.Off), Extra: e.points(b.Extra),
			ShiftError: DescribeError(b.Error), Pinned: counts && held.Verdict == report.Pinned, Notes: append([]string{}, b.Notes...),
		})
	}
	return d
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
	points, params := []report.Point{}, input.Params(e.job.Object)
	for _, model := range models {
		point := report.Point{}
		for i, arg := range e.partition.Args(model) {
			shape := &e.job.Signature.Params[i]
			text := plain(shape, arg)
			if text == nil {
				text, _ = json.Marshal(literal.Describe(e.job.Object.Pkg(), params[i].Type(), shape, arg))
			}
			point[formula.ParamName(e.job.Object, i)] = text
		}
		points = append(points, point)
	}
	return points
}

// plain returns a value as JSON, or nil where JSON has no such value.
func plain(shape *value.Shape, v value.Value) (text json.RawMessage) {
	switch {
	case shape.Kind == value.Bool:
		return strconv.AppendBool(nil, v.Bits != 0)
	case shape.Kind == value.Int:
		return strconv.AppendInt(nil, int64(v.Bits), 10)
	case shape.Kind == value.Uint:
		return strconv.AppendUint(nil, v.Bits, 10)
	case shape.Kind == value.Float && shape.Bits == 32:
		text, _ = json.Marshal(float32(v.Float64()))
	case shape.Kind == value.Float:
		text, _ = json.Marshal(v.Float64())
	case shape.Kind == value.String && utf8.ValidString(v.Text):
		text, _ = json.Marshal(v.Text)
	}
	return text
}
