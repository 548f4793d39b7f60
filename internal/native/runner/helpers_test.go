package runner

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/testdir"
)

// sharedDir holds what several tests use.
var sharedDir string

func TestMain(m *testing.M) {
	dir, err := testdir.Make("replay")
	if err == nil {
		sharedDir = filepath.Join(dir, "replay test")
		err = os.Mkdir(sharedDir, 0o700)
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	m.Run()
}

// subjects is testdata/subjects, as an internal package of an old module.
var subjects = sync.OnceValues(func() (*Binary, error) {
	module := filepath.Join(sharedDir, "old módule")
	dir := filepath.Join(module, "internal", "subjects")
	err := errors.Join(
		os.CopyFS(dir, os.DirFS("testdata/subjects")),
		os.WriteFile(filepath.Join(module, "go.mod"), []byte("module example.com/old\n\ngo 1.16\n"), 0o600))
	if err != nil {
		return nil, err
	}
	return build(dir)
})

// build builds the package in a folder, with all its functions and methods.
func build(dir string) (*Binary, error) {
	spec, err := load(dir)
	if err != nil {
		return nil, err
	}
	return Build(context.Background(), sharedDir, spec)
}

// load describes the package in a folder, and any others to build with it.
func load(dir string, others ...string) (Spec, error) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax | packages.NeedModule}, append(others, ".")...)
	if err != nil {
		return Spec{}, err
	}
	var indexes []*instrument.Index
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return Spec{}, fmt.Errorf("loading %s: %v", dir, pkg.Errors)
		}
		src := instrument.Source{Fset: pkg.Fset, Files: pkg.Syntax, Pkg: pkg.Types, Info: pkg.TypesInfo}
		for _, name := range pkg.CompiledGoFiles {
			content, err := os.ReadFile(name)
			if err != nil {
				return Spec{}, err
			}
			src.Content = append(src.Content, content)
		}
		indexes = append(indexes, instrument.Find(src))
	}
	pkg := loaded[len(others)]
	spec := Spec{
		Dir: pkg.Dir, ImportPath: pkg.PkgPath, Name: pkg.Name,
		Index: indexes[len(others)], Others: indexes[:len(others)],
	}
	for _, name := range pkg.Types.Scope().Names() {
		var funcs []*types.Func
		switch obj := pkg.Types.Scope().Lookup(name).(type) {
		case *types.Func:
			funcs = append(funcs, obj)
		case *types.TypeName:
			if named, ok := obj.Type().(*types.Named); ok {
				funcs = slices.Collect(named.Methods())
			}
		}
		for _, fn := range funcs {
			if fn.Signature().TypeParams().Len()+fn.Signature().RecvTypeParams().Len() == 0 {
				spec.Funcs = append(spec.Funcs, Func{Object: fn, Signature: input.SignatureOf(fn, types.SizesFor("gc", runtime.GOARCH), input.Usage{})})
			}
		}
	}
	spec.TestFiles, err = filepath.Glob(filepath.Join(pkg.Dir, "*_test.go"))
	return spec, err
}

// writeTree returns a new folder with the files in it.
func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, err := testdir.Make(t.Name())
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	for name, content := range files {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(content), 0o600))
	}
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sessionOf(t testing.TB, b *Binary, name string) *Session {
	t.Helper()
	fn := slices.IndexFunc(b.spec.Funcs, func(f Func) bool { return f.Object.Name() == name })
	if fn < 0 {
		t.Fatalf("there is no function %s", name)
	}
	s := b.Session(fn)
	t.Cleanup(s.Close)
	return s
}

// subject returns a session of one of the subjects, whose limits may be changed.
func subject(t testing.TB, name string) *Session {
	t.Helper()
	b, err := subjects()
	must(t, err)
	return sessionOf(t, new(*b), name)
}

func (s *Session) allShifts() []border.Mutant {
	var shifts []border.Mutant
	for _, site := range s.sites {
		shifts = append(shifts, site.Shifts()...)
	}
	return shifts
}

// judged judges an input under every shift in the package.
func judged(t testing.TB, s *Session, args ...value.Value) fuzz.Verdict {
	t.Helper()
	verdict, err := s.Judge(t.Context(), args, s.allShifts(), 1)
	must(t, err)
	return verdict
}

// catches describes what a verdict caught, such as "n > 10 -1".
func catches(s *Session, verdict fuzz.Verdict) map[string]value.Difference {
	caught := map[string]value.Difference{}
	for _, c := range verdict.Caught {
		caught[fmt.Sprintf("%s %+d", s.sites[c.Mutant.Site].Text, c.Mutant.By)] = c.How
	}
	return caught
}

func number(n int64) value.Value            { return value.Value{Bits: uint64(n)} }
func text(s string) value.Value             { return value.Value{Text: s} }
func list(elems ...value.Value) value.Value { return value.Value{Elems: elems} }
