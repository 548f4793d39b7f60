// Package git says how the files on disk differ from a git revision, or from another
// folder. It only reads the repository.
//
// The answer is an overlay with the old content of each file, under the path by which the go
// command knows it. So a submodule is followed into its own repository, and a change behind a
// symbolic link is also one at the link.
package git

import (
	"context"
	"path/filepath"
	"strings"
)

// Moves returns the old path of each file that git knows to have moved since a revision.
func Moves(ctx context.Context, dir, base string) (map[string]string, error) {
	root, err := logicalRoot(ctx, dir)
	if err != nil {
		return nil, err
	}
	r := repository{dir: root}
	commit, err := r.resolve(ctx, base)
	if err != nil {
		return nil, err
	}
	listed, err := r.git(ctx, "diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--")
	moves := map[string]string{}
	for fields := strings.Split(listed, "\x00"); len(fields) >= 3; fields = fields[3:] {
		moves[filepath.Join(root, fields[2])] = filepath.Join(root, fields[1])
	}
	return moves, err
}
