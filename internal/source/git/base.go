package git

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Wanted reports whether a file, by its absolute path, could matter to a build.
type Wanted func(path string) bool

// At returns the overlay that makes the repository around dir seem as it was at a revision,
// within submodules and behind symbolic links too. Files that git ignores stay as they are.
// It reads only the files that have changed.
func At(ctx context.Context, dir, base string, wanted Wanted) (load.Overlay, []Submodule, error) {
	root, err := logicalRoot(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	r, t := repository{dir: root}, &tree{changed: map[string]object{}, targets: map[string]string{}}
	commit, err := r.resolve(ctx, base)
	if err == nil {
		err = t.compare(ctx, r, commit)
	}
	if err != nil {
		return nil, nil, err
	}
	overlay, paths, objects := load.Overlay{}, map[repository][]string{}, map[repository][]string{}
	for _, path := range slices.AppendSeq(t.behindLinks(root), maps.Keys(t.changed)) {
		if !wanted(path) {
			continue
		}
		actual := t.follow(root, path, maxLinks)
		switch old, changed := t.changed[actual]; {
		case old.id != "":
			paths[old.in], objects[old.in] = append(paths[old.in], path), append(objects[old.in], old.id)
		case changed || t.isBelowNewLink(actual):
			overlay[path] = nil
		default:
			overlay[path], _ = os.ReadFile(actual) // A link that led nowhere is absent.
		}
	}
	for in := range objects {
		contents, err := in.readBlobs(ctx, objects[in])
		if err != nil {
			return nil, nil, err
		}
		for i, content := range contents {
			overlay[paths[in][i]] = content
		}
	}
	return withoutUnchanged(overlay), t.submodules, nil
}

// logicalRoot returns the root of the repository by the path that the go command will use,
// which keeps the symbolic links in dir.
func logicalRoot(ctx context.Context, dir string) (string, error) {
	root, err := repository{dir: dir}.git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return "", fmt.Errorf("%w\nOutside a git repository, compare with another folder by --base-dir", err)
	}
	wanted, err := os.Stat(root)
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, wanted) {
			return dir, nil
		}
	}
	return filepath.Clean(root), err
}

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

func withoutUnchanged(overlay load.Overlay) load.Overlay {
	maps.DeleteFunc(overlay, func(path string, old []byte) bool {
		now, err := os.ReadFile(path)
		return (old == nil) == (err != nil) && bytes.Equal(old, now)
	})
	return overlay
}
