package floor

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/fencepost-go/fencepost/internal/native/sandbox"
)

// noting is added to package syscall. It allocates nothing and takes no lock, which a test or
// the race detector would notice. A note that it has just made is not made again, but for a
// path, whose meaning changes with the folder.
const noting = `
var fencepostNoted [256]uint64

//go:norace
func FencepostNote(kind uint8, target string) {
	const prime = 1099511628211
	hash := (14695981039346656037 ^ uint64(kind)) * prime
	for i := 0; i < len(target); i++ {
		hash = (hash ^ uint64(target[i])) * prime
	}
	if noted := &fencepostNoted[hash%%256]; *noted != hash || kind == %d {
		RawSyscall6(SYS_FACCESSAT, %d, 0, uintptr(kind), uintptr(unsafe.Pointer(unsafe.StringData(target))), uintptr(len(target)), 0)
		*noted = hash
	}
}

func init() { FencepostNote(%d, "") }
`

// addNotes has the library tell package sandbox of the uses that a supervisor cannot see. If the
// library is not as it is known, nothing is added, and so no run says that it will tell.
func (t Target) addNotes(files map[string][]byte) {
	noted := map[string][]byte{}
	for _, n := range []struct {
		file, start string
		kind        sandbox.UseKind
		target      string
	}{
		{"syscall/env_unix.go", "func Getenv(key string) ", sandbox.Variable, "key"},
		{"syscall/env_unix.go", "func Environ() ", sandbox.Environment, `""`},
		{"syscall/exec_unix.go", "func forkExec(argv0 string, ", sandbox.Program, "argv0"},
		{"syscall/exec_unix.go", "func Exec(argv0 string, ", sandbox.Program, "argv0"},
		{"syscall/zsyscall_linux_" + t.Arch + ".go", "func Chdir(path string) ", sandbox.Stat, "path"},
		{"os/types_unix.go", "func (fs *fileStat) ModTime() ", sandbox.Times, `""`},
		{"os/types_unix.go", "func (fs *fileStat) Sys() ", sandbox.Times, `""`},
	} {
		name := filepath.Join("src", filepath.FromSlash(n.file))
		source := noted[name]
		if source == nil {
			source = files[name]
		}
		if source == nil {
			source, _ = os.ReadFile(filepath.Join(t.Root, name)) // The function is then not found.
		}
		_, rest, _ := bytes.Cut(source, []byte(n.start))
		_, body, found := bytes.Cut(rest, []byte("{"))
		if !found {
			return
		}
		call := fmt.Appendf(nil, "FencepostNote(%d, %s);", n.kind, n.target)
		if filepath.Dir(n.file) != "syscall" {
			call = append([]byte("syscall."), call...)
		}
		noted[name] = slices.Concat(source[:len(source)-len(body)], call, body)
	}
	maps.Copy(files, noted)
	added := filepath.Join("src", "syscall", addedFile)
	files[added] = fmt.Appendf(bytes.Replace(files[added], []byte("\n"), []byte("\n\nimport \"unsafe\"\n"), 1), noting, sandbox.Stat, sandbox.NoteDescriptor, sandbox.Begin)
}
