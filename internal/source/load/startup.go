package load

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

// startUp returns what may start a goroutine as a root starts: its own init functions and
// initialised variables one by one, and those of each package below it together.
func (c *checker) startUp(root *pending) (groups [][]types.Object) {
	mayStart := map[*packages.Package]bool{}
	for meta := range packages.Postorder([]*packages.Package{root.meta}) {
		u := c.pending[meta.PkgPath]
		if u == nil || u == root || c.standard[meta.PkgPath] {
			continue
		}
		for _, imported := range meta.Imports {
			mayStart[meta] = mayStart[meta] || mayStart[imported]
		}
		if mayStart[meta] = mayStart[meta] || u.mayStart(); mayStart[meta] {
			groups = append(groups, u.startUp())
		}
	}
	for _, initializer := range root.info.InitOrder {
		groups = append(groups, []types.Object{initializer.Lhs[0]})
	}
	return slices.AppendSeq(groups, slices.Chunk(root.inits(), 1))
}

// spellsStart reports whether a package has any word by which a goroutine is started. Most have
// none, and their start-up code then need not be checked.
func (u *pending) spellsStart() bool {
	words := []string{"go"}
	for _, name := range library.Starts.Names() {
		words = append(words, name[strings.LastIndex(name, ".")+1:])
	}
	return slices.ContainsFunc(u.files, func(f *sourceFile) bool { return hasWord(f.text(), words) })
}

// startUp returns a package's initialised variables and init functions.
func (u *pending) startUp() []types.Object {
	return u.objects(func(obj types.Object) bool { return u.initialised[obj] || isInit(obj) })
}

func (u *pending) inits() []types.Object { return u.objects(isInit) }

func (u *pending) objects(isWanted func(types.Object) bool) (all []types.Object) {
	for _, f := range u.files {
		for _, obj := range f.objects {
			if isWanted(obj) {
				all = append(all, obj)
			}
		}
	}
	return all
}

func isInit(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	return ok && fn.Name() == "init" && fn.Signature().Recv() == nil
}
