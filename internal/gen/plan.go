package gen

import (
	"errors"
	"go/ast"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/effect"
	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/testfile"
	"github.com/fencepost-go/fencepost/internal/value"
)

// tolerance is the relative error allowed where floats differ between processors.
const tolerance = 1e-12

// plan is the work on one package.
type plan struct {
	*generation
	pkg     *program.Package
	targets []*target
	passed  int
	// mine holds the source files that this run may write tests for.
	mine map[*program.File]bool

	// stored holds the generated tests that are there, by function.
	stored map[string]*testfile.Stored
	// orphans are generated files whose source is gone.
	orphans []string
	// blocked says why a test file must be left alone, by its path.
	blocked map[string]string
	// edited holds the generated files with something of the user's in them.
	edited    map[string]bool
	userTests []string
	files     []report.File
}

// target is a function to test.
type target struct {
	*program.Func
	ssa       *ssa.Function
	signature value.Signature
	summary   effect.Summary
	// sites are its own, and then the borders of helpers that have no test.
	sites  []*border.Site
	report report.Function

	// rows are the test. Where settled is not set, the stored test stays instead.
	rows    []*row
	settled bool
}

func (g *generation) planAll() (plans []*plan, functions int) {
	files := 0
	for _, pkg := range g.prog.Packages {
		p := &plan{
			generation: g, pkg: pkg, mine: map[*program.File]bool{},
			stored: map[string]*testfile.Stored{}, blocked: map[string]string{}, edited: map[string]bool{},
		}
		for _, file := range pkg.Files {
			p.mine[file] = file.Chosen && files%g.Shards == g.Shard-1
			files++
		}
		p.readTests()
		p.pickTargets()
		plans, functions = append(plans, p), functions+len(p.targets)
	}
	return plans, functions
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
		p.files = append(p.files, report.File{Path: p.short(path), Action: report.Damaged})
	}
	p.Progress.Warn(p.short(err.Error()))
}

// pickTargets lists the functions to test, and gives each border to one function.
func (p *plan) pickTargets() {
	own := map[string][]*border.Site{}
	if !p.pkg.Cgo {
		for i := range p.pkg.Sites.Sites {
			site := &p.pkg.Sites.Sites[i]
			own[site.Func] = append(own[site.Func], site)
		}
	}
	// tested also holds the functions whose tests this run leaves alone.
	var tested []*target
	for _, fn := range p.pkg.Funcs {
		named := p.Func == nil || p.Func.MatchString(fn.Name)
		wanted := p.stored[fn.Name] != nil || named && fn.File.Chosen && p.earnsTest(fn, own[fn.Name])
		if !wanted {
			if named && p.mine[fn.File] {
				p.passed++
			}
			continue
		}
		t := p.newTarget(fn, own[fn.Name])
		if t.report.Status != report.Skipped {
			tested = append(tested, t)
			delete(own, fn.Name)
		}
		if named && p.mine[fn.File] {
			p.targets = append(p.targets, t)
		}
	}
	for _, fn := range p.pkg.Funcs {
		adopt(tested, fn.Name, own[fn.Name])
	}
}

func (p *plan) earnsTest(fn *program.Func, sites []*border.Site) bool {
	switch {
	case p.Func != nil || p.All:
		return true
	case ast.IsGenerated(fn.File.Syntax):
		return false
	case p.pkg.Cgo || isGeneric(fn.Object):
		// These have no sites to go by, and are listed as skipped.
		return hasOrdering(fn.Decl)
	}
	return slices.ContainsFunc(sites, func(s *border.Site) bool { return s.IsBorder() && !s.Routine })
}

func hasOrdering(decl *ast.FuncDecl) bool {
	for node := range ast.Preorder(decl) {
		if e, ok := node.(*ast.BinaryExpr); ok && slices.Contains(strings.Fields("< <= > >="), e.Op.String()) {
			return true
		}
	}
	return false
}

func isGeneric(fn *types.Func) bool {
	return fn.Signature().TypeParams().Len()+fn.Signature().RecvTypeParams().Len() > 0
}

// adopt gives the borders of a helper with no test to its nearest caller.
func adopt(tested []*target, helper string, sites []*border.Site) {
	var nearest *target
	least := 0
	for _, t := range tested {
		if distance := slices.Index(t.summary.Helpers, helper); distance > 0 && (nearest == nil || distance < least) {
			nearest, least = t, distance
		}
	}
	for _, site := range sites {
		if nearest != nil && site.IsBorder() {
			nearest.sites = append(nearest.sites, site)
		}
	}
}

func (p *plan) newTarget(fn *program.Func, sites []*border.Site) *target {
	t := &target{Func: fn, sites: slices.Clip(sites), report: report.Function{
		Package: p.pkg.Path, Name: fn.Name, Position: p.short(p.prog.Position(fn.Decl.Name.Pos())),
		Details: []report.Border{}, Findings: []report.Finding{}, Changes: []report.Change{},
	}}
	switch {
	case p.blocked[testfile.PathFor(fn.File.Path)] != "":
		t.stop(report.Skipped, p.blocked[testfile.PathFor(fn.File.Path)])
	case p.pkg.Cgo:
		t.stop(report.Skipped, "is in a package that uses cgo")
	case isGeneric(fn.Object):
		t.stop(report.Skipped, "has type parameters")
		t.settled = true
	default:
		t.ssa, t.signature = p.prog.SSA.FuncValue(fn.Object), input.SignatureOf(fn.Object, p.prog.Sizes)
		if t.summary = effect.Of(p.prog, t.ssa); t.summary.Rounds {
			t.signature.Tolerance = tolerance
		}
		t.checkInputs()
		if stored := p.stored[fn.Name]; stored != nil && t.report.Status == report.Skipped {
			// A test that no longer fits would stop the package's tests from compiling.
			_, err := stored.Rows(fn.Object, &t.signature)
			t.settled = err != nil
		}
	}
	return t
}

// checkInputs skips a function that uses a parameter for which no value can be made.
func (t *target) checkInputs() {
	for i, param := range t.ssa.Params {
		if t.signature.Params[i].Kind == value.Opaque && len(*param.Referrers()) > 0 {
			t.stop(report.Skipped, "needs a value of type "+types.TypeString(param.Type(), (*types.Package).Name))
			return
		}
	}
}

func (t *target) stop(status report.Status, reason string) {
	t.report.Status, t.report.Reason, t.settled = status, reason, false
}
