// Package floor changes the standard library of a native build, through its overlay, so
// that a side effect is noticed where it happens.
//
// A static guess misses effects that pass through reflection, an installed writer or an
// error's methods. Outside cgo and assembly, all of them end in a function that makes a
// system call, and each of those gets a guard that asks package agent first. The rule goes
// by what a function calls and not by a list, so it fits every system and Go release.
// Package variables have no such floor. Each package hands over their addresses instead,
// and the agent compares before with after.
//
// Package math/big says what its dearest methods will cost, since nothing ticks inside them.
// An http.Transport asks before it dials, and the runtime can have a story's goroutines take turns.
// Package os hands the calls of a story that has a folder to package disk.
// On Linux the library also tells package sandbox which environment variables are read.
//
// The price is that all that imports syscall is compiled once more, and then cached.
package floor

import (
	"fmt"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// The variables through which the agent listens.
const (
	// Refuses is in package syscall. It is given the call, and its descriptor if it has one.
	Refuses = "FencepostRefuses"
	// Variables is there too, and holds pointers by their variables' names.
	Variables = "FencepostVariables"
	// Computes is there too. Package math/big tells it how many pairs of words it is about to multiply.
	Computes = "FencepostComputes"
	// Once is in package sync. It is called before a Once runs its function, and its result after.
	Once = "FencepostOnce"
)

const (
	addedFile = "fencepost_floor.go"

	inSyscall = `package syscall

var ` + Refuses + ` func(call string, fd uintptr) bool

var ` + Computes + ` func(products float64)

var ` + Variables + ` = map[string]any{}

func fencepostRefuses(call string, fd uintptr) bool {
	return ` + Refuses + ` != nil && ` + Refuses + `(call, fd)
}

const fencepostRefusal = EPERM
`
	besideSyscall = `package %s

import "syscall"

func fencepostRefuses(call string, fd uintptr) bool {
	return syscall.` + Refuses + ` != nil && syscall.` + Refuses + `(call, fd)
}

const fencepostRefusal = syscall.EPERM
`
	onceStart = "func (o *Once) doSlow(f func()) {"
)

// Target is a standard library, for one system.
type Target struct {
	Root, OS, Arch string
	// IsKnown says that its runtime is one that can take the scheduler.
	IsKnown bool
}

// made holds a function for each Target, which returns its files.
var made sync.Map

// Files returns the files to lay over the library, by their paths within Root. They must not be changed.
func Files(t Target) (map[string][]byte, error) {
	files, _ := made.LoadOrStore(t, sync.OnceValues(t.files))
	return files.(func() (map[string][]byte, error))()
}

func (t Target) files() (map[string][]byte, error) {
	files := map[string][]byte{filepath.Join("src", "syscall", addedFile): []byte(inSyscall)}
	beside := "unix"
	if t.OS == "windows" {
		beside = "windows"
	}
	dir := filepath.Join("src", "internal", "syscall", beside)
	files[filepath.Join(dir, addedFile)] = fmt.Appendf(nil, besideSyscall, beside)
	for _, dir := range []string{filepath.Join("src", "syscall"), dir} {
		guarded, err := t.guardAll(dir)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, guarded)
	}
	if t.OS == "linux" {
		t.addNotes(files)
	}
	if err := t.addDisk(files); err != nil {
		return nil, err
	}
	once := filepath.Join("src", "sync", "once.go")
	source, err := os.ReadFile(filepath.Join(t.Root, once))
	if err != nil {
		return nil, err
	}
	before, after, found := strings.Cut(string(source), onceStart)
	if !found {
		return nil, t.unknown(once)
	}
	files[once] = fmt.Appendf(nil, "%s%sif %[3]s != nil { defer %[3]s()() };%s\nvar %[3]s func() func()\n", before, onceStart, Once, after)
	if err := t.addScheduler(files); err != nil {
		return nil, err
	}
	if err := t.guardTransport(files); err != nil {
		return nil, err
	}
	return files, t.meterBig(files)
}

func (t Target) unknown(path string) error {
	return fmt.Errorf("%s is not as fencepost knows it: a newer fencepost may know this Go", filepath.Join(t.Root, path))
}

// sources returns the files that a package of the library is built from, by their names.
func (t Target) sources(dir string) (map[string][]byte, error) {
	context := build.Default
	context.GOOS, context.GOARCH = t.OS, t.Arch
	entries, err := os.ReadDir(filepath.Join(t.Root, dir))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if built, _ := context.MatchFile(filepath.Join(t.Root, dir), name); !built {
			continue
		}
		if files[name], err = os.ReadFile(filepath.Join(t.Root, dir, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (t Target) guardAll(dir string) (map[string][]byte, error) {
	sources, err := t.sources(dir)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for name, source := range sources {
		guarded, err := guard(name, source)
		if err != nil {
			return nil, err
		}
		if guarded != nil {
			files[filepath.Join(dir, name)] = guarded
		}
	}
	return files, nil
}

// Package names the variables of a package.
type Package struct {
	Dir, Path, Name string
	Variables       []string
}

// File returns a file for the package, which hands their addresses to the agent.
func (p Package) File() (path string, source []byte) {
	source = fmt.Appendf(nil, "package %s\n\nimport fencepostSyscall \"syscall\"\n\nfunc init() {\n", p.Name)
	for _, name := range slices.Sorted(slices.Values(p.Variables)) {
		source = fmt.Appendf(source, "\tfencepostSyscall.%s[%q] = &%s\n", Variables, p.Path+"."+name, name)
	}
	return filepath.Join(p.Dir, addedFile), append(source, "}\n"...)
}
