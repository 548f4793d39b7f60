package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Includes reports whether a source file, by its absolute name, is one to work on.
func (c *Config) Includes(file string) bool {
	matches := func(p pattern) bool { return c.matches(p.glob, file) }
	return (len(c.include) == 0 || slices.ContainsFunc(c.include, matches)) && !slices.ContainsFunc(c.exclude, matches)
}

// Accepts reports whether a finding, reported under a function in a file, is one to live with.
func (c *Config) Accepts(file, function, kind string) bool {
	return slices.ContainsFunc(c.accepted, func(a acceptance) bool {
		return a.function == function && (a.kind == "" || a.kind == kind) && (a.file == "" || c.matches(a.file, file))
	})
}

// matches reports whether a pattern fits a file or a folder above it. As in .gitignore, one
// with no slash, or that starts with **/, fits at any depth.
func (c *Config) matches(glob, file string) bool {
	glob, anywhere := strings.CutPrefix(glob, "**/")
	anywhere = anywhere || !strings.Contains(strings.TrimSuffix(glob, "/"), "/")
	glob = strings.TrimPrefix(path.Clean(strings.TrimSuffix(strings.TrimSuffix(glob, "/..."), "/**")), "/")
	relative, _ := filepath.Rel(c.root, file) // Both are absolute.
	parts := strings.Split(filepath.ToSlash(relative), "/")
	for from := range parts {
		for to := from; to < len(parts) && (anywhere || from == 0); to++ {
			if fits, _ := path.Match(glob, path.Join(parts[from:to+1]...)); fits {
				return true
			}
		}
	}
	return glob == "."
}
