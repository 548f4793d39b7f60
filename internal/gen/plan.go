package gen

import (
	"errors"
	"go/ast"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/scope"
	"github.com/fencepost-go/fencepost/internal/testfile"
)

// plan is the work on one package.
type plan struct {
	*scope.Scope
	Options
	pkg     *program.Package
	units   []*program.Func
	targets []*target
	passed  int

	// stored holds the generated tests that are there, by function.
	stored map[string]*testfile.Stored
	// ejected holds those that are in the user's own files.
	ejected map[string][]*testfile.Stored
	// orphans are generated files whose source is gone.
	orphans []string
	// blocked says why a test file must be left alone, by its path.
	blocked map[string]string
	// edited holds the generated files with something of the user's in them.
	edited    map[string]bool
	userTests []string
	// onDisk holds the content of the files that there are edits for, where they exist.
	onDisk map[string]string
	// contrasted says that tables were set beside the states that calls reach.
	contrasted bool

	// files are those that there is no edit for.
	files []report.File
	edits []Edit
	stale []report.Staleness
}

// target is a function to test.
type target struct {
	*pin.Target
	// reports has one for each function that it is the test of.
	reports []report.Generated
	// oldStories has the calls of each stored story that was replayed, by its subtest.
	oldStories map[string]oldStory
	// oldReports replace the reports if those stories have to stay.
	oldReports []report.Generated
	// test, which may be nil, replaces the stored one once the function is settled.
	test    *testfile.Test
	settled bool
	// stale says what the stored test lacks that this one has.
	stale []report.Staleness
}

func newPlan(s *scope.Scope, opts Options, pkg *program.Package) *plan {
	p := &plan{
		Scope: s, Options: opts, pkg: pkg,
		stored: map[string]*testfile.Stored{}, blocked: map[string]string{}, edited: map[string]bool{}, onDisk: map[string]string{},
	}
	p.readTests()
	p.ejected = testfile.ReadGiven(p.userTests)
	p.pickTargets()
	return p
}

// readTests reads the generated files that belong to this build of the package.
func (p *plan) readTests() {
	for _, path := range p.pkg.TestFiles {
		if !testfile.IsGenerated(path) {
			p.userTests = append(p.userTests, path)
			continue
		}
		source := slices.IndexFunc(p.pkg.Files, func(f *program.File) bool { return testfile.PathFor(f.Path) == path })
		if _, err := os.Stat(testfile.SourceOf(path)); source < 0 && !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		file, err := testfile.Read(path)
		switch {
		case err != nil:
			p.block(path, err)
		case file != nil:
			p.edited[path] = file.Edited
			for i := range file.Tests {
				p.stored[file.Tests[i].Name] = &file.Tests[i]
			}
		}
		if source < 0 && p.blocked[path] == "" {
			p.orphans = append(p.orphans, path)
		}
	}
}

func (p *plan) block(path string, err error) {
	name := filepath.Base(path)
	switch {
	case errors.Is(err, testfile.ErrForeign):
		p.blocked[path], p.userTests = name+" is in the way, and is not fencepost's", append(p.userTests, path)
	case !errors.Is(err, testfile.ErrDamaged):
		p.blocked[path] = name + " cannot be read"
	case p.Accept:
		p.edited[path] = true
		return
	default:
		p.blocked[path] = name + " is damaged"
		p.files = append(p.files, report.File{Path: p.Short(path), Action: report.Damaged})
	}
	p.Progress.Warn(p.Short(err.Error()))
}

// pickTargets lists the functions to test, and gives each border to one of them.
func (p *plan) pickTargets() {
	own := pin.SitesByFunc(p.pkg)
	// A test that is there stays of its kind.
	p.units = p.Units(p.pkg, func(story *program.Func) bool {
		if stored := p.stored[story.Name]; stored != nil {
			return stored.IsStory()
		}
		return !p.Blind && !slices.ContainsFunc(story.Members, func(fn *program.Func) bool { return p.stored[fn.Name] != nil })
	})
	// tested also holds the functions whose tests this run leaves alone.
	var tested []*pin.Target
	for _, unit := range p.units {
		named, parts := p.NamesUnit(unit), scope.Parts(unit)
		if stored := p.stored[unit.Name]; unit.Ignored || stored != nil && stored.IsStory() != (unit.Cast != nil) {
			delete(p.stored, unit.Name)
		}
		var sites []*border.Site
		for _, fn := range parts {
			sites = append(sites, own[fn.Name]...)
		}
		if unit.Ignored {
			delete(own, unit.Name)
			continue
		}
		if p.stored[unit.Name] == nil && (!named || !unit.File.Chosen || !p.earnsTest(unit, sites)) {
			if p.Covers(unit.Name, unit.File) {
				p.passed += len(parts)
			}
			continue
		}
		t := p.newTarget(unit)
		if t.Runnable() {
			t.Sites, tested = sites, append(tested, t.Target)
			for _, fn := range parts {
				delete(own, fn.Name)
			}
		}
		if named && p.Owns(unit.File) {
			p.targets = append(p.targets, t)
		}
	}
	for _, fn := range p.pkg.Funcs {
		pin.Adopt(tested, fn.Name, own[fn.Name])
	}
}

func (p *plan) earnsTest(fn *program.Func, sites []*border.Site) bool {
	return p.Func != nil || p.All ||
		!ast.IsGenerated(fn.File.Syntax) && slices.ContainsFunc(sites, func(s *border.Site) bool { return s.IsBorder() && !s.Routine })
}

func (p *plan) newTarget(unit *program.Func) *target {
	t := &target{Target: pin.NewTarget(p.Scope, p.pkg, unit)}
	for _, fn := range scope.Parts(unit) {
		t.reports = append(t.reports, report.Generated{
			Entry: p.Entry(p.pkg, fn), Comparisons: []report.Border{}, Findings: []report.Finding{}, Changes: []report.Change{},
		})
	}
	if stored := p.stored[unit.Name]; stored != nil && !t.Runnable() && !p.pkg.Cgo && unit.Cast == nil {
		// A test that no longer fits would stop the package's tests from compiling.
		if t.settled = unit.Object == nil; !t.settled {
			_, err := stored.Rows(unit.Object, &t.Signature)
			t.settled = err != nil
		}
	}
	if reason := p.blocked[testfile.PathFor(unit.File.Path)]; reason != "" {
		t.Entry.Stop(report.Skipped, reason)
	}
	return t
}

// withdraw leaves the stored test, if any, in place of the new one.
func (t *target) withdraw(status report.Status, reason string) {
	t.Entry.Stop(status, reason)
	t.settled, t.test = false, nil
	for i := range t.reports {
		t.reports[i].Rows = 0
		t.reports[i].SetBorders([]report.Border{})
	}
}

func (t *target) hasChanges() bool {
	return slices.ContainsFunc(t.reports, func(r report.Generated) bool { return len(r.Changes) > 0 })
}
