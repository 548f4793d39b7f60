package html

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
)

// A frame's margins, in the units of its view box.
const (
	leftMargin, sideMargin, topMargin, bottomMargin = 64.0, 28.0, 12.0, 48.0
	// digitWidth is about what one character of a tick's label takes.
	digitWidth = 7.0
)

type (
	point  = [2]float64
	points = []point
)

// frame is the axes of a map or a chart. It turns their values into the coordinates of its SVG.
type frame struct {
	Width, Height            float64
	Left, Right, Top, Bottom float64
	X, Y                     axis
}

type axis struct {
	report.MapAxis
	// from and to are where its ends are drawn.
	from, to float64
}

type tick struct {
	At    float64
	Label string
}

// newFrame returns the frame of a number line if y is nil. Heights then reach from 0 to 1.
func newFrame(width, height float64, x report.MapAxis, y *report.MapAxis) frame {
	f := frame{Width: width, Height: height, Left: sideMargin, Right: width - sideMargin, Top: topMargin, Bottom: height - bottomMargin}
	f.Y = axis{from: f.Bottom, to: f.Top}
	if y != nil {
		f.Y.MapAxis = *y
		f.Left = max(leftMargin, sideMargin+f.Y.labelWidth())
	}
	f.X = axis{x, f.Left, f.Right}
	return f
}

// Middle returns where the axis's name goes.
func (a axis) Middle() float64 { return (a.from + a.to) / 2 }

// Ticks returns some round values on the axis.
func (a axis) Ticks() (ticks []tick) {
	if !(a.Low < a.High) {
		return nil
	}
	step := math.Pow10(int(math.Floor(math.Log10((a.High - a.Low) / 8))))
	for _, factor := range []float64{2, 2.5, 2} {
		if (a.High-a.Low)/step > 8 {
			step *= factor
		}
	}
	if a.Whole {
		step = max(step, 1)
	}
	for n := range 10 {
		if value := (math.Ceil(a.Low/step) + float64(n)) * step; value <= a.High {
			ticks = append(ticks, tick{a.screen(value), strconv.FormatFloat(value, 'g', 10, 64)})
		}
	}
	return ticks
}

func (a axis) labelWidth() (widest float64) {
	for _, t := range a.Ticks() {
		widest = max(widest, digitWidth*float64(len(t.Label)))
	}
	return widest
}

func (a axis) screen(value float64) float64 {
	if a.Low < a.High {
		value = (value - a.Low) / (a.High - a.Low)
	}
	return tenths(a.from + (a.to-a.from)*value)
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

func (f *frame) screen(at point) point {
	return point{f.X.screen(at[0]), f.Y.screen(at[1])}
}

func (f *frame) screenAll(path points) points {
	placed := make(points, len(path))
	for i, at := range path {
		placed[i] = f.screen(at)
	}
	return placed
}

func (f *frame) outline(shape report.Shape) string {
	var d strings.Builder
	for _, ring := range shape {
		d.WriteString(pathData(f.screenAll(ring)) + "Z")
	}
	return d.String()
}

func pathData(path points) string {
	var d strings.Builder
	for i, at := range path {
		fmt.Fprintf(&d, "%c%v %v", "ML"[min(i, 1)], at[0], at[1])
	}
	return d.String()
}
