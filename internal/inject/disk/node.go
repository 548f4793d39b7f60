package disk

import (
	"io/fs"
	"slices"
	"strings"
	"time"
)

// Filler is the byte that a file is made long with.
const Filler = "x"

// node is a file or a folder.
type node struct {
	name string
	mode fs.FileMode
	// modified is zero unless it was set, since no test can count on the system's own.
	modified time.Time
	// entries are keyed in lower case, as some systems have them.
	entries map[string]*node
	// The content is padding bytes of Filler, and then data. So a large file costs nothing.
	padding int64
	data    []byte
}

func masked(perm fs.FileMode) fs.FileMode {
	return perm.Perm() &^ [Variants]fs.FileMode{0o022, 0o077, 0}[variant]
}

func newFolder(name string, perm fs.FileMode) *node {
	return &node{name: name, mode: fs.ModeDir | masked(perm), entries: map[string]*node{}}
}

// isOwners reports whether a mode lets its owner read, so that it means the same to root.
func isOwners(mode fs.FileMode) bool {
	return mode&0o400 != 0 && (!mode.IsDir() || mode&0o700 == 0o700)
}

func (n *node) isDir() bool { return n.mode.IsDir() }
func (n *node) size() int64 { return n.padding + int64(len(n.data)) }

func (n *node) sorted() []*node {
	all := make([]*node, 0, len(n.entries))
	for _, entry := range n.entries {
		all = append(all, entry)
	}
	slices.SortFunc(all, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	return all
}

func (n *node) readAt(b []byte, offset int64) (count int) {
	for ; count < len(b) && offset < n.padding; count, offset = count+1, offset+1 {
		b[count] = Filler[0]
	}
	if offset < n.padding || offset >= n.size() {
		return count
	}
	return count + copy(b[count:], n.data[offset-n.padding:])
}

// spell turns the padding from an offset on into data.
func (n *node) spell(offset int64) error {
	if offset >= n.padding {
		return nil
	} else if err := run.move(n.padding - offset); err != nil {
		return err
	}
	data := make([]byte, n.size()-offset)
	n.readAt(data, offset)
	n.padding, n.data = offset, data
	return nil
}

func (n *node) writeAt(b []byte, offset int64) error {
	if len(b) == 0 {
		return nil
	} else if offset > maxHeld {
		return run.unsure()
	} else if err := run.move(int64(len(b))); err != nil {
		return err
	} else if err := n.resize(max(n.size(), offset+int64(len(b)))); err != nil {
		return err
	} else if err := n.spell(offset); err != nil {
		return err
	}
	copy(n.data[offset-n.padding:], b)
	return nil
}

func (n *node) resize(size int64) error {
	switch n.modified = (time.Time{}); {
	case size < 0, size > n.size()+maxMoved, size-n.padding > maxMoved:
		return run.unsure()
	case size <= n.padding:
		n.padding, n.data = size, nil
	case size <= n.size():
		n.data = n.data[:size-n.padding]
	default:
		n.data = append(n.data, make([]byte, size-n.size())...)
	}
	return nil
}

func (n *node) chmod(mode fs.FileMode) error {
	if n.mode = n.mode.Type() | mode.Perm(); mode&(fs.ModeSetuid|fs.ModeSetgid|fs.ModeSticky) != 0 || !isOwners(n.mode) {
		return run.unsure()
	}
	return nil
}

// setTime keeps to the years that every file system can hold.
func (n *node) setTime(modified time.Time) error {
	if year := modified.UTC().Year(); year <= 1980 || year >= 2038 {
		return run.unsure()
	}
	n.modified = time.Unix(modified.Unix(), int64(modified.Nanosecond()))
	return nil
}

// info is a node as it once was.
type info struct {
	name     string
	mode     fs.FileMode
	size     int64
	modified time.Time
}

func (n *node) info(name string) fs.FileInfo { return &info{name, n.mode, n.size(), n.modified} }

func (i *info) Name() string      { return i.name }
func (i *info) Mode() fs.FileMode { return i.mode }
func (i *info) IsDir() bool       { return i.mode.IsDir() }

func (i *info) Size() int64 {
	doubt(i.IsDir())
	return i.size
}

// ModTime is sure only of whole seconds, which some file systems round to.
func (i *info) ModTime() time.Time {
	doubt(i.modified.IsZero() || i.modified.Nanosecond() != 0)
	return i.modified
}

func (*info) Sys() any {
	doubt(true)
	return nil
}

func doubt(isUnsure bool) {
	run.Lock()
	defer run.Unlock()
	run.Unsure = run.Unsure || isUnsure
}

// entry is one of a listing.
type entry struct {
	name   string
	parent *node
	node   *node
}

func (e *entry) Name() string      { return e.name }
func (e *entry) IsDir() bool       { return e.node.isDir() }
func (e *entry) Type() fs.FileMode { return e.node.mode.Type() }
func (e *entry) String() string    { return fs.FormatDirEntry(e) }

// Info is unsure of a file that has gone since, which Windows would still describe.
func (e *entry) Info() (fs.FileInfo, error) {
	defer enter(0)()
	if e.parent.entries[strings.ToLower(e.name)] != e.node {
		return nil, run.unsure()
	}
	return e.node.info(e.name), nil
}
