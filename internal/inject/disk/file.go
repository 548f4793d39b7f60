package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/monitor"
)

// File stands behind an *os.File. It is an alias, so that package os can spell the same type.
// No method keeps the bytes that it is given.
type File = interface {
	io.ReadWriteSeeker
	io.ReaderAt
	io.WriterAt
	fs.ReadDirFile
	Fd() uintptr
	Sync() error
	Truncate(size int64) error
	Chmod(mode fs.FileMode) error
}

type file struct {
	place
	given    string
	flag     int
	offset   int64
	isClosed bool
	// unlisted is what is left of a folder's listing, and is nil until that has begun.
	unlisted []fs.DirEntry
}

// access says what a call needs of a file.
type access uint8

const (
	opened access = iota
	seeking
	reading
	writing
)

// do makes a call that moves up to so many bytes, if the file allows it.
func (f *file) do(op string, needs access, bytes int, call func() error) (err error) {
	defer enter(bytes)()
	switch mode := f.flag & (os.O_WRONLY | os.O_RDWR); {
	case f.isClosed:
		err = fs.ErrClosed
	case needs != opened && f.node.isDir(), needs == reading && mode == os.O_WRONLY, needs == writing && mode == os.O_RDONLY:
		err = run.unsure()
	default:
		err = call()
	}
	if errors.Is(err, io.EOF) {
		return err
	}
	return pathError(op, f.given, err)
}

func (f *file) Read(b []byte) (n int, err error) {
	err = f.do("read", reading, len(b), func() error {
		n = f.node.readAt(b, f.offset)
		if f.offset += int64(n); n == 0 && len(b) > 0 {
			return io.EOF
		}
		return run.move(int64(n))
	})
	return n, err
}

func (f *file) ReadAt(b []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, pathError("readat", f.given, errors.New("negative offset"))
	} else if len(b) == 0 {
		return 0, nil
	}
	err = f.do("read", reading, len(b), func() error {
		if offset > maxHeld {
			return run.unsure()
		} else if n = f.node.readAt(b, offset); n < len(b) {
			return io.EOF
		}
		return run.move(int64(n))
	})
	return n, err
}

func (f *file) Write(b []byte) (int, error) {
	return written(b, f.do("write", writing, len(b), func() error {
		if f.flag&os.O_APPEND != 0 && len(b) > 0 {
			f.offset = f.node.size()
		}
		f.offset += int64(len(b))
		return f.node.writeAt(b, f.offset-int64(len(b)))
	}))
}

func (f *file) WriteAt(b []byte, offset int64) (int, error) {
	switch {
	case f.flag&os.O_APPEND != 0:
		return 0, errors.New("os: invalid use of WriteAt on file opened with O_APPEND")
	case offset < 0:
		return 0, pathError("writeat", f.given, errors.New("negative offset"))
	case len(b) == 0:
		return 0, nil
	}
	return written(b, f.do("write", writing, len(b), func() error { return f.node.writeAt(b, offset) }))
}

func written(b []byte, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return len(b), nil
}

func (f *file) Seek(offset int64, whence int) (to int64, err error) {
	err = f.do("seek", seeking, 0, func() error {
		if whence < io.SeekStart || whence > io.SeekEnd || offset > maxHeld {
			return run.unsure()
		} else if offset += [...]int64{0, f.offset, f.node.size()}[whence]; offset < 0 {
			return errors.New("invalid argument")
		}
		f.offset, to = offset, offset
		return nil
	})
	return to, err
}

func (f *file) Close() error {
	return f.do("close", opened, 0, func() error {
		f.isClosed = true
		return nil
	})
}

func (f *file) Stat() (info fs.FileInfo, err error) {
	err = f.do("stat", opened, 0, func() error {
		info = f.node.info(filepath.Base(f.given))
		return nil
	})
	return info, err
}

func (*file) Fd() uintptr {
	doubt(true)
	return ^uintptr(0)
}

func (f *file) Sync() error { return f.do("sync", opened, 0, func() error { return nil }) }

func (f *file) Truncate(size int64) error {
	return f.do("truncate", writing, 0, func() error { return f.node.resize(size) })
}

func (f *file) Chmod(mode fs.FileMode) error {
	return f.do("chmod", opened, 0, func() error { return f.node.chmod(mode) })
}

func (f *file) ReadDir(count int) (entries []fs.DirEntry, err error) {
	defer func() { monitor.Spend(perCall * len(entries)) }()
	entries = []fs.DirEntry{}
	err = f.do("readdirent", opened, 0, func() error {
		if !f.node.isDir() {
			return run.unsure()
		} else if f.unlisted == nil {
			f.list()
		}
		if count > 0 && len(f.unlisted) == 0 {
			return io.EOF
		} else if count <= 0 || count > len(f.unlisted) {
			count = len(f.unlisted)
		}
		entries, f.unlisted = f.unlisted[:count:count], f.unlisted[count:]
		return nil
	})
	return entries, err
}

// list takes a folder in the order of its names, or backwards, or from its second.
func (f *file) list() {
	monitor.Miss(f.path + "/")
	f.unlisted = []fs.DirEntry{}
	for _, n := range f.node.sorted() {
		f.unlisted = append(f.unlisted, &entry{n.name, f.node, n})
	}
	if variant == 1 {
		slices.Reverse(f.unlisted)
	} else if variant == 2 && len(f.unlisted) > 0 {
		f.unlisted = append(f.unlisted[1:], f.unlisted[0])
	}
}
