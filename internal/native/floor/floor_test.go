package floor

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// Only this system's floor is run, by the tests of package runner.
func TestEverySystemIsGuardedAndCompiles(t *testing.T) {
	env, err := goenv.Read(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	for system, calls := range map[string][]string{
		"linux":   {"openat", "unlinkat", "Unlinkat", "fchmodat", "write", "socket", "pipe2", "Setenv"},
		"darwin":  {"Open", "Unlink", "unlinkat", "Chmod", "write", "socket", "pipe", "Setenv"},
		"windows": {"createFile", "DeleteFile", "NtCreateFile", "writeFile", "WSASocket", "CreateProcess", "Setenv"},
	} {
		files, err := Files(Target{Root: env.Root, OS: system, Arch: "amd64"})
		if err != nil {
			t.Fatal(err)
		}
		for _, source := range files {
			calls = slices.DeleteFunc(calls, func(call string) bool { return bytes.Contains(source, []byte(`fencepostRefuses("`+call+`"`)) })
		}
		if len(calls) > 0 {
			t.Errorf("%s: no guard in %q", system, calls)
		}
		l := &library{root: env.Root, system: system, files: files, fset: token.NewFileSet(), known: map[string]*types.Package{"unsafe": types.Unsafe}}
		for _, path := range []string{"math/big", "os"} {
			if _, err := l.Import(path); err != nil {
				t.Errorf("%s: %v", system, err)
			}
		}
	}
}

// library type-checks the standard library with the floor, which is far quicker than compiling it.
type library struct {
	root, system string
	files        map[string][]byte
	fset         *token.FileSet
	known        map[string]*types.Package
}

func (l *library) Import(path string) (*types.Package, error) {
	if pkg := l.known[path]; pkg != nil {
		return pkg, nil
	}
	context := build.Default
	context.GOOS, context.GOARCH, context.CgoEnabled = l.system, "amd64", false
	dir := filepath.Join("src", path)
	found, err := context.ImportDir(filepath.Join(l.root, dir), 0)
	if err != nil {
		return nil, err
	}
	if l.files[filepath.Join(dir, addedFile)] != nil {
		found.GoFiles = append(found.GoFiles, addedFile)
	}
	var syntax []*ast.File
	for _, name := range found.GoFiles {
		source := l.files[filepath.Join(dir, name)]
		if source == nil {
			if source, err = os.ReadFile(filepath.Join(l.root, dir, name)); err != nil {
				return nil, err
			}
		}
		file, err := parser.ParseFile(l.fset, name, source, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		syntax = append(syntax, file)
	}
	config := types.Config{Importer: l, IgnoreFuncBodies: path != "sync" && path != "os" && !strings.Contains(path, "syscall")}
	l.known[path], err = config.Check(path, l.fset, syntax, nil)
	return l.known[path], err
}
