package report

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
)

func (g *Gen) write(p *page) {
	for _, f := range g.Files {
		if f.Diff != "" && (!p.Check || p.Verbose) {
			p.paragraph()
			p.WriteString(f.Diff)
		}
	}
	p.functions(g.Functions)
	p.groups(g.Entries())
	p.unfuzzed(g.Functions)
	for _, f := range g.Functions {
		p.findings(f.Name, f.Findings)
	}
	p.oldTests(g.OldTests)
	for _, f := range g.Functions {
		p.changes(f)
	}
	if len(g.Stale) > 0 {
		p.paragraph()
	}
	for _, s := range g.Stale {
		p.line("%s: %s", s.Position, bad.Render(s.Message))
	}
	if p.summary(g); p.Check {
		p.freshness(g)
	}
}

func (p *page) oldTests(tests []OldTest) {
	if len(tests) > 0 {
		p.paragraph()
	}
	for _, t := range tests {
		message := t.Message()
		if t.NeedsAccept() {
			message = bad.Render(message)
		}
		p.line("%s: %s", t.Position, message)
		for _, row := range t.Rows {
			p.line("    %s", row)
		}
	}
}

func (p *page) unfuzzed(functions []Generated) {
	var entries []Entry
	for _, f := range functions {
		if f.Unfuzzed != "" {
			entries = append(entries, Entry{Package: f.Package, Name: f.Name, Status: Skipped, Reason: f.Unfuzzed})
		}
	}
	p.group("No fuzz target", Skipped, entries)
}

func (p *page) freshness(g *Gen) {
	unjudged := len(slices.DeleteFunc(g.Entries(), func(e Entry) bool {
		return e.Status != Error && e.Reason != CutOff && !strings.Contains(e.Reason, OverLimit) && !strings.HasPrefix(e.Reason, Uninitialised)
	}))
	switch differing := CountFiles(g.Files, Written, Removed); {
	case g.Found() && differing+g.Changed()+len(g.OldTests)+CountFiles(g.Files, Damaged) == 0:
		p.line("%s", bad.Render("The tests are stale, in a way that gen cannot mend."))
	case g.Found():
		p.line("%s", bad.Render("The tests are stale. Run fencepost gen."))
	case unjudged > 0:
		p.line("%s", warning.Render("Nothing was found stale, but "+Count(unjudged, "function")+" could not be checked."))
	case len(g.Functions)+len(g.Files)+g.Passed == 0:
		p.line("%s", warning.Render("There was no test to check."))
	case differing > 0:
		p.line("%s Gen would write %s otherwise, and pin no more; -v shows how.", good.Render("The tests are up to date."), Count(differing, "file"))
	default:
		p.line("%s", good.Render("The tests are up to date."))
	}
}

func (p *page) functions(functions []Generated) {
	width, pkg := 0, ""
	functions = slices.DeleteFunc(slices.Clone(functions), func(f Generated) bool { return f.Status == Skipped || f.Status == Error })
	for _, f := range functions {
		width = max(width, lipgloss.Width(f.Name))
	}
	for _, f := range functions {
		if f.Package != pkg {
			pkg = f.Package
			p.paragraph()
			p.line("%s", bold.Render(pkg))
		}
		rows := Count(f.Rows, "row")
		if f.Fuzzed {
			rows += " and a fuzz target"
		}
		p.line("  %s%*s  %s, %s", f.Name, width-lipgloss.Width(f.Name), "", f.Borders.text(), rows)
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
	text := colour.Render(fmt.Sprintf("%d/%s pinned", b.Pinned, Count(b.Total, "border")))
	if b.Unreachable > 0 {
		text += fmt.Sprintf(", %d unreachable", b.Unreachable)
	}
	return text
}

func (p *page) borders(f Generated) {
	for _, b := range f.Comparisons {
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

func (p *page) changes(f Generated) {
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

func (p *page) summary(g *Gen) {
	var all Borders
	tested, rows, dropped, blind := 0, 0, 0, 0
	for _, f := range g.Functions {
		for _, b := range f.Comparisons {
			if all.count(b.Verdict); b.UnreachedState {
				blind++
			}
		}
		tested, rows, dropped = tested+min(f.Rows, 1), rows+f.Rows, dropped+f.Dropped
	}
	p.paragraph()
	if !p.Check || g.Found() || CountFiles(g.Files, Written, Removed) == 0 {
		p.files(g.Files)
	}
	if len(g.Functions) > 0 {
		p.line("%s tested: %s, %s.", Count(tested, "function"), all.text(), Count(rows, "row"))
	} else if g.Passed == 0 {
		p.line("No function to test, of those that the flags and .fencepost.yaml leave.")
	}
	if p.Blind {
		p.line("%s touched only by states that no sequence of calls reached.", Count(blind, "border"))
	}
	if g.Passed > 0 {
		p.line("Left out %s with no border; --all or --func includes them.", Count(g.Passed, "function"))
	}
	if all.Unpinned > 0 && !p.Verbose {
		p.line("To see what is unpinned, add -v.")
	}
	if dropped > 0 {
		p.line("Dropped %s on which fencepost and the compiler disagree. That is a fault in fencepost.", Count(dropped, "input"))
	}
	isAcceptable := func(f Generated) bool { return slices.ContainsFunc(f.Changes, func(c Change) bool { return !c.Added }) }
	if changed := g.Changed(); changed > 0 && !p.Accepted && !slices.ContainsFunc(g.Functions, isAcceptable) {
		p.line("%s", bad.Render(fmt.Sprintf("Kept the old tests of %s. Mend the code, or what you added to its test.", Count(changed, "changed function"))))
	} else if changed > 0 && !p.Accepted {
		p.line("%s", bad.Render(fmt.Sprintf("Kept the old tests of %s. If the change is meant, run again with --accept.", Count(changed, "changed function"))))
	}
	if !p.Accepted && slices.ContainsFunc(g.OldTests, func(t OldTest) bool { return t.Fate == Lost }) {
		p.line("%s", bad.Render("Kept the tests that would lose rows. To let those go, run again with --accept."))
	}
}
