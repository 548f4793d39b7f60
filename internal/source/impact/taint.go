package impact

import (
	"bytes"
	"go/ast"
	"go/token"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// taint is the set of a package's names that a change may reach. A method stands under the
// name of its type, since whoever has a value may call it through an interface.
type taint map[string]bool

// everything, in a taint, stands for all names.
const everything = "*"

// exported returns the part of a taint that importers can name.
func (t taint) exported() taint {
	exported := maps.Clone(t)
	maps.DeleteFunc(exported, func(name string, _ bool) bool { return name != everything && !ast.IsExported(name) })
	return exported
}

func (t taint) has(name string) bool { return t[name] || t[everything] }

// sketch is a declaration, as far as it can be known without types.
type sketch struct {
	piece
	file *source
}

// spread returns the taint of a package, given its changed files, and by import path the taints
// of its imports that have any.
func (p *Plan) spread(pkg *packages.Package, changed []string, imported map[string]taint) taint {
	own := p.compareFiles(pkg.Dir, changed)
	if own[everything] || len(own) == 0 && !mayMention(pkg, imported) {
		return own
	}
	var pending []sketch
	qualifiers := map[*source]map[string]taint{}
	for _, path := range pkg.GoFiles {
		for _, s := range sketches(nil, path) {
			if pending = append(pending, s); qualifiers[s.file] == nil {
				qualifiers[s.file] = qualifiersIn(s.file.syntax, pkg, imported)
			}
		}
	}
	isTainted := func(s sketch) bool {
		// Start-up code may set any variable.
		return s.kind == token.VAR && own[startUp] || names(s.node, own, qualifiers[s.file])
	}
	for before := -1; before != len(pending); {
		before = len(pending)
		pending = slices.DeleteFunc(pending, func(s sketch) bool {
			tainted := isTainted(s)
			if tainted {
				own.add(s.piece)
			}
			return tainted
		})
	}
	return own
}

// mayMention spares most importers from being parsed.
func mayMention(pkg *packages.Package, imported map[string]taint) bool {
	return len(imported) > 0 && slices.ContainsFunc(pkg.GoFiles, func(path string) bool {
		content, _ := os.ReadFile(path) // The go command has just read it.
		for _, t := range imported {
			for name := range t {
				if name == everything || bytes.Contains(content, []byte(name)) {
					return true
				}
			}
		}
		return false
	})
}

// qualifiersIn returns the taints of a file's imports by the names that it knows them by.
func qualifiersIn(file *ast.File, pkg *packages.Package, imported map[string]taint) map[string]taint {
	qualifiers := map[string]taint{}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
		if imported[path] == nil {
			continue
		}
		name := pkg.Imports[path].Name
		if spec.Name != nil {
			name = spec.Name.Name
		}
		// Several imports may be dotted.
		qualifiers[name] = maps.Collect(maps.All(qualifiers[name]))
		maps.Copy(qualifiers[name], imported[path])
	}
	return qualifiers
}

// names reports whether a node names something that is tainted, in its own package or another.
func names(node ast.Node, own taint, qualifiers map[string]taint) (found bool) {
	ast.Inspect(node, func(inner ast.Node) bool {
		switch inner := inner.(type) {
		case *ast.Ident:
			found = found || own[inner.Name] || qualifiers["."].has(inner.Name)
		case *ast.SelectorExpr:
			qualifier, ok := inner.X.(*ast.Ident)
			found = found || ok && qualifiers[qualifier.Name].has(inner.Sel.Name) || names(inner.X, own, qualifiers)
			return false
		}
		return !found
	})
	return found
}

func (t taint) add(p piece) {
	for _, name := range p.names {
		owner, _, _ := strings.Cut(name, ".")
		t[owner] = true
	}
	if p.runsAtStart() {
		t[startUp] = true
	}
}
