package batch

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Tests says that a task runs the user's own tests. Its warnings are about those, so they are
// cached with its findings, and it tells package transient of one that may not recur.
type Tests struct {
	// BuildFlags are given to the go command.
	BuildFlags []string
}

// listTests finds what goes into the tests of each package whose test code will run. That is
// every package if tests is set, and otherwise those with a set-up or a provider.
func (c *resultCache) listTests(ctx context.Context, tests *Tests) {
	if c == nil {
		return
	}
	cfg := load.Config{Dir: c.opts.Dir, Tags: c.opts.Tags}
	var paths, flags []string
	for _, pkg := range c.roots {
		// Another shard's helpers decide whether it loads as a companion.
		if c.helped[pkg] = hasHelpers(pkg.Dir); c.helped[pkg] || tests != nil && c.opts.InShard(pkg.PkgPath) {
			paths, cfg.Patterns = append(paths, pkg.PkgPath), append(cfg.Patterns, pkg.Dir)
		}
	}
	if paths == nil {
		return
	}
	if tests != nil {
		flags = tests.BuildFlags
	}
	listed, _ := load.ListTests(ctx, cfg, flags) // A package that is not listed has no key.
	for _, path := range paths {
		c.tests[path] = listed[path]
	}
}

// hasHelpers reports whether a folder's tests may hold a set-up or a provider.
func hasHelpers(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err != nil || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !strings.HasSuffix(entry.Name(), "_test.go") || testfile.IsGenerated(entry.Name()) {
			return false
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		return err != nil || bytes.Contains(content, []byte("fencepost")) && load.DeclaresHelper(content)
	})
}
