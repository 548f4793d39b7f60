package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// maxHunkLines is how many lines of each side of a hunk are shown without -v.
const maxHunkLines = 6

var kindWords = map[ErrorKind]string{
	ComputationError: "computes something else on the same inputs",
	DomainError:      "has a border that moved",
	SubcaseError:     "has gained or lost a case",
	MixedError:       "has both other borders and other results",
}

func (d *Diff) write(p *page) {
	old, now := d.sides()
	for _, g := range d.causes() {
		p.paragraph()
		p.line("%s: %s (%s)", g.Position, bad.Render(g.name+" "+g.headline()), g.Kind)
		if g.Change != nil {
			p.edit(g.Change.Edit)
		}
		p.contrast(g.Contrast, old, now)
		for _, note := range g.notes(d, func(code string) string { return code }) {
			p.line("  %s", note)
		}
	}
	d.writeUnknown(p)
	d.writeLists(p)
	d.writeLeftOut(p)
	d.writeHunks(p)
	p.paragraph()
	p.files(d.Files)
	p.line("%s", d.summary())
}

// sides returns what to call the two versions.
func (d *Diff) sides() (old, now string) {
	if d.Reference {
		return "want", "got"
	}
	return "old", "new"
}

// printable keeps the user's source from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// lines returns an edit as a patch has it, without the indentation that its lines share.
func (e Edit) lines(most int) (lines []string) {
	indent := math.MaxInt
	for line := range strings.Lines(e.Old + "\n" + e.New) {
		if strings.TrimSpace(line) != "" {
			indent = min(indent, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	for i, text := range []string{e.Old, e.New} {
		sign, all := "-+"[i:i+1]+" ", slices.Collect(strings.Lines(text))
		for _, line := range all[:min(len(all), most)] {
			line = strings.TrimSuffix(line, "\n")
			lines = append(lines, sign+printable(line[min(indent, len(line)):]))
		}
		if len(all) > most {
			lines = append(lines, sign+"… and "+Count(len(all)-most, "more line"))
		}
	}
	return lines
}

func (p *page) edit(e Edit) {
	most := maxHunkLines
	if p.Verbose {
		most = math.MaxInt
	}
	for _, line := range e.lines(most) {
		p.line("  %s", map[byte]lipgloss.Style{'-': bad, '+': good}[line[0]].Render(line))
	}
}

func (p *page) contrast(c Contrast, old, now string) {
	p.witness(c.Witness)
	width := max(len(old), len(now)) + 1
	p.line("      %-*s %s", width, old+":", c.Old)
	p.line("      %-*s %s", width, now+":", c.New)
	for _, stub := range c.Stubs {
		p.line("    %s", faint.Render(stub.describe()))
	}
}

func (d *Diff) with(verdict Likeness, signatures bool) []Compared {
	return slices.DeleteFunc(slices.Clone(d.Functions), func(f Compared) bool { return f.LeftOut || f.Verdict != verdict || (f.Signature != nil) != signatures })
}

func (d *Diff) writeUnknown(p *page) {
	unknown := d.with(Unproved, false)
	if len(unknown) > 0 {
		p.paragraph()
		p.line("%s", warning.Render("Unknown"))
	}
	for _, f := range unknown {
		if p.line("  %s %s", d.nameOf(f), f.Reason); len(f.Tried) > 0 {
			p.line("    %s", faint.Render(f.effort()))
		}
		if old, now := d.sides(); f.Suspect != nil {
			p.contrast(*f.Suspect, old, now)
		}
	}
}

func (f Compared) effort() string { return "No difference in " + strings.Join(f.Tried, "; ") + "." }

// within words the inputs for which something is the same.
func within(bounds []string) string {
	if len(bounds) == 0 {
		return "for every input"
	}
	return "given " + strings.Join(bounds, "; ")
}

// sameGroups returns the names of the functions that are the same, under their bounds.
func (d *Diff) sameGroups() (headings []string, names map[string][]string) {
	names = map[string][]string{}
	for _, f := range d.with(Same, false) {
		heading := within(f.Bounds)
		if names[heading] == nil {
			headings = append(headings, heading)
		}
		names[heading] = append(names[heading], d.nameOf(f))
	}
	return headings, names
}

func (d *Diff) names(verdict Likeness) (names []string) {
	for _, f := range d.with(verdict, false) {
		names = append(names, d.nameOf(f))
	}
	return names
}

func (d *Diff) writeLists(p *page) {
	headings, names := d.sameGroups()
	if len(headings) > 0 {
		p.paragraph()
		p.line("%s", good.Render("Same"))
	}
	for _, heading := range headings {
		p.line("  %s: %s", heading, strings.Join(names[heading], ", "))
	}
	for _, f := range d.with(Unproved, true) {
		p.paragraph()
		p.line("%s: %s", f.Position, warning.Render(d.nameOf(f)+" "+f.Reason))
		p.edit(*f.Signature)
	}
	if len(d.names(Arrived))+len(d.names(Gone)) > 0 {
		p.paragraph()
	}
	for _, verdict := range []Likeness{Arrived, Gone} {
		if names := d.names(verdict); len(names) > 0 {
			p.line("%s %s", bold.Render(literal.Capital(string(verdict))+":"), strings.Join(names, ", "))
		}
	}
}

func (d *Diff) writeLeftOut(p *page) {
	most := maxNames
	if p.Verbose {
		most = math.MaxInt
	}
	reasons, lists := d.leftOut(most)
	for i, reason := range reasons {
		if i == 0 {
			p.paragraph()
			p.line("%s", bold.Render("Not examined"))
		}
		p.line("  %s: %s", reason, faint.Render(lists[reason]))
	}
}

func (d *Diff) summary() string {
	switch {
	case len(d.Functions) > 0:
	case d.Unasked > 0:
		return "Nothing that was asked for is affected, but the change reaches " + Count(d.Unasked, "other") + "."
	case d.Shard.Count > 1:
		return "Nothing in this shard is affected."
	default:
		return "No function is affected."
	}
	var parts []string
	for _, verdict := range []Likeness{Different, Same, Unproved, Arrived, Gone} {
		if n := len(d.with(verdict, false)); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", verdict))
		}
	}
	if n := len(d.with(Unproved, true)); n > 0 {
		parts = append(parts, fmt.Sprint(n, " with another signature"))
	}
	if n := len(slices.DeleteFunc(slices.Clone(d.Functions), func(f Compared) bool { return !f.LeftOut })); n > 0 {
		parts = append(parts, fmt.Sprint(n, " not examined"))
	}
	return d.census() + ": " + strings.Join(parts, ", ") + "."
}
