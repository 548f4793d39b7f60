package sandbox

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// observers holds the calls that read, by name. The filter picks them only for a policy with
// Observed. Those that change files or name an address are observed by their rules.
//
// It must not pick execve or clone: Go makes those where it cannot stop for a collection, so
// the supervisor might never answer. A program that is started shows in the wait for it.
var observers = byName(map[string]func(*call){
	"open":           reads(Open, none, 0),
	"openat openat2": reads(Open, 0, 1),
	"stat stat64 lstat lstat64 access readlink":        reads(Stat, none, 0),
	"newfstatat fstatat64 statx faccessat2 readlinkat": reads(Stat, 0, 1),
	"faccessat": (*call).accessOrNote,
	"listen":    (*call).listens,

	"wait4 waitid waitpid":                    func(c *call) { c.observe(Program, "") },
	"getxattr lgetxattr listxattr llistxattr": func(c *call) { c.observe(Unseen, c.name) },
})

func reads(kind UseKind, dir, path int) func(*call) {
	return func(c *call) { c.observeFile(kind, dir, path) }
}

func (c *call) observe(kind UseKind, target string) { c.uses = append(c.uses, Use{kind, target}) }

// observeFile takes the places of a folder's descriptor and of a path. With no path, the
// call is about a file that was observed when it was opened.
func (c *call) observeFile(kind UseKind, dir, path int) {
	if c.Observed == nil || path == none || c.args[path] == 0 {
		return
	}
	descriptor := unix.AT_FDCWD
	if dir != none {
		descriptor = int(int32(c.args[dir]))
	}
	if name, ok := c.text(c.args[path]); !ok {
		c.observe(Unseen, c.name)
	} else if name != "" {
		c.observePath(kind, descriptor, name)
	}
}

func (c *call) observePath(kind UseKind, dir int, path string) {
	if !filepath.IsAbs(path) {
		folder, err := os.Readlink(filepath.Clean(c.from(dir, "")))
		if err != nil || !filepath.IsAbs(folder) {
			c.observe(Unseen, c.name)
			return
		}
		path = folder + "/" + path
	}
	c.observe(kind, path)
}

func (c *call) accessOrNote() {
	if c.args[0] != NoteDescriptor {
		c.observeFile(Stat, 0, 1)
		return
	}
	var target []byte
	if c.args[4] > 0 {
		target = c.read(c.args[3], int(min(c.args[4], unix.PathMax)))
	}
	switch kind := UseKind(c.args[2]); {
	case uint64(len(target)) != c.args[4]:
		c.observe(Unseen, c.name)
	case kind == Stat:
		c.observePath(kind, unix.AT_FDCWD, string(target))
	default:
		c.observe(kind, string(target))
	}
}

// listens learns a port of the process's own. One that it cannot learn passes for another's.
func (c *call) listens() {
	process, err := unix.PidfdOpen(number(c.proc("status"), "Tgid"), 0)
	if err != nil {
		return
	}
	defer func() { _ = unix.Close(process) }()
	socket, err := unix.PidfdGetfd(process, int(int32(c.args[0])), 0)
	if err != nil {
		return
	}
	defer func() { _ = unix.Close(socket) }()
	switch address, _ := unix.Getsockname(socket); address := address.(type) {
	case *unix.SockaddrInet4:
		c.ports[uint16(address.Port)] = true
	case *unix.SockaddrInet6:
		c.ports[uint16(address.Port)] = true
	}
}

// observeAddress passes over a port that the kernel chooses, and one that the process listens at.
func (c *call) observeAddress(raw []byte) {
	family := binary.NativeEndian.Uint16(raw)
	peer, isIP := ipAddress(raw)
	switch path, _, _ := bytes.Cut(raw[2:], []byte{0}); {
	case c.Observed == nil, family == unix.AF_UNSPEC:
	case family == unix.AF_UNIX && len(path) > 0:
		c.observePath(Socket, unix.AT_FDCWD, string(path))
	case !isIP:
		c.observe(Peer, "a socket")
	case c.name == "bind" && peer.Port() == 0, c.name != "bind" && isLocal(peer.Addr()) && c.ports[peer.Port()]:
	default:
		c.observe(Peer, peer.String())
	}
}
