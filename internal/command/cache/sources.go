package cache

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// Sources digests packages as they are when it is first asked about each. It is for one
// goroutine at a time.
type Sources struct {
	env Environment
	// packages holds each one's key with all that it imports, and owned without.
	packages, owned map[*packages.Package]Key
	// files holds keys by stamp. It lasts for one run, within which no edit keeps a file's time.
	files *sync.Map
	// cgo holds whether each package has C code, and fixed the key of each that no edit can change.
	cgo, fixed *sync.Map
}

type stamp struct {
	path       string
	size, time int64
}

// NewSources returns sources of which nothing has been read.
func NewSources(env Environment) *Sources {
	return (&Sources{env: env, files: &sync.Map{}, cgo: &sync.Map{}, fixed: &sync.Map{}}).Afresh()
}

// Afresh returns sources that see what has been edited meanwhile. Any goroutine may call it.
func (s *Sources) Afresh() *Sources {
	return &Sources{env: s.env, packages: map[*packages.Package]Key{}, owned: map[*packages.Package]Key{}, files: s.files, cgo: s.cgo, fixed: s.fixed}
}

// Package digests all that goes into building a package, what it imports included.
func (s *Sources) Package(pkg *packages.Package) Key {
	if key, known := s.packages[pkg]; known {
		return key
	} else if key, known := s.fixed.Load(pkg); known {
		return key.(Key)
	}
	s.packages[pkg] = Key{} // An import cycle has no key.
	parts, isFixed := []Key{s.Alone(pkg)}, s.env.isFixed(pkg.Dir) && (pkg.Module == nil || !pkg.Module.Main)
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		parts = append(parts, s.Package(pkg.Imports[path]))
		_, isToo := s.fixed.Load(pkg.Imports[path])
		isFixed = isFixed && isToo
	}
	if s.packages[pkg] = KeyOf("package", parts...); isFixed {
		s.fixed.Store(pkg, s.packages[pkg])
	}
	return s.packages[pkg]
}

// Alone digests a package without what it imports.
func (s *Sources) Alone(pkg *packages.Package) Key {
	label := strings.Join(append([]string{pkg.PkgPath, pkg.Dir}, pkg.GoFiles...), "\x00")
	if pkg.Module == nil && s.env.isFixed(pkg.Dir) {
		return KeyOf(label)
	}
	return KeyOf(label, s.own(pkg))
}

func (s *Sources) own(pkg *packages.Package) Key {
	language, files := "", slices.Concat(pkg.OtherFiles, pkg.EmbedFiles)
	if module := pkg.Module; module != nil {
		if language = module.GoVersion; module.Main {
			files = append(files, module.GoMod)
		} else if s.env.isFixed(pkg.Dir) {
			return KeyOf(language)
		}
	}
	return KeyOf(language, s.Folder(pkg.Dir, func(name string) bool { return !strings.HasSuffix(name, "_test.go") }), s.named(files))
}

// Folder digests some of the Go files in a folder, whatever their build constraints.
func (s *Sources) Folder(dir string, wanted func(name string) bool) Key {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Key{}
	}
	var paths []string
	for _, entry := range entries {
		// Editors keep their locks in hidden files, which the go command passes over too.
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !entry.IsDir() && name[0] != '.' && wanted(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return s.named(paths)
}

func (s *Sources) named(paths []string) Key {
	var parts []Key
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return Key{}
		}
		read, _ := s.files.LoadOrStore(stamp{path, info.Size(), info.ModTime().UnixNano()}, sync.OnceValue(func() Key { return FileKey(path) }))
		parts = append(parts, KeyOf(path, read.(func() Key)()))
	}
	return KeyOf("files", parts...)
}
