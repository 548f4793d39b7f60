package sarif

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/render/text"
	"github.com/fencepost-go/fencepost/internal/report"
)

// The levels.
const (
	fault   = "error"
	warning = "warning"
	note    = "note"
)

// rule is a kind of result. Users' alerts hang on its id, which therefore never changes.
type rule struct{ id, level, title, help string }

const (
	panicHelp  = "The call in the message shows it. Guard against that input, or rule it out with //fencepost:assume."
	borderHelp = "An off-by-one edit here would pass the tests. Add the call in the message, or run fencepost audit --write."
	changeHelp = "The call in the message has another outcome than before. If that is meant, test it with fencepost diff --write."
)

var (
	ensureRule    = rule{"check/ensure", fault, "A call breaks an ensure", "The call in the message shows it. Correct the code or the directive."}
	overflowRule  = rule{"check/overflow", warning, "Integer arithmetic overflows", panicHelp}
	unknownRule   = rule{"diff/unknown", note, "Behaviour may have changed", "No difference was found, and no proof that there is none. Review the change."}
	unenteredRule = rule{"audit/unentered", note, "No test enters a path", "Add the call in the message."}
	changedRule   = rule{"gen/changed", fault, "A generated row no longer holds", "Correct the code, or approve the change with fencepost gen --accept."}
	staleRule     = rule{"gen/stale", fault, "The generated tests are stale", "Run fencepost gen, and commit what it writes."}
	constantRule  = rule{"paths/constant", warning, "A comparison goes one way at most", "It is proved that no input decides it otherwise. Correct it or remove it."}
)

// finding is a result, in any command's terms.
type finding struct {
	rule     rule
	position string
	// The package, function and text identify it. With no function, the source gives both.
	pkg, function, text string
	lines               []string
}

func findingsOf(result report.Analysis) (all []finding) {
	shown := map[[2]string]bool{}
	switch result := result.(type) {
	case *report.Check:
		for _, f := range result.Functions {
			all = append(all, faults(f.Entry, f.Findings, shown)...)
		}
	case *report.Gen:
		for _, f := range result.Functions {
			all = slices.Concat(all, faults(f.Entry, f.Findings, shown), changes(f))
		}
		for _, t := range result.OldTests {
			if t.NeedsAccept() && !result.Style.Accepted || result.Style.Check {
				all = append(all, finding{staleRule, t.Position, t.Package, t.Name, string(t.Fate), []string{text.Fate(t)}})
			}
		}
		for _, s := range result.Stale {
			all = append(all, finding{rule: staleRule, position: s.Position, pkg: s.Package, lines: []string{s.Message}})
		}
	case *report.Audit:
		for _, f := range result.Functions {
			all = append(all, gaps(f)...)
		}
	case *report.Diff:
		for _, f := range result.Functions {
			all = append(all, differences(f, result)...)
		}
	case *report.Paths:
		for _, f := range result.Functions {
			all = append(all, constants(f)...)
		}
	}
	return all
}

// faults gives a fault in a helper once, though each caller may reach it.
func faults(e report.Entry, found []report.Finding, shown map[[2]string]bool) (all []finding) {
	for _, f := range found {
		if key := [2]string{f.Position, f.Kind}; !shown[key] {
			shown[key] = true
			r, verb := rule{"check/" + f.Kind, fault, "A call panics (" + f.Kind + ")", panicHelp}, " panics: "
			if other, ok := map[string]rule{report.KindEnsure: ensureRule, report.KindOverflow: overflowRule}[f.Kind]; ok {
				r, verb = other, ": "
			}
			all = append(all, finding{rule: r, position: f.Position, pkg: e.Package, lines: []string{e.Name + verb + f.Message, text.Witness(f.Witness)}})
		}
	}
	return all
}

func changes(f report.Generated) []finding {
	if len(f.Changes) == 0 {
		return nil
	}
	lines := []string{f.Name + " has changed its behaviour"}
	for _, c := range f.Changes {
		lines = append(lines, fmt.Sprintf("%s // was %s, is %s", text.Witness(c.Witness), c.Old, c.New))
	}
	return []finding{{changedRule, f.Position, f.Package, f.Name, "", lines}}
}

func gaps(f report.Audited) (all []finding) {
	for _, b := range f.Comparisons {
		if b.Verdict == report.Pinned {
			continue
		}
		r := rule{"audit/" + string(b.Verdict), warning, "A border is " + string(b.Verdict), borderHelp}
		if b.Verdict == report.Undecided {
			r.level, r.title, r.help = note, "A border could not be judged", "The message gives the reason."
		}
		lines := []string{b.Text + " " + text.Complaint(b)}
		if b.Slack != nil {
			lines = append(lines, b.Slack.Text+", and the tests would pass")
		}
		for _, s := range b.Shifts {
			switch {
			case s.Call != nil:
				lines = append(lines, "add: "+text.Offer(*s.Call))
			case s.Result == report.Missed:
				lines = append(lines, "missed: "+s.To)
			case s.Result == report.Unknown:
				lines = append(lines, "unknown: "+s.To+", since "+s.Reason.Text())
			}
		}
		all = append(all, finding{r, b.Position, f.Package, f.Name, b.Text, slices.Compact(lines)})
	}
	if len(f.Unentered) > 0 && slices.ContainsFunc(f.Comparisons, func(b report.Border) bool { return b.Verdict != report.Unreached }) {
		lines := []string{f.Name + " has paths that no test enters"}
		for _, path := range f.Unentered {
			lines = append(lines, path.Domain+": "+text.Witness(path.Witness)+" // "+path.Outcome)
		}
		all = append(all, finding{unenteredRule, f.Position, f.Package, f.Name, "", lines})
	}
	return all
}

func differences(f report.Compared, d *report.Diff) (all []finding) {
	if f.Verdict == report.Unproved && !f.LeftOut {
		return []finding{{unknownRule, f.Position, f.Package, f.Name, "", []string{f.Name + " is not known to behave as before: it " + f.Reason.Text()}}}
	}
	for _, difference := range f.Differences {
		kind, changed := string(difference.Kind), ""
		lines := []string{
			fmt.Sprintf("%s differs from %s (%s)", f.Name, d.Base, kind),
			text.Witness(difference.Witness), "old: " + difference.Old, "new: " + difference.New,
		}
		if difference.Condition != "" {
			lines = append(lines, "where "+difference.Condition)
		}
		if difference.Change != nil {
			changed = difference.Change.New
		}
		r := rule{"diff/" + kind, warning, "Behaviour has changed (" + kind + ")", changeHelp}
		all = append(all, finding{r, cmp.Or(difference.Position, f.Position), f.Package, f.Name, changed, lines})
	}
	return all
}

func constants(f report.Explained) (all []finding) {
	for _, c := range f.Constants {
		text := c.Text + " is unreachable"
		if c.Always != nil {
			text = fmt.Sprintf("%s is always %t", c.Text, *c.Always)
		}
		all = append(all, finding{constantRule, c.Position, f.Package, f.Name, c.Text, []string{text}})
	}
	return all
}
