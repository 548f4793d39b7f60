package impact

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// constraints returns a file's build constraints, and preamble the C that it holds for cgo.
// Both are comments, and so are no part of its tokens.
func (s *source) constraints() (text string) {
	for i := 0; s != nil && i < len(s.syntax.Comments) && s.syntax.Comments[i].Pos() < s.syntax.Package; i++ {
		for _, comment := range s.syntax.Comments[i].List {
			if expr, err := constraint.Parse(comment.Text); err == nil && text == "" {
				text = expr.String()
			}
		}
	}
	return text
}

func (s *source) preamble() (text string) {
	for i := 0; s != nil && i < len(s.syntax.Decls); i++ {
		if group, ok := s.syntax.Decls[i].(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			for _, spec := range group.Specs {
				if spec := spec.(*ast.ImportSpec); spec.Path.Value == `"C"` {
					text += group.Doc.Text() + spec.Doc.Text()
				}
			}
		}
	}
	return text
}

// code returns all that a file gives to a build.
func (s *source) code() string {
	if s == nil || len(s.syntax.Decls) == 0 {
		return ""
	}
	return s.constraints() + s.preamble() + tokens(s.content, func(int) string { return "" })
}

// findForeign notes the packages whose assembly or C has changed. Headers may lie in a folder below.
func (p *Plan) findForeign(roots []*packages.Package) {
	owners := map[string]*packages.Package{}
	for pkg := range packages.Postorder(roots) {
		owners[pkg.Dir] = pkg
	}
	for _, path := range slices.Sorted(maps.Keys(p.Overlay)) {
		dir := filepath.Dir(path)
		for isForeignSource(path) && owners[dir] == nil && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
		pkg, text := owners[dir], "is not Go, so it is not compared"
		switch {
		case pkg == nil || pkg.Module == nil:
			continue
		case slices.Contains(pkg.GoFiles, path):
			if old := parse(p.Overlay, path); old == nil || old.preamble() == parse(nil, path).preamble() {
				continue
			}
			text = "has other C in its preamble, which is not compared"
		case !isForeignSource(path), dir != filepath.Dir(path) && len(pkg.OtherFiles) == 0 && !holdsAny(pkg, []string{`"C"`}):
			continue
		}
		if p.foreign[dir] = true; pkg.Module.Main {
			p.noteFile(pkg.PkgPath, path, text)
		}
	}
}

func (p *Plan) noteFile(pkgPath, path, text string) {
	p.Build = append(p.Build, BuildChange{
		Kind: report.FileEntry, Package: pkgPath, Path: path, Line: 1, Verdict: presence(p.Overlay[path] != nil, exists(path)), Text: text,
	})
}

// noteLeftOut mentions the changed Go files that only other builds compile. Before holds the old
// packages that a change reaches.
func (p *Plan) noteLeftOut(cfg load.Config, roots, before []*packages.Package) {
	var built [2]map[string]bool
	paths := map[string]string{}
	for side, listed := range [][]*packages.Package{before, roots} {
		built[side] = map[string]bool{}
		for pkg := range packages.Postorder(listed) {
			if paths[pkg.Dir] = ""; pkg.Module != nil && pkg.Module.Main {
				paths[pkg.Dir] = pkg.PkgPath
			}
			for _, file := range pkg.GoFiles {
				built[side][file] = true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(p.Overlay)) {
		pkgPath, known := paths[filepath.Dir(file)]
		if !known {
			pkgPath = matched(cfg, roots[0].Module, filepath.Dir(file))
		}
		if pkgPath == "" || !isSource(file) || isHidden(filepath.Base(file)) {
			continue
		}
		old, now := parse(p.Overlay, file), parse(nil, file)
		switch {
		case old.code() == now.code():
		case now != nil && !built[New][file], now == nil && !built[Old][file] && (len(before) > 0 || !known):
			p.noteFile(pkgPath, file, "has changed, and this build leaves it out")
		case old != nil && now != nil && old.constraints() != now.constraints():
			p.noteFile(pkgPath, file, "is in other builds than before: its constraint "+transition(old.constraints(), now.constraints()))
		case now != nil:
			if name, from := p.movedInto(now, old); from != nil {
				p.Build = append(p.Build, BuildChange{
					Kind: report.FileEntry, Package: pkgPath, Path: file, Line: 1, Verdict: report.Unproved,
					Text: "puts " + name + " in other builds than before: its constraint " + transition(from.builds(), now.builds()),
				})
			}
		}
	}
}

// movedInto returns a name that a file has taken over from one with other constraints, and the old
// version of that one.
func (p *Plan) movedInto(now, old *source) (string, *source) {
	had := old.names()
	for _, path := range p.changedIn[filepath.Dir(now.path)] {
		if path == now.path || !isSource(path) || isHidden(filepath.Base(path)) {
			continue
		}
		from := parse(p.Overlay, path)
		if from == nil || from.builds() == now.builds() {
			continue
		}
		was, kept := from.names(), parse(nil, path).names()
		for _, name := range now.names() {
			if slices.Contains(was, name) && !slices.Contains(kept, name) && !slices.Contains(had, name) {
				return name, from
			}
		}
	}
	return "", nil
}

func (s *source) names() (names []string) {
	if s == nil {
		return nil
	}
	for _, piece := range piecesOf(s.syntax) {
		names = append(names, piece.names...)
	}
	return names
}

// builds returns the constraints of a file's name and of its build line together.
func (s *source) builds() string {
	terms := load.NamedTags(s.path)
	if line := s.constraints(); line != "" && !slices.Contains(terms, line) {
		terms = append(terms, line)
	}
	return strings.Join(terms, " and ")
}

func isHidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

// matched returns the import path of a folder of which this build has no file, if the patterns
// would name it in another.
func matched(cfg load.Config, module *packages.Module, dir string) string {
	if !below(module.Dir, dir) {
		return ""
	}
	for at := dir; at != module.Dir; at = filepath.Dir(at) {
		if name := filepath.Base(at); isHidden(name) || name == "testdata" || name == "vendor" || exists(filepath.Join(at, "go.mod")) {
			return ""
		}
	}
	pkgPath := path.Join(module.Path, filepath.ToSlash(dir[len(module.Dir):]))
	for _, pattern := range cfg.Patterns {
		prefix, wild := strings.CutSuffix(pattern, "/...")
		if wild && (below(filepath.Join(cfg.Dir, prefix), dir) || below(prefix, dir) || strings.HasPrefix(pkgPath+"/", prefix+"/")) {
			return pkgPath
		}
	}
	return ""
}

// LeftOut is an unchanged file that only other builds compile, and that uses what a change reaches.
type LeftOut struct {
	Package, Path string
	// Key stands for the whole file, and Uses is one of the things that it names.
	Key  Key
	Uses string
}

// LeftOut returns those files of the named packages, which have no types to go by.
func (c *Change) LeftOut() (files []LeftOut) {
	dirs := map[string]string{}
	for _, pkg := range c.progs[New].Packages {
		dirs[pkg.Path] = pkg.Dir
	}
	for _, pkg := range c.plan.roots {
		var sources []*source
		own := map[string]bool{}
		for _, path := range pkg.IgnoredFiles {
			if file := parse(nil, path); isSource(path) && file != nil && file.syntax.Name.Name == pkg.Name && file.constraints() != "ignore" {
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
			for _, used := range c.affectedIn(file.syntax, pkg.Dir, dirs) {
				if used.Dir != pkg.Dir || !own[used.Name] {
					c.link(found.Key, used)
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
func (c *Change) affectedIn(file *ast.File, dir string, dirs map[string]string) (keys []Key) {
	visible, names, selected := map[string]bool{dir: true}, map[string]bool{}, map[*ast.Ident]bool{}
	for _, spec := range file.Imports {
		visible[dirs[strings.Trim(spec.Path.Value, "\"`")]] = true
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
		if _, method, ok := strings.Cut(name, "."); ok {
			name = "." + method
		} else if key.Dir != dir {
			name = "." + name
		}
		if visible[key.Dir] && names[name] && c.decls[Old][key] != nil && c.decls[New][key] != nil && key.Name != startUp {
			keys = append(keys, key)
		}
	}
	return keys
}
