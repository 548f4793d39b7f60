package revision

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/fencepost-go/fencepost/internal/program"
)

// Wanted reports whether a file, by its absolute path, could matter to a build.
type Wanted func(path string) bool

// At returns the overlay that makes the repository around dir seem as it was at a
// revision. Files that git ignores stay as they are. Its cost goes by the size of the change.
func At(ctx context.Context, dir, base string, wanted Wanted) (program.Overlay, error) {
	root, err := logicalRoot(ctx, dir)
	if err != nil {
		return nil, err
	}
	commit, err := resolve(ctx, root, base)
	if err != nil {
		return nil, err
	}
	untracked, err := git(ctx, root, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return nil, err
	}
	raw, err := git(ctx, root, "diff-index", "--raw", "--no-renames", "--no-abbrev", "-z", commit, "--")
	if err != nil {
		return nil, err
	}
	blobs := map[string]string{}
	for name := range strings.SplitSeq(untracked, "\x00") {
		blobs[name] = ""
	}
	for fields := strings.Split(raw, "\x00"); len(fields) >= 2; fields = fields[2:] {
		// A line holds the two modes, the two objects and a status.
		switch line := strings.Fields(fields[0]); line[0] {
		case ":100644", ":100755":
			blobs[fields[1]] = line[2]
		case ":000000":
			blobs[fields[1]] = ""
		}
	}
	overlay := program.Overlay{}
	var paths, objects []string
	for name, blob := range blobs {
		switch path := filepath.Join(root, filepath.FromSlash(name)); {
		case name == "" || !wanted(path):
		case blob == "":
			overlay[path] = nil
		default:
			paths, objects = append(paths, path), append(objects, blob)
		}
	}
	contents, err := readBlobs(ctx, root, objects)
	for i, content := range contents {
		overlay[paths[i]] = content
	}
	return withoutUnchanged(overlay), err
}

// logicalRoot returns the root of the repository by the path that the go command will use,
// which keeps the symbolic links in dir.
func logicalRoot(ctx context.Context, dir string) (string, error) {
	root, err := git(ctx, dir, "rev-parse", "--show-toplevel")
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
func InFolder(here, there string, deep bool, wanted Wanted) (program.Overlay, error) {
	overlay := program.Overlay{}
	if here == there {
		return overlay, nil
	}
	for _, root := range []string{here, there} {
		other := map[string]string{here: there, there: here}[root]
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			path, actual := filepath.Join(here, filepath.FromSlash(name)), filepath.Join(root, filepath.FromSlash(name))
			switch {
			case err != nil:
			case entry.IsDir() && name != "." && (!deep || actual == other || strings.HasPrefix(entry.Name(), ".")):
				return fs.SkipDir
			case entry.IsDir() || !wanted(path):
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

func withoutUnchanged(overlay program.Overlay) program.Overlay {
	maps.DeleteFunc(overlay, func(path string, old []byte) bool {
		now, err := os.ReadFile(path)
		return (old == nil) == (err != nil) && bytes.Equal(old, now)
	})
	return overlay
}
