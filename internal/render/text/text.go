// Package text renders results for a terminal, and that of diff as Markdown too.
//
// A result has three sections: its news, which is what needs the user, its details and its summary.
// A [Stream] writes each package's news when that is done, and the other two at the end. Where a run
// over several packages would fill more than a screen, each section has a brief form. That depends
// only on the result, so merge prints what the run did.
//
// A section is built whole and then written, so that colour is decided in one place. Lists are
// cut short unless the style is verbose. The phrases that other formats share are exported.
package text

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/mod/module"

	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Style says how to word a result.
type Style struct {
	report.Style
	// Verbose cuts no list short.
	Verbose bool
	// Narrow says that the user has picked the functions, so that nothing is told in brief.
	Narrow bool
}

// A look is how some text stands out on a terminal.
type look ansi.Style

var (
	bold    = look(ansi.Style{}.Bold())
	faint   = look(ansi.Style{}.Faint())
	good    = look(ansi.Style{}.ForegroundColor(ansi.Green))
	warning = look(ansi.Style{}.ForegroundColor(ansi.Yellow))
	bad     = look(ansi.Style{}.ForegroundColor(ansi.Red))
)

// Render returns text in the look, with four spaces for each tab.
func (l look) Render(text string) string {
	return ansi.Style(l).Styled(strings.ReplaceAll(text, "\t", "    "))
}

// Without -v, a group names only so many functions, and a function so many findings.
const (
	maxNames    = 8
	maxFindings = 4
)

// A brief result names the files that were written, or removed, only if they are so few.
const maxFiles = 5

// printer builds text in paragraphs.
type printer struct {
	strings.Builder
	Style
	// brief asks for the short form of a section.
	brief bool
	// patches counts the lines of a dry run's diffs, which are no reason to be brief.
	patches int
	// stream is nil for the model commands.
	stream *Stream
	// stories gives, for each that an audit has shown, the position of its gap.
	stories map[string]string
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *printer) paragraph() {
	if p.Len() > 0 || p.stream != nil && p.stream.lines > 0 {
		p.line("")
	}
}

// briefParagraph sets the first of the brief lines apart from the news that was in full.
func (p *printer) briefParagraph() {
	if p.Len() == 0 && !p.stream.isListing {
		p.paragraph()
	}
}

func (p *printer) indented(by int, text string) {
	for line := range strings.Lines(text) {
		p.line("%*s%s", by, "", strings.TrimSuffix(line, "\n"))
	}
}

// list joins names, of which only -v gives all.
func (p *printer) list(names []string) string {
	if len(names) > maxNames && !p.Verbose {
		names = append(names[:maxNames:maxNames], fmt.Sprintf("and %d more", len(names)-maxNames))
	}
	return strings.Join(names, ", ")
}

// WriteModel is Write for the model commands. Eval has no text left, having printed as it read.
func WriteModel(w io.Writer, result modelreport.Result, verbose bool) error {
	p := &printer{Style: Style{Verbose: verbose}}
	switch r := result.(type) {
	case *modelreport.Model:
		p.model(r)
	case *modelreport.Test:
		p.trial(r)
	}
	return p.flush(w)
}

func (p *printer) flush(w io.Writer) error {
	text := p.String()
	if os.Getenv("NO_COLOR") != "" {
		text = ansi.Strip(text)
	}
	_, err := io.WriteString(colorprofile.NewWriter(w, os.Environ()), text)
	return err
}

func (p *printer) groups(entries []report.Entry) {
	if entries = finished(entries); p.brief {
		var stopped []weighted
		for _, e := range entries {
			if e.Status == report.Partial || e.Status == report.Skipped {
				stopped = append(stopped, weighted{e, 1})
			}
		}
		p.ranking("Functions not explored in full", stopped)
	} else {
		p.group("Partly explored", report.Partial, entries)
		p.group("Skipped", report.Skipped, entries)
	}
	p.group("Failed", report.Error, entries)
}

// group lists the functions with a status under their reasons, commonest first.
func (p *printer) group(title string, status report.Status, functions []report.Entry) {
	names, hints, given := map[string][]string{}, map[string]string{}, map[string]bool{}
	for _, f := range functions {
		if f.Status == status {
			why := f.Reason.Text()
			names[why], hints[why] = append(names[why], qualifiedName(f)), cmp.Or(hints[why], f.Hint)
		}
	}
	if len(names) == 0 {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render(title))
	for _, why := range slices.SortedFunc(maps.Keys(names), func(a, b string) int {
		return cmp.Or(len(names[b])-len(names[a]), strings.Compare(a, b))
	}) {
		p.line("  %s: %s", why, faint.Render(p.list(names[why])))
		if hint := hints[why]; !given[hint] {
			given[hint] = true
			p.indented(4, hint)
		}
	}
}

// findings writes a function's findings, each in a paragraph with its call or else on a line.
func (p *printer) findings(name string, findings []report.Finding, withCalls bool) {
	for i, finding := range findings {
		if i == maxFindings && !p.Verbose {
			p.line("%s has %d more, which -v lists.", name, len(findings)-i)
			return
		}
		verb := " panics:"
		if finding.Kind == report.KindEnsure || finding.Kind == report.KindOverflow {
			verb = ":"
		}
		headline := fmt.Sprintf("%s: %s %s", finding.Position, bad.Render(name+verb), finding.Message)
		if !withCalls {
			p.briefParagraph()
			p.line("%s", headline)
			continue
		}
		p.paragraph()
		p.line("%s", headline)
		if p.witness(finding.Witness); finding.UnreachedState {
			p.line("    %s", faint.Render("No sequence of calls reached that state."))
		}
	}
}

// Witness writes a witness on one line.
func Witness(w literal.Witness) string {
	return strings.Join(append(slices.Clip(w.Setup), w.Call), "; ")
}

func (p *printer) witness(w literal.Witness) {
	for _, statement := range w.Setup {
		p.line("    %s", statement)
	}
	p.line("    %s", w.Call)
}

func (p *printer) files(files []report.File) {
	verbs := map[report.Action]string{report.Written: "Wrote", report.Removed: "Removed"}
	if p.Preview {
		verbs = map[report.Action]string{report.Written: "Would write", report.Removed: "Would remove"}
	}
	for _, action := range []report.Action{report.Written, report.Removed} {
		if n := report.CountFiles(files, action); p.brief && n > maxFiles {
			p.line("%s %s.", verbs[action], reason.Count(n, "file"))
			delete(verbs, action)
		}
	}
	for _, f := range files {
		if f.Action == report.Damaged {
			p.line("%s", bad.Render("Cannot read the rows in "+f.Path+". Restore it, or replace it with --accept."))
		} else if verb := verbs[f.Action]; verb != "" {
			p.line("%s %s", verb, f.Path)
		}
	}
	if unchanged := report.CountFiles(files, report.Unchanged); unchanged > 0 {
		p.line("Left %s unchanged.", reason.Count(unchanged, "file"))
	}
}

// table writes rows in columns, leaving out those that are empty throughout.
func (p *printer) table(rows [][]string) {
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
func shortened[T any](p *printer, list []T, most int) (shown []T, rest func()) {
	if len(list) <= most || p.Verbose {
		return list, func() {}
	}
	return list[:most], func() { p.line("  %s", faint.Render(fmt.Sprintf("and %d more, which -v lists", len(list)-most))) }
}

// qualifiedName puts before a function's name that of its package.
func qualifiedName(e report.Entry) string { return shortPackage(e.Package) + "." + e.Name }

// shortPackage returns the name that a package most likely has.
func shortPackage(importPath string) string {
	pkg, _, _ := module.SplitPathVersion(importPath)
	return strings.TrimPrefix(path.Base(pkg), "go-")
}
