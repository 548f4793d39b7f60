package gen

import (
	"cmp"
	"errors"
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// replayed is what became of the rows or stories of a stored test.
type replayed struct {
	labels []testfile.Label
	// calls describes the call of each that could be read.
	calls map[int]change
	// rows are those that can stay, and places gives the place of each, by its arguments.
	rows    []*pin.Row
	places  map[string]int
	changes []change
	lost    []loss
	// catches holds the shifts under which a row would fail.
	catches catches
	// hazard is what a row of the user's would do if the test were run.
	hazard string
}

// change is a row that no longer holds, with the function that it ends on.
type change struct {
	report.Change
	member string
}

// loss is some rows that cannot be carried over, for one reason.
type loss struct {
	reason string
	rows   []string
}

func (old *replayed) lose(reason string, places ...int) {
	at := slices.IndexFunc(old.lost, func(l loss) bool { return l.reason == reason })
	if at < 0 {
		at, old.lost = len(old.lost), append(old.lost, loss{reason: reason})
	}
	for _, place := range places {
		old.lost[at].rows = append(old.lost[at].rows, old.labels[place].Name)
	}
}

// replay runs the calls of a stored test. Whether the checks of a story hold, and whatever the
// user added that cannot be read, is left to recheck.
func (p *plan) replay(t *target, j *pin.Job) *replayed {
	old := &replayed{calls: map[int]change{}, places: map[string]int{}, catches: catches{}}
	if t.old == nil {
		return old
	}
	if old.labels = t.old.Labels(); t.Operations != nil {
		p.replayStories(t, j, old)
		return old
	}
	stored, err := t.old.Rows(j.Object, &j.Signature)
	if stored == nil && err != nil {
		old.lose(err.Error())
	}
	// Where the user has repeated a call, it is fencepost's row that stands for it.
	for _, byUser := range []bool{false, true} {
		for place, row := range stored {
			if (old.labels[place].Author == testfile.User) == byUser {
				p.replayRow(j, old, place, row)
			}
		}
	}
	return old
}

func (p *plan) replayRow(j *pin.Job, old *replayed, place int, row testfile.StoredRow) {
	r, byUser := old.run(j, place, row.Args, row.Err), old.labels[place].Author == testfile.User
	if r == nil {
		return
	}
	holds := row.Holds(&r.Outcome)
	if !holds {
		c := old.calls[place]
		c.Old, c.New, c.Added = row.Expected(), j.Outcome(r), byUser
		old.changes = append(old.changes, c)
	}
	for _, caught := range r.Caught {
		old.catches[caught.Shift] = old.catches[caught.Shift] || !row.Holds(&caught.Outcome)
	}
	if holds || p.Accept && !byUser {
		old.keep(j, place, r, holds)
	}
}

// storedStory has the arguments that play a story, or says why it cannot be read.
type storedStory struct {
	Args []value.Value
	Err  error
}

func readStories(j *pin.Job, stored *testfile.Stored) (stories []storedStory) {
	_ = stored.EachStory(j.Object.Pkg(), func(_ string, parser *literal.Parser, body *ast.BlockStmt) error {
		args, err := j.Operations.Read(&j.Signature, parser, body)
		stories = append(stories, storedStory{args, err})
		return nil
	})
	return stories
}

// replayStories passes over the user's own, whose checks could be anything, so they pin nothing.
func (p *plan) replayStories(t *target, j *pin.Job, old *replayed) {
	for place, s := range readStories(j, t.old.Stored) {
		if s.Err == nil && story.Steps(s.Args) == 0 {
			continue
		}
		if s.Err != nil && t.old.Misfit(p.today, place) != "" {
			s.Err = errors.New("it no longer compiles: " + t.old.Misfit(p.today, place))
		}
		if r := old.run(j, place, s.Args, s.Err); r != nil && old.labels[place].Author != testfile.User {
			old.keep(j, place, r, r.Outcome.Assertable())
			old.catches.add(r)
		}
	}
}

// run judges an old row's call. It returns nil if that has no outcome to compare.
func (old *replayed) run(j *pin.Job, place int, args []value.Value, unread error) *pin.Row {
	author, reason := old.labels[place].Author, ""
	if unread != nil {
		if reason = unread.Error(); j.Operations != nil && author == testfile.Both {
			old.labels[place].Author, author = testfile.User, testfile.User
		}
	} else {
		r := j.Judge(args)
		c := change{Change: report.Change{Row: old.labels[place].Name, Witness: j.Witness(args)}}
		if j.Operations != nil {
			c.member = j.LastCalled(args)
		}
		switch old.calls[place] = c; {
		case r.Outcome.Message == load.Excluded:
			reason = "an assume rules out a row's input"
		case r.Outcome.End == value.Stopped:
			if reason = "a row now " + j.Outcome(r); author == testfile.User && j.Operations == nil {
				old.hazard = cmp.Or(old.hazard, reason)
			}
		default:
			return r
		}
	}
	if author != testfile.User {
		old.lose(reason, place)
	}
	return nil
}

// keep lets a row stay, if its outcome can be asserted everywhere. One that held and cannot is lost.
func (old *replayed) keep(j *pin.Job, place int, r *pin.Row, holds bool) {
	key := value.Key(r.Args...)
	switch _, isRepeated := old.places[key]; {
	case isRepeated:
	case j.Trusts(r):
		old.rows, old.places[key] = append(old.rows, r), place
	case holds && old.labels[place].Author != testfile.User:
		old.lose("a row "+cmp.Or(r.Unportable(), j.Upset(r), "has an outcome that may not be the same on every run or machine"), place)
	}
}

func (t *target) addChanges(changes []change) {
	for _, c := range changes {
		r := reportOf(t.reports, c.member)
		r.Changes = append(r.Changes, c.Change)
	}
}
