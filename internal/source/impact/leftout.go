package impact

import (
	"go/ast"
	"path/filepath"
)

// LeftOut is an unchanged file that only other builds compile, and that uses what a change reaches.
type LeftOut struct {
	Package, Path string
	// Key stands for the whole file, and Uses is one of the things that it names.
	Key  Key
	Uses string
}

// LeftOut returns those files of the named packages, which have no types to go by.
func (c *Change) LeftOut() (files []LeftOut) {
	for _, pkg := range c.plan.roots {
		var sources []*sourceFile
		own := map[string]bool{}
		for _, path := range pkg.IgnoredFiles {
			if file := parse(nil, path); isSource(path) && file != nil && file.syntax.Name.Name == pkg.Name && file.constraint() != "ignore" {
				sources = append(sources, file)
				for _, name := range file.names() {
					own[name] = true
				}
			}
		}
		for _, file := range sources {
			if _, changed := c.plan.Overlay[file.path]; changed && parse(c.plan.Overlay, file.path).code() != file.code() {
				continue
			}
			found := LeftOut{Package: pkg.PkgPath, Path: file.path, Key: Key{pkg.Dir, filepath.Base(file.path)}}
			for _, used := range c.affectedIn(file.syntax, pkg.Dir) {
				if used.Dir != pkg.Dir || !own[used.Name] {
					c.uses.link(found.Key, used, depends)
					c.affected[found.Key], found.Uses = true, used.Name
				}
			}
			if found.Uses != "" {
				files = append(files, found)
			}
		}
	}
	return files
}

// affectedIn returns the affected declarations of both versions that a file seems to name.
func (c *Change) affectedIn(file *ast.File, dir string) (keys []Key) {
	visible, names, selected := map[string]bool{dir: true}, map[string]bool{}, map[*ast.Ident]bool{}
	for _, spec := range file.Imports {
		visible[c.plan.dirs[importPath(spec)]] = true
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			names["."+node.Sel.Name], selected[node.Sel] = true, true
		case *ast.Ident:
			names[node.Name] = names[node.Name] || !selected[node]
		}
	}
	for _, key := range sortedKeys(c.affected) {
		name := key.Name
		if _, method := key.owner(); method != "" {
			name = "." + method
		} else if key.Dir != dir {
			name = "." + name
		}
		if visible[key.Dir] && names[name] && c.isInBoth(key) && key.Name != startUp {
			keys = append(keys, key)
		}
	}
	return keys
}
