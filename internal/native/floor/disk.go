package floor

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// Disk is the variable of package os that takes a disk.Disk. While that serves a story, the calls
// below go to it and make no system call.
const Disk = "FencepostDisk"

// inOS is added to package os. Each exported function here takes the place of the library's own,
// which is renamed. A call that is not here meets the guards, since the disk's files have no descriptor.
const inOS = `package os

import (
	"internal/abi"
	"io"
	"io/fs"
	"slices"
	"syscall"
	"time"
	"unsafe"
)

type fencepostFile = interface {
	io.ReadWriteSeeker
	io.ReaderAt
	io.WriterAt
	fs.ReadDirFile
	Fd() uintptr
	Sync() error
	Truncate(int64) error
	Chmod(FileMode) error
}

var ` + Disk + ` interface {
	Serves(string) bool
	Forbids(string) bool
	Getwd() (string, error)
	Random() string
	OpenFile(string, int, FileMode) (fencepostFile, error)
	ReadFile(string) ([]byte, error)
	Stat(op, name string) (FileInfo, error)
	Mkdir(string, FileMode) error
	Remove(string) error
	RemoveAll(string) error
	Rename(string, string) error
	Chtimes(string, time.Time) error
	Chmod(string, FileMode) error
	Truncate(string, int64) error
}

func fencepostServes(name string) bool { return DISK != nil && DISK.Serves(name) }

func (f *File) fencepostIsHeld() bool { return f != nil && f.file != nil && f.fencepost != nil }

// The guards let a close pass, and any call on the standard descriptors.
func (f *File) fencepostIsForbidden() bool { return f != nil && f.file != nil && DISK != nil && DISK.Forbids(f.name) }

// The user's tests share this library, and some count their allocations.
func fencepostLent(b []byte) []byte {
	return unsafe.Slice((*byte)(abi.NoEscape(unsafe.Pointer(unsafe.SliceData(b)))), len(b))
}

func OpenFile(name string, flag int, perm FileMode) (*File, error) {
	if !fencepostServes(name) {
		return fencepostOpenFile(name, flag, perm)
	}
	held, err := DISK.OpenFile(name, flag, perm)
	if err != nil {
		return nil, err
	}
	f := &File{&file{name: name, fencepost: held}}
	f.pfd.Sysfd-- // No system has that descriptor.
	return f, nil
}

func ReadDir(name string) ([]DirEntry, error) {
	if !fencepostServes(name) {
		return fencepostReadDir(name)
	}
	f, err := Open(name)
	if err != nil {
		return nil, err
	}
	entries, err := f.ReadDir(-1)
	slices.SortFunc(entries, func(a, b DirEntry) int {
		if a.Name() < b.Name() {
			return -1
		}
		return 1
	})
	return entries, err
}

func nextRandom() string {
	if fencepostServes(string(PathSeparator)) {
		return DISK.Random()
	}
	return fencepostnextRandom()
}

func (f *File) ReadFrom(r io.Reader) (int64, error) {
	if f.fencepostIsHeld() {
		return io.CopyBuffer(struct{ io.Writer }{f}, r, make([]byte, 4096))
	}
	return f.fencepostReadFrom(r)
}

func (f *File) WriteTo(w io.Writer) (int64, error) {
	if f.fencepostIsHeld() {
		return io.CopyBuffer(w, struct{ io.Reader }{f}, make([]byte, 4096))
	}
	return f.fencepostWriteTo(w)
}

func (f *File) Write(b []byte) (int, error) {
	if f.fencepostIsHeld() {
		return f.fencepost.Write(fencepostLent(b))
	}
	return f.fencepostWrite(b)
}

func (f *File) Fd() uintptr {
	if f.fencepostIsHeld() {
		return f.fencepost.Fd()
	}
	return f.fencepostFd()
}

func (f *File) Readdir(n int) ([]FileInfo, error) {
	if !f.fencepostIsHeld() {
		return f.fencepostReaddir(n)
	}
	entries, err := f.ReadDir(n)
	infos := []FileInfo{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	return infos, err
}

func (f *File) Readdirnames(n int) ([]string, error) {
	if !f.fencepostIsHeld() {
		return f.fencepostReaddirnames(n)
	}
	entries, err := f.ReadDir(n)
	names := []string{}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}
`

// handedOver are the other functions and methods, which go to the disk as they are. Each has its
// declaration, its arguments, and the disk's call where that is not the same.
var handedOver = [][3]string{
	{"Getwd() (string, error)", "", ""},
	{"ReadFile(name string) ([]byte, error)", "name", ""},
	{"Stat(name string) (FileInfo, error)", "name", `Stat("stat", name)`},
	{"Lstat(name string) (FileInfo, error)", "name", `Stat("lstat", name)`},
	{"Mkdir(name string, perm FileMode) error", "name, perm", ""},
	{"Remove(name string) error", "name", ""},
	{"RemoveAll(name string) error", "name", ""},
	{"Rename(name, to string) error", "name, to", ""},
	{"Chtimes(name string, read, modified time.Time) error", "name, read, modified", "Chtimes(name, modified)"},
	{"Chmod(name string, mode FileMode) error", "name, mode", ""},
	{"Truncate(name string, size int64) error", "name, size", ""},

	{"(f *File) Read(b []byte) (n int, err error)", "b", "Read(fencepostLent(b))"},
	{"(f *File) ReadAt(b []byte, at int64) (n int, err error)", "b, at", "ReadAt(fencepostLent(b), at)"},
	{"(f *File) WriteAt(b []byte, at int64) (n int, err error)", "b, at", "WriteAt(fencepostLent(b), at)"},
	{"(f *File) Seek(offset int64, whence int) (to int64, err error)", "offset, whence", ""},
	{"(f *File) ReadDir(n int) (entries []DirEntry, err error)", "n", ""},
	{"(f *File) Stat() (info FileInfo, err error)", "", ""},
	{"(f *File) Sync() (err error)", "", ""},
	{"(f *File) Truncate(size int64) (err error)", "size", ""},
	{"(f *File) Chmod(mode FileMode) (err error)", "mode", ""},
	{"(f *File) Close() (err error)", "", ""},
}

const fileReceiver, fileStruct = "(f *File) ", "\ntype file struct {"

// osAddition returns inOS, with a function for each that is handed over.
func osAddition() []byte {
	source := []byte(inOS)
	for _, h := range handedOver {
		rest, isMethod := strings.CutPrefix(h[0], fileReceiver)
		name, _, _ := strings.Cut(rest, "(")
		own := name + "(" + h[1] + ")"
		handed := cmp.Or(h[2], own)
		if isMethod {
			source = fmt.Appendf(source, "\nfunc %s {\nif f.fencepostIsHeld() {\nreturn f.fencepost.%s\n}\n"+
				"if f.fencepostIsForbidden() {\nerr = syscall.EPERM\nreturn\n}\nreturn f.fencepost%s\n}\n", h[0], handed, own)
		} else {
			path, _, _ := strings.Cut(cmp.Or(h[1], `"."`), ",")
			source = fmt.Appendf(source, "\nfunc %s {\nif fencepostServes(%s) {\nreturn DISK.%s\n}\nreturn fencepost%s\n}\n", h[0], path, handed, own)
		}
	}
	return bytes.ReplaceAll(source, []byte("DISK"), []byte(Disk))
}

// declaration matches the start of a function, or of a method of File, up to its name and then that.
var declaration = regexp.MustCompile(`(?m)^(func (\(\w+ \*File\) )?)(\w+)\(`)

// addDisk adds to package os, renames what the addition stands before, and gives a file its field.
func (t Target) addDisk(files map[string][]byte) error {
	type function struct {
		name     string
		isMethod bool
	}
	functionOf := func(parts [][]byte) function { return function{string(parts[3]), len(parts[2]) > 0} }
	dir, added, wanted := filepath.Join("src", "os"), osAddition(), map[function]bool{}
	for _, parts := range declaration.FindAllSubmatch(added, -1) {
		if !bytes.HasPrefix(parts[3], []byte("fencepost")) {
			wanted[functionOf(parts)] = true
		}
	}
	sources, err := t.sources(dir)
	if err != nil {
		return err
	}
	hasField := false
	for name, source := range sources {
		path := filepath.Join(dir, name)
		if files[path] != nil {
			source = files[path]
		}
		hasField = hasField || bytes.Contains(source, []byte(fileStruct))
		changed := bytes.Replace(source, []byte(fileStruct), []byte(fileStruct+" fencepost fencepostFile;"), 1)
		changed = declaration.ReplaceAllFunc(changed, func(start []byte) []byte {
			parts := declaration.FindSubmatch(start)
			if !wanted[functionOf(parts)] {
				return start
			}
			delete(wanted, functionOf(parts))
			return fmt.Appendf(nil, "%sfencepost%s(", parts[1], parts[3])
		})
		if len(changed) != len(source) {
			files[path] = changed
		}
	}
	if files[filepath.Join(dir, addedFile)] = added; len(wanted) > 0 || !hasField {
		return t.unknown(dir)
	}
	return nil
}
