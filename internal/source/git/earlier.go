package git

import (
	"cmp"
	"context"
	"path/filepath"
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
