// Package disk is the folder of a story, held in memory.
//
// A search makes thousands of runs, each of which needs an empty folder. A real one costs a
// hundred times as much as the run, and off Linux nothing would keep the code inside it. So package
// floor has package os hand its calls to the [Disk], and no system call is made. Whatever it does not
// hand over meets the floor, as before. The tests that come of the search use a real folder, and are
// run there before they are written.
//
// The disk does only what every system does alike. Anything else leaves the run without an outcome:
// a name that some system refuses, a folder that is read as a file, the time of a file that no test
// gave one. What differs from run to run, such as the order of a listing, goes by [Vary].
//
// The package is compiled into users' packages, so it imports only package monitor and the
// standard library, and keeps to the language of Go 1.22.
package disk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/inject/monitor"
)

// The bounds of one run: the files that it has, the bytes in them, and the bytes that its calls move.
const (
	maxFiles = 1500
	maxHeld  = 129 << 20
	maxMoved = 5 << 20
)

// The prices, in steps.
const perCall, bytesPerStep = 20, 256

// Disk has the calls of package os, and those of a story's player.
type Disk struct{}

// run is the folder of the present or the last run. Goroutines of the user's may share it.
var run struct {
	sync.Mutex
	folder
}

type folder struct {
	root *node
	// isMounted holds while the story is played. Exists says that its test has a folder at all, and
	// isCurrent that the test works in it.
	isMounted, exists, isCurrent bool
	// isUsed says that the story has named something in it, and isBypassed that one of the user's
	// providers has taken the package's folder for the current one.
	isUsed, isBypassed bool
	files, temporaries int
	held, moved        int64
	Report
}

// Report says why a run has no outcome, if it has none.
type Report struct {
	// Outside is the first path that led out of the folder.
	Outside string
	// Unsure says that systems differ in what the run did, or that it passed a bound.
	Unsure bool
}

// Last returns the report of the last run.
func Last() Report {
	run.Lock()
	defer run.Unlock()
	if run.isBypassed && run.isUsed && run.Outside == "" {
		return Report{Outside: "the package's own folder"}
	}
	return run.Report
}

// InUse reports whether the runs of this process have a folder.
func InUse() bool { return run.root != nil }

// Variants is how many there are for Vary.
const Variants = 3

var variant int

// Vary chooses, for the runs from now on, among the things that no test can count on: the folder's
// own path, the order of a listing, the names of temporary files, and the umask.
func Vary(to int) { variant = to }

// rootPath is as awkward as the path that a test gets from its name can be.
func rootPath() string {
	volume := ""
	if runtime.GOOS == "windows" {
		volume = "C:"
	}
	return volume + filepath.FromSlash("/"+strings.Repeat("Test_f(a..b),%d-1.x ", 8-3*variant)+"0/00"+strconv.Itoa(1+variant))
}

// Mount begins a run with an empty folder. It is given the parts of the world that stand for a
// test's having one, and for its working there.
func (Disk) Mount(exists, isCurrent uint16) {
	run.Lock()
	defer run.Unlock()
	run.folder = folder{root: newFolder("", 0o700), isMounted: true, exists: monitor.IsOpen(exists), isCurrent: monitor.IsOpen(isCurrent)}
}

// Unmount ends the run.
func (Disk) Unmount() {
	run.Lock()
	defer run.Unlock()
	run.isMounted = false
}

// Locate returns the path that a test passes for a name in its folder.
func (Disk) Locate(name string) string {
	if run.isCurrent || !fs.ValidPath(name) {
		return name
	}
	return filepath.Join(rootPath(), name)
}

// Serves reports whether a call about some path is the disk's. Those of the user's own helpers are not.
func (Disk) Serves(path string) bool {
	run.Lock()
	defer run.Unlock()
	if run.isMounted && monitor.Trusted() {
		run.isBypassed = run.isBypassed || run.isCurrent && !filepath.IsAbs(path)
		return false
	}
	return run.isMounted
}

// Forbids reports whether a call on a file that the disk did not open must fail, and then notes that.
func (Disk) Forbids(path string) bool {
	run.Lock()
	defer run.Unlock()
	if !run.isMounted || monitor.Trusted() {
		return false
	}
	_ = run.leave(path)
	return true
}

// Getwd is that of package os.
func (Disk) Getwd() (string, error) {
	defer enter(0)()
	if run.isUsed = true; !run.isCurrent {
		return "", run.leave(".")
	}
	return rootPath(), nil
}

// Random returns the middle of a temporary file's name.
func (Disk) Random() string {
	defer enter(0)()
	run.temporaries++
	return strconv.Itoa([Variants]int{1000000000, 900000000, 40000}[variant] + run.temporaries*(1-2*(variant%2)))
}

// enter pays for a call that moves so many bytes, and holds the folder until its result is called.
func enter(bytes int) (leave func()) {
	monitor.Spend(perCall + min(bytes, maxMoved)/bytesPerStep)
	run.Lock()
	return unlock
}

func unlock() { run.Unlock() }

// errRefused lets a run that has no outcome go on to its end, as the floor does.
var errRefused = errors.New("fencepost: refused")

func (f *folder) unsure() error {
	f.Unsure = true
	return errRefused
}

func (f *folder) leave(path string) error {
	if f.Outside == "" {
		f.Outside = path
	}
	return errRefused
}

// move counts bytes that are read or written.
func (f *folder) move(bytes int64) error {
	if f.moved += bytes; f.moved > maxMoved {
		return f.unsure()
	}
	return nil
}

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
