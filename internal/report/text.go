package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/fencepost-go/fencepost/internal/literal"
)

// Style says how to word a result.
type Style struct {
	// Verbose lists each shift that was not caught.
	Verbose bool
	// Preview says that no file was touched.
	Preview bool
	// Accepted says that changed behaviour was written into the tests.
	Accepted bool
}

var (
	bold    = lipgloss.NewStyle().Bold(true)
	faint   = lipgloss.NewStyle().Faint(true)
	good    = lipgloss.NewStyle().Foreground(lipgloss.Green)
	warning = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	bad     = lipgloss.NewStyle().Foreground(lipgloss.Red)
)

// maxNames is how many functions a group names before it only counts them.
const maxNames = 8

// page is text in paragraphs.
type page struct {
	strings.Builder
	Style
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) paragraph() {
	if p.Len() > 0 {
		p.line("")
	}
}

// WriteText writes the result for people, in colour only where the writer is a
// terminal that wants it.
func (g *Gen) WriteText(w io.Writer, style Style) error {
	p := &page{Style: style}
	for _, f := range g.Files {
		if f.Diff != "" {
			p.paragraph()
			p.WriteString(f.Diff)
		}
	}
	p.functions(g.Functions)
	p.group("Partly explored", Partial, g.Functions)
	p.group("Skipped", Skipped, g.Functions)
	p.group("Failed, by a fault in fencepost", Error, g.Functions)
	for _, f := range g.Functions {
		p.findings(f)
	}
	for _, f := range g.Functions {
		p.changes(f)
	}
	p.summary(g)
	_, err := lipgloss.Fprint(w, p.String())
	return err
}

func (p *page) functions(functions []Function) {
	width, pkg := 0, ""
	functions = slices.DeleteFunc(slices.Clone(functions), func(f Function) bool { return f.Status == Skipped || f.Status == Error })
	for _, f := range functions {
		width = max(width, lipgloss.Width(f.Name))
	}
	for _, f := range functions {
		if f.Package != pkg {
			pkg = f.Package
			p.paragraph()
			p.line("%s", bold.Render(pkg))
		}
		p.line("  %s%*s  %s, %s", f.Name, width-lipgloss.Width(f.Name), "", f.Borders.text(), count(f.Rows, "row"))
		if p.Verbose {
			p.borders(f)
		}
	}
}

func (b Borders) text() string {
	if b.Total == 0 {
		return "no borders"
	}
	colour := good
	if b.Unpinned > 0 {
		colour = warning
	}
	text := colour.Render(fmt.Sprintf("%d/%s pinned", b.Pinned, count(b.Total, "border")))
	if b.Unreachable > 0 {
		text += fmt.Sprintf(", %d unreachable", b.Unreachable)
	}
	return text
}

func (p *page) borders(f Function) {
	for _, b := range f.Details {
		if b.Verdict == Unreachable {
			p.line("    %s: %s is unreachable", b.Position, b.Text)
			continue
		}
		for _, s := range b.Shifts {
			switch s.Result {
			case Equivalent:
				p.line("    %s: %s is equivalent to %s", b.Position, b.Text, s.To)
			case Unknown:
				p.line("    %s: no row tells %s from %s", b.Position, b.Text, s.To)
			}
		}
	}
}

// group lists the functions with a status under their reasons, commonest first.
func (p *page) group(title string, status Status, functions []Function) {
	names := map[string][]string{}
	for _, f := range functions {
		if f.Status == status {
			names[f.Reason] = append(names[f.Reason], f.Package[strings.LastIndex(f.Package, "/")+1:]+"."+f.Name)
		}
	}
	if len(names) == 0 {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render(title))
	for _, reason := range slices.SortedFunc(maps.Keys(names), func(a, b string) int {
		return cmp.Or(len(names[b])-len(names[a]), strings.Compare(a, b))
	}) {
		list := names[reason]
		if len(list) > maxNames && !p.Verbose {
			list = append(list[:maxNames:maxNames], fmt.Sprintf("and %d more", len(list)-maxNames))
		}
		p.line("  %s: %s", reason, faint.Render(strings.Join(list, ", ")))
	}
}

func (p *page) findings(f Function) {
	for _, finding := range f.Findings {
		p.paragraph()
		p.line("%s: %s %s", finding.Position, bad.Render(f.Name+" panics:"), finding.Message)
		p.witness(finding.Witness)
	}
}

func (p *page) witness(w literal.Witness) {
	for _, statement := range w.Setup {
		p.line("    %s", statement)
	}
	p.line("    %s", w.Call)
}

func (p *page) changes(f Function) {
	if len(f.Changes) == 0 {
		return
	}
	p.paragraph()
	p.line("%s: %s", f.Position, bad.Render(f.Name+" has changed its behaviour"))
	for _, change := range f.Changes {
		p.witness(change.Witness)
		p.line("        old: %s", change.Old)
		p.line("        new: %s", change.New)
	}
}

func (p *page) summary(g *Gen) {
	var all Borders
	tested, rows, dropped := 0, 0, 0
	for _, f := range g.Functions {
		for _, b := range f.Details {
			all.Count(b.Verdict)
		}
		tested, rows, dropped = tested+min(f.Rows, 1), rows+f.Rows, dropped+f.Dropped
	}
	p.paragraph()
	p.files(g)
	if len(g.Functions) > 0 {
		p.line("%s tested: %s, %s.", count(tested, "function"), all.text(), count(rows, "row"))
	} else if g.Passed == 0 {
		p.line("No function to test.")
	}
	if g.Passed > 0 {
		p.line("Left out %s with no border; --all or --func includes them.", count(g.Passed, "function"))
	}
	if all.Unpinned > 0 && !p.Verbose {
		p.line("To see what is unpinned, add -v. To search for longer, add --effort 10.")
	}
	if dropped > 0 {
		p.line("Dropped %s on which fencepost and the compiler disagree. That is a fault in fencepost.", count(dropped, "input"))
	}
	if changed := g.Changed(); changed > 0 && !p.Accepted {
		p.line("%s", bad.Render(fmt.Sprintf("Kept the old tests of %s. If the change is meant, run again with --accept.", count(changed, "changed function"))))
	}
}

func (p *page) files(g *Gen) {
	verbs := map[Action]string{Written: "Wrote", Removed: "Removed"}
	if p.Preview {
		verbs = map[Action]string{Written: "Would write", Removed: "Would remove"}
	}
	for _, f := range g.Files {
		if f.Action == Damaged {
			p.line("%s", bad.Render("Cannot read the rows in "+f.Path+". Restore it, or replace it with --accept."))
		} else if verb := verbs[f.Action]; verb != "" {
			p.line("%s %s", verb, f.Path)
		}
	}
	if unchanged := g.FilesWith(Unchanged); unchanged > 0 {
		p.line("Left %s unchanged.", count(unchanged, "file"))
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
