package successor

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// rootOf returns the folder of the module that holds another, or "".
func rootOf(dir string) string {
	for !isModule(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

func isModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// folder is a package, under any build constraints.
type folder struct {
	dir                string
	sources, generated []string
	// tested holds the names that have a generated test.
	tested       map[string]bool
	declarations func() []*declaration
}

// folders lists those that the pattern ./... would.
func folders(root string) (all []*folder) {
	byDir := map[string]*folder{}
	// The separator makes the walk follow a root that is a link.
	start := root + string(filepath.Separator)
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == start {
			return nil //nolint:nilerr // Loading reports a package that cannot be read.
		}
		name, dir := entry.Name(), filepath.Dir(path)
		isHidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
		if entry.IsDir() && (isHidden || slices.Contains([]string{"testdata", "vendor", "node_modules"}, name) || isModule(path)) {
			return filepath.SkipDir
		} else if entry.IsDir() || isHidden || !strings.HasSuffix(name, ".go") {
			return nil
		}
		f := byDir[dir]
		if f == nil {
			f = &folder{dir: dir, tested: map[string]bool{}}
			f.declarations = sync.OnceValue(f.declare)
			byDir[dir], all = f, append(all, f)
		}
		if testfile.IsGenerated(path) {
			f.generated = append(f.generated, path)
		} else if !strings.HasSuffix(name, "_test.go") {
			f.sources = append(f.sources, path)
		}
		return nil
	})
	return all
}

// declares reports whether there is a function with a name, or a type if that will do.
func (f *folder) declares(name string, orType bool) bool {
	return slices.ContainsFunc(f.declarations(), func(d *declaration) bool { return d.name == name && (orType || !d.isType) })
}
