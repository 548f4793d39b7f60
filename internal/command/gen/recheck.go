package gen

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// recheck runs the old tests whose rows do not tell whether they pass, and keeps those that fail.
func (p *plan) recheck(ctx context.Context) error {
	var reruns []*rerun
	for _, t := range p.targets {
		// A test with a row that is lost may not be safe to run.
		if t.old == nil || t.replayed == nil || len(t.replayed.lost) > 0 || t.Entry.Status == report.Error {
			continue
		}
		if t.replayed.hazard != reason.None {
			p.unjudged(t.old, t.replayed.hazard.Text()+", and that row is yours")
		} else if p.hasExtraCode() || t.old.HasAddedCode() || len(t.replayed.changes) == 0 && !p.isRewrittenAsItIs(t) {
			reruns = append(reruns, &rerun{target: t, test: t.old.Stored})
		}
	}
	if len(reruns) == 0 && (!p.hasExtraCode() || len(p.targets) == 0 && p.Func != nil) {
		return nil
	}
	others, err := p.runStored(ctx, reruns)
	for _, failure := range others {
		message := failure.Test + ", which was added to a generated file, fails: " + firstLine(failure.Output)
		at := slices.IndexFunc(p.additions, func(a *additions) bool {
			return slices.ContainsFunc(a.extras, func(e testfile.Extra) bool { return slices.Contains(e.Names, failure.Test) })
		})
		p.noteStale(p.additions[max(at, 0)].from+":1:1", "%s", message)
		p.Progress.Warn(message)
	}
	if err != nil && len(reruns) == 0 {
		p.noteStale(p.additions[0].from+":1:1", "what was added to the generated tests cannot be judged: %s", oneLine(err))
	}
	for _, e := range reruns {
		switch {
		case errors.Is(err, errUsersTests):
			e.keepOld()
			p.unjudged(e.old, oneLine(err))
			e.Entry.Stop(report.Partial, reason.OtherTestsBroken)
		case err != nil:
			e.withdraw(report.Error, reason.OldTestUnrun.Of(err.Error()))
		case e.unbuilt != "" && !e.replayed.checksRead:
			if e.replayed.lose(reason.NoLongerCompiles.Of(e.unbuilt)); !p.Accept {
				e.keepOld()
			}
		case e.unbuilt != "":
			p.noteStale(e.old.original.Position(), "the generated tests no longer compile: %s", e.unbuilt)
		default:
			p.judge(e)
		}
	}
	return nil
}

// isRewrittenAsItIs reports whether the new test is the old one, so that verifying it is enough.
func (p *plan) isRewrittenAsItIs(t *target) bool {
	if t.test == nil {
		return false
	}
	old, errOld := testfile.Render(p.spec(t.File, t.old.Stored))
	fresh, errFresh := testfile.Render(p.spec(t.File, t.test))
	return errOld == nil && errFresh == nil && string(old) == string(fresh)
}

// keepOld leaves the stored test in place of the new one.
func (t *target) keepOld() {
	if t.settled {
		for i := range t.reports {
			t.oldReports[i].Changes = t.reports[i].Changes
		}
		t.settled, t.test, t.reports = false, nil, t.oldReports
	}
}

// origin matches the position before a message, which is not in the file on disk.
var origin = regexp.MustCompile(`^\S+\.go:\d+: ?`)

// judge turns the failures of an old test into changes.
func (p *plan) judge(e *rerun) {
	old := e.replayed
	var changes []change
	isDisabled := len(e.old.disabled) > 0
	for _, failure := range e.failures {
		place := slices.IndexFunc(old.labels, func(l testfile.Label) bool { return failure.Subtest == subtestName(l.Name) })
		if isSkip(failure) {
			if !strings.Contains(failure.Output, "64-bit") &&
				(failure.Subtest == "" || place >= 0 && old.labels[place].Author != testfile.User) && !isDisabled {
				isDisabled = true
				p.noteStale(e.old.original.Position(), "the test of %s is disabled: something that it calls skips it", e.Name)
			}
			continue
		}
		c, isRead := old.calls[place]
		if slices.ContainsFunc(old.changes, func(known change) bool { return place >= 0 && known.Row == old.labels[place].Name }) {
			continue
		} else if !isRead {
			c.Row, c.Witness.Setup, c.Witness.Imports = strings.TrimSuffix(failure.Test+"/"+failure.Subtest, "/"), []string{}, []string{}
		}
		shown := e.Unit.Failure(failure.Output)
		c.Old, c.New = cmp.Or(shown.Want, "passes"), cmp.Or(shown.Got, firstLine(failure.Output))
		c.Added = shown.IsAdded || place < 0 || old.labels[place].Author == testfile.User
		if changes = append(changes, c); e.lineage.Outdated != nil {
			e.lineage.Outdated[place] = true
		}
	}
	if len(changes) > 0 && !p.Accept {
		e.keepOld()
	} else if len(changes) > 0 {
		clear(e.lineage.Verbatim)
	}
	e.addChanges(changes)
}

func firstLine(output string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	return cmp.Or(origin.ReplaceAllString(strings.TrimSuffix(line, " [recovered, repanicked]"), ""), "fails")
}

func oneLine(err error) string { return strings.ReplaceAll(err.Error(), "\n", ": ") }
