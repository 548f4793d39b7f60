package disk_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/disk"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
)

// The parts of the world that the tests mount with.
const exists, isCurrent = 1, 2

func mount(t *testing.T, open uint16) disk.Disk { //nolint:unparam // A Disk has no state of its own.
	monitor.Open(open)
	var d disk.Disk
	d.Mount(exists, isCurrent)
	t.Cleanup(d.Unmount)
	return d
}

// system is what the disk and package os both do.
type system struct {
	open     func(string, int, fs.FileMode) (disk.File, error)
	readFile func(string) ([]byte, error)
	stat     func(string) (fs.FileInfo, error)
	mkdir    func(string, fs.FileMode) error
	remove   [2]func(string) error
	rename   func(string, string) error
	truncate func(string, int64) error
	chtimes  func(string, time.Time) error
	files    []disk.File
}

func ofDisk(d disk.Disk) *system {
	return &system{
		open: d.OpenFile, readFile: d.ReadFile, mkdir: d.Mkdir, remove: [2]func(string) error{d.Remove, d.RemoveAll},
		rename: d.Rename, truncate: d.Truncate, chtimes: d.Chtimes,
		stat: func(name string) (fs.FileInfo, error) { return d.Stat("stat", name) },
	}
}

func ofOS() *system {
	return &system{
		readFile: os.ReadFile, stat: os.Stat, mkdir: os.Mkdir, remove: [2]func(string) error{os.Remove, os.RemoveAll},
		rename: os.Rename, truncate: os.Truncate,
		open:    func(name string, flag int, perm fs.FileMode) (disk.File, error) { return os.OpenFile(name, flag, perm) },
		chtimes: func(name string, at time.Time) error { return os.Chtimes(name, at, at) },
	}
}

var (
	fileNames, folderNames = strings.Fields("a a b d/a d/e/a ./a d//b"), strings.Fields("d d d/e f")
	oddNames               = strings.Fields("a d . d/ a/ a/b d/../a A")

	flags = []int{
		os.O_RDONLY, os.O_RDWR, os.O_RDWR, os.O_RDWR | os.O_CREATE, os.O_RDWR | os.O_CREATE, os.O_RDWR | os.O_CREATE | os.O_TRUNC,
		os.O_RDWR | os.O_CREATE | os.O_APPEND, os.O_RDWR | os.O_CREATE | os.O_EXCL, os.O_WRONLY | os.O_TRUNC,
	}
)

// call makes a random call, and says what it gave.
func (s *system) call(r *rand.Rand) string {
	op, names, n, data := r.IntN(20), fileNames, int64(r.IntN(9)-1), []byte("0123456"[:r.IntN(7)])
	if r.IntN(20) == 0 {
		names = oddNames
	} else if op%10 == 5 || 4 <= op%10 && op%10 <= 7 && r.IntN(3) == 0 {
		names = folderNames
	}
	if name, other := names[r.IntN(len(names))], names[r.IntN(len(names))]; op < 10 || len(s.files) == 0 {
		return name + ": " + s.callByName(op%10, name, other, flags[r.IntN(len(flags))], max(n, 0))
	}
	switch f := s.files[r.IntN(len(s.files))]; r.IntN(10) {
	case 0, 1:
		return said(f.Write(data))
	case 2:
		return said(f.WriteAt(data, n))
	case 3, 4:
		return said(f.Read(data)) + string(data)
	case 5:
		return said(f.ReadAt(data, n)) + string(data)
	case 6:
		return said(f.Seek(n-2, r.IntN(3)))
	case 7:
		return said("truncate", f.Truncate(max(n, 0)))
	case 8:
		return described(f.Stat())
	default:
		return said("close", f.Close())
	}
}

func (s *system) callByName(op int, name, other string, flag int, size int64) string {
	switch op {
	case 0, 1, 2:
		f, err := s.open(name, flag, 0o600)
		if err == nil {
			s.files = append(s.files, f)
		}
		return said("open", err)
	case 3:
		return said(s.readFile(name))
	case 4:
		return described(s.stat(name))
	case 5:
		return said("mkdir", s.mkdir(name, 0o700))
	case 6:
		return said("remove", s.remove[size%2](name))
	case 7:
		return said("rename to "+other, s.rename(name, other))
	case 8:
		return said("truncate", s.truncate(name, size))
	}
	if err := s.chtimes(name, time.Unix(1e9+size, 0)); err != nil {
		return said("chtimes", err)
	}
	info, _ := s.stat(name)
	return info.ModTime().String()
}

func said[T any](result T, err error) string {
	var is []bool
	for _, kind := range []error{nil, io.EOF, fs.ErrNotExist, fs.ErrExist, fs.ErrClosed} {
		is = append(is, errors.Is(err, kind))
	}
	return fmt.Sprint(result, is)
}

func described(info fs.FileInfo, err error) string {
	if err != nil || info.IsDir() {
		return said(err == nil, err)
	}
	return fmt.Sprint(info.Name(), info.Size(), info.Mode().Type())
}

func left(t *testing.T) (names []string, contents map[string]string) {
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if name = filepath.ToSlash(name); err != nil || name == "." {
			return err
		} else if entry.IsDir() {
			names = append(names, name+"/")
			return nil
		} else if contents == nil {
			contents = map[string]string{}
		}
		content, err := os.ReadFile(name)
		names, contents[name] = append(names, name), strconv.Itoa(len(content))+" "+string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names, contents
}

func TestDoesWhatARealFolderDoesUntilUnsure(t *testing.T) {
	compared := 0
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Chdir(t.TempDir())
			d := mount(t, exists|isCurrent)
			if d.Put("a", "bc", 3, 1, time.Time{}); os.WriteFile("a", []byte("xxxbc"), 0o600) != nil {
				t.Fatal("cannot write to the folder")
			}
			held, actual := ofDisk(d), ofOS()
			defer func() {
				for _, f := range actual.files {
					_ = f.Close() // It may be closed already.
				}
			}()
			for step := range uint64(60) {
				got := held.call(rand.New(rand.NewPCG(seed, step)))
				if disk.Last() != (disk.Report{}) {
					return
				}
				want := actual.call(rand.New(rand.NewPCG(seed, step)))
				names, contents := d.Left()
				wantNames, wantContents := left(t)
				if compared++; got != want || !slices.Equal(names, wantNames) || !reflect.DeepEqual(contents, wantContents) {
					t.Fatalf("step %d gives %s and leaves %q, want %s and %q", step, got, contents, want, wantContents)
				}
			}
		})
	}
	if compared < 2000 {
		t.Errorf("only %d calls were compared", compared)
	}
}

func TestNoPathLeadsOutside(t *testing.T) {
	decoy := filepath.Join(t.TempDir(), "decoy")
	inside := mount(t, exists).Locate(".")
	for _, tt := range []struct {
		path    string
		open    uint16
		outside bool
	}{
		{"a", exists | isCurrent, false},
		{inside + "/a", exists, false},
		{"a", exists, true},
		{inside + "/a", 0, true},
		{decoy, exists | isCurrent, true},
		{"../a", exists | isCurrent, true},
		{`..\a`, exists | isCurrent, true},
		{"a/../../a", exists | isCurrent, true},
		{"C:a", exists | isCurrent, true},
		{inside + ".old", exists, true},
		{inside + "/../a", exists, true},
	} {
		_, err := mount(t, tt.open).OpenFile(tt.path, os.O_CREATE|os.O_WRONLY, 0o600)
		if got := disk.Last().Outside; (got == tt.path) != tt.outside || (err != nil) != tt.outside {
			t.Errorf("opening %s with parts %b gives %v, and reports %q", tt.path, tt.open, err, got)
		}
	}
}

func TestIsUnsureOfWhatSystemsDifferIn(t *testing.T) {
	for name, call := range map[string]func(disk.Disk){
		"a device":     func(d disk.Disk) { d.Put("nul.txt", "", 0, 1, time.Time{}) },
		"another case": func(d disk.Disk) { _, _ = d.ReadFile("A") },
		"a vast file":  func(d disk.Disk) { d.Put("b", "", 1<<30, 1, time.Time{}) },
		"a time that nothing set": func(d disk.Disk) {
			info, _ := d.Stat("stat", "a")
			info.ModTime()
		},
	} {
		d := mount(t, exists|isCurrent)
		d.Put("a", "", 0, 1, time.Time{})
		if call(d); !disk.Last().Unsure {
			t.Errorf("it is sure of %s", name)
		}
	}
}
