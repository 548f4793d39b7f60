// Package git says how the files on disk differ from a git revision, or from another
// folder. It only reads the repository.
//
// The answer is an overlay with the old content of each file, under the path by which the go
// command knows it. So a submodule is followed into its own repository, and a change behind a
// symbolic link is also one at the link.
package git

import (
	"bytes"
	"context"
	"maps"
	"os"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Wanted reports whether a file, by its absolute path, could matter to a build.
type Wanted func(path string) bool

// At returns the overlay that makes the repository around dir seem as it was at a revision,
// within submodules and behind symbolic links too. Files that git ignores stay as they are.
// It reads only the files that have changed.
func At(ctx context.Context, dir, base string, wanted Wanted) (load.Overlay, []Submodule, error) {
	r, commit, err := open(ctx, dir, base)
	if err != nil {
		return nil, nil, err
	}
	t := &tree{changed: map[string]object{}, targets: map[string]string{}}
	if err := t.compare(ctx, r, commit); err != nil {
		return nil, nil, err
	}
	overlay, paths, objects := load.Overlay{}, map[repository][]string{}, map[repository][]string{}
	for _, path := range slices.AppendSeq(t.behindLinks(r.dir), maps.Keys(t.changed)) {
		if !wanted(path) {
			continue
		}
		actual := t.follow(r.dir, path, maxLinks)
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

func withoutUnchanged(overlay load.Overlay) load.Overlay {
	maps.DeleteFunc(overlay, func(path string, old []byte) bool {
		now, err := os.ReadFile(path)
		return (old == nil) == (err != nil) && bytes.Equal(old, now)
	})
	return overlay
}
