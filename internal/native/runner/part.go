package runner

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// part is what one order brings to a joint build.
type part struct {
	*order
	// added holds the imports of its files, by folder.
	added map[string][]string
	// tests are its test files.
	tests []*ast.File

	// pkg is its package, and needs all that its own test binary would have, by import path.
	pkg   *listed
	needs map[string]*listed
}

// testMainImports are those of the main package that the go command writes for a test binary.
var testMainImports = []string{"os", "testing", "testing/internal/testdeps"}

func isTestFile(path string) bool { return strings.HasSuffix(path, "_test.go") }

// newPart returns nil if the order's files could bear on a package that imports its own.
func newPart(o *order) *part {
	p := &part{order: o, added: map[string][]string{}}
	all := map[string][]byte{}
	maps.Copy(all, o.watching)
	maps.Copy(all, o.files)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		mode, dir := parser.ImportsOnly, filepath.Dir(path)
		if isTestFile(path) {
			mode = parser.SkipObjectResolution
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, all[path], mode)
		if err != nil || dir != o.dir && o.watching[path] == nil {
			return nil
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
			p.added[dir] = append(p.added[dir], imported)
		}
		if isTestFile(path) {
			if bytes.Contains(all[path], []byte("//go:debug")) {
				return nil
			}
			p.tests = append(p.tests, file)
		}
	}
	if len(p.tests) == 0 || !areInert(p.tests) {
		return nil
	}
	return p
}

// areInert reports whether some test files do nothing until one of their tests is run.
func areInert(files []*ast.File) bool {
	types, receivers := map[string]bool{}, []ast.Expr{}
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if name := decl.Name.Name; decl.Recv != nil && len(decl.Recv.List) > 0 {
					receivers = append(receivers, decl.Recv.List[0].Type)
				} else if name == "init" || name == "TestMain" || strings.HasPrefix(name, "Example") {
					return false
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if declared, ok := spec.(*ast.TypeSpec); ok {
						types[declared.Name.Name] = !declared.Assign.IsValid()
					} else if values, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR && !areLiterals(values.Values) {
						return false
					}
				}
			}
		}
	}
	// A method on one of the package's own types could make it implement an interface.
	return !slices.ContainsFunc(receivers, func(receiver ast.Expr) bool { return !types[firstName(receiver)] })
}

func areLiterals(values []ast.Expr) bool {
	for _, value := range values {
		switch value.(type) {
		case *ast.BasicLit, *ast.FuncLit:
		default:
			return false
		}
	}
	return true
}

func firstName(e ast.Expr) string {
	for node := range ast.Preorder(e) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// place finds the part in a graph, and reports whether another package could import it, tests and all.
func (p *part) place(g *graph) bool {
	if p.pkg = g.byDir[p.dir]; p.pkg == nil || p.pkg.Name == "main" || len(p.pkg.TestGoFiles)+len(p.pkg.XTestGoFiles) > 0 {
		return false
	}
	// A pattern such as * would take in the part's files, and its importers could tell.
	if slices.ContainsFunc(p.pkg.EmbedFiles, func(name string) bool { return filepath.Ext(name) == ".go" }) {
		return false
	}
	p.needs = g.closure(p.roots(), p.added)
	return p.needs != nil && !slices.ContainsFunc(p.tests, func(file *ast.File) bool { return file.Name.Name != p.pkg.Name })
}

func (p *part) roots() []string { return append(slices.Clone(testMainImports), p.pkg.ImportPath) }

// class is what the parts of one binary must have in common: their module, whose settings the
// binary takes, and their C code, which starts itself.
func (p *part) class() string {
	// With any C code, the runtime no longer ends a process that is deadlocked. Only a search counts on that.
	return fmt.Sprint(p.pkg.Module.Dir, withC(p.needs), p.floored && p.needs[cgoRuntime] != nil)
}

// watchesAlike reports whether the part would watch no other variables for being linked with others.
func (p *part) watchesAlike(g *graph, others []*part) bool {
	for _, other := range others {
		for path, content := range other.watching {
			if pkg := g.byDir[filepath.Dir(path)]; pkg == nil || p.needs[pkg.ImportPath] != nil && !bytes.Equal(content, p.watching[path]) {
				return false
			}
		}
	}
	return true
}

// listFunc is the function through which a package hands its tests to the hub.
const listFunc = "FencepostJoined"

// testName matches those that the go command takes for a test or a fuzz target.
var testName = regexp.MustCompile(`^(Test|Fuzz)(\P{Ll}|$)`)

// addTo gives a build the part's files. Its tests become ordinary ones, but keep their names in positions.
func (p *part) addTo(b *testBuild) {
	b.hide = slices.Concat(b.hide, p.hide, p.testFiles())
	maps.Copy(b.files, p.watching)
	for path, content := range p.files {
		if isTestFile(path) {
			path, content = path+".go", slices.Concat([]byte("//line "+filepath.ToSlash(path)+":1:1\n"), content)
		}
		b.files[path] = content
	}
	lists := map[string]string{}
	for _, file := range p.tests {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && testName.MatchString(fn.Name.Name) {
				kind := fn.Name.Name[:len("Test")]
				lists[kind] += fmt.Sprintf("{%q, %[1]s},\n", fn.Name.Name)
			}
		}
	}
	b.files[filepath.Join(p.dir, "fencepost_joined.go")] = fmt.Appendf(nil, `package %s
import %[2]sTesting "testing"
func %[2]s() ([]%[2]sTesting.InternalTest, []%[2]sTesting.InternalFuzzTarget) {
return []%[2]sTesting.InternalTest{%[3]s}, []%[2]sTesting.InternalFuzzTarget{%[4]s}
}
`, p.pkg.Name, listFunc, lists["Test"], lists["Fuzz"])
}

func (p *part) testFiles() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(p.files)), func(path string) bool { return !isTestFile(path) })
}
