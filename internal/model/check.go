package model

import (
	"fmt"
	"slices"
)

// mistake is what is wrong with a field of a file, or with one of its elements.
type mistake struct {
	field string
	index int
	cause string
}

func (m *Model) check() *mistake {
	switch {
	case m.Kind != Step && m.Kind != Linear:
		return &mistake{"piece", -1, fmt.Sprintf("piece is %q: use step or linear", m.Kind)}
	case len(m.Inputs) == 0 || len(m.Inputs) > MaxInputs:
		return &mistake{"inputs", -1, fmt.Sprintf("a model needs from 1 to %d inputs", MaxInputs)}
	case len(m.Pieces) == 0:
		return &mistake{"subdomains", -1, "a model needs at least one subdomain"}
	case !(m.Scale > 0):
		return &mistake{"scale", -1, "scale, the mean absolute output, must be above 0"}
	case m.Source != nil && (len(m.Source.Command) == 0) == (m.Source.Func == ""):
		return &mistake{"source", -1, "a source needs either a command or a func"}
	}
	for i, axis := range m.Inputs {
		if err := axis.Check(); err != nil {
			return &mistake{"inputs", i, err.Error()}
		}
	}
	for i, axis := range m.State {
		if axis.Min > 0 || axis.Max < 0 || i == 0 && !axis.Tally {
			return &mistake{"state", i, "a state begins with its tally, and each of its ranges holds 0, the value at reset"}
		}
	}
	axes := m.Axes()
	for i, box := range m.Reached {
		if len(box) != len(m.State) {
			return &mistake{"reached", i, fmt.Sprintf("the box has %d ranges, for %d state numbers", len(box), len(m.State))}
		}
	}
	for i, border := range m.Borders {
		if border.Axis < 0 || border.Axis >= len(axes) || len(border.On.At) != len(axes) || len(border.Off.At) != len(axes) {
			return &mistake{"borders", i, fmt.Sprintf("a border needs an axis below %d, and two points with a number for each axis", len(axes))}
		}
	}
	for i, sample := range m.Samples {
		if len(sample.At) != len(axes) {
			return &mistake{"samples", i, fmt.Sprintf("the sample has %d numbers, for %d axes", len(sample.At), len(axes))}
		}
	}
	for i := range m.Pieces {
		if cause := m.Pieces[i].check(axes, len(m.State)); cause != "" {
			return &mistake{"subdomains", i, cause}
		}
	}
	return m.checkCover(axes)
}

func (p *Piece) check(axes []Axis, state int) string {
	if len(p.Box) != len(axes) || p.Witness != nil && len(p.Witness) != len(axes) {
		return fmt.Sprintf("the box, and any witness, must have one entry for each of the %d inputs and state numbers", len(axes))
	}
	for i, in := range p.Box {
		if span := axes[i].Span(); in.From >= in.To {
			return fmt.Sprintf("the range of %s is empty: from must be below to", axes[i].Name)
		} else if in.From < span.From || in.To > span.To {
			return fmt.Sprintf("the subdomain passes the range of %s, %s to %s", axes[i].Name, Exact(axes[i].Min), Exact(axes[i].Max))
		}
	}
	formulas := slices.Clone(p.Next)
	for _, cut := range p.Cuts {
		formulas = append(formulas, Formula{Affine: cut.Affine})
	}
	switch {
	case slices.Contains([]Status{NeverArose, Failed, Outside, Endless}, p.Status):
	case p.Status != Measured:
		return fmt.Sprintf("unknown status %q", p.Status)
	case p.Output == nil || p.Seconds == nil:
		return "a subdomain with no status needs formulas for output and seconds"
	case len(p.Next) != state:
		return fmt.Sprintf("next has %d formulas, for %d state numbers", len(p.Next), state)
	default:
		formulas = append(formulas, *p.Output, *p.Seconds)
	}
	for _, f := range formulas {
		if len(f.Slopes) != 0 && len(f.Slopes) != len(axes) {
			return fmt.Sprintf("a formula has %d slopes, for %d inputs and state numbers", len(f.Slopes), len(axes))
		} else if f.Within != nil && f.Within[0] > f.Within[1] {
			return "within must give the lower limit first"
		}
	}
	return ""
}

// checkCover finds boxes that overlap, or that leave a gap. It cannot judge slanted sides.
func (m *Model) checkCover(axes []Axis) (found *mistake) {
	if slices.ContainsFunc(m.Pieces, func(p Piece) bool { return len(p.Cuts) > 0 }) {
		return nil
	}
	table, spans := NewTable(m), Spans(axes)
	for i := 0; i < len(m.Pieces) && found == nil; i++ {
		box := m.Pieces[i].Box
		table.Each(box, func(other int) {
			if other < i {
				found = &mistake{"subdomains", i, "the subdomain overlaps " + DescribeBox(axes, m.Pieces[other].Box)}
			}
		})
		for axis, in := range box {
			for _, x := range []float64{Below(in.From), in.To} {
				beside := box.Centre()
				if beside[axis] = x; spans[axis].Holds(x) && table.Find(beside) < 0 {
					found = &mistake{"subdomains", i, "no subdomain holds the values next to this one, at " + axes[axis].Name + " = " + Short(x)}
				}
			}
		}
	}
	return found
}
