package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// avoidUserNames keeps the user's rows as they are, and the names of the new ones clear of theirs.
func (t *target) avoidUserNames() {
	taken, isVerbatim := map[string]bool{}, map[int]bool{}
	for place, label := range t.replayed.labels {
		if t.lineage.Verbatim[place] || label.Author == testfile.User {
			t.lineage.Verbatim[place], taken[label.Name] = true, true
			if at, ok := t.lineage.New[place]; ok {
				isVerbatim[at] = true
			}
		}
	}
	for at := range t.test.Rows {
		row := &t.test.Rows[at]
		for n, plain := 2, row.Name; taken[row.Name] && !isVerbatim[at]; n++ {
			row.Name = fmt.Sprintf("%s (%d)", plain, n)
		}
	}
}

// dropsNamesake reports whether a row is to go whose name a later one has. The later counts as
// the user's, but either may be.
func (t *target) dropsNamesake() bool {
	for place, label := range t.replayed.labels {
		_, isKept := t.lineage.New[place]
		if !isKept && !t.lineage.Verbatim[place] && slices.ContainsFunc(t.replayed.labels[place+1:], func(l testfile.Label) bool { return l.Name == label.Name }) {
			return true
		}
	}
	return false
}

// merge puts what the user added into the new tests, and runs those that are not as they were.
func (p *plan) merge(ctx context.Context) error {
	var reruns []*rerun
	for _, t := range p.targets {
		if t.isLeftOut && !t.hasChanges() && (t.replayed == nil || len(t.replayed.lost) == 0) {
			t.settled, t.test = false, nil
		}
		if t.old == nil || t.test == nil {
			continue
		}
		t.avoidUserNames()
		t.lineage.Lacking, t.lineage.Refitted = map[int]bool{}, t.old.Stored != t.old.original
		t.lineage.Suffices = !t.hasChanges() && len(t.replayed.lost)+len(t.stale) == 0
		for place, review := range t.replayed.reviews {
			t.lineage.Lacking[place] = review.Lacks && !t.lineage.Outdated[place]
		}
		merged, err := testfile.Merge(p.spec(t.File, t.test), t.old.Stored, t.lineage)
		if err != nil {
			return err
		}
		if t.merged, t.isWhole = merged.Test, !merged.Incomplete && !t.dropsNamesake(); merged.Unchecked != "" && !t.hasChanges() && len(t.stale) == 0 {
			p.noteStale(t.old.original.Position(), "the test of %s does not check %s", t.Name, merged.Unchecked)
		}
		if name := cmp.Or(merged.Replaced, merged.Reworded); name != "" && (merged.Replaced == "" || t.lineage.Refitted || t.hasChanges()) {
			p.backUp(t.old.path, "has a "+name+" in the test of "+t.Name+" that may have been edited, and is written anew")
		} else if name != "" {
			p.backUp(t.old.path, "has an edited "+merged.Replaced+" in the test of "+t.Name+", which is written anew")
			if strings.HasPrefix(merged.Replaced, "same") {
				p.noteStale(t.old.original.Position(), "the test of %s may check less than it did, since its %s was edited", t.Name, merged.Replaced)
			}
		}
		if t.merged != nil && (t.hasChanges() || len(t.replayed.lost) > 0 || !t.merged.Same(t.old.Stored)) {
			reruns = append(reruns, &rerun{target: t, test: t.merged, compileOnly: t.replayed.hazard != reason.None})
		}
	}
	if len(reruns) == 0 {
		return nil
	}
	_, err := p.runStored(ctx, reruns)
	for _, e := range reruns {
		failures := slices.DeleteFunc(e.failures, isSkip)
		switch {
		case err != nil && !errors.Is(err, errUsersTests):
			e.withdraw(report.Error, reason.NewTestUnrun.Of(err.Error()))
		case e.unbuilt != "":
			e.merged, e.isWhole = nil, false
		case len(failures) > 0:
			p.note(e.old, report.OldTest{Fate: report.Failing, Reason: reason.AdditionFails.Of(firstLine(failures[0].Output))})
		}
	}
	return nil
}
