package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/monitor"
)

// OpenFile is that of package os.
func (Disk) OpenFile(name string, flag int, perm fs.FileMode) (File, error) {
	defer enter(0)()
	at, err := open(name, flag, perm)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return &file{place: at, given: name, flag: flag}, nil
}

func open(name string, flag int, perm fs.FileMode) (place, error) {
	const known = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREATE | os.O_EXCL | os.O_SYNC | os.O_TRUNC
	at, err := find(name)
	writes := flag&(os.O_WRONLY|os.O_RDWR) != 0
	switch {
	case err != nil:
		return at, err
	case flag&^known != 0, flag&os.O_WRONLY != 0 && flag&os.O_RDWR != 0, flag&os.O_TRUNC != 0 && !writes:
		return at, run.unsure()
	case at.node == nil && flag&os.O_CREATE == 0:
		return at, syscall.ENOENT
	case at.node == nil:
		err = at.put(&node{mode: masked(perm)})
		return at, err
	case at.node.isDir() && flag != os.O_RDONLY, writes && at.node.mode&0o200 == 0:
		return at, run.unsure()
	case flag&os.O_CREATE != 0 && flag&os.O_EXCL != 0:
		return at, syscall.EEXIST
	case flag&os.O_TRUNC != 0:
		return at, at.node.resize(0)
	}
	return at, nil
}

// ReadFile is that of package os, which would make room for a file before it reads any.
func (Disk) ReadFile(name string) (content []byte, err error) {
	defer func() { monitor.Spend(len(content) / bytesPerStep) }()
	defer enter(0)()
	at, err := existing(name)
	if err == nil && at.node.isDir() {
		err = run.unsure()
	} else if err == nil {
		err = run.move(at.node.size())
	}
	if err != nil {
		return nil, pathError("open", name, err)
	}
	// Package os leaves room to spare, so that slicing a little past the end does not panic.
	content = make([]byte, at.node.size(), max(at.node.size()+1, 512))
	at.node.readAt(content, 0)
	return content, nil
}

// Stat is Stat or Lstat of package os, since there are no links.
func (Disk) Stat(op, name string) (fs.FileInfo, error) {
	defer enter(0)()
	at, err := existing(name)
	if err != nil {
		return nil, pathError(op, name, err)
	}
	return at.node.info(filepath.Base(name)), nil
}

// Mkdir is that of package os.
func (Disk) Mkdir(name string, perm fs.FileMode) error {
	defer enter(0)()
	at, err := find(name)
	if err == nil && at.node != nil {
		err = syscall.EEXIST
	} else if err == nil {
		err = at.put(newFolder("", perm))
	}
	return pathError("mkdir", name, err)
}

// movable is existing, for something that is to go from its place.
func movable(name string) (place, error) {
	at, err := existing(name)
	if err == nil && (at.parent == nil || filepath.Base(name) == ".") {
		err = run.unsure()
	}
	return at, err
}

// Remove is that of package os.
func (Disk) Remove(name string) error {
	defer enter(0)()
	at, err := movable(name)
	if err == nil && len(at.node.entries) > 0 {
		err = syscall.ENOTEMPTY
	} else if err == nil {
		at.clear()
	}
	return pathError("remove", name, err)
}

// RemoveAll is that of package os.
func (Disk) RemoveAll(name string) error {
	defer enter(0)()
	at, err := movable(name)
	if err == nil {
		at.clear()
	} else if os.IsNotExist(err) {
		return nil
	}
	return pathError("unlinkat", name, err)
}

// Rename is that of package os.
func (Disk) Rename(old, name string) error {
	defer enter(0)()
	from, fromErr := movable(old)
	to, err := find(name)
	switch {
	case fromErr != nil:
		err = fromErr
	case err != nil:
	case to.node != nil && (to.node.isDir() || from.node.isDir()), strings.HasPrefix(to.path, from.path+"/"):
		err = run.unsure()
	default:
		from.clear()
		to.take(from.node)
		return nil
	}
	return &os.LinkError{Op: "rename", Old: old, New: name, Err: err}
}

func change(op, name string, do func(*node) error) error {
	defer enter(0)()
	at, err := existing(name)
	if err == nil {
		err = do(at.node)
	}
	return pathError(op, name, err)
}

// Chtimes is that of package os, with the one time that a portable program can read.
func (Disk) Chtimes(name string, modified time.Time) error {
	return change("chtimes", name, func(n *node) error { return n.setTime(modified) })
}

// Chmod is that of package os.
func (Disk) Chmod(name string, mode fs.FileMode) error {
	return change("chmod", name, func(n *node) error { return n.chmod(mode) })
}

// Truncate is that of package os.
func (Disk) Truncate(name string, size int64) error {
	return change("truncate", name, func(n *node) error {
		if n.isDir() || n.mode&0o200 == 0 {
			return run.unsure()
		}
		return n.resize(size)
	})
}
