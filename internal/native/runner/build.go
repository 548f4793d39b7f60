// Package runner runs calls under the real compiler, confined.
//
// [Build] compiles a package, as rewritten by package instrument, into one test
// binary together with package agent. A [Session] is a process of that binary
// which judges, fuzzes and shrinks inputs for one function. [RunTests] runs
// generated tests against the package as it really is. [Compile] and [Run]
// are the same machinery for the user's own tests. A [Group] gathers the builds
// of several packages into one link.
//
// Everything reaches the go command through an overlay, so the user's tree is
// never written to. The user's code runs with a time limit and a scratch
// temporary folder, on package floor and in package sandbox. On Linux and Windows
// its memory is capped. That is a guard against accidents, not against hostile
// code. No child outlives this process.
package runner

import (
	"context"
	"errors"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/floor"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// Func is a function or method to be called. It has no type parameters.
type Func struct {
	Object    *types.Func
	Signature value.Signature
	// Reaches are those of Spec.Others whose probes, ticks and fences count in its runs.
	// Their sites are numbered by instrument.Join, after the package's own.
	Reaches []*instrument.Index
}

// Spec describes a package to build.
type Spec struct {
	// Dir, ImportPath and Name are the package's.
	Dir, ImportPath, Name string
	// Tags is the go command's -tags.
	Tags string
	// TestFiles are the absolute names of the _test.go files to leave out.
	TestFiles []string
	Index     *instrument.Index
	// Others are further packages of the module to build with probes. Fences may be in any.
	Others []*instrument.Index
	Fences instrument.Fences
	Funcs  []Func
	// Hooks begins the names of the variables through which stories get their world.
	Hooks string
	// Additions holds source to add at the end of some of its files, or of new ones, by absolute name.
	Additions map[string]string
	// Overlay holds the files that are not as on disk, by absolute name. A nil one is absent.
	Overlay map[string][]byte
	// Watched are the packages whose variables a call must not change.
	Watched []floor.Package
}

// Binary is a built package. It lasts as long as its scratch folder.
type Binary struct {
	program
	spec Spec
	// The safety nets: for a Judge, and for starting or a unit of search effort.
	judgeLimit, searchLimit time.Duration
}

// Build compiles a package into a new folder within scratchDir, which is the
// caller's to remove. What the compiler refuses is a [*BuildError].
func Build(ctx context.Context, scratchDir string, spec Spec) (*Binary, error) {
	// As part of the standard library, the agent is compiled once for every module and checkout.
	library, root, err := inject.Overlay("src", "")
	if err != nil {
		return nil, err
	}
	files, hidden := map[string][]byte{}, slices.Clone(spec.TestFiles)
	for path, content := range spec.Overlay {
		if content == nil {
			hidden = append(hidden, path)
		} else {
			files[path] = slices.Clip(content)
		}
	}
	for _, index := range append([]*instrument.Index{spec.Index}, spec.Others...) {
		maps.Copy(files, index.Rewrite(root, spec.Fences))
	}
	for path, addition := range spec.Additions {
		if files[path] == nil {
			if files[path], err = os.ReadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		files[path] = append(files[path], addition...)
	}
	env, err := goenv.Read(ctx, spec.Dir)
	if err != nil {
		return nil, err
	}
	watching := map[string][]byte{}
	for _, pkg := range spec.Watched {
		if !env.IsInModCache(pkg.Dir) {
			path, source := pkg.File()
			watching[path] = source
		}
	}
	if files[filepath.Join(spec.Dir, entryFile)], err = entry(&spec, root); err != nil {
		return nil, err
	}
	build := testBuild{
		dir: spec.Dir, tags: spec.Tags, hide: hidden, files: files, watching: watching, library: library, floored: true, noVet: true,
		flags: append([]string{noRace, "-trimpath=false"}, goenv.OverlayFlags(spec.Overlay)...), grouped: len(spec.Overlay) == 0,
	}
	program, err := build.compile(ctx, scratchDir)
	if err != nil {
		return nil, err
	}
	return &Binary{program: program, spec: spec, judgeLimit: 10 * time.Second, searchLimit: time.Minute}, nil
}

// Remove frees the binary's room before its scratch folder goes.
func (b *Binary) Remove() { _ = os.RemoveAll(b.scratch) }
