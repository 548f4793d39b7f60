package git

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
)

// AsOf returns a function that reads files, by their absolute names, as they were in the last
// commit that changed another, or in HEAD if none did. It gives "" for whatever git cannot tell.
func AsOf(ctx context.Context, changed string) func(path string) string {
	r := repository{dir: filepath.Dir(changed)}
	commit, _ := r.git(ctx, "log", "-1", "--format=%H", "--", filepath.Base(changed))
	return func(path string) string {
		relative, err := filepath.Rel(r.dir, path)
		if err != nil {
			return ""
		}
		content, _ := r.git(ctx, "cat-file", "blob", cmp.Or(commit, "HEAD")+":./"+filepath.ToSlash(relative))
		return content
	}
}

// Moves returns the old path of each file that git knows to have moved since a revision.
func Moves(ctx context.Context, dir, base string) (map[string]string, error) {
	r, commit, err := open(ctx, dir, base)
	if err != nil {
		return nil, err
	}
	listed, err := r.git(ctx, "diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--")
	moves := map[string]string{}
	for fields := strings.Split(listed, "\x00"); len(fields) >= 3; fields = fields[3:] {
		moves[filepath.Join(r.dir, fields[2])] = filepath.Join(r.dir, fields[1])
	}
	return moves, err
}
