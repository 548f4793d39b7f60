package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// InFolder returns the overlay that makes the folder here seem like the folder there. Deep
// takes in the folders below them too.
func InFolder(here, there string, deep bool, wanted Wanted) (load.Overlay, error) {
	overlay := load.Overlay{}
	if there = filepath.Clean(there); here == there {
		return overlay, nil
	}
	for _, root := range []string{here, there} {
		other := map[string]string{here: there, there: here}[root]
		enter := func(dir string) bool { return deep && dir != other && !strings.HasPrefix(filepath.Base(dir), ".") }
		err := walk(root, nil, enter, func(actual string) (err error) {
			switch path := here + actual[len(root):]; {
			case !wanted(path):
			case root == here:
				overlay[path] = nil
			default:
				overlay[path], err = os.ReadFile(actual)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return withoutUnchanged(overlay), nil
}

// walk visits the files of a folder, following symbolic links as the go command does for an
// import. Above holds the folders that it is in, to which a link may lead back.
func walk(dir string, above []fs.FileInfo, enter func(dir string) bool, visit func(path string) error) error {
	self, err := os.Stat(dir)
	if err != nil || slices.ContainsFunc(above, func(info fs.FileInfo) bool { return os.SameFile(info, self) }) {
		return err
	}
	entries, err := os.ReadDir(dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		path, isDir := filepath.Join(dir, entries[i].Name()), entries[i].IsDir()
		if entries[i].Type() == fs.ModeSymlink {
			target, dangling := os.Stat(path)
			if dangling != nil {
				continue
			}
			isDir = target.IsDir()
		}
		if !isDir {
			err = visit(path)
		} else if enter(path) {
			err = walk(path, append(above, self), enter, visit)
		}
	}
	return err
}
