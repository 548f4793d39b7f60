package gen

import (
	"go/ast"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// plan is the work on one package.
type plan struct {
	*scope.Scope
	Options
	pkg     *load.Package
	units   []unit.Unit
	targets []*target
	passed  int
	// opened also holds the targets that this run does not work on.
	opened map[unit.Unit]*target

	// read holds the generated files that could be read, and stored their tests, by today's function.
	read   map[string]*testfile.File
	stored map[string]*oldTest
	today  testfile.Today
	// additions are the user's, outside those tests.
	additions []*additions
	moved     []movedTest
	// unclaimed are the old tests that stay in their files, though no target has them.
	unclaimed []*oldTest
	// ejected holds the tests that are in the user's own files.
	ejected map[string][]*testfile.Stored
	// usedAtBase holds what was used, at the revision of --base, by the tested code that has changed since.
	usedAtBase map[string]bool
	// sourceless are generated files whose source is gone.
	sourceless []string
	// touched holds the files that a test leaves or comes to, which are written even if no flag names them.
	touched map[string]bool
	// blocked says why a test file must be left alone, by its path.
	blocked   map[string]reason.Reason
	userTests []string
	// ownNames holds those that the user's test files declare, but for the files that every run has.
	ownNames map[string]bool
	// onDisk holds the content of the files that there are edits for, where they exist.
	onDisk map[string]string
	// premisesOf is set where the cache may keep what is found for a target, and recalls where it may answer for one.
	premisesOf func(*pin.Target) string
	recalls    bool
	// statesSampled says that tables were set beside the states that calls reach.
	statesSampled bool

	// files are those that there is no edit for.
	files []report.File
	edits []Edit
	stale []report.Staleness
	fates []report.OldTest
	// staysStale says that writing the files will not mend all that is stale.
	staysStale bool
	// ranStored says that some tests were run as they are on disk, or with what the user had added.
	ranStored bool
}

// target is a function to test.
type target struct {
	*pin.Target
	// reports has one for each function that it is the test of.
	reports []report.Generated
	// old is its stored test, if any, and replayed what became of that one's rows.
	old      *oldTest
	replayed *replayed
	// oldReports replace the reports if that test has to stay.
	oldReports []report.Generated
	// isLeftOut marks a function that the run leaves out. Only its old test is judged.
	isLeftOut bool
	// helpers are those whose borders it takes first, and seen the calls that it makes of them.
	// isOnlyCaller says that it is here for them alone.
	helpers      []*target
	seen         pin.Seen
	isOnlyCaller bool
	// remainder is set for such a helper.
	remainder *remainder
	// test, which may be nil, replaces the stored one once the function is settled. Merged,
	// where it is set, is that test with what the user had added.
	test    *testfile.Test
	merged  *testfile.Stored
	lineage testfile.Lineage
	settled bool
	// isWhole says that the new test has all that the user had added to the old.
	isWhole bool
	// stale says what the stored test lacks that this one has.
	stale []report.Staleness
	// premises are set if the cache may keep what is found, and memory if that is where it came from.
	premises string
	memory   *memory
}

func newPlan(s *scope.Scope, opts Options, pkg *load.Package) *plan {
	p := &plan{
		Scope: s, Options: opts, pkg: pkg, opened: map[unit.Unit]*target{},
		read: map[string]*testfile.File{}, stored: map[string]*oldTest{},
		blocked: map[string]reason.Reason{}, touched: map[string]bool{}, onDisk: map[string]string{},
	}
	p.readTests()
	p.ownNames = load.DeclaredNames(slices.DeleteFunc(slices.Clone(p.userTests), func(path string) bool { return slices.Contains(pkg.Helpers, path) }))
	p.ejected = testfile.ReadOwned(p.userTests)
	p.findUsedAtBase()
	p.pickTargets()
	return p
}

// pickTargets lists the functions to test, and gives each border to one of them.
func (p *plan) pickTargets() {
	own := pin.SitesByFunc(p.pkg)
	// A test that is there stays of its kind.
	p.units = p.Units(p.pkg, func(story *load.Story) bool {
		if stored := p.stored[story.Name]; stored != nil {
			return unit.Story(p.Prog, p.pkg, story).Reads(stored.Stored)
		}
		return !p.Blind && !slices.ContainsFunc(story.Members, func(fn *load.Func) bool { return p.stored[fn.Name] != nil }) &&
			!unit.IsOfValues(p.Prog, p.pkg, story)
	})
	for i, u := range p.units {
		if old := p.stored[u.Func().Name]; old != nil {
			p.units[i] = unit.WithValues(u, old.Stored)
		} else if !p.Blind {
			p.units[i] = unit.WithValues(u, nil)
		}
	}
	p.dropMisfits()
	callers := p.findCallers(own)
	// A caller has a test for the sake of its helpers, and is worked on whenever one of them is.
	isCaller, isWanted := map[unit.Unit]bool{}, map[unit.Unit]bool{}
	for _, u := range p.units {
		for _, fn := range u.Members() {
			if caller := callers[fn]; caller != nil {
				isCaller[caller.Unit], isWanted[caller.Unit] = true, isWanted[caller.Unit] || p.isAsked(u)
			}
		}
	}
	// tested also holds the functions whose tests this run leaves alone.
	var tested []*pin.Target
	for _, u := range p.units {
		parts := u.Members()
		var sites []*border.Site
		for _, fn := range parts {
			sites = append(sites, own[fn.Name]...)
		}
		if u.Func().Ignored {
			delete(own, u.Func().Name)
			continue
		}
		if p.stored[u.Func().Name] == nil && !isWanted[u] && (!p.names(u) || !u.Func().File.Chosen || !isCaller[u] && !p.earnsTest(u.Func(), sites)) {
			if p.Covers(u.Func().Name, u.Func().File) {
				p.passed += len(parts)
			}
			continue
		}
		t := p.targetOf(u)
		t.isOnlyCaller = t.old == nil && !p.earnsTest(u.Func(), sites)
		for _, fn := range parts {
			if caller := callers[fn]; caller != nil {
				t.leaveTo(caller, sites)
			}
		}
		if t.remainder == nil && t.Runnable() {
			t.Sites, tested = sites, append(tested, t.Target)
			if !pin.IsExported(u) && !p.callsDirectly(u) {
				t.CallAsCallersDo(nil)
			}
		}
		for _, fn := range parts {
			if t.Runnable() && callers[fn] == nil {
				delete(own, fn.Name)
			}
		}
		isAsked := p.isAsked(u) || isWanted[u]
		if t.old != nil && !isAsked && (p.looksAt(u) || p.holdsAsked(t, sites)) {
			t.isLeftOut = t.old.Stored == t.old.original
		} else if !isAsked && (t.old == nil || !t.old.isFollowed) {
			continue
		}
		p.targets = append(p.targets, t)
	}
	for _, fn := range p.pkg.Funcs {
		if caller := callers[fn]; caller != nil {
			caller.Take(own[fn.Name])
		} else {
			pin.Adopt(tested, fn.Name, own[fn.Name])
		}
	}
}

// isAsked reports whether the flags and the patterns take in a unit.
func (p *plan) isAsked(u unit.Unit) bool { return p.names(u) && p.Owns(u.Func().File) }

// looksAt reports whether to judge a function's old test. Only flags can rule that out, and
// --base does not under --check, since the test itself may have changed.
func (p *plan) looksAt(u unit.Unit) bool {
	return u.Func().File.Chosen && (p.NamesUnit(u) || p.Thorough && p.NamesPart(u))
}

// dropMisfits reports the old tests whose code lives on, but can have no test of their kind.
func (p *plan) dropMisfits() {
	for _, name := range slices.Sorted(maps.Keys(p.stored)) {
		old, u := p.stored[name], unit.Named(p.units, name)
		var why reason.Reason
		switch {
		case u != nil && u.Func().Ignored:
			why = reason.Untestable.Because(reason.Ignored)
		case u != nil && (u.Reads(old.Stored) || p.pkg.Cgo):
			continue
		case isFuncVariable(p.object(name)):
			why = reason.NowVariable
		case old.IsStory() && (u != nil || p.object(name) != nil):
			why = reason.NowTable
		case p.homeOf(name) != "":
			why = reason.NowStory
		default:
			why = reason.NotInBuild
		}
		source := p.sourceOf(old.path)
		isLookedAt := old.isFollowed || p.Names(name) && (source == nil || source.Chosen)
		if isLookedAt && p.pkg.Cgo {
			p.unjudged(old, reason.Untestable.Because(reason.Cgo).Text())
		} else if isLookedAt {
			p.lose(old, why)
		}
		switch p.meet(old.place(), false); {
		case isLookedAt && p.Accept && !p.pkg.Cgo:
			p.touched[old.path] = true
		case source != nil && !old.isFollowed:
			p.unclaimed = append(p.unclaimed, old)
		default:
			p.hold(old.path)
		}
		delete(p.stored, name)
	}
}

func (p *plan) earnsTest(fn *load.Func, sites []*border.Site) bool {
	return p.Func != nil || p.All || !ast.IsGenerated(fn.File.Syntax) && hasBorder(sites)
}

// hasBorder reports whether some sites have one that is worth a test.
func hasBorder(sites []*border.Site) bool {
	return slices.ContainsFunc(sites, func(s *border.Site) bool { return s.IsBorder() && !s.Routine || instrument.OnCalendar(s) })
}

func (p *plan) blankReports(u unit.Unit) (reports []report.Generated) {
	for _, fn := range u.Members() {
		reports = append(reports, report.Generated{
			Entry: p.Entry(p.pkg, fn), Comparisons: []report.Border{}, Findings: []report.Finding{}, Changes: []report.Change{},
		})
	}
	return reports
}

// targetOf makes a unit's target when it is first asked for.
func (p *plan) targetOf(u unit.Unit) *target {
	if t := p.opened[u]; t != nil {
		return t
	}
	t := &target{Target: pin.NewTarget(p.Scope, p.pkg, u), old: p.stored[u.Func().Name], reports: p.blankReports(u)}
	p.opened[u] = t
	if why := p.blocked[testfile.PathFor(u.Func().File.Path)]; why != reason.None {
		t.Entry.Stop(report.Skipped, why)
	}
	return t
}

// withdraw leaves the stored test, if any, in place of the new one.
func (t *target) withdraw(status report.Status, why reason.Reason) {
	t.Entry.Stop(status, why)
	t.settled, t.test, t.merged, t.memory = false, nil, nil, nil
	for i := range t.reports {
		t.reports[i].Rows = 0
		t.reports[i].SetBorders([]report.Border{})
	}
}

func (t *target) hasTest() bool { return t.test != nil || t.memory != nil && t.memory.Test != nil }

func (t *target) keepsStored() bool { return t.merged != nil || t.old != nil && !t.settled }

func (t *target) home() string { return testfile.PathFor(t.File.Path) }

func (t *target) hasChanges() bool {
	return slices.ContainsFunc(t.reports, func(r report.Generated) bool { return len(r.Changes) > 0 })
}
