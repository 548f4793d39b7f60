package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// Without -v, a list has only so many entries.
const (
	maxBorders  = 20
	maxProblems = 6
	// worstMarked is how many of the worst subdomains a table marks, besides those over the tolerance.
	worstMarked = 3
)

func (p *printer) model(r *modelreport.Model) {
	if r.Table || p.Verbose {
		p.pieces(r.Model)
	}
	p.modelBorders(r.Model)
	p.modelStates(r.Model)
	p.modelProblems("No output", r.Problems)
	p.paragraph()
	m, errors := r.Model, fmt.Sprintf("mean %s, worst %s", percent(r.Error.Mean), percent(r.Error.Max))
	subdomains := reason.Count(r.Subdomains, string(m.Kind)+" subdomain")
	if m.Source == nil {
		p.line("%s, calculated from the components. Estimated error: %s.", subdomains, errors)
	} else {
		p.line("%s from %s. Error on fresh points: %s.", subdomains, reason.Count(r.Runs, "run"), errors)
		p.cautions(r)
	}
	if r.Wrote {
		p.line("Wrote %s", r.Path)
	}
}

func (p *printer) cautions(r *modelreport.Model) {
	m, fit := r.Model, cmp.Or(r.Fit, &modelreport.Fit{})
	caution := func(format string, args ...any) { p.line("%s", warning.Render(fmt.Sprintf(format, args...))) }
	noisy := slices.DeleteFunc(slices.Clone(m.Pieces), func(piece model.Piece) bool { return piece.Noise == 0 })
	if len(noisy) > 0 {
		loudest := slices.MaxFunc(noisy, func(a, b model.Piece) int { return cmp.Compare(a.Noise, b.Noise) })
		caution("The output is noisy in %s: repeated runs vary by up to %s, which no table can remove.", reason.Count(len(noisy), "subdomain"), percent(loudest.Noise))
	}
	if r.OverTolerance > 0 {
		caution("Over the tolerance of %s%%: %s.", model.Short(m.Tolerance), reason.Count(r.OverTolerance, "subdomain"))
	}
	if fit.Capped {
		caution("The runs ran out. Run the same command with a higher --max-runs to go on from here.")
	}
	if m.Source.Timeout == 0 && slices.ContainsFunc(m.Pieces, func(piece model.Piece) bool { return strings.HasPrefix(piece.Reason, "hangs") }) {
		caution("If the runs that hang are only slow, give them longer with --timeout.")
	}
	if fit.Flaky > 0 {
		caution("%s failed, and then worked when repeated.", reason.Count(fit.Flaky, "run"))
	}
	if len(fit.Growing) > 0 {
		caution("No limit was reached in %s, so a long sequence may leave the model. --length walks further.", strings.Join(fit.Growing, ", "))
	}
	if fit.Blind != nil {
		caution("No sequence reached %.0f%% of the states' range, and %.0f%% of the runs were spent there.", fit.Blind.OfRange, fit.Blind.OfRuns)
	}
	if fit.Resumed > 0 {
		p.line("Took %s from the fit before.", reason.Count(fit.Resumed, "run"))
	}
}

func percent(x float64) string {
	if x >= 10 {
		return fmt.Sprintf("%.0f%%", x)
	}
	return fmt.Sprintf("%.2f%%", x)
}

func duration(seconds float64) string {
	return time.Duration(model.Rounded(seconds*1e9, 3)).String()
}

func (p *printer) pieces(m *model.Model) {
	axes, errors := m.Axes(), []float64{}
	for _, piece := range m.Pieces {
		errors = append(errors, piece.Error)
	}
	slices.Sort(errors)
	notable := max(errors[max(0, len(errors)-worstMarked)], errors[len(errors)/2]+0.005)
	heading := []string{"Subdomain", "Output", "", "Time", "Error", ""}
	if len(m.State) > 0 {
		heading[2] = "Next state"
	}
	for i, title := range heading {
		if title != "" {
			heading[i] = bold.Render(title)
		}
	}
	rows := [][]string{heading}
	for i := range m.Pieces {
		piece := &m.Pieces[i]
		region := modelreport.DescribeRegion(axes, piece)
		if piece.Status == model.NeverArose || piece.Status == model.Outside && piece.Witness == nil {
			if holdsAll(axes, piece.Box) {
				rows = append(rows, []string{faint.Render(region), faint.Render(strings.ReplaceAll(string(piece.Status), "-", " ")), "", "", "", ""})
			}
			continue
		} else if piece.Status != model.Measured {
			rows = append(rows, []string{region, bad.Render(string(piece.Status)), "", "", "", ""})
			continue
		}
		var next []string
		for j, formula := range piece.Next {
			if !m.State[j].Tally {
				next = append(next, formula.Describe(axes))
			}
		}
		fastest, slowest := piece.Seconds.Over(piece.Box)
		took := strings.Join(slices.Compact([]string{duration(fastest), duration(slowest)}), " to ")
		rows = append(rows, []string{region, piece.Output.Describe(axes), strings.Join(next, "; "), took, percent(piece.Error), marks(m, piece, notable)})
	}
	p.table(rows)
}

// holdsAll reports whether a box has whole states in it. The others only fill out the table.
func holdsAll(axes []model.Axis, box model.Box) bool {
	for i, axis := range axes {
		if axis.Tally && !box[i].Holds(axis.Max) {
			return false
		}
	}
	return true
}

func marks(m *model.Model, piece *model.Piece, notable float64) string {
	var marks []string
	if piece.Error >= notable {
		marks = append(marks, warning.Render("worst"))
	}
	if piece.Error > m.Tolerance {
		marks = append(marks, bad.Render("over tolerance"))
	}
	if piece.StateError > m.Tolerance {
		marks = append(marks, bad.Render("state out by "+percent(piece.StateError)))
	}
	if piece.Noise > 0 {
		marks = append(marks, "noise "+percent(piece.Noise))
	}
	if piece.Forced {
		marks = append(marks, "no sequence reached it")
	}
	if piece.Refined {
		marks = append(marks, "refined by a test")
	}
	return strings.Join(marks, ", ")
}

func (p *printer) modelBorders(m *model.Model) {
	if len(m.Borders) == 0 {
		return
	}
	axes := m.Axes()
	changes := map[model.BorderKind]string{
		model.OutputJump: "the output jumps", model.StateJump: "the next state jumps", model.FaultEdge: "one side has no output",
		model.ZeroEdge: "one side gives 0", model.Branch: "no jump",
	}
	var rows [][]string
	shown, rest := shortened(p, m.Borders, maxBorders)
	for _, b := range shown {
		side := func(s model.Sample) string {
			text := model.Exact(model.Rounded(s.At[b.Axis], 12))
			switch {
			case s.Fault != "":
				return text + " gives none"
			case b.Kind == model.StateJump:
				if len(s.Next) > 0 && s.Next[0] == 0 {
					return text + " stores nothing"
				}
				return text + " leaves " + model.DescribePoint(m.State, rounded(s.Next, len(m.State)))
			}
			return text + " gives " + model.Short(s.Output)
		}
		place := axes[b.Axis].Name + " = " + model.Short(b.At())
		if m.Source != nil {
			place = axes[b.Axis].Name + " = " + model.Exact(model.Rounded(b.At(), 8))
		}
		if b.Slanted {
			place = "slanted, through " + model.DescribePoint(axes, rounded(b.On.At, len(axes)))
		}
		rows = append(rows, []string{place, changes[b.Kind], "ON " + side(b.On), "OFF " + side(b.Off), strings.TrimSpace(b.Position + " " + b.Text)})
	}
	p.paragraph()
	p.line("%s", bold.Render("Borders"))
	p.table(rows)
	rest()
}

func rounded(point []float64, size int) []float64 {
	short := make([]float64, size)
	for i := range min(size, len(point)) {
		short[i] = model.Rounded(point[i], 6)
	}
	return short
}

func (p *printer) modelStates(m *model.Model) {
	if len(m.Reached) == 0 {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render("States that arose"))
	shown, rest := shortened(p, m.Reached, maxBorders)
	for _, box := range shown {
		p.line("  %s", model.DescribeBox(m.State, box))
	}
	rest()
}

func (p *printer) modelProblems(title string, problems []modelreport.Problem) {
	if len(problems) == 0 {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render(title))
	shown, rest := shortened(p, problems, maxProblems)
	for _, problem := range shown {
		p.line("  %s", warning.Render(problem.Region))
		p.line("    With %s, %s", problem.Input, problem.Message)
	}
	rest()
}
