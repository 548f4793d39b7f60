package gen

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/hitch"
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/replay"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/testfile"
)

// catches is the shifts that some rows catch.
type catches map[border.Shift]bool

func (c catches) add(rows ...*pin.Row) catches {
	for _, r := range rows {
		for _, caught := range r.Caught {
			c[caught.Shift] = true
		}
	}
	return c
}

// gaps returns the borders with a shift that the new rows catch and the old ones do not.
func (p *plan) gaps(t *target, old, fresh catches) (stale []report.Staleness) {
	for _, site := range t.Sites {
		if at := slices.IndexFunc(site.Shifts, func(s border.Shift) bool { return fresh[s] && !old[s] }); at >= 0 && site.IsBorder() {
			stale = append(stale, report.Staleness{
				Package: p.pkg.Path, Position: p.SitePosition(site),
				Message: fmt.Sprintf("%s could be pinned, but no row of %s tells it from %s", site.Text, t.Name, site.Moved(site.Shifts[at].By)),
			})
		}
	}
	return stale
}

// findStale says what, besides a changed outcome, makes the tests on disk unfit. Rows that
// gen would merely choose or word otherwise are fit.
func (p *plan) findStale(ctx context.Context) error {
	var changing []string
	for _, edit := range p.edits {
		if old, exists := p.onDisk[edit.Path]; exists && old != string(edit.Content) {
			changing = append(changing, edit.Path)
		}
	}
	for _, t := range p.targets {
		path := testfile.PathFor(t.File.Path)
		if t.settled && slices.ContainsFunc(p.edits, func(e Edit) bool { return e.Path == path && p.onDisk[path] != string(e.Content) }) {
			p.stale = append(p.stale, t.stale...)
		}
	}
	// One reason is enough to spare the build.
	if len(changing) == 0 || len(p.stale) > 0 || slices.ContainsFunc(p.targets, (*target).hasChanges) {
		return nil
	}
	problem, err := p.whyUnbuilt(ctx, changing)
	if problem != "" {
		p.stale = append(p.stale, report.Staleness{
			Package: p.pkg.Path, Position: p.Short(changing[0]) + ":1:1", Message: "the generated tests no longer compile: " + problem,
		})
	}
	return err
}

// whyUnbuilt compiles the generated files as they are, and runs none of their tests.
func (p *plan) whyUnbuilt(ctx context.Context, changing []string) (problem string, err error) {
	taken := program.DeclaredNames(p.userTests)
	for _, name := range slices.Sorted(maps.Keys(program.DeclaredNames(changing))) {
		if taken[name] && testfile.IsOwnName(name) {
			return "another test file declares " + name, nil
		}
	}
	hidden := slices.DeleteFunc(p.pkg.Hidden(), func(path string) bool { return slices.Contains(changing, path) })
	err = replay.BuildTests(ctx, p.Scratch, replay.TestSpec{Dir: p.pkg.Dir, Tags: p.Tags, Hide: hidden})
	if refused, ok := errors.AsType[*replay.BuildError](err); ok {
		// The go command may have failed for want of disk or memory.
		hitch.Note(ctx)
		return refused.FirstProblem(), nil
	}
	return "", err
}
