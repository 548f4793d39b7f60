package cache

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// Outlines digests the module's packages apart from the bodies of their functions, and each body
// by itself. No digest depends on the line at which a declaration is. It reads each package when
// first asked, and any goroutine may ask.
type Outlines struct {
	// owners gives the package of each of the module's files.
	owners   map[string]*packages.Package
	own      map[*packages.Package]func() *outline
	closures map[*packages.Package]func() []*packages.Package

	mu      sync.Mutex
	sources *Sources
	whole   map[*packages.Package]Key
}

// outline is that of one package alone.
type outline struct {
	// key is zero for a package that can come to a function without naming it in Go.
	key Key
	// bodies go by file, and then by name as in a reach.Set.
	bodies map[string]map[string]Key
	// texts are its string literals that have a space.
	texts []string
}

// NewOutlines returns those of some packages, and of all that they import.
func NewOutlines(sources *Sources, roots []*packages.Package) *Outlines {
	return newOutlines(sources, roots, IsOwn)
}

// newOutlines digests in full the packages that are not picked.
func newOutlines(sources *Sources, roots []*packages.Package, isPicked func(*packages.Package) bool) *Outlines {
	o := &Outlines{
		owners: map[string]*packages.Package{}, own: map[*packages.Package]func() *outline{},
		closures: map[*packages.Package]func() []*packages.Package{}, sources: sources.Afresh(), whole: map[*packages.Package]Key{},
	}
	for pkg := range packages.Postorder(roots) {
		if isPicked(pkg) {
			o.own[pkg] = sync.OnceValue(func() *outline { return readOutline(sources, pkg) })
			o.closures[pkg] = sync.OnceValue(func() []*packages.Package { return Closure(pkg) })
			for _, path := range pkg.GoFiles {
				o.owners[path] = pkg
			}
		}
	}
	return o
}

// IsOwn reports whether a package is in the user's module, or in another of the workspace.
func IsOwn(pkg *packages.Package) bool { return pkg.Module != nil && pkg.Module.Main }

// Package digests the outline of one of the module's packages, with all that it imports. The key
// is zero if some of the module's code is in C or assembly, or is linked by name.
func (o *Outlines) Package(pkg *packages.Package) Key {
	var reading sync.WaitGroup
	var standard []string
	for _, below := range o.closures[pkg]() {
		if read := o.own[below]; read != nil {
			reading.Go(func() { read() })
		} else if below.Module == nil {
			standard = append(standard, below.PkgPath)
		}
	}
	reading.Wait()
	o.mu.Lock()
	defer o.mu.Unlock()
	return KeyOf(strings.Join(standard, " "), o.withImports(pkg))
}

// Closure returns a package and all that it imports, by import path.
func Closure(pkg *packages.Package) []*packages.Package {
	all, seen := []*packages.Package{pkg}, map[*packages.Package]bool{pkg: true}
	for i := 0; i < len(all); i++ {
		for _, imported := range all[i].Imports {
			if !seen[imported] {
				all, seen[imported] = append(all, imported), true
			}
		}
	}
	slices.SortFunc(all, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return all
}

// withImports does not say which package imports a standard one, since an edit to a body often
// changes that.
func (o *Outlines) withImports(pkg *packages.Package) Key {
	if key, known := o.whole[pkg]; known {
		return key
	}
	o.whole[pkg] = Key{} // An import cycle has no key.
	var parts []Key
	if read := o.own[pkg]; read != nil {
		parts = append(parts, read().key)
	} else {
		parts = append(parts, o.sources.Alone(pkg))
	}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		switch imported := pkg.Imports[path]; {
		case IsOwn(imported) && !IsOwn(pkg):
			// Package reach does not follow calls through another module.
			return Key{}
		case imported.Module != nil || !o.sources.env.isFixed(imported.Dir):
			parts = append(parts, o.withImports(imported))
		}
	}
	o.whole[pkg] = KeyOf("outline", parts...)
	return o.whole[pkg]
}

// Bodies digests what the work on a package rested on. What has no body of its own, as a harness
// or the initialiser of a variable, follows from the outlines.
func (o *Outlines) Bodies(pkg *packages.Package, set *reach.Set) Key {
	var parts []Key
	for _, file := range set.Files() {
		for i := 0; o.owners[file] != nil && i < len(set.Funcs[file]); i++ {
			if body, isThere := o.own[o.owners[file]]().bodies[file][set.Funcs[file][i]]; isThere {
				parts = append(parts, body)
			}
		}
	}
	has := make([]bool, len(set.Words))
	for _, below := range o.closures[pkg]() {
		for i := 0; o.own[below] != nil && i < len(has); i++ {
			has[i] = has[i] || o.own[below]().hasWords(set.Words[i])
		}
	}
	return KeyOf(fmt.Sprint(has), parts...)
}

func (o *outline) hasWords(pair string) bool {
	return slices.ContainsFunc(o.texts, func(text string) bool { return strings.Contains(text, pair) && load.HasWords(text, pair) })
}

func readOutline(sources *Sources, pkg *packages.Package) *outline {
	o := &outline{bodies: map[string]map[string]Key{}}
	// The other files in the folder of external tests are for the package that they test to answer for.
	isExternal := pkg.ForTest != "" && pkg.PkgPath == pkg.ForTest+"_test"
	leftOut := sources.Folder(pkg.Dir, func(name string) bool {
		return !isExternal && !strings.HasSuffix(name, "_test.go") && !slices.Contains(pkg.GoFiles, pkg.Dir+string(os.PathSeparator)+name)
	})
	parts := []Key{leftOut, sources.named(append(slices.Clone(pkg.EmbedFiles), pkg.Module.GoMod))}
	for _, path := range pkg.GoFiles {
		if key := o.addFile(pkg, path); key != onlyTests {
			parts = append(parts, key)
		}
	}
	if len(pkg.OtherFiles) == 0 {
		o.key = KeyOf(pkg.PkgPath, parts...)
	}
	return o
}

var (
	// directive matches the comments that some tool reads.
	directive = regexp.MustCompile(`^//\s*(fencepost|\+build)|^//go:`)
	// escape matches those after which the source does not say what is called, or where it is.
	escape = regexp.MustCompile(`^(//go:linkname|//export|/[/*]line)\s`)
)

// onlyTests is the digest of a file that has nothing else, and so can come and go.
var onlyTests = KeyOf("only tests")

// addFile adds the bodies and texts of a file, and digests the rest.
func (o *outline) addFile(pkg *packages.Package, path string) Key {
	content, err := os.ReadFile(path)
	if err != nil {
		return Key{}
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, content, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return Key{}
	}
	bodies := map[string]Key{reach.WholeFile: KeyOf(string(content))}
	o.bodies[path] = bodies
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			if text, _ := strconv.Unquote(literal.Value); strings.Contains(text, " ") {
				o.texts = append(o.texts, text)
			}
		}
	}
	parts, imports := []Key{KeyOf(file.Name.Name)}, map[string]string{}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
		switch {
		case pkg.Imports[imported] == nil:
			return Key{}
		case spec.Name == nil:
			imports[pkg.Imports[imported].Name] = imported
		case spec.Name.Name == "_" || spec.Name.Name == ".":
			parts = append(parts, KeyOf(spec.Name.Name+imported))
		default:
			imports[spec.Name.Name] = imported
		}
	}
	between := func(from, to token.Pos) string { return string(content[from-file.FileStart : to-file.FileStart]) }
	docs, isTestFile := map[*ast.CommentGroup]string{}, strings.HasSuffix(path, "_test.go")
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.GenDecl:
			if docs[decl.Doc] = fmt.Sprint(len(parts)); decl.Tok == token.TYPE {
				// That says whether the zero value can be used.
				parts = append(parts, KeyOf(decl.Doc.Text()))
			}
			if decl.Tok != token.IMPORT {
				parts = append(parts, KeyOf(between(decl.Pos(), decl.End()), importsIn(decl, imports)))
			}
		case *ast.FuncDecl:
			docs[decl.Doc] = fmt.Sprint(len(parts))
			head, name := *decl, decl.Name.Name
			if isTestFile && isTest(decl) {
				bodies[name] = KeyOf(file.Name.Name+between(decl.Pos(), decl.End()), importsIn(decl, imports))
				continue
			}
			// What the tests' helpers name can change the order in which the tests' variables are set.
			if decl.Body != nil && (name != "init" || decl.Recv != nil) && name != "_" && !isTestFile {
				head.Body = nil
				namesakes := bodies[name]
				bodies[name] = KeyOf(string(namesakes[:])+between(head.End(), decl.End()), importsIn(decl.Body, imports))
			}
			parts = append(parts, KeyOf(between(head.Pos(), head.End()), importsIn(&head, imports)))
		}
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if escape.MatchString(comment.Text) {
				return Key{}
			} else if directive.MatchString(comment.Text) {
				parts = append(parts, KeyOf(fmt.Sprint(docs[group], comment.Pos() < file.Package, comment.Text)))
			}
		}
	}
	if isTestFile && len(parts) == 1 {
		return onlyTests
	}
	return KeyOf(path, parts...)
}

// importsIn digests the paths of the imports that some code may name.
func importsIn(code ast.Node, imports map[string]string) Key {
	var paths []string
	for node := range ast.Preorder(code) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				paths = append(paths, imports[name.Name])
			}
		}
	}
	return KeyOf(strings.Join(paths, " "))
}
