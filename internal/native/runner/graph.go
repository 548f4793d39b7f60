package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
)

// listed is a package as the go command describes it.
type listed struct {
	ImportPath, Dir, Name string
	Standard              bool
	Module                struct{ Dir string }
	Imports, CgoFiles     []string
	EmbedFiles            []string
	// TestGoFiles and XTestGoFiles are those that are not hidden.
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{}
}

// graph holds some packages, and all that they import.
type graph struct{ byPath, byDir map[string]*listed }

// cgoRuntime is linked into every binary that has C code.
const cgoRuntime = "runtime/cgo"

// list describes the packages that some folders or import paths name, as the build sees them.
func (b *testBuild) list(ctx context.Context, scratch string, patterns []string) (*graph, error) {
	const fields = "ImportPath,Dir,Name,Standard,Module,Imports,CgoFiles,EmbedFiles,TestGoFiles,XTestGoFiles,Error"
	var out bytes.Buffer
	if err := b.runGo(ctx, scratch, &out, []string{"list", "-e", "-deps", "-json=" + fields}, patterns); err != nil {
		return nil, err
	}
	g := &graph{byPath: map[string]*listed{}, byDir: map[string]*listed{}}
	for decoder := json.NewDecoder(&out); decoder.More(); {
		pkg := new(listed)
		if err := decoder.Decode(pkg); err != nil {
			return nil, err
		}
		pkg.Imports = slices.DeleteFunc(pkg.Imports, func(path string) bool { return path == "C" })
		if len(pkg.CgoFiles) > 0 && pkg.ImportPath != cgoRuntime {
			// The files that cgo writes import these.
			pkg.Imports = append(pkg.Imports, cgoRuntime, "syscall")
		}
		g.byPath[pkg.ImportPath], g.byDir[pkg.Dir] = pkg, pkg
	}
	return g, nil
}

// closure returns the packages that some roots need, given more imports by folder. It returns nil
// if the go command finds fault with any.
func (g *graph) closure(roots []string, added map[string][]string) map[string]*listed {
	needed := map[string]*listed{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		switch pkg := g.byPath[queue[0]]; {
		case pkg == nil || pkg.Error != nil:
			return nil
		case needed[pkg.ImportPath] == nil:
			needed[pkg.ImportPath] = pkg
			queue = append(append(queue, pkg.Imports...), added[pkg.Dir]...)
		}
	}
	return needed
}

// withC returns the packages outside the standard library that have C code.
func withC(packages map[string]*listed) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(packages)), func(path string) bool {
		return packages[path].Standard || len(packages[path].CgoFiles) == 0
	})
}
