package gen

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// replayed is what became of the rows or stories of a stored test.
type replayed struct {
	labels []testfile.Label
	// checksRead says that what the rows expect has been judged. Otherwise that is left to recheck.
	checksRead bool
	// calls describes the call of each that could be read.
	calls map[int]change
	// rows are those that can stay, and places gives the place of each, by its arguments.
	rows   []*pin.Row
	places map[string]int
	// byText marks the places of those that expect the message of an error.
	byText  map[int]bool
	changes []change
	lost    []loss
	// catches holds the shifts under which a row would fail.
	catches catches
	// reviews says what the checks of each story amount to, by review.
	review  func(place int, c *unit.Case) unit.Review
	reviews map[int]unit.Review
	// needsMessage is set if some story expects a panic but not its message. See [unit.Stored].
	needsMessage func(c *unit.Case, rival *value.Outcome) bool
	// hazard is what a row of the user's would do if the test were run.
	hazard reason.Reason
}

// change is a row that no longer holds, with the function that it ends on.
type change struct {
	report.Change
	member string
}

// loss is some rows that cannot be carried over, for one reason.
type loss struct {
	why  reason.Reason
	rows []string
}

func (old *replayed) lose(why reason.Reason, places ...int) {
	at := slices.IndexFunc(old.lost, func(l loss) bool { return l.why == why })
	if at < 0 {
		at, old.lost = len(old.lost), append(old.lost, loss{why: why})
	}
	for _, place := range places {
		old.lost[at].rows = append(old.lost[at].rows, old.labels[place].Name)
	}
}

// replay runs the calls of a stored test. Whatever cannot be read is left to recheck.
func (p *plan) replay(t *target, j *pin.Job) *replayed {
	old := &replayed{calls: map[int]change{}, places: map[string]int{}, byText: map[int]bool{}, catches: catches{}, reviews: map[int]unit.Review{}}
	if t.old == nil {
		return old
	}
	stored := t.Unit.Read(&j.Signature, t.old.Stored, p.today)
	if old.labels, old.checksRead, old.review = stored.Labels, stored.ChecksRead, stored.Review; stored.Err != nil {
		old.lose(reason.FromError(stored.Err, reason.RowUnread))
	}
	// Where the user has repeated a call, it is fencepost's row that stands for it.
	for _, byUser := range []bool{false, true} {
		for place, row := range stored.Rows {
			if (old.labels[place].Author == testfile.User) == byUser {
				p.replayRow(j, old, place, row)
			}
		}
	}
	for _, review := range old.reviews {
		if review.OmitsMessage {
			old.needsMessage = stored.NeedsMessage
		}
	}
	return old
}

func (p *plan) replayRow(j *pin.Job, old *replayed, place int, row unit.StoredRow) {
	r, byUser := old.run(j, place, row), old.labels[place].Author == testfile.User
	if r == nil {
		return
	}
	if row.Expectation == nil {
		// The user's own checks could be anything, so those rows pin nothing.
		if !byUser {
			old.keep(j, place, r, r.Outcome.Assertable())
			old.reviews[place] = old.review(place, r.Case)
			for _, caught := range old.reviews[place].Caught {
				old.catches[caught.Mutant] = true
			}
		}
		return
	}
	holds := row.Holds(&r.Outcome)
	if old.byText[place] = holds && row.ChecksText(); !holds {
		c := old.calls[place]
		c.Old, c.New, c.Added = row.Expected(), j.Executor.Outcome(r.Case), byUser
		old.changes = append(old.changes, c)
	}
	for _, caught := range r.Caught {
		old.catches[caught.Mutant] = old.catches[caught.Mutant] || !row.Holds(&caught.Outcome)
	}
	if holds || p.Accept && !byUser {
		old.keep(j, place, r, holds)
	}
}

// run judges an old row's call. It returns nil if that has no outcome to compare.
func (old *replayed) run(j *pin.Job, place int, row unit.StoredRow) *pin.Row {
	author := old.labels[place].Author
	var why reason.Reason
	if row.Err != nil {
		why = reason.FromError(row.Err, reason.RowUnread)
	} else {
		r := j.Chooser.Row(row.Args)
		c := change{Change: report.Change{Row: old.labels[place].Name, Witness: j.Executor.Witness(row.Args)}}
		c.member, _ = j.Executor.LastCalled(row.Args)
		switch old.calls[place] = c; {
		case r.Outcome.Message == load.Excluded:
			why = reason.RowExcluded
		case r.Outcome.End == value.Stopped:
			if why = reason.RowStops.Because(j.Executor.WhyStopped(r.Case)); author == testfile.User && old.checksRead {
				old.hazard = cmp.Or(old.hazard, why)
			}
		default:
			return r
		}
	}
	if author != testfile.User {
		old.lose(why, place)
	}
	return nil
}

// keep lets a row stay, if its outcome can be asserted everywhere. One that held and cannot is lost.
func (old *replayed) keep(j *pin.Job, place int, r *pin.Row, holds bool) {
	key := value.Key(r.Args...)
	switch _, isRepeated := old.places[key]; {
	case isRepeated:
	case j.Executor.Trusts(r.Case):
		old.rows, old.places[key] = append(old.rows, r), place
	case holds && old.labels[place].Author != testfile.User:
		old.lose(reason.RowUntrusted.Because(cmp.Or(r.Unportable, j.Executor.Upset(r.Case), reason.Unportable)), place)
	}
}

// asWritten returns the rows that can stay, each with the catches that its checks on disk would notice.
func (old *replayed) asWritten(j *pin.Job) []*pin.Row {
	rows := slices.Clone(old.rows)
	for i, r := range rows {
		if review, isStory := old.reviews[old.places[value.Key(r.Args...)]]; isStory {
			rows[i] = j.Chooser.Narrowed(r, review.Caught)
		}
	}
	return rows
}

// isOutdated reports whether a story's checks must be written anew: one might fail elsewhere, or they
// would not notice a shift that the other rows leave to it.
func (old *replayed) isOutdated(place int, r *pin.Row, rows []*pin.Row) bool {
	review, isStory := old.reviews[place]
	return review.Oversteps || isStory && slices.ContainsFunc(r.Caught, func(c fuzz.Catch) bool {
		isSmallest := c.Mutant == border.ShiftOf(c.Mutant.Site, 1) || c.Mutant == border.ShiftOf(c.Mutant.Site, -1)
		return isSmallest && pin.Catcher(rows, c.Mutant) == r && !slices.ContainsFunc(review.Caught, func(seen fuzz.Catch) bool { return seen.Mutant == c.Mutant })
	})
}

func (t *target) addChanges(changes []change) {
	for _, c := range changes {
		r := reportOf(t.reports, c.member)
		r.Changes = append(r.Changes, c.Change)
	}
}
