package runner

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

const (
	// hubFolder holds the hub, at the root of the module.
	hubFolder = "_fencepost_hub"
	// starter is a package of the standard library that is initialised before all others, since it
	// imports none that has a task, and its path comes first.
	starter = "00fencepost"
)

// canJoin reports whether a go command can link a hub. The user's flags for the linker would displace its own.
func canJoin(env *goenv.Env) bool { return env.IsKnown() && !env.Has("ldflags") }

// addHub gives a build a package whose test binary can be that of any of some parts, and returns its folder.
func addHub(b *testBuild, parts []*part) (dir string, err error) {
	library, root, err := inject.Overlay("src", "")
	if err != nil {
		return "", err
	}
	library[filepath.Join("src", starter, "start.go")] = starterSource(root, parts)
	b.library = library
	var imports, lists strings.Builder
	for i, p := range parts {
		fmt.Fprintf(&imports, "import m%d %q\n", i, addBridges(b, p.pkg, i))
		fmt.Fprintf(&lists, "m%d.%s,\n", i, listFunc)
	}
	dir = filepath.Join(parts[0].pkg.Module.Dir, hubFolder)
	b.files[filepath.Join(dir, "hub_test.go")] = fmt.Appendf(nil, `package hub
import ("testing"; starter %q; %q)
%s
func TestMain(m *testing.M) { hub.Run(m, []hub.Tests{%s}[starter.Chosen]) }
`, starter, root+"/hub", &imports, &lists)
	return dir, nil
}

// addBridges returns a path by which the hub can import a package's tests. One that is internal to
// a folder below the hub's is handed up through a package in that folder.
func addBridges(b *testBuild, pkg *listed, index int) string {
	visible := pkg.ImportPath
	for at, dir := pkg.ImportPath, pkg.Dir; len(filepath.Dir(dir)) > len(pkg.Module.Dir); at, dir = path.Dir(at), filepath.Dir(dir) {
		if path.Base(at) == "internal" {
			name := fmt.Sprint(hubFolder, index)
			b.files[filepath.Join(filepath.Dir(dir), name, "bridge.go")] = fmt.Appendf(nil, "package bridge\nimport inner %q\nvar %s = inner.%[2]s\n", visible, listFunc)
			visible = path.Join(path.Dir(at), name)
		}
	}
	return visible
}

// starterSource returns the package that gives package inits the tasks and the imports.
func starterSource(root string, parts []*part) []byte {
	bySymbol, index := map[string]*listed{}, map[string]int{}
	for _, p := range parts {
		for path, pkg := range p.needs {
			if _, isKnown := index[path]; !isKnown {
				bySymbol[taskSymbol(path)], index[path] = pkg, 0
			}
		}
	}
	symbols := slices.Sorted(maps.Keys(bySymbol))
	for i, symbol := range symbols {
		index[bySymbol[symbol].ImportPath] = i
	}
	indexes := func(paths []string) (list string) {
		for _, path := range paths {
			list += fmt.Sprint(index[path], ",")
		}
		return list
	}
	var tasks, packages, members strings.Builder
	for i, symbol := range symbols {
		fmt.Fprintf(&tasks, "//go:linkname task%d %s\nvar task%[1]d inits.Task\n", i, symbol)
		fmt.Fprintf(&packages, "{&task%d, []int{%s}},\n", i, indexes(bySymbol[symbol].Imports))
	}
	for _, p := range parts {
		fmt.Fprintf(&members, "{%q, []int{%s}, [][2]int{", p.pkg.ImportPath, indexes(p.roots()))
		for _, path := range slices.Sorted(maps.Keys(p.needs)) {
			for _, imported := range slices.Compact(slices.Sorted(slices.Values(p.added[p.needs[path].Dir]))) {
				fmt.Fprintf(&members, "{%d, %d},", index[path], index[imported])
			}
		}
		members.WriteString("}},\n")
	}
	return fmt.Appendf(nil, `package starter
import (_ "unsafe"; %q)
//go:linkname environment runtime.envs
var environment []string
//go:linkname buildInfo runtime.modinfo
var buildInfo string
//go:linkname run runtime.doInit1
func run(*inits.Task)
%s
var packages = []inits.Package{%s}
var members = []inits.Member{%s}
var Chosen int
func init() {
Chosen = inits.Choose(members, environment)
buildInfo = members[Chosen].Rename(buildInfo)
inits.Run(packages, members[Chosen], run)
}
`, root+"/inits", &tasks, &packages, &members)
}

// taskSymbol returns the linker's name for a package's task. Of the characters that it escapes,
// an import path can have only a dot in its last element.
func taskSymbol(importPath string) string {
	dir, name := path.Split(importPath)
	return dir + strings.ReplaceAll(name, ".", "%2e") + "..inittask"
}
