package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// verify withdraws the new tests that do not pass. One with a fuzz target gets a second try without.
func (p *plan) verify(ctx context.Context) error {
	for suspects := p.targets; len(suspects) > 0; {
		var tests []*testfile.Test
		for _, t := range suspects {
			if t.test != nil {
				tests = append(tests, t.test)
			}
		}
		problems, err := pin.Verify(ctx, p.Scope, p.pkg, tests)
		if err != nil {
			return err
		}
		suspects = nil
		for _, t := range p.targets {
			if problem := problems[t.test]; problem == nil {
				continue
			} else if refusal, ok := errors.AsType[reason.Error](problem); ok && refusal.Reason.Is(reason.DataRace, reason.Unsteady) {
				t.withdraw(report.Skipped, refusal.Reason)
			} else if transient.Note(ctx); t.dropFuzz(problem) {
				suspects = append(suspects, t)
			} else if _, isLimit := errors.AsType[*testfile.TestError](problem); isLimit {
				t.withdraw(report.Skipped, reason.Unwritable.Of(problem.Error()))
			} else {
				t.withdraw(report.Error, reason.NewTestUnwritten.Of(problem.Error()))
			}
		}
	}
	return nil
}

// entry returns what is to be written for a target that is settled, or nil.
func (t *target) entry() testfile.Entry {
	switch {
	case t.merged != nil:
		return t.merged
	case t.test != nil:
		return t.test
	case t.hasTest():
		return t.memory.Test
	}
	return nil
}

// entries returns the tests of one source file: the settled ones, and the stored ones that stay.
func (p *plan) entries(file *load.File) (entries []testfile.Entry) {
	for _, u := range p.units {
		fn := u.Func()
		at := slices.IndexFunc(p.targets, func(t *target) bool { return t.Func == fn && t.settled })
		switch old := p.stored[fn.Name]; {
		case fn.File != file:
		case at >= 0 && p.targets[at].entry() != nil:
			entries = append(entries, p.targets[at].entry())
		case at < 0 && old != nil && !old.isFollowed:
			isWhole := true
			if p.Fuzz == FuzzNone && p.NamesUnit(u) && old.original.HasFuzz() {
				isWhole = !old.original.Edited()
				old.original = new(*old.original)
				old.original.DropFuzz()
			}
			entries = append(entries, old.original)
			p.meet(old.place(), isWhole)
		}
	}
	if read := p.read[testfile.PathFor(file.Path)]; read != nil {
		for at := range read.Tests {
			if slices.ContainsFunc(p.unclaimed, func(old *oldTest) bool { return old.original == &read.Tests[at] }) {
				entries = slices.Insert(entries, min(at, len(entries)), testfile.Entry(&read.Tests[at]))
				p.meet(place{testfile.PathFor(file.Path), read.Tests[at].Name}, true)
			}
		}
	}
	return entries
}

// spec describes a file, whose tests keep clear of the user's names.
func (p *plan) spec(source *load.File, entries ...testfile.Entry) testfile.Spec {
	taken := maps.Clone(p.today.Declared)
	for _, a := range p.additions {
		for _, extra := range a.extras {
			for _, name := range extra.Names {
				taken[name] = true
			}
		}
	}
	return testfile.Spec{Package: p.pkg, Source: source, Taken: taken, Tests: entries, Extras: p.extras()}
}

// render returns the content of a file with the user's additions, or nil if there is nothing for it to hold.
func (p *plan) render(spec testfile.Spec) ([]byte, error) {
	var extras []testfile.Extra
	var from []*testfile.File
	for _, a := range p.additions {
		if a.to == testfile.PathFor(spec.Source.Path) {
			extras, from = append(extras, a.extras...), append(from, a.file)
		}
	}
	if len(spec.Tests) == 0 && !slices.ContainsFunc(extras, testfile.Extra.IsCode) {
		return nil, nil
	}
	content, err := testfile.Render(spec)
	if err != nil || len(from) == 0 {
		return content, err
	}
	return testfile.Restore(content, extras, from)
}

// propose works out the edits that bring the package's generated files up to date.
func (p *plan) propose(ctx context.Context) error {
	contents := map[string][]byte{}
	var paths []string
	for _, file := range p.pkg.Files {
		path := testfile.PathFor(file.Path)
		isSettled := slices.ContainsFunc(p.targets, func(t *target) bool { return t.File == file && t.settled })
		if !p.Owns(file) && !p.touched[path] && !isSettled || p.blocked[path] != reason.None {
			continue
		}
		spec := p.spec(file, p.entries(file)...)
		content, err := p.render(spec)
		if err != nil {
			return fmt.Errorf("writing %s: %w", p.Short(path), err)
		}
		paths, contents[path] = append(paths, path), content
	}
	for _, a := range p.additions {
		p.meet(place{a.from, ""}, !a.isIncomplete && contents[a.to] != nil)
	}
	isWhole := !slices.ContainsFunc(p.pkg.Files, func(f *load.File) bool { return !f.Chosen })
	for _, path := range p.sourceless {
		if isWhole || p.touched[path] {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		switch old, err := os.ReadFile(path); {
		case err == nil:
			p.onDisk[path] = string(testfile.Clean(old))
		case !errors.Is(err, fs.ErrNotExist):
			return err
		case contents[path] == nil || p.isHeld(path):
			continue
		}
		if p.isHeld(path) {
			p.files = append(p.files, report.File{Path: p.Short(path), Action: report.Unchanged})
		} else {
			p.edits = append(p.edits, Edit{Path: path, Name: p.Short(path), Content: contents[path]})
		}
	}
	return cmp.Or(p.proposeShared(), p.findStale(ctx), ctx.Err())
}
