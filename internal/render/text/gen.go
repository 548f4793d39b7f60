package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

type gen struct{ *report.Gen }

func (g gen) packages() []string {
	packages := packagesOf(g.Entries())
	for _, t := range g.OldTests {
		packages = append(packages, t.Package)
	}
	for _, s := range g.Stale {
		packages = append(packages, s.Package)
	}
	return packages
}

// news always has the changed rows and the old tests in full, since --accept approves them all.
func (g gen) news(p *printer, pkg string) {
	functions := slices.DeleteFunc(slices.Clone(g.Functions), func(f report.Generated) bool { return f.Package != pkg })
	for _, f := range functions {
		p.findings(f.Name, f.Findings, !p.brief)
	}
	p.oldTests(slices.DeleteFunc(slices.Clone(g.OldTests), func(t report.OldTest) bool { return t.Package != pkg }))
	for _, f := range functions {
		p.changes(f)
	}
	p.stale(slices.DeleteFunc(slices.Clone(g.Stale), func(s report.Staleness) bool { return s.Package != pkg }))
}

func (p *printer) stale(reasons []report.Staleness) {
	switch {
	case len(reasons) == 0:
	case p.brief:
		more := ""
		if len(reasons) > 1 {
			more = faint.Render(fmt.Sprintf(" (and %d more in the package)", len(reasons)-1))
		}
		p.briefParagraph()
		p.line("%s: %s%s", reasons[0].Position, bad.Render(reasons[0].Message), more)
	default:
		p.paragraph()
		for _, s := range reasons {
			p.line("%s: %s", s.Position, bad.Render(s.Message))
		}
	}
}

func (g gen) details(p *printer) {
	for _, f := range g.Files {
		if f.Diff != "" && (!p.Check || p.Verbose) {
			p.paragraph()
			p.WriteString(f.Diff)
			p.patches += strings.Count(f.Diff, "\n") + 1
		}
	}
	if !p.brief {
		p.functions(g.Functions)
		p.groups(g.Entries())
		p.unfuzzed(g.Functions)
		return
	}
	var unpinned []weighted
	for _, f := range g.Functions {
		if f.Borders.Unpinned > 0 && f.Status != report.Error && !f.IsUnfinished() {
			unpinned = append(unpinned, weighted{f.Entry, f.Borders.Unpinned})
		}
	}
	p.ranking("Borders not pinned", unpinned)
	p.group("Failed", report.Error, g.Entries())
}

func (p *printer) oldTests(tests []report.OldTest) {
	if len(tests) > 0 {
		p.paragraph()
	}
	for _, t := range tests {
		message := Fate(t)
		if t.NeedsAccept() {
			message = bad.Render(message)
		}
		p.line("%s: %s", t.Position, message)
		for _, row := range t.Rows {
			p.line("    %s", row)
		}
	}
}

func (p *printer) unfuzzed(functions []report.Generated) {
	var entries []report.Entry
	for _, f := range functions {
		if f.Unfuzzed != (reason.Message{}) {
			entries = append(entries, report.Entry{Package: f.Package, Name: f.Name, Status: report.Skipped, Reason: reason.Reason{Message: f.Unfuzzed}})
		}
	}
	p.group("No fuzz target", report.Skipped, entries)
}

func (p *printer) freshness(g *report.Gen) {
	unjudged := g.Unjudged()
	switch differing := report.CountFiles(g.Files, report.Written, report.Removed); {
	case g.Found() && differing+g.Changed()+len(g.OldTests)+report.CountFiles(g.Files, report.Damaged) == 0:
		p.line("%s", bad.Render("The tests are stale, in a way that gen cannot mend."))
	case g.Found():
		p.line("%s", bad.Render("The tests are stale. Run fencepost gen."))
	case !isWhole(g.Made()):
		p.line("%s", warning.Render("Nothing was found stale, but not every package was checked."))
	case unjudged > 0:
		p.line("%s", warning.Render("Nothing was found stale, but "+reason.Count(unjudged, "function")+" could not be checked."))
	case len(g.Functions)+len(g.Files)+g.Passed == 0:
		p.line("%s", warning.Render("There was no test to check."))
	case differing > 0:
		p.line("%s Gen would write %s otherwise; -v shows how.", good.Render("The tests are up to date."), reason.Count(differing, "file"))
	default:
		p.line("%s", good.Render("The tests are up to date."))
	}
}

func (p *printer) functions(functions []report.Generated) {
	width, pkg := 0, ""
	functions = slices.DeleteFunc(slices.Clone(functions), func(f report.Generated) bool {
		return f.Status == report.Skipped || f.Status == report.Error || f.IsUnfinished()
	})
	for _, f := range functions {
		width = max(width, ansi.StringWidth(f.Name))
	}
	for _, f := range functions {
		if f.Package != pkg {
			pkg = f.Package
			p.paragraph()
			p.line("%s", bold.Render(pkg))
		}
		rows := reason.Count(f.Rows, "row")
		if f.Fuzzed {
			rows += " and a fuzz target"
		}
		p.line("  %s%*s  %s, %s", f.Name, width-ansi.StringWidth(f.Name), "", bordersText(f.Borders), rows)
		if p.Verbose {
			p.borders(f)
		}
	}
}

func bordersText(b report.Borders) string {
	if b.Total == 0 {
		return "no borders"
	}
	colour := good
	if b.Unpinned > 0 {
		colour = warning
	}
	text := colour.Render(fmt.Sprintf("%d/%s pinned", b.Pinned, reason.Count(b.Total, "border")))
	if b.Unreachable > 0 {
		text += fmt.Sprintf(", %d unreachable", b.Unreachable)
	}
	return text
}

func (p *printer) borders(f report.Generated) {
	for _, b := range f.Comparisons {
		if b.Verdict == report.Unreachable {
			p.line("    %s: %s is unreachable", b.Position, b.Text)
			continue
		}
		for _, s := range b.Shifts {
			switch s.Result {
			case report.Equivalent:
				p.line("    %s: %s is equivalent to %s", b.Position, b.Text, s.To)
			case report.Unknown:
				p.line("    %s: no row tells %s from %s", b.Position, b.Text, s.To)
			}
		}
	}
}

func (p *printer) changes(f report.Generated) {
	if len(f.Changes) == 0 {
		return
	}
	p.paragraph()
	p.line("%s: %s", f.Position, bad.Render(f.Name+" has changed its behaviour"))
	for _, change := range f.Changes {
		if change.Witness.Call == "" {
			p.line("    %s", change.Row)
		} else {
			p.witness(change.Witness)
		}
		p.line("        old: %s", change.Old)
		if p.line("        new: %s", change.New); change.Added {
			p.line("        %s", faint.Render("You added this, so --accept leaves it as it is."))
		}
	}
}

func (g gen) summary(p *printer) {
	p.totals(g.Gen)
	if p.advice(g.Gen); p.Check {
		p.freshness(g.Gen)
	}
}

func (p *printer) totals(g *report.Gen) {
	var all report.Borders
	tested, rows, dropped, blind, findings, unfuzzed := 0, 0, 0, 0, 0, 0
	for _, f := range g.Functions {
		for _, b := range f.Comparisons {
			if all.Add(b.Verdict); b.UnreachedState {
				blind++
			}
		}
		tested, rows, dropped = tested+min(f.Rows, 1), rows+f.Rows, dropped+f.Dropped
		if findings += len(f.Findings); f.Unfuzzed != (reason.Message{}) {
			unfuzzed++
		}
	}
	p.paragraph()
	if !p.Check || g.Found() || report.CountFiles(g.Files, report.Written, report.Removed) == 0 {
		p.files(g.Files)
	}
	if len(g.Functions) > 0 {
		p.line("%s tested: %s, %s.", reason.Count(tested, "function"), bordersText(all), reason.Count(rows, "row"))
	} else if g.Passed == 0 && isWhole(g.Made()) {
		p.line("No function to test, of those that the flags and .fencepost.yaml leave.")
	}
	if p.Blind {
		p.line("%s touched only by states that no sequence of calls reached.", reason.Count(blind, "border"))
	}
	if g.Passed > 0 {
		p.line("Left out %s with no border; --all or --func includes them.", reason.Count(g.Passed, "function"))
	}
	if p.brief && unfuzzed > 0 {
		p.line("%s got no fuzz target.", reason.Count(unfuzzed, "function"))
	}
	if p.brief && findings > 0 {
		p.line("%s", bad.Render("Met "+reason.Count(findings, "finding")+" on the way, listed above."))
	}
	if p.brief {
		p.line("To see each function, reason and call, add -v or name one package.")
	} else if all.Unpinned > 0 && !p.Verbose {
		p.line("To see what is unpinned, add -v.")
	}
	if dropped > 0 {
		p.line("Dropped %s on which fencepost and the compiler disagree. That is a fault in fencepost.", reason.Count(dropped, "input"))
	}
}

// advice says what to do about the tests that were kept as they were.
func (p *printer) advice(g *report.Gen) {
	isAcceptable := func(f report.Generated) bool {
		return slices.ContainsFunc(f.Changes, func(c report.Change) bool { return !c.Added })
	}
	if changed := g.Changed(); changed > 0 && !p.Accepted && !slices.ContainsFunc(g.Functions, isAcceptable) {
		p.line("%s", bad.Render(fmt.Sprintf("Kept the old tests of %s. Mend the code, or what you added to its test.", reason.Count(changed, "changed function"))))
	} else if changed > 0 && !p.Accepted {
		p.line("%s", bad.Render(fmt.Sprintf("Kept the old tests of %s. If the change is meant, run again with --accept.", reason.Count(changed, "changed function"))))
	}
	if !p.Accepted && slices.ContainsFunc(g.OldTests, func(t report.OldTest) bool { return t.Fate == report.Lost }) {
		p.line("%s", bad.Render("Kept the tests that would lose rows. To let those go, run again with --accept."))
	}
}

// Fate says what became of a generated test.
func Fate(t report.OldTest) string {
	switch t.Fate {
	case report.Deleted:
		return t.Name + " is gone, so its test is dropped"
	case report.Lost:
		if len(t.Rows) == 0 {
			return fmt.Sprintf("the test of %s loses its rows, since %s", t.Name, t.Reason.Text())
		}
		return fmt.Sprintf("the test of %s loses %s, since %s", t.Name, reason.Count(len(t.Rows), "row"), t.Reason.Text())
	case report.Failing:
		return fmt.Sprintf("what was added to the test of %s fails, and is yours to mend: %s", t.Name, t.Reason.Text())
	}
	message := "the rows of " + t.Name + " were replayed on " + cmp.Or(t.To, "today's code")
	if t.Reason != reason.None {
		message += ", where " + t.Reason.Text()
	}
	return message
}
