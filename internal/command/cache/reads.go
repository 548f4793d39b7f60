package cache

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/native/reads"
)

// implicit begins the names of the variables that Go's runtime and the loader read without a word.
var implicit = strings.Fields(`GODEBUG= GOGC= GOMAXPROCS= GOMEMLIMIT= GORACE= GOTRACEBACK= LD_`)

// bookkeeping names the variables that a shell sets anew for each command.
var bookkeeping = strings.Fields(`_ OLDPWD SHLVL`)

// Observed is what the user's code read while some findings were made.
type Observed struct {
	reads.Set
	// Key is the digest of all that, as it was then.
	Key Key
}

// Holds reports whether all that was read is still the same. Any goroutine may call it.
func (s *Sources) Holds(read *Observed) bool { return read == nil || s.Reads(read.Set) == read.Key }

// Reads digests some files and variables as they are now. A file counts by its content, and by
// its time only where a run asked for one, so a fresh checkout has the same key.
func (s *Sources) Reads(set reads.Set) Key {
	variables := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		isImplicit := slices.ContainsFunc(implicit, func(start string) bool { return strings.HasPrefix(setting, start) })
		return (!set.Environment || slices.Contains(bookkeeping, name)) && !isImplicit && !slices.Contains(set.Variables, name)
	})
	slices.Sort(variables)
	var parts []Key
	for _, path := range set.Statted {
		parts = append(parts, KeyOf(describe(path, set.Times)))
	}
	for _, path := range set.Opened {
		parts = append(parts, KeyOf(describe(path, set.Times), s.content(path)))
	}
	// What a process may read depends on whose it is.
	return KeyOf(fmt.Sprintf("%q %d", variables, os.Getuid()), parts...)
}

// describe says what a path leads to, and by which links.
func describe(path string, withTimes bool) string {
	link, _ := os.Readlink(path)
	resolved, _ := filepath.EvalSymlinks(path)
	text := fmt.Sprintf("%q %q %q", path, link, resolved)
	info, err := os.Stat(path)
	if err != nil {
		return text + err.Error()
	}
	if text += info.Mode().String(); !info.IsDir() {
		text += fmt.Sprint(" ", info.Size())
	}
	if withTimes {
		text += fmt.Sprint(" ", info.ModTime().UnixNano())
	}
	return text
}

// content digests a file, or the list of a folder.
func (s *Sources) content(path string) Key {
	switch info, err := os.Stat(path); {
	case err != nil:
		return KeyOf("none")
	case info.Mode().IsRegular():
		return s.named([]string{path})
	case !info.IsDir():
		return Key{}
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return Key{}
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Type().String()+entry.Name())
	}
	return KeyOf(fmt.Sprintf("%q", names))
}

// Tests digests all that goes into a test binary, given the packages that it is made of, but for
// the test files themselves. Generated tests come and go, so nothing that follows from those
// alone counts: neither the list of files, nor which of the standard packages are imported.
func (s *Sources) Tests(roots []*packages.Package) Key {
	if len(roots) == 0 {
		return Key{}
	}
	var parts []Key
	for pkg := range packages.Postorder(roots) {
		if len(pkg.Errors) > 0 {
			return Key{}
		}
		if pkg.Module == nil && s.env.isFixed(pkg.Dir) {
			continue
		}
		if _, known := s.owned[pkg]; !known {
			s.owned[pkg] = KeyOf(fmt.Sprintf("%q %q", pkg.PkgPath, pkg.Dir), s.own(pkg))
		}
		parts = append(parts, s.owned[pkg])
	}
	slices.SortFunc(parts, func(a, b Key) int { return slices.Compare(a[:], b[:]) })
	return KeyOf("tests", slices.Compact(parts)...)
}

// UsesCgo reports whether some packages have C code beside the standard library's. That may read
// any variable unseen. Any goroutine may call it.
func (s *Sources) UsesCgo(roots []*packages.Package) bool {
	if s.env.settings["CGO_ENABLED"] == "0" {
		return false
	}
	for pkg := range packages.Postorder(roots) {
		uses, known := s.cgo.Load(pkg)
		if !known {
			uses = pkg.Module != nil && slices.ContainsFunc(pkg.GoFiles, importsC)
			s.cgo.Store(pkg, uses)
		}
		if uses.(bool) {
			return true
		}
	}
	return false
}

func importsC(path string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly|parser.SkipObjectResolution)
	return err != nil || slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}
