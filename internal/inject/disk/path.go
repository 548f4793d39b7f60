package disk

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/monitor"
)

// place is where a path leads. Its node is nil if nothing is there, and its parent is nil for the root.
type place struct {
	parent, node *node
	// name is its last element, and path is all of them from the root.
	name, path string
}

// within returns the elements of a path from the root, unless it passes outside on any system.
func within(given string) (elements []string, err error) {
	rest, isFromRoot := given, false
	if isRooted(given) {
		if rest, isFromRoot = strings.CutPrefix(given, rootPath()); !isFromRoot || rest != "" && !isRooted(rest) {
			return nil, run.leave(given)
		}
	}
	if run.isUsed = true; !run.exists || !isFromRoot && !run.isCurrent {
		return nil, run.leave(given)
	}
	climbs := false
	for _, element := range strings.FieldsFunc(rest, func(r rune) bool { return r == '/' || r == '\\' }) {
		switch {
		case element == ".." && len(elements) == 0:
			return nil, run.leave(given)
		case element == "..":
			elements, climbs = elements[:len(elements)-1], true
		case element != ".":
			elements = append(elements, element)
		}
	}
	if climbs || strings.Contains(filepath.ToSlash(rest), `\`) || slices.ContainsFunc(elements, isOdd) {
		return nil, run.unsure()
	}
	return elements, nil
}

func isRooted(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\`) || len(path) > 1 && path[1] == ':'
}

var devices = strings.Fields("con prn aux nul com1 com2 com3 com4 lpt1 lpt2 lpt3")

// isOdd reports whether some system refuses a name, takes it for another, or takes it for a pattern.
// A colon between digits is let pass, since that is the code's own way to write a time.
func isOdd(name string) bool {
	isDigit := func(i int) bool { return 0 <= i && i < len(name) && '0' <= name[i] && name[i] <= '9' }
	for i := 0; i < len(name); i++ {
		if c := name[i]; c < ' ' || c > '~' || strings.IndexByte(`"*<>?[|`, c) >= 0 || c == ':' && (!isDigit(i-1) || !isDigit(i+1)) {
			return true
		}
	}
	stem, _, _ := strings.Cut(name, ".")
	return len(name) > 255 || strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") || slices.Contains(devices, strings.ToLower(stem))
}

// find follows a path to its last element, which need not exist.
func find(given string) (at place, err error) {
	if given == "" {
		return at, syscall.ENOENT
	}
	elements, err := within(given)
	if err != nil {
		return at, err
	}
	at = place{node: run.root, path: strings.Join(elements, "/")}
	for _, name := range elements {
		if at.node == nil {
			monitor.Miss(path.Dir(at.path) + "/")
			return at, syscall.ENOENT
		} else if !at.node.isDir() {
			return at, run.unsure()
		}
		if at.parent, at.node, at.name = at.node, at.node.entries[strings.ToLower(name)], name; at.node != nil && at.node.name != name {
			return at, run.unsure()
		}
	}
	// A path that ends as only a folder's can means the same everywhere only for one that is there.
	if last := filepath.ToSlash(given); (at.node == nil || !at.node.isDir()) && (strings.HasSuffix(last, "/") || strings.HasSuffix(last, "/.")) {
		return at, run.unsure()
	}
	if at.node == nil {
		monitor.Miss(at.path)
	}
	return at, nil
}

// existing is find, for something that must be there.
func existing(given string) (place, error) {
	at, err := find(given)
	if err == nil && at.node == nil {
		err = syscall.ENOENT
	}
	return at, err
}

// put has a new node take the place.
func (at *place) put(n *node) error {
	if run.files++; run.files > maxFiles || !isOwners(n.mode) {
		return run.unsure()
	}
	at.take(n)
	return nil
}

func (at *place) take(n *node) {
	n.name, at.node, at.parent.entries[strings.ToLower(at.name)] = at.name, n, n
	at.parent.modified = time.Time{}
}

func (at *place) clear() {
	delete(at.parent.entries, strings.ToLower(at.name))
	at.parent.modified = time.Time{}
}
