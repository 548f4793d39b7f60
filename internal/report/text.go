package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/mod/module"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Style says how to word a result.
type Style struct {
	// Verbose lists each shift that was not caught.
	Verbose bool `json:"-"`
	// Detailed shows each function's paths.
	Detailed bool `json:"detailed,omitempty"`
	// Preview says that no file was touched.
	Preview bool `json:"preview,omitempty"`
	// Check says that stale tests are a failure.
	Check bool `json:"check,omitempty"`
	// Blind says that the fields of types with state were set directly.
	Blind bool `json:"blind,omitempty"`
	// Accepted says that changed behaviour was written into the tests.
	Accepted bool `json:"accepted,omitempty"`
}

var (
	bold    = lipgloss.NewStyle().Bold(true)
	faint   = lipgloss.NewStyle().Faint(true)
	good    = lipgloss.NewStyle().Foreground(lipgloss.Green)
	warning = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	bad     = lipgloss.NewStyle().Foreground(lipgloss.Red)
)

// Without -v, a group names only so many functions, and a function so many findings.
const (
	maxNames    = 8
	maxFindings = 4
)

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

// WriteText writes a report for people, in colour only where the writer is a
// terminal that wants it.
func WriteText(w io.Writer, r Report, style Style) error {
	p := &page{Style: style}
	r.write(p)
	text := p.String()
	if os.Getenv("NO_COLOR") != "" {
		text = ansi.Strip(text)
	}
	_, err := lipgloss.Fprint(w, text)
	return err
}

func (p *page) groups(entries []Entry) {
	p.group("Partly explored", Partial, entries)
	p.group("Skipped", Skipped, entries)
	p.group("Failed", Error, entries)
}

// group lists the functions with a status under their reasons, commonest first.
func (p *page) group(title string, status Status, functions []Entry) {
	names, hints, given := map[string][]string{}, map[string]string{}, map[string]bool{}
	for _, f := range functions {
		if f.Status == status {
			names[f.Reason] = append(names[f.Reason], f.qualifiedName())
			hints[f.Reason] = cmp.Or(hints[f.Reason], f.Hint)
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
		if hint := hints[reason]; !given[hint] {
			given[hint] = true
			for line := range strings.Lines(hint) {
				p.line("    %s", strings.TrimSuffix(line, "\n"))
			}
		}
	}
}

func (p *page) findings(name string, findings []Finding) {
	for i, finding := range findings {
		if i == maxFindings && !p.Verbose {
			p.line("%s has %d more, which -v lists.", name, len(findings)-i)
			return
		}
		verb := " panics:"
		if finding.Kind == KindEnsure || finding.Kind == KindOverflow {
			verb = ":"
		}
		p.paragraph()
		p.line("%s: %s %s", finding.Position, bad.Render(name+verb), finding.Message)
		if p.witness(finding.Witness); finding.UnreachedState {
			p.line("    %s", faint.Render("No sequence of calls reached that state."))
		}
	}
}

func (p *page) witness(w literal.Witness) {
	for _, statement := range w.Setup {
		p.line("    %s", statement)
	}
	p.line("    %s", w.Call)
}

func (p *page) files(files []File) {
	verbs := map[Action]string{Written: "Wrote", Removed: "Removed"}
	if p.Preview {
		verbs = map[Action]string{Written: "Would write", Removed: "Would remove"}
	}
	for _, f := range files {
		if f.Action == Damaged {
			p.line("%s", bad.Render("Cannot read the rows in "+f.Path+". Restore it, or replace it with --accept."))
		} else if verb := verbs[f.Action]; verb != "" {
			p.line("%s %s", verb, f.Path)
		}
	}
	if unchanged := CountFiles(files, Unchanged); unchanged > 0 {
		p.line("Left %s unchanged.", Count(unchanged, "file"))
	}
}

// Count writes a number with its noun, in the plural unless that is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// table writes rows in columns, leaving out those that are empty throughout.
func (p *page) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] > 0 {
				line.WriteString("  " + cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)))
			}
		}
		p.line("%s", strings.TrimRight(line.String(), " "))
	}
}

// shortened returns as much of a list as to show, and a function that says what was left out.
func shortened[T any](p *page, list []T, most int) (shown []T, rest func()) {
	if len(list) <= most || p.Verbose {
		return list, func() {}
	}
	return list[:most], func() { p.line("  %s", faint.Render(fmt.Sprintf("and %d more, which -v lists", len(list)-most))) }
}

// qualifiedName puts before a function's name that which its package most likely has.
func (e Entry) qualifiedName() string {
	pkg, _, _ := module.SplitPathVersion(e.Package)
	return strings.TrimPrefix(path.Base(pkg), "go-") + "." + e.Name
}
