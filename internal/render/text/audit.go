package text

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Without -v, only so many of a function's unentered paths are shown, and so many
// borders of a function that no test calls.
const (
	maxPaths     = 3
	maxUnreached = 2
)

func isReached(f report.Audited) bool {
	return slices.ContainsFunc(f.Comparisons, func(b report.Border) bool { return b.Verdict != report.Unreached })
}

type audit struct{ *report.Audit }

func (a audit) packages() []string { return packagesOf(a.Entries()) }

func (a audit) in(pkg string) []report.Audited {
	return slices.DeleteFunc(slices.Clone(a.Functions), func(f report.Audited) bool { return f.Package != pkg || isUnmeasured(f) })
}

// isUnmeasured reports whether a run was cut short before it knew anything of a function.
func isUnmeasured(f report.Audited) bool {
	return f.IsUnfinished() && !slices.ContainsFunc(f.Comparisons, func(b report.Border) bool { return b.Verdict != report.Undecided })
}

func (a audit) news(p *printer, pkg string) {
	if p.brief {
		a.briefNews(p, pkg)
		return
	}
	var untested []report.Audited
	for _, f := range a.in(pkg) {
		if !p.Verbose && len(f.Comparisons) > maxUnreached && !isReached(f) {
			untested = append(untested, f)
			continue
		}
		p.unentered(f)
		for _, b := range f.Comparisons {
			if b.Verdict != report.Pinned {
				p.paragraph()
				p.gap(f, b, a.Quick)
			} else if p.Verbose {
				p.pinned(b)
			}
		}
	}
	for i, f := range untested {
		if i == 0 {
			p.paragraph()
		}
		p.line("%s: %s %s", f.Position, bold.Render(f.Name), warning.Render("has "+reason.Count(len(f.Comparisons), "border")+" that no test reaches (-v lists them)"))
	}
}

func (a audit) details(p *printer) {
	a.briefDetails(p)
	p.group("Failed to search for missing inputs", report.Error, a.Entries())
}

func (a audit) summary(p *printer) {
	p.paragraph()
	for _, test := range a.Flaky {
		p.line("%s", warning.Render(test.Name+" in "+test.Package+" is flaky, so nothing counts as caught by it."))
	}
	p.files(a.Files)
	p.score(a.Audit)
}

// Complaint says what is wrong with a border that is not pinned.
func Complaint(b report.Border) string {
	switch b.Verdict {
	case report.Unreached:
		return "is not reached by any test"
	case report.Unasserted:
		return "is touched but not asserted"
	case report.OneSided:
		return fmt.Sprintf("is tested on one side only: it is always %t", *b.Always)
	case report.Undecided:
		return "could not be judged"
	}
	return "is loose"
}

func (p *printer) gap(f report.Audited, b report.Border, quick bool) {
	p.line("%s: %s %s", b.Position, bold.Render(b.Text), warning.Render(Complaint(b)))
	if b.Slack != nil {
		p.line("    %s, and the tests would pass", b.Slack.Text)
	}
	p.shiftError(b)
	var calls, unanswered []string
	var stories []testfile.Excerpt
	for _, s := range b.Shifts {
		if s.Result == report.Unknown {
			p.line("    unknown: %s, since %s", s.To, s.Reason.Text())
		}
		switch {
		case s.Call != nil && s.Story.Body != "":
			stories = append(stories, s.Story)
		case s.Call != nil:
			calls = append(calls, p.callText(*s.Call))
		case s.Result == report.Missed:
			unanswered = append(unanswered, s.To)
		}
	}
	for _, call := range slices.Compact(calls) {
		p.line("    add: %s", call)
	}
	for _, story := range stories {
		p.story(story, b.Position)
	}
	if len(unanswered) == 0 {
		return
	}
	why := faint.Render(" (no call found: " + f.Name + " " + f.Reason.Text() + ")")
	switch {
	case quick:
		why = ""
	case f.Status == report.Complete:
		why = faint.Render(" (no call found, and there may be none)")
	}
	p.line("    missed: %s%s", strings.Join(unanswered, " and "), why)
}

// story prints each in full only once, since one often closes several gaps.
func (p *printer) story(story testfile.Excerpt, position string) {
	switch first, isShown := p.stories[story.Body]; {
	case isShown && first == position:
		return
	case isShown:
		p.line("    add: the story for %s", first)
		return
	case p.stories == nil:
		p.stories = map[string]string{}
	}
	p.stories[story.Body] = position
	text := story.Body
	switch {
	case story.Stubs == "":
		p.line("    add:")
	case p.Verbose:
		p.line("    add:")
		text += "\n\n" + story.Stubs
	default:
		p.line("    add, with the stubs that -v shows:")
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.line("%s", strings.TrimRight("        "+strings.ReplaceAll(line, "\t", "    "), " "))
	}
}

// Offer writes what would close a gap.
func Offer(c report.Call) string {
	return cmp.Or(c.Story.Body, Witness(c.Witness)+" // "+c.Outcome)
}

// shiftError is left to -v in one dimension, where the slack says the same.
func (p *printer) shiftError(b report.Border) {
	if b.ShiftError != nil && (p.Verbose || *b.Volume != *b.Slide) {
		p.line("    shift error %s", ShiftError(*b.ShiftError))
	}
}

func (p *printer) pinned(b report.Border) {
	p.paragraph()
	p.line("%s: %s %s", b.Position, bold.Render(b.Text), good.Render("is pinned"))
	p.shiftError(b)
	for _, s := range b.Shifts {
		if s.Result == report.Caught {
			p.line("    %s is caught by %s", s.To, s.Test)
		} else {
			p.line("    %s is equivalent", s.To)
		}
	}
}

// callText leaves to -v a helper of several lines, such as one that drops a constructor's error.
func (p *printer) callText(c report.Call) string {
	if !p.Verbose {
		c.Witness.Setup = slices.DeleteFunc(slices.Clone(c.Witness.Setup), func(statement string) bool { return strings.Contains(statement, "\n") })
	}
	return Witness(c.Witness) + faint.Render(" // "+c.Outcome)
}

// unentered is silent on a function that no test calls, where the gaps say it all.
func (p *printer) unentered(f report.Audited) {
	if len(f.Unentered) == 0 || !isReached(f) && !p.Verbose {
		return
	}
	p.paragraph()
	p.line("%s: %s %s", f.Position, bold.Render(f.Name), warning.Render("has "+reason.Count(len(f.Unentered), "path")+" that no test enters"))
	for i, path := range f.Unentered {
		if i == maxPaths && !p.Verbose {
			p.line("    and %d more, which -v lists", len(f.Unentered)-i)
			break
		}
		p.line("    %s", path.Domain)
		p.line("        %s", p.callText(path.Call))
	}
}

func (p *printer) score(a *report.Audit) {
	all := tallyOf(a.Functions)
	if all.total == 0 {
		if isWhole(a.Made()) {
			p.line("No border to audit.")
		}
		return
	}
	p.line("%v.", all)
	s := a.Score
	// Rounding down never shows a score that --min would refuse as one that it would pass.
	caught := fmt.Sprintf("The tests catch %d of %s (%g%%)", s.Caught, reason.Count(s.Caught+s.Missed+s.Unknown, "shift"), math.Floor(s.Percent*10)/10)
	if s.Equivalent > 0 {
		caught += fmt.Sprintf(", not counting %d proved equivalent", s.Equivalent)
	}
	p.line("%s.", caught)
	if a.Quick && s.Missed > 0 {
		p.line("Some missed shifts may be equivalent. Without --quick, audit looks for proofs and for the missing calls.")
	}
	if len(p.stream.briefly) > 0 {
		p.line("To see every gap, add -v or name one package.")
	}
	offered := slices.ContainsFunc(a.Functions, func(f report.Audited) bool { return slices.ContainsFunc(f.Comparisons, hasCall) })
	if offered && len(a.Files) == 0 {
		p.line("To add the missing calls as tests, run again with --write.")
	}
	switch {
	case !isWhole(a.Made()):
		p.line("%s", warning.Render("Not every package was measured, so that is not the whole score."))
	case s.Percent < a.Min && !a.Found():
		p.line("That is one shard's score. Merge holds the whole to --min %g.", a.Min)
	case a.Found():
		p.line("%s", bad.Render(fmt.Sprintf("That is below --min %g.", a.Min)))
	}
}
