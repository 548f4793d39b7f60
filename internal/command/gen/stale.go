package gen

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// catches is the shifts that some rows catch.
type catches map[border.Mutant]bool

func (c catches) add(rows ...*pin.Row) catches {
	for _, r := range rows {
		for _, caught := range r.Caught {
			c[caught.Mutant] = true
		}
	}
	return c
}

// findGaps notes what the new rows pin and the old ones do not. Older stories never check the message
// of a panic, and an upgrade is not to fail a build, so what only that would pin gets a warning.
func (p *plan) findGaps(t *target, old *replayed, rows []*pin.Row) {
	plain := catches{}
	for _, r := range rows {
		for _, c := range r.Caught {
			plain[c.Mutant] = plain[c.Mutant] || old.needsMessage == nil || !old.needsMessage(r.Case, &c.Outcome)
		}
	}
	stale := p.gaps(t, old.catches, plain)
	if t.stale = append(t.stale, stale...); len(stale) == 0 {
		for _, gap := range p.gaps(t, old.catches, catches{}.add(rows...)) {
			p.Progress.Warn(gap.Position + ": " + gap.Message + " until gen adds the message of its panic")
		}
	}
}

// gaps returns the borders with a shift that the new rows catch and the old ones do not.
func (p *plan) gaps(t *target, old, fresh catches) (stale []report.Staleness) {
	for _, site := range t.Sites {
		if at := slices.IndexFunc(site.Shifts(), func(s border.Mutant) bool { return fresh[s] && !old[s] }); at >= 0 && site.IsBorder() {
			stale = append(stale, report.Staleness{
				Package: p.pkg.Path, Position: p.SitePosition(site),
				Message: fmt.Sprintf("%s could be pinned, but no row of %s tells it from %s", site.Text, t.Name, instrument.Describe(site, site.Shifts()[at])),
			})
		}
	}
	return stale
}

// findStale says what, besides a changed outcome, makes the tests on disk unfit. Rows that
// gen would merely choose or word otherwise are fit.
func (p *plan) findStale(ctx context.Context) error {
	p.findUnrun(ctx)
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
	if len(changing) == 0 || len(p.stale)+len(p.fates) > 0 || slices.ContainsFunc(p.targets, (*target).hasChanges) {
		return nil
	}
	problem, err := p.whyUnbuilt(ctx, changing)
	if problem != "" {
		p.noteStale(changing[0]+":1:1", "the generated tests no longer compile: %s", problem)
	}
	return err
}

// noteStale notes why the tests at a position will not do.
func (p *plan) noteStale(position, format string, args ...any) {
	p.stale = append(p.stale, report.Staleness{Package: p.pkg.Path, Position: p.Short(position), Message: fmt.Sprintf(format, args...)})
}

// unjudged notes an old test of which it is not known whether it passes.
func (p *plan) unjudged(old *oldTest, why string) {
	p.noteStale(old.original.Position(), "the test of %s cannot be judged, since %s", old.original.Name, why)
	p.staysStale = true
}

// findUnrun finds the files that go test would not run, or that gen cannot look into.
func (p *plan) findUnrun(ctx context.Context) {
	for _, file := range p.pkg.Files {
		path := testfile.PathFor(file.Path)
		isLookedAt := slices.ContainsFunc(p.targets, func(t *target) bool { return t.File == file })
		isDamaged := slices.Contains(p.files, report.File{Path: p.Short(path), Action: report.Damaged})
		if p.blocked[path] != reason.None && isLookedAt && !isDamaged {
			p.noteStale(path+":1:1", "%s, so its tests cannot be judged: restore its header, or give it another name", p.blocked[path].Text())
		}
		if read := p.read[path]; read != nil && read.Constraint(p.spec(file)) != "" {
			line := read.Constraint(p.spec(file))
			if p.backUp(path, "had the constraint "+line); isLookedAt {
				p.noteStale(path+":1:1", "the tests are disabled: %s is not the constraint of their source", line)
			}
		}
	}
	here := ""
	position := testfile.IdleMain(p.pkg.TestFiles, func(name string) string {
		// The cache knows nothing of this variable.
		transient.Note(ctx)
		here = " with " + name + " as it is here"
		return os.Getenv(name)
	})
	if position != "" && len(p.stored) > 0 && len(p.targets) > 0 {
		p.noteStale(position, "the tests are disabled: TestMain does not run them%s", here)
		p.staysStale = true
	}
}

// whyUnbuilt compiles the generated files as they are, and runs none of their tests.
func (p *plan) whyUnbuilt(ctx context.Context, changing []string) (problem string, err error) {
	for _, name := range slices.Sorted(maps.Keys(load.DeclaredNames(changing))) {
		if p.today.Declared[name] && testfile.IsOwnName(name) {
			return "another test file declares " + name, nil
		}
	}
	needsOwn := slices.ContainsFunc(p.targets, func(t *target) bool { return t.old != nil && t.old.Uses(p.ownNames) }) || p.extrasNeedOwn()
	hidden := slices.DeleteFunc(p.pkg.Hidden(), func(path string) bool {
		return slices.Contains(changing, path) || testfile.IsShared(path) || needsOwn && !testfile.IsGenerated(path) ||
			slices.ContainsFunc(p.additions, func(a *additions) bool { return a.from == path })
	})
	err = runner.BuildTests(ctx, p.Scratch, runner.TestSpec{Dir: p.pkg.Dir, Tags: p.Tags, Hide: hidden})
	if refused, ok := errors.AsType[*runner.BuildError](err); ok {
		// The go command may have failed for want of disk or memory.
		transient.Note(ctx)
		return refused.FirstProblem(), nil
	}
	return "", err
}
