package disk

import (
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"
)

const (
	// MaxShown is the longest content that Left gives.
	MaxShown = 4096
	// Apart is how much older each numbered file is than the one before it.
	Apart = time.Hour
	// maxNumbered is the most that there are of those. A search would spend itself on more.
	maxNumbered = 260
)

// Numbered returns the format of the names of so many files that are like one.
func Numbered(name string, count int) string {
	verb, ext := "%d", path.Ext(name)
	if count > 9 {
		verb = "%0" + strconv.Itoa(len(strconv.Itoa(count))) + "d"
	}
	return strings.TrimSuffix(name, ext) + verb + ext
}

// Put writes a file as a test does, with the folders that lead to it, or else several with Numbered names.
// Their content follows so many bytes of Filler. A name that ends in a slash is one folder's.
func (Disk) Put(name, content string, padding int64, count int, modified time.Time) {
	if count == 1 || strings.HasSuffix(name, "/") {
		put(name, content, padding, modified)
		return
	}
	doubt(count > maxNumbered || strings.Contains(name, "%"))
	for i := 1; i <= count && Last() == (Report{}); i++ {
		if put(fmt.Sprintf(Numbered(name, count), i), content, padding, modified); !modified.IsZero() {
			modified = modified.Add(-Apart)
		}
	}
}

func put(name, content string, padding int64, modified time.Time) {
	defer enter(len(content))()
	if run.isUsed = true; !run.exists {
		_ = run.leave(name)
		return
	}
	name, isFolder := strings.CutSuffix(name, "/")
	at, elements := place{node: run.root}, strings.Split(name, "/")
	if run.held += padding + int64(len(content)); run.held > maxHeld || name == "." || !fs.ValidPath(name) || strings.Contains(name, `\`) {
		run.Unsure = true
		return
	}
	for i, element := range elements {
		at = place{parent: at.node, node: at.node.entries[strings.ToLower(element)], name: element}
		wanted := &node{mode: 0o600}
		if isFolder || i < len(elements)-1 {
			wanted = newFolder("", 0o700)
		}
		if isOdd(element) || at.node == nil && at.put(wanted) != nil || at.node.name != element || at.node.isDir() != wanted.isDir() || at.node.mode&0o200 == 0 {
			run.Unsure = true
			return
		}
	}
	if isFolder {
		return
	}
	if at.node.padding, at.node.data, at.node.modified = padding, []byte(content), (time.Time{}); !modified.IsZero() {
		_ = at.node.setTime(modified) // The report has it.
	}
}

// Left returns what is in the folder: all the names in order, with a slash after each folder's, and
// the content of each file. That is its size and a space, and then its bytes unless they are many.
func (Disk) Left() (names []string, contents map[string]string) {
	defer enter(0)()
	var visit func(folder *node, prefix string)
	visit = func(folder *node, prefix string) {
		for _, n := range folder.sorted() {
			name := path.Join(prefix, n.name)
			if n.isDir() {
				names = append(names, name+"/")
				visit(n, name)
				continue
			}
			var content []byte
			if n.size() <= MaxShown {
				content = make([]byte, n.size())
				n.readAt(content, 0)
			}
			if names = append(names, name); contents == nil {
				contents = map[string]string{}
			}
			contents[name] = strconv.FormatInt(n.size(), 10) + " " + string(content)
		}
	}
	visit(run.root, "")
	return names, contents
}
