package gen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/hitch"
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/replay"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/testfile"
	"github.com/fencepost-go/fencepost/internal/value"
)

// oldStory is a stored story, with the function that it ends on.
type oldStory struct {
	report.Change
	member string
}

// replayStories runs the calls of the stories that are there, and returns those that
// can stay. Whether their checks still hold is left to recheck.
func (p *plan) replayStories(t *target, j *pin.Job) (rows []*pin.Row, obstacle string) {
	names, stories, err := j.ReadStories(p.stored[j.Name])
	if err != nil {
		p.warnAfresh(t, err)
		return nil, ""
	}
	t.oldStories = map[string]oldStory{}
	for i, args := range stories {
		r := j.Judge(args)
		switch {
		case r.Outcome.Message == program.Excluded:
		case r.Outcome.End == value.Stopped:
			obstacle = j.Outcome(r)
		case j.Trusts(r):
			rows = append(rows, r)
		}
		t.oldStories[strings.ReplaceAll(names[i], " ", "_")] = oldStory{report.Change{Row: names[i], Witness: j.Witness(args)}, j.LastCalled(args)}
	}
	return rows, obstacle
}

// surprise matches what a story says when a check fails.
var surprise = regexp.MustCompile(`(\S+) = (.*), want (.*)`)

// recheck runs the stored stories of a type whose test is about to change, and keeps
// them if one of them fails.
func (p *plan) recheck(ctx context.Context, t *target) {
	stored := testfile.Spec{Package: p.pkg, Source: t.File, Tests: []testfile.Entry{p.stored[t.Name]}}
	old, err := testfile.Render(stored)
	if fresh := stored; t.test != nil && err == nil {
		fresh.Tests = []testfile.Entry{t.test}
		if content, _ := testfile.Render(fresh); bytes.Equal(content, old) {
			return
		}
	}
	var failures []replay.Failure
	if err == nil {
		failures, err = pin.RunTests(ctx, p.Scope, p.pkg, map[string][]byte{testfile.PathFor(t.File.Path): old})
	}
	if _, stale := errors.AsType[*replay.BuildError](err); stale {
		p.warnAfresh(t, errors.New("it no longer compiles"))
		return
	} else if err != nil {
		hitch.Note(ctx)
		t.withdraw(report.Error, "its old test could not be run: "+err.Error())
		return
	}
	var changes []oldStory
	for _, failure := range failures {
		change, known := t.oldStories[failure.Subtest]
		if !known && slices.ContainsFunc(failures, func(f replay.Failure) bool { return f.Subtest != "" }) && failure.Subtest == "" {
			continue
		}
		if change.Old, change.New = "passes", firstLine(failure.Output); !known {
			change.Row, change.Witness.Setup, change.Witness.Imports = failure.Subtest, []string{}, []string{}
		}
		if match := surprise.FindStringSubmatch(failure.Output); match != nil {
			change.Old, change.New = match[1]+" = "+match[3], match[1]+" = "+match[2]
		}
		changes = append(changes, change)
	}
	if len(changes) > 0 && !p.Accept {
		t.settled, t.test, t.reports = false, nil, t.oldReports
	}
	for _, change := range changes {
		r := reportOf(t.reports, change.member)
		r.Changes = append(r.Changes, change.Change)
	}
}

func firstLine(output string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	return strings.TrimSuffix(line, " [recovered, repanicked]")
}

func (p *plan) warnAfresh(t *target, err error) {
	p.Progress.Warn(fmt.Sprintf("%s: the old rows of %s cannot be replayed, so its test is written afresh: %v",
		t.Entry.Position, t.Name, p.Short(err.Error())))
}
