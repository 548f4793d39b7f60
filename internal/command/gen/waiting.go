package gen

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/successor"
)

// withoutWaiting leaves out the packages that may exchange a test with one that is not done. Half
// of a move would drop the old rows, or put new ones in their place unseen.
func withoutWaiting(s *scope.Scope, states *FileStates) *scope.Scope {
	ready, broken := *s, slices.Clone(s.Prog.Broken)
	ready.Packages = slices.Clone(s.Packages)
	for before := -1; before < len(broken); {
		before = len(broken)
		ready.Packages = slices.DeleteFunc(ready.Packages, func(pkg *load.Package) bool {
			for _, o := range states.Orphans.Around(pkg.Dir) {
				if o.Dir != pkg.Dir && filepath.Dir(o.File) != pkg.Dir {
					continue
				}
				if at := slices.IndexFunc(broken, func(other load.BrokenPackage) bool { return waitsFor(o, other.Dir) }); at >= 0 {
					broken = append(broken, load.BrokenPackage{Path: pkg.Path, Dir: pkg.Dir, Reason: reason.TestMayMove.Of(broken[at].Path), Cause: broken[at].Path})
					return true
				}
				// That file's package may be another shard's, or not among the patterns.
				if o.Unparsed != "" {
					broken = append(broken, load.BrokenPackage{Path: pkg.Path, Dir: pkg.Dir, Reason: reason.CodeUnparsed.Of(o.Name, s.Short(o.Unparsed))})
					return true
				}
			}
			return false
		})
	}
	s.LeaveOut(broken[len(s.Prog.Broken):])
	return &ready
}

// waitsFor reports whether the fate of a test depends on the package in a folder. One whose code
// seems gone may have moved to where the source cannot be read.
func waitsFor(o successor.Orphan, dir string) bool {
	return o.Dir == dir || filepath.Dir(o.File) == dir || o.To == "" && !parses(dir)
}

func parses(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if name := entry.Name(); !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return false
		}
		_, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		return err != nil
	})
}
