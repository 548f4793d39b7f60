package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/reason"
)

func (p *printer) trial(r *modelreport.Test) {
	p.hits(r)
	p.unreached(r)
	p.modelProblems("No prediction", r.Problems)
	p.usage(r)
	p.validation(r)
	p.failures(r)
	p.paragraph()
	verdict := good.Render("No failure confirmed")
	if len(r.Failures) > 0 {
		verdict = bad.Render(reason.Count(len(r.Failures), "failure") + " confirmed")
	}
	within := reason.Count(r.Subdomains, "subdomain")
	if r.Sequences > 0 {
		within = reason.Count(r.Sequences, "sequence")
	}
	p.line("%s. Judged %s in %s on the tables, found %s in doubt, and made %s.",
		verdict, reason.Count(r.Points, "call"), within, reason.Count(r.Suspects, "subdomain"), reason.Count(r.RealRuns, "real run"))
	for _, stale := range r.Stale {
		p.line("%s", warning.Render(stale.String()))
	}
	if r.Expect == "" {
		p.line("With no expect, only a call with no output counts as a failure.")
	}
	if r.Unrun > 0 {
		p.line("%s", warning.Render(fmt.Sprintf("The runs ran out with %s still in doubt: raise --max-runs.", reason.Count(r.Unrun, "subdomain"))))
	}
	if len(r.Updated) > 0 {
		p.line("Refined %s, after %s.", strings.Join(r.Updated, ", "), reason.Count(r.FalsePredictions, "false prediction"))
	} else if r.FalsePredictions > 0 && r.Corrections > 0 {
		p.line("Refined the tables after %s. --update keeps that in their files.", reason.Count(r.FalsePredictions, "false prediction"))
	}
}

func (p *printer) failures(r *modelreport.Test) {
	if len(r.Failures) == 0 {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render("Failures on the real components"))
	shown, rest := shortened(p, r.Failures, maxProblems)
	for _, f := range shown {
		var calls []string
		for _, inputs := range f.Inputs {
			calls = append(calls, model.DescribePoint(r.Inputs, inputs))
		}
		what := f.Reason
		if f.Output != nil {
			what = "the output is " + model.Short(*f.Output)
			if strings.Contains(r.Expect, "seconds") {
				what += " after " + duration(f.Seconds)
			}
			what += ", which breaks " + r.Expect
		}
		p.line("  %s: %s", bad.Render(strings.Join(calls, ", then ")), what)
	}
	rest()
}

func (p *printer) hits(r *modelreport.Test) {
	p.line("%s", bold.Render("Hit rates"))
	for _, use := range r.Uses {
		hit := slices.DeleteFunc(slices.Clone(use.Subdomains), func(h modelreport.Hits) bool { return h.Hits == 0 })
		p.line("  %s: %d of %s hit", use.Name, len(hit), reason.Count(len(use.Subdomains), "subdomain"))
		listed := slices.Clone(use.Subdomains)
		if !p.Verbose {
			listed = slices.DeleteFunc(listed, func(h modelreport.Hits) bool { return !h.Hot })
			slices.SortStableFunc(listed, func(a, b modelreport.Hits) int { return cmp.Compare(b.Rate, a.Rate) })
		}
		shown, rest := shortened(p, listed, worstMarked)
		for _, h := range shown {
			line := fmt.Sprintf("%s takes %s of its calls", model.DescribeBox(slices.Concat(use.Inputs, use.State), h.Box), percent(100*h.Rate))
			if h.Hot {
				line = warning.Render(fmt.Sprintf("%s, far more than the rest; its error is %s", line, percent(h.Error)))
			}
			p.line("    %s", line)
		}
		rest()
	}
}

func (p *printer) unreached(r *modelreport.Test) {
	var lines []string
	for _, use := range r.Uses {
		for _, box := range use.Unreached {
			lines = append(lines, use.Name+": "+model.DescribeBox(use.State, box))
		}
	}
	if len(lines) == 0 {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render(fmt.Sprintf("States that arose alone, but not in %s of this system", reason.Count(r.Usage.Calls, "call"))))
	shown, rest := shortened(p, lines, maxBorders)
	for _, line := range shown {
		p.line("  %s", line)
	}
	rest()
}

func (p *printer) usage(r *modelreport.Test) {
	u, title := r.Usage, "Predicted for uniform inputs"
	if u.Profile {
		title = "Predicted for the profile"
	}
	p.paragraph()
	p.line("%s", bold.Render(title))
	failing := model.Exact(model.Rounded(100*u.FailureProbability, 2)) + "%"
	if u.Unpredicted < 1 {
		p.line("  mean output %s, mean run time %s, failure probability %s", model.Exact(model.Rounded(u.MeanOutput, 4)), duration(u.MeanSeconds), failing)
	}
	if u.Unpredicted > 0 {
		p.line("  %s", warning.Render(percent(100*u.Unpredicted)+" of calls leave a measured range, and have no prediction"))
	}
}

func (p *printer) validation(r *modelreport.Test) {
	v := r.Validation
	if v == nil {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render("Real against predicted, over "+reason.Count(v.Compared, "call")))
	if v.Compared > 0 {
		state := ""
		if len(v.State) > 0 {
			state = ", state " + percent(v.StateDistance)
		}
		p.line("  mean distance: output %s%s, run time %s", percent(v.OutputDistance), state, percent(v.SecondsDistance))
		p.line("  mean run time: real %s, predicted %s", duration(v.RealSeconds), duration(v.PredictedSeconds))
	}
	if v.Compared < v.Runs {
		p.line("  %s", warning.Render(fmt.Sprintf("%d more had no output on one side or both", v.Runs-v.Compared)))
	}
}
