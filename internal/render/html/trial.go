package html

import (
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
)

func outputs(calls []*modelreport.Call) (all points) {
	for i, call := range calls {
		if call != nil && call.Output != nil {
			all = append(all, point{float64(i + 1), *call.Output})
		}
	}
	return all
}

func evalItems(r *modelreport.Eval) (g gallery) {
	for i, sequence := range r.Sequences[:min(len(r.Sequences), maxSequences)] {
		var calls []*modelreport.Call
		for at := range sequence {
			calls = append(calls, &sequence[at])
		}
		if p, predicted := newCountPlot("call", "predicted output"), outputs(calls); len(predicted) > 0 {
			p.add(curve, fitted, predicted)
			p.add(dots, fitted, predicted)
			g.add("Predictions", fmt.Sprint("Sequence ", i+1), "Each call from reset.", p)
		}
	}
	return g
}

func testItems(r *modelreport.Test) (g gallery) {
	if len(r.Failures) > 0 {
		it := &item{Package: "System", Name: "Failures", Verdict: fmt.Sprint(len(r.Failures), " confirmed")}
		for _, f := range r.Failures {
			m := &mark{Text: fmt.Sprint("inputs ", f.Inputs), Verdict: f.Reason, Tone: bad}
			if f.Output != nil {
				m.Verdict = fmt.Sprintf("gives %s, which breaks %s", model.Short(*f.Output), r.Expect)
			}
			it.add(m)
		}
		g = append(g, it)
	}
	for _, stale := range r.Stale {
		g = append(g, &item{Package: "System", Name: stale.Name, Verdict: "changed", Tone: unsure, Notes: []string{stale.String()}})
	}
	if r.Validation != nil {
		g.validation(r.Validation)
	}
	for _, use := range r.Uses {
		p := newCountPlot("subdomain", "share of calls")
		var rates, hot []points
		var alone points
		for i, s := range use.Subdomains {
			bar := numberedBar(i+1, s.Rate)
			if alone = append(alone, point{float64(i + 1), s.Alone}); s.Hot {
				hot = append(hot, bar)
			} else {
				rates = append(rates, bar)
			}
		}
		if len(alone) > 0 {
			p.add(bars, fitted, rates...)
			p.add(bars, alarm, hot...)
			p.add(smallRings, ink, alone)
			g.add("Hit rates", use.Name, fmt.Sprintf("Bars are the rates in this system, and rings those of the component alone. %d are hit far more than the rest.", len(hot)), p)
		}
	}
	return g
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
		if p := newCountPlot("call", "output"); len(outputs(actual)) > 0 {
			p.add(curve, fitted, outputs(predicted))
			p.add(rings, measured, outputs(actual))
			g.add("Predicted against real", fmt.Sprint("Sequence ", i+1), "The line is predicted, and the rings are real.", p)
		}
	}
}
