package gen

import (
	"path/filepath"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// account says what became of a target's old test, and keeps it wherever that is not yet agreed.
func (p *plan) account(t *target) {
	old := t.old
	if old == nil {
		if t.Entry.Reason.Is(reason.Timeout) {
			p.noteStale(t.Entry.Position, "it is not known whether %s could be pinned, since it %s", t.Name, t.Entry.Reason.Text())
		}
		return
	}
	for _, how := range old.disabled {
		p.noteStale(old.original.Position(), "the test of %s is disabled: %s", old.original.Name, how)
	}
	if read := p.read[old.path]; read != nil && old.path != t.home() && (strings.ContainsAny(filepath.Base(old.path)[:1], "_.") || read.Constraint(p.spec(t.File)) != "") {
		p.noteStale(old.original.Position(), "the test of %s is disabled: its file is not built where its function is", old.original.Name)
	}
	if len(old.disabled) > 0 && t.settled {
		p.backUp(old.path, "had a disabled test, which runs again")
	}
	switch why := t.Entry.Reason; {
	case t.Entry.Status == report.Error || t.Entry.IsUnfinished() || t.memory != nil:
	case t.replayed != nil:
		for _, l := range t.replayed.lost {
			p.lose(old, l.why, l.rows...)
		}
	case t.Entry.Status != report.Skipped || p.pkg.Cgo || why.Is(reason.Uninitialised) || p.blocked[t.home()] != reason.None:
		// What stops the run is not in the function, and may pass.
		if !why.Is(reason.Uninitialised) {
			why = reason.Untestable.Because(why)
		}
		p.unjudged(old, why.Text())
		if old.isFollowed {
			p.Progress.Warn("the rows of " + old.original.Name + " cannot be replayed on " + t.Name + ", so " + p.Short(old.path) + " is left as it is")
		}
	default:
		p.lose(old, reason.Untestable.Because(why))
		t.settled = p.Accept
	}
	if t.replayed != nil && (old.isFollowed || len(old.disabled) == 0 && old.Stored != old.original) && len(t.replayed.calls) > 0 {
		fate := report.OldTest{Fate: report.Followed}
		if len(old.renames) > 0 {
			fate.Reason = reason.Renamed.Of(strings.Join(old.renames, " and "))
		}
		if fate.To = t.Name; filepath.Dir(old.path) != p.pkg.Dir {
			fate.To = p.pkg.Name + "." + t.Name
		} else if !old.isFollowed {
			fate.To = ""
		}
		p.note(old, fate)
	}
	if p.meet(old.place(), t.settled && t.isWhole); !t.settled && (old.isFollowed || p.blocked[t.home()] != reason.None) {
		p.hold(old.path)
	}
	if t.merged != nil && t.replayed.checksRead {
		t.reports[0].Rows = len(t.merged.Labels())
	}
}
