package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks ends a cycle of symbolic links.
const maxLinks = 40

// follow returns where a path led in the revision, through any symbolic links below root.
func (t *tree) follow(root, path string, budget int) string {
	if budget == 0 || !within(root, path) || path == root {
		return path
	}
	path = filepath.Join(t.follow(root, filepath.Dir(path), budget), filepath.Base(path))
	target := t.targets[path]
	if _, changed := t.changed[path]; !changed {
		target, _ = os.Readlink(path) // Most paths are no links.
	}
	switch {
	case target == "":
		return path
	case !filepath.IsAbs(target):
		target = filepath.Join(filepath.Dir(path), target)
	}
	return t.follow(root, target, budget-1)
}

// behindLinks returns the paths through symbolic links at which there may have been other content.
func (t *tree) behindLinks(root string) (paths []string) {
	slices.Sort(t.links)
	t.links = slices.Compact(t.links)
	for _, link := range t.links {
		old, now := t.follow(root, link, maxLinks), new(tree).follow(root, link, maxLinks)
		for path := range t.changed {
			if within(old, path) {
				paths = append(paths, link+path[len(old):])
			}
		}
		if old == now {
			continue
		}
		both := tree{changed: map[string]object{}}
		for _, target := range []string{old, now} {
			clear(both.changed)
			both.remove(target)
			for path := range both.changed {
				paths = append(paths, link+path[len(target):])
			}
		}
	}
	return paths
}

// isBelowNewLink reports whether a path that was followed still runs through a symbolic link,
// which the revision then lacks.
func (t *tree) isBelowNewLink(path string) bool {
	return slices.ContainsFunc(t.links, func(link string) bool { return within(link, path) })
}

// within reports whether a path is a folder, or lies below it.
func within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, dir+string(filepath.Separator))
}
