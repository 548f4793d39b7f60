package html

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"
	plotdraw "gonum.org/v1/plot/vg/draw"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
)

func outputs(calls []*modelreport.Call) (points plotter.XYs) {
	for i, call := range calls {
		if call != nil && call.Output != nil {
			points = append(points, plotter.XY{X: float64(i + 1), Y: *call.Output})
		}
	}
	return points
}

func evalItems(r *modelreport.Eval) ([]*item, error) {
	var g gallery
	for i, sequence := range r.Sequences[:min(len(r.Sequences), maxSequences)] {
		var calls []*modelreport.Call
		for at := range sequence {
			calls = append(calls, &sequence[at])
		}
		if p, points := newPlot("call", "predicted output"), outputs(calls); len(points) > 0 {
			p.Add(newLine(points, first), newDots(points, first, plotdraw.CircleGlyph{}, 2))
			g.add("Predictions", fmt.Sprint("Sequence ", i+1), "Each call from reset.", p)
		}
	}
	return g.items, g.err
}

func testItems(r *modelreport.Test) ([]*item, error) {
	var g gallery
	if len(r.Failures) > 0 {
		it := &item{Package: "System", Name: "Failures", Verdict: fmt.Sprint(len(r.Failures), " confirmed")}
		for _, f := range r.Failures {
			m := &mark{Text: fmt.Sprint("inputs ", f.Inputs), Verdict: f.Reason, Tone: bad}
			if f.Output != nil {
				m.Verdict = fmt.Sprintf("gives %s, which breaks %s", model.Short(*f.Output), r.Expect)
			}
			it.add(m)
		}
		g.items = append(g.items, it)
	}
	for _, stale := range r.Stale {
		g.items = append(g.items, &item{Package: "System", Name: stale.Name, Verdict: "changed", Tone: unsure, Notes: []string{stale.String()}})
	}
	if r.Validation != nil {
		g.validation(r.Validation)
	}
	for _, use := range r.Uses {
		p := newPlot("subdomain", "share of calls")
		var rates, hot []plotter.HistogramBin
		var alone plotter.XYs
		for i, s := range use.Subdomains {
			bin := plotter.HistogramBin{Min: float64(i) + 0.6, Max: float64(i) + 1.4, Weight: s.Rate}
			if alone = append(alone, plotter.XY{X: float64(i + 1), Y: s.Alone}); s.Hot {
				hot = append(hot, bin)
			} else {
				rates = append(rates, bin)
			}
		}
		if len(alone) > 0 {
			p.Add(newBars(rates, first), newBars(hot, alarm), newDots(alone, ink, plotdraw.RingGlyph{}, 1.5))
			g.add("Hit rates", use.Name, fmt.Sprintf("Bars are the rates in this system, and rings those of the component alone. %d are hit far more than the rest.", len(hot)), p)
		}
	}
	return g.items, g.err
}

func (g *gallery) validation(v *modelreport.Validation) {
	sequences := v.Sequences
	// Without state each call is a sequence of its own.
	if len(v.State) == 0 && len(sequences) > 0 {
		all := slices.Concat(sequences...)
		sequences = [][]modelreport.Pair{all[:min(len(all), 60)]}
	}
	for i, sequence := range sequences[:min(len(sequences), maxSequences)] {
		var actual, predicted []*modelreport.Call
		for at := range sequence {
			actual, predicted = append(actual, &sequence[at].Real), append(predicted, sequence[at].Predicted)
		}
		if p := newPlot("call", "output"); len(outputs(actual)) > 0 {
			p.Add(newLine(outputs(predicted), first), newDots(outputs(actual), second, plotdraw.RingGlyph{}, 3))
			g.add("Predicted against real", fmt.Sprint("Sequence ", i+1), "The line is predicted, and the rings are real.", p)
		}
	}
}
