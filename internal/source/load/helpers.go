package load

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// helperName matches the user's set-up and providers, and helperDecl where one is declared.
var (
	helperName = regexp.MustCompile(`^fencepost\p{Lu}`)
	helperDecl = regexp.MustCompile(`(?m)^func\s+fencepost\p{Lu}`)
)

// DeclaresHelper reports whether a test file may hold a set-up or a provider.
func DeclaresHelper(content []byte) bool { return helperDecl.Match(content) }

// addHelpers type-checks the test files that hold a set-up or a provider, with those that
// they need, and returns the providers.
func (c *checker) addHelpers(ctx context.Context, u *pending, pkg *Package) (providers []*types.Func, err error) {
	if c.comparison != nil && c.comparison.NoHelpers {
		return nil, nil
	}
	if u.helpers, err = c.helperFiles(pkg); err != nil || len(u.helpers) == 0 {
		return nil, err
	}
	if err := c.checkMore(ctx, u, u.helpers); err != nil {
		return nil, fmt.Errorf("the tests that help fencepost do not compile: %w", err)
	}
	for _, file := range u.helpers {
		pkg.Helpers = append(pkg.Helpers, c.fset.File(file.Pos()).Name())
	}
	for _, name := range pkg.Types.Scope().Names() {
		fn, ok := pkg.Types.Scope().Lookup(name).(*types.Func)
		if !ok || !helperName.MatchString(name) || !slices.Contains(pkg.Helpers, c.fset.File(fn.Pos()).Name()) {
			continue
		}
		params, results := input.Types(fn.Signature().Params()), fn.Signature().Results().Len()
		switch at := c.fset.PositionFor(fn.Pos(), false); {
		case name == needs.Setup && (results > 0 || len(params) != 1 || !slices.Contains([]string{"*testing.T", "testing.TB"}, input.LibraryName(params[0]))):
			return nil, fmt.Errorf("%s: write func %s(t *testing.T)", at, name)
		case name == needs.Setup:
			pkg.SetsUp = true
		case results == 0 || fn.Signature().TypeParams().Len() > 0:
			return nil, fmt.Errorf("%s: %s is neither %s nor a provider, which returns a value and has no type parameters", at, name, needs.Setup)
		default:
			providers = append(providers, fn)
		}
	}
	return providers, nil
}

func (c *checker) helperFiles(pkg *Package) (needed []*ast.File, err error) {
	target := build.Default
	target.BuildTags = strings.FieldsFunc(c.tags, func(r rune) bool { return r == ',' || r == ' ' })
	contents, helps := map[string][]byte{}, false
	for _, path := range pkg.TestFiles {
		if matches, _ := target.MatchFile(pkg.Dir, filepath.Base(path)); matches && !strings.HasSuffix(path, GeneratedSuffix) {
			contents[path], _ = os.ReadFile(path) // MatchFile has just read it.
			helps = helps || helperDecl.Match(contents[path]) || c.comparison.reference() != ""
		}
	}
	var others []*ast.File
	for _, path := range pkg.TestFiles {
		if !helps || contents[path] == nil {
			continue
		}
		switch file, err := parser.ParseFile(c.fset, path, contents[path], parser.SkipObjectResolution); {
		case err != nil:
			return nil, err
		case file.Name.Name != pkg.Name && slices.ContainsFunc(Declared(file), helperName.MatchString):
			return nil, fmt.Errorf("%s: a set-up or provider belongs in package %s, where the generated tests are", path, pkg.Name)
		case slices.ContainsFunc(Declared(file), helperName.MatchString), file.Name.Name == pkg.Name && c.comparison.isDeclaredIn(file):
			needed = append(needed, file)
		case file.Name.Name == pkg.Name:
			others = append(others, file)
		}
	}
	return withUsed(needed, others), nil
}

// withUsed adds the files that declare a name which the needed ones mention, or a method of it.
func withUsed(needed, others []*ast.File) []*ast.File {
	mentioned := map[string]bool{}
	for at := 0; at < len(needed); at++ {
		for node := range ast.Preorder(needed[at]) {
			if name, ok := node.(*ast.Ident); ok && name.Name != "_" {
				mentioned[name.Name] = true
			}
		}
		for _, file := range others {
			names := Declared(file)
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil && len(fn.Recv.List) > 0 {
					names = append(names, firstIdent(fn.Recv.List[0].Type))
				}
			}
			if !slices.Contains(needed, file) && slices.ContainsFunc(names, func(name string) bool { return mentioned[name] }) {
				needed = append(needed, file)
			}
		}
	}
	return needed
}

// Declared returns the package-level names that a file declares.
func Declared(file *ast.File) (names []string) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names = append(names, decl.Name.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				}
			}
		}
	}
	return names
}

// DeclaredNames returns the package-level names in some test files, as far as
// they can be read. Of an external test package, only the tests count.
func DeclaredNames(testFiles []string) map[string]bool {
	names := map[string]bool{}
	for _, path := range testFiles {
		content, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), path, blanked(content, bracesIn(content)), parser.SkipObjectResolution|parser.AllErrors)
		for _, name := range Declared(file) {
			if !strings.HasSuffix(file.Name.Name, "_test") || strings.HasPrefix(name, "Test") {
				names[name] = true
			}
		}
	}
	return names
}

// generatedHas returns a function that looks for some text in the generated files.
func (pkg *Package) generatedHas() func(text string) bool {
	all := sync.OnceValue(func() (all []byte) {
		for _, path := range pkg.TestFiles {
			if strings.HasSuffix(path, GeneratedSuffix) {
				content, _ := os.ReadFile(path) // Gen reports a file that it cannot read.
				all = append(all, content...)
			}
		}
		return all
	})
	return func(text string) bool { return bytes.Contains(all(), []byte(text)) }
}

// Hidden returns the test files that a native build leaves out.
func (pkg *Package) Hidden() []string {
	return slices.DeleteFunc(slices.Clone(pkg.TestFiles), func(path string) bool { return slices.Contains(pkg.Helpers, path) })
}

// ParseOwnTests returns those of the user's own test files that parse.
func (pkg *Package) ParseOwnTests() (files []*ast.File) {
	for _, path := range pkg.TestFiles {
		if strings.HasSuffix(path, GeneratedSuffix) {
			continue
		}
		if file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	return files
}
