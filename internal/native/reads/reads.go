// Package reads records the files and environment variables that native runs read, so that a
// result can be kept for as long as those stay the same.
//
// The log that go test has a test binary write begins only at m.Run, leaves out os.Environ and
// C code, and is lost when a run is killed. This one is made outside the process, from what
// package sandbox observes, and package floor tells the sandbox of what needs no system call.
// A context carries the log to every run, mutated or not, since a mutant may read other files.
//
// The log is either whole or says why it is not. It is not where a run starts a program, talks
// to another process, or is not observed, as none is on systems other than Linux.
package reads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fencepost-go/fencepost/internal/native/sandbox"
)

// Set is what some runs read. It has names, and no values.
type Set struct {
	// Opened are the paths whose content was read, and Statted those that were only looked at.
	Opened, Statted []string
	Variables       []string
	// Environment says that all variables were read, and Times that some file's time was.
	Environment, Times bool
}

// Log gathers what runs read, from any goroutine.
type Log struct {
	began time.Time
	// scratch holds fencepost's own folder, as it was given and with its links resolved.
	scratch []string

	mu                 sync.Mutex
	files              map[string]*file
	variables          map[string]bool
	environment, times bool
	// silent counts the runs that have not said that they tell of their uses.
	silent int
	// lost is the first reason why the log is not whole, but for sizing, which is the first time
	// that a run asked about the machine.
	lost, sizing error
}

type file struct {
	isOpened bool
	// first is how it was when a run first asked for it, and nil if it was missing.
	first fs.FileInfo
}

// The errors of a log that says no more than this of the runs.
var (
	ErrUnobserved = errors.New("what a run reads cannot be seen here")
	ErrMachine    = errors.New("which describes the machine")
)

type key struct{}

// Watch returns a context whose runs are recorded. What they make in scratch is their own.
func Watch(ctx context.Context, scratch string) (context.Context, *Log) {
	l := &Log{began: time.Now(), files: map[string]*file{}, variables: map[string]bool{}}
	resolved, err := filepath.EvalSymlinks(scratch)
	l.scratch, l.lost = []string{scratch, resolved}, err
	return context.WithValue(ctx, key{}, l), l
}

// Unwatched returns a context for runs that only repeat others, and are left out of the log.
func Unwatched(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, nil) }

// Repeat adds to a context's log what earlier runs read, whose findings are used again.
func Repeat(ctx context.Context, set Set) {
	l, _ := ctx.Value(key{}).(*Log)
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, path := range set.Opened {
		l.addFile(sandbox.Open, path)
	}
	for _, path := range set.Statted {
		l.addFile(sandbox.Stat, path)
	}
	for _, name := range set.Variables {
		l.variables[name] = true
	}
	l.environment, l.times = l.environment || set.Environment, l.times || set.Times
}

// NeedsFloor reports whether a context's runs must be built on package floor to be recorded.
func NeedsFloor(ctx context.Context) bool { return ctx.Value(key{}) != nil && sandbox.Notices() }

// Copy says that a folder within the scratch folder stands for another. The zero Copy is none.
type Copy struct{ Root, Origin string }

// Observer returns the Observed of the policy for one run, which is nil if there is no need.
func Observer(ctx context.Context, in Copy) func(sandbox.Use) {
	l, _ := ctx.Value(key{}).(*Log)
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.silent++; l.lost != nil {
		return nil
	}
	hasBegun := false
	return func(use sandbox.Use) {
		l.mu.Lock()
		defer l.mu.Unlock()
		switch {
		case !hasBegun && use.Kind == sandbox.Begin:
			hasBegun = true
			l.silent--
		// Before that, a shell, the loader and Go's runtime size up the machine.
		case hasBegun || use.Kind == sandbox.Open && strings.Contains(filepath.Base(use.Target), ".so"):
			l.add(use, in)
		}
	}
}

func (l *Log) add(use sandbox.Use, in Copy) {
	switch use.Kind {
	case sandbox.Stat, sandbox.Open, sandbox.Move, sandbox.Socket:
		for _, path := range l.outside(use.Target, in) {
			l.addFile(use.Kind, path)
		}
	case sandbox.Variable:
		l.variables[use.Target] = true
	case sandbox.Environment:
		l.environment = true
	case sandbox.Times:
		l.times = true
	case sandbox.Peer:
		l.lose("reaches %s", use.Target)
	case sandbox.Program, sandbox.Begin:
		l.lose("starts another program")
	default:
		l.lose("calls %s", use.Target)
	}
}

func (l *Log) lose(format string, args ...any) {
	if l.lost == nil {
		l.lost = fmt.Errorf("a run "+format, args...)
	}
}

// incidental are the files that libraries read to fit themselves to the machine, or that hold nothing.
var incidental = strings.Fields(`/dev/null /dev/zero /dev/random /dev/urandom /dev/stdin /dev/stdout /dev/stderr /proc/self/exe
	/proc/sys/net/core/somaxconn /proc/sys/vm/overcommit_memory /sys/devices/system/cpu/online`)

func (l *Log) addFile(kind sandbox.UseKind, path string) {
	if slices.Contains(incidental, path) {
		return
	}
	if kind == sandbox.Open && (strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/sys/")) {
		l.sizing = cmp.Or(l.sizing, fmt.Errorf("a run reads %s, %w", path, ErrMachine))
		return
	}
	f := l.files[path]
	if f == nil {
		f = &file{}
		f.first, _ = os.Stat(path)
		l.files[path] = f
	}
	f.isOpened = f.isOpened || kind != sandbox.Stat
	isDir := f.first != nil && f.first.IsDir()
	isSpecial := f.first != nil && !isDir && !f.first.Mode().IsRegular()
	switch {
	// A socket file that was missing is the run's own, or leads nowhere.
	case kind == sandbox.Socket && f.first != nil:
		l.lose("reaches %s", path)
	case kind == sandbox.Move && isDir:
		l.lose("moves %s", path)
	case f.isOpened && isSpecial:
		l.lose("reads %s", path)
	}
}

// Set returns what has been read. It is all only if Err, asked later, is nil.
func (l *Log) Set() Set {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := Set{Variables: slices.Sorted(maps.Keys(l.variables)), Environment: l.environment, Times: l.times}
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		if l.files[path].isOpened {
			s.Opened = append(s.Opened, path)
		} else {
			s.Statted = append(s.Statted, path)
		}
	}
	return s
}

// Err says why the files and variables, as they are now, may not be all that the runs depended on.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lost != nil {
		return l.lost
	}
	if l.silent > 0 {
		return ErrUnobserved
	}
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		if now, _ := os.Stat(path); l.files[path].hasChanged(now, l.began) {
			return fmt.Errorf("%s changed during the run", path)
		}
	}
	return l.sizing
}

func (f *file) hasChanged(now fs.FileInfo, began time.Time) bool {
	switch {
	case now == nil || f.first == nil:
		return now != nil || f.first != nil
	case !os.SameFile(now, f.first) || now.Mode() != f.first.Mode():
		return true
	case now.IsDir() && !f.isOpened, !now.IsDir() && !now.Mode().IsRegular():
		return false
	}
	// A copy may have been made of it before any run asked.
	return now.Size() != f.first.Size() || !now.ModTime().Equal(f.first.ModTime()) || now.ModTime().After(began)
}
