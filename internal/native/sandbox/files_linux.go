package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// operand is a file that a call changes, as the places of a folder's descriptor and of a path.
type operand struct {
	dir, path int
	use       use
}

const none = -1

// use says what a call needs of a path.
type use uint8

const (
	existing use = iota // its last link is not followed
	followed
	opened // followed, or else created
	created
	replaced
)

// changes is the rule for a call that changes files.
func changes(operands ...operand) rule {
	return func(c *call) (refusal Refusal) {
		for _, o := range operands {
			if strings.HasPrefix(c.name, "rename") {
				c.observeFile(Move, o.dir, o.path)
			} else {
				c.observeFile(Open, o.dir, o.path)
			}
			path, ok := c.path(o)
			if !ok {
				return c.refuse()
			}
			target, possible := resolve(path, o.use)
			if !possible {
				// The kernel's own error is the true one, and no doing of the sandbox.
				return Refusal{}
			}
			if !c.mayWrite(target) {
				refusal = Refusal{Write, target}
			}
		}
		return refusal
	}
}

var (
	ownFolder = regexp.MustCompile(`^/proc/(self|thread-self)/`)
	ownFiles  = strings.NewReplacer("/dev/fd/", "/proc/self/fd/", "/dev/stdout", "/proc/self/fd/1", "/dev/stderr", "/proc/self/fd/2")
)

// path returns an operand as a path that means the same in this process.
func (c *call) path(o operand) (path string, ok bool) {
	if o.path != none && c.args[o.path] != 0 {
		if path, ok = c.text(c.args[o.path]); !ok {
			return "", false
		}
	}
	dir := unix.AT_FDCWD
	if o.dir != none {
		dir = int(int32(c.args[o.dir]))
	}
	return c.from(dir, path), true
}

func (c *call) from(dir int, path string) string {
	if strings.HasPrefix(path, "/dev/") {
		path = ownFiles.Replace(path)
	}
	switch {
	case filepath.IsAbs(path):
		return ownFolder.ReplaceAllString(path, c.proc(""))
	case dir == unix.AT_FDCWD:
		return c.proc("cwd/") + path
	case path == "":
		return c.proc("fd/%d", dir)
	}
	return c.proc("fd/%d/", dir) + path
}

// resolve returns the real name of what a call would change, and whether it could at all.
func resolve(path string, u use) (target string, possible bool) {
	flags := unix.O_NOFOLLOW
	if u == followed || u == opened {
		flags = 0
	}
	if target, exists := realName(path, flags); exists || u == existing || u == followed {
		return target, exists && u != created
	}
	// Cleaning the path would take .. the wrong way past a link.
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	parent, exists := realName(parent, 0)
	return filepath.Join(parent, name), exists
}

func realName(path string, flags int) (name string, exists bool) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|flags, 0)
	if err != nil {
		return "", false
	}
	defer func() { _ = unix.Close(fd) }()
	name, err = os.Readlink("/proc/self/fd/" + strconv.Itoa(fd))
	if err != nil {
		return path, true
	}
	return name, true
}

// mayWrite is also true of a pipe or a socket, which has no path.
func (c *call) mayWrite(target string) bool {
	return !filepath.IsAbs(target) || strings.HasPrefix(target, "/memfd:") || slices.ContainsFunc(c.Writable, func(allowed string) bool {
		return strings.HasPrefix(target+"/", allowed+"/")
	})
}
