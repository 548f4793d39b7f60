package gen

import (
	"cmp"
	"errors"
	"go/ast"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/successor"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// oldTest is a generated test that is on disk.
type oldTest struct {
	// Stored is the test as it is replayed: enabled, and fitted to today's names and signatures.
	*testfile.Stored
	original *testfile.Stored
	path     string
	// disabled says what keeps the original from failing, and renames which names it has that are gone.
	disabled, renames []string
	// isFollowed says that its function now has another name or package.
	isFollowed bool
}

func (o *oldTest) place() place { return place{o.path, o.original.Name} }

// readTests reads the generated files that belong to this build of the package, and the tests
// that come to it from other packages.
func (p *plan) readTests() {
	var paths []string
	for _, path := range p.pkg.TestFiles {
		if !testfile.IsGenerated(path) {
			p.userTests = append(p.userTests, path)
		} else if testfile.IsShared(path) {
			continue
		} else if _, err := os.Stat(testfile.SourceOf(path)); p.sourceOf(path) != nil || errors.Is(err, fs.ErrNotExist) {
			if p.readFile(path) {
				paths = append(paths, path)
			}
		}
	}
	p.today = testfile.Today{Package: p.pkg.Types, Declared: load.DeclaredNames(p.userTests), IsSource: p.isSource, Successors: map[string]types.Object{}}
	p.today.Borders = map[string][]string{}
	for _, site := range p.pkg.Sites.Sites {
		name := site.Func[strings.IndexByte(site.Func, '.')+1:]
		p.today.Borders[name] = append(p.today.Borders[name], site.Text)
	}
	orphans := p.Orphans.Around(p.pkg.Dir)
	for _, o := range orphans {
		if replacement := p.object(o.To); o.Dir == p.pkg.Dir && replacement != nil {
			p.noteSuccessor(o, replacement)
		}
	}
	for _, path := range paths {
		for i, test := range p.read[path].Tests {
			if at := slices.IndexFunc(orphans, func(o successor.Orphan) bool { return o.File == path && o.Name == test.Name }); at >= 0 {
				p.follow(orphans[at], &p.read[path].Tests[i])
			} else {
				p.adopt(path, &p.read[path].Tests[i], test.Name)
			}
		}
	}
	for _, o := range orphans {
		if o.Leaves() && o.Dir == p.pkg.Dir {
			p.receive(o, orphans)
		}
	}
	for _, path := range paths {
		p.keepExtras(path, p.read[path])
	}
}

// readFile reports whether there are tests to be had from a file.
func (p *plan) readFile(path string) bool {
	file, err := testfile.Read(path)
	name := filepath.Base(path)
	switch {
	case file != nil:
		p.read[path] = file
	case err == nil:
	case errors.Is(err, testfile.ErrForeign):
		p.blocked[path], p.userTests = reason.ForeignTestFile.Of(name), append(p.userTests, path)
	case !errors.Is(err, testfile.ErrDamaged):
		p.blocked[path] = reason.UnreadableTestFile.Of(name)
	case p.Accept:
		p.backUp(path, "could not be read")
		err = nil
	default:
		p.blocked[path] = reason.DamagedTestFile.Of(name)
		p.files = append(p.files, report.File{Path: p.Short(path), Action: report.Damaged})
	}
	if err != nil {
		p.Progress.Warn(p.Short(err.Error()))
	} else if p.sourceOf(path) == nil {
		p.sourceless = append(p.sourceless, path)
	}
	return file != nil
}

// sourceOf returns the file that a generated one is beside, or nil.
func (p *plan) sourceOf(path string) *load.File {
	if at := slices.IndexFunc(p.pkg.Files, func(f *load.File) bool { return testfile.PathFor(f.Path) == path }); at >= 0 {
		return p.pkg.Files[at]
	}
	return nil
}

// isSource is false for the standard library, and for what fencepost has added to the package.
func (p *plan) isSource(object types.Object) bool {
	if object.Pkg() == nil || p.Prog.IsStandard(object.Pkg()) || p.Prog.IsInTests(object.Pos()) {
		return false
	}
	return object.Pkg() != p.pkg.Types || slices.ContainsFunc(p.pkg.Files, func(f *load.File) bool {
		return f.Syntax.FileStart <= object.Pos() && object.Pos() < f.Syntax.FileEnd
	})
}

// object returns the function, method or type with a name, or nil.
func (p *plan) object(name string) types.Object {
	if p.pkg.Types == nil {
		return nil
	}
	if at := slices.IndexFunc(p.pkg.Funcs, func(fn *load.Func) bool { return fn.Name == name }); at >= 0 {
		return p.pkg.Funcs[at].Origin
	}
	return p.pkg.Types.Scope().Lookup(name)
}

func (p *plan) noteSuccessor(o successor.Orphan, replacement types.Object) {
	was, method, isMethod := strings.Cut(o.Name, ".")
	if !isMethod {
		p.today.Successors[was] = replacement
		return
	}
	p.today.Successors[method] = replacement
	if is, _, isToo := strings.Cut(o.To, "."); isToo && p.object(was) == nil {
		p.today.Successors[was] = p.object(is)
	}
}

// follow deals with a test in one of the package's files whose function is not here.
func (p *plan) follow(o successor.Orphan, test *testfile.Stored) {
	if source := p.sourceOf(o.File); source != nil && !source.Chosen && o.Dir != p.pkg.Dir {
		p.hold(o.File)
		return
	}
	p.touched[o.File] = true
	switch old := (&oldTest{Stored: test, original: test, path: o.File}); {
	case o.To == "" && isFuncVariable(p.object(test.Name)):
		p.adopt(o.File, test, test.Name)
	case o.To == "":
		p.note(old, report.OldTest{Fate: report.Deleted})
	case o.Leaves():
		p.moved = append(p.moved, movedTest{old, o})
	default:
		p.adopt(o.File, test, o.To)
	}
}

func isFuncVariable(object types.Object) bool {
	if _, ok := object.(*types.Var); !ok {
		return false
	}
	_, ok := object.Type().Underlying().(*types.Signature)
	return ok
}

// receive takes a test from another package. If that is the first to leave a file whose source is
// gone, the file's extras come with it.
func (p *plan) receive(o successor.Orphan, orphans []successor.Orphan) {
	file, _ := testfile.Read(o.File) // It has just been read.
	for i := 0; file != nil && i < len(file.Tests); i++ {
		if file.Tests[i].Name == o.Name {
			p.adopt(o.File, &file.Tests[i], o.To)
		}
	}
	siblings := slices.DeleteFunc(slices.Clone(orphans), func(other successor.Orphan) bool { return other.File != o.File })
	stays := slices.ContainsFunc(siblings, func(other successor.Orphan) bool { return other.To != "" && !other.Leaves() })
	if _, err := os.Stat(testfile.SourceOf(o.File)); err != nil && file != nil && len(siblings) == len(file.Tests) && !stays &&
		siblings[slices.IndexFunc(siblings, successor.Orphan.Leaves)] == o {
		p.keepExtras(o.File, file)
	}
}

// adopt makes a test that of a function or type of this package.
func (p *plan) adopt(path string, test *testfile.Stored, name string) {
	old := &oldTest{original: test, path: path, isFollowed: name != test.Name || filepath.Dir(path) != p.pkg.Dir}
	old.Stored, old.disabled = test.Enabled()
	today := p.today
	today.Used = p.usedBy(name)
	if at := slices.IndexFunc(p.pkg.Stories, func(s *load.Story) bool { return s.Name == name }); at >= 0 {
		today.Stubs = p.pkg.Stories[at].Operations.StubsUsed()
	}
	old.Stored, old.renames = old.Refit(today, name, p.object(name))
	// A run that was killed may have left a test in both its old file and its new.
	if twin := p.stored[name]; twin == nil || twin.path != p.homeOf(name) {
		p.stored[name] = old
	}
	if home := p.homeOf(name); home != path && home != "" {
		p.touched[path], p.touched[home] = true, true
	}
}

// usedBy returns what a function names, or the methods of a type.
func (p *plan) usedBy(name string) map[types.Object]bool {
	used := map[types.Object]bool{}
	for _, fn := range p.pkg.Funcs {
		if p.pkg.Cgo || fn.Name != name && !strings.HasPrefix(fn.Name, name+".") {
			continue
		}
		for node := range ast.Preorder(fn.Decl) {
			if ident, ok := node.(*ast.Ident); ok {
				used[p.pkg.Info.Uses[ident]] = true
			}
		}
	}
	return used
}

// homeOf returns the file that the test of a function or type belongs in, or "".
func (p *plan) homeOf(name string) string {
	if u := unit.Named(unit.All(p.Prog, p.pkg), name); u != nil && u.Func().File != nil {
		return testfile.PathFor(u.Func().File.Path)
	}
	return ""
}

// keepExtras leaves what the user added outside a file's tests where it is. If the file is to go,
// it follows the first of those tests.
func (p *plan) keepExtras(path string, file *testfile.File) {
	home := ""
	if p.sourceOf(path) != nil {
		home = path
	}
	for _, test := range file.Tests {
		for name, old := range p.stored {
			if old.place() == (place{path, test.Name}) {
				home = cmp.Or(home, p.homeOf(name))
			}
		}
	}
	if home != "" && file.HasAdditions() {
		p.additions = append(p.additions, &additions{from: path, to: home, file: file, extras: file.RefitExtras(p.today)})
	}
}

// additions are those of one old file.
type additions struct {
	from, to string
	file     *testfile.File
	extras   []testfile.Extra
	// isIncomplete says that some extras were left out, since they do not compile.
	isIncomplete bool
}
