package impact

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

func isSource(path string) bool {
	return strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go")
}

// isForeignSource reports whether a file is assembly, or is for cgo.
func isForeignSource(path string) bool {
	return slices.Contains(strings.Fields(".s .S .sx .c .h .cc .cpp .cxx .hh .hpp .hxx .m .f .F .for .f90 .swig .swigcxx .syso"), filepath.Ext(path))
}

func isModuleFile(path string) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}, filepath.Base(path))
}

// isBesideEmbedded reports whether a file is in a folder from which a package embeds some.
func isBesideEmbedded(pkg *packages.Package, path string) bool {
	return slices.ContainsFunc(pkg.EmbedFiles, func(embedded string) bool { return filepath.Dir(embedded) == filepath.Dir(path) })
}

// isBelowEmbedded reports whether a file is, or lies below, something that a go:embed line names.
func isBelowEmbedded(pkg *packages.Package, path string) bool {
	return slices.ContainsFunc(pkg.EmbedPatterns, func(pattern string) bool {
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, pkg.Dir+string(filepath.Separator)), "all:")
		for at, _ := filepath.Rel(pkg.Dir, path); filepath.IsLocal(at) && at != "."; at = filepath.Dir(at) {
			if matches, _ := filepath.Match(pattern, at); matches { // The go command rejects a bad pattern.
				return true
			}
		}
		return false
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func below(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, dir+string(filepath.Separator))
}

func isHidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }
