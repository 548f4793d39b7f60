package impact

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// nameSet holds those of a package's names that a change may reach. A method stands under the
// name of its type, since whoever has a value may call it through an interface.
type nameSet map[string]bool

// everything, in a nameSet, stands for all names.
const everything = "*"

func (set nameSet) has(name string) bool { return set[name] || set[everything] }

func (set nameSet) add(def definition) {
	for _, name := range def.names {
		owner, _, _ := strings.Cut(name, ".")
		set[owner] = true
	}
	if def.runsAtStart() {
		set[startUp] = true
	}
}

// exported returns the part that importers can name.
func (set nameSet) exported() nameSet {
	exported := maps.Clone(set)
	maps.DeleteFunc(exported, func(name string, _ bool) bool { return name != everything && !ast.IsExported(name) })
	return exported
}

// changedNames returns the names that a folder's changed files declare in another way. It also
// notes the unshared ones, and changes to start-up code.
func (p *Plan) changedNames(dir string) nameSet {
	var (
		texts, outlines [2]map[string]string
		ordered, blanks [2][]string
		clauses         [2]string
	)
	folder, changed, defs := p.folder(dir), nameSet{}, map[string]definition{}
	for side, overlay := range []load.Overlay{p.Overlay, nil} {
		texts[side], outlines[side] = map[string]string{}, map[string]string{}
		for _, path := range folder.sources() {
			file := parse(overlay, path)
			if file != nil && file.broken {
				return nameSet{everything: true}
			}
			if file != nil && !strings.Contains(file.constraint(), "ignore") {
				clauses[side] = file.syntax.Name.Name
			}
			blanks[side] = append(blanks[side], file.blankImports()...)
			for _, def := range file.definitions() {
				if def.isOrdered() {
					ordered[side] = append(ordered[side], def.names...)
				}
				text := file.tokens(def.node, nil) + file.context(def.node)
				for _, name := range def.names {
					defs[name], texts[side][name], outlines[side][name] = def, texts[side][name]+text, def.outline()
				}
			}
		}
		blanks[side] = slices.Compact(slices.Sorted(slices.Values(blanks[side])))
	}
	folder.newImports, folder.newInit = !slices.Equal(blanks[Old], blanks[New]), texts[Old][startUp] != texts[New][startUp]
	folder.renamed = clauses[Old] != clauses[New] && !slices.Contains(clauses[:], "")
	moved := reordered(ordered)
	for name, def := range defs {
		if texts[Old][name] != texts[New][name] || slices.Contains(moved, name) {
			changed.add(def)
		}
		if outlines[Old][name] != outlines[New][name] {
			p.Unshared[dir] = append(p.Unshared[dir], name)
		}
	}
	return changed
}

// context writes all that a file could add to the meaning of a node: whether it is built at all,
// what it embeds, and the imports that the node may be using.
func (f *sourceFile) context(node ast.Node) (text string) {
	if stem := strings.TrimSuffix(filepath.Base(f.path), ".go"); strings.Contains(stem, "_") {
		text = stem
	}
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) || strings.HasPrefix(comment.Text, "//go:embed") {
				text += strings.TrimSpace(comment.Text)
			}
		}
	}
	for _, spec := range f.syntax.Imports {
		// Only a standard package is sure to go by the last element of its path.
		if path := importPath(spec); spec.Name != nil || strings.ContainsAny(path, ".0123456789") || mentions(node, filepath.Base(path)) {
			text += fmt.Sprint(spec.Name, path)
		}
	}
	return text
}

// reachedNames returns the names of a package that the change may reach, given those of its
// imports that have any, by import path.
func (p *Plan) reachedNames(pkg *packages.Package, imported map[string]nameSet) nameSet {
	own := p.changedNames(pkg.Dir)
	if own[everything] || len(own) == 0 && !mayMention(pkg, imported) {
		return own
	}
	var pending []definition
	qualifiers := map[*sourceFile]map[string]nameSet{}
	for _, path := range pkg.GoFiles {
		if file := parse(nil, path); file != nil {
			pending, qualifiers[file] = append(pending, file.definitions()...), qualifiersIn(file.syntax, pkg, imported)
		}
	}
	for before := -1; before != len(pending); {
		before = len(pending)
		pending = slices.DeleteFunc(pending, func(def definition) bool {
			// Start-up code may set any variable.
			isReached := def.kind == token.VAR && own[startUp] || namesAny(def.node, own, qualifiers[def.file])
			if isReached {
				own.add(def)
			}
			return isReached
		})
	}
	return own
}

// mayMention spares most importers from being parsed.
func mayMention(pkg *packages.Package, imported map[string]nameSet) bool {
	var names []string
	for _, set := range imported {
		names = slices.AppendSeq(names, maps.Keys(set))
	}
	return len(names) > 0 && (slices.Contains(names, everything) || holdsAny(pkg, names))
}

// holdsAny reports whether a package's source has any of some texts.
func holdsAny(pkg *packages.Package, texts []string) bool {
	return slices.ContainsFunc(pkg.GoFiles, func(path string) bool {
		content, _ := os.ReadFile(path) // The go command has just read it.
		return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(content, []byte(text)) })
	})
}

// qualifiersIn returns the sets of a file's imports by the names that it knows them by.
func qualifiersIn(file *ast.File, pkg *packages.Package, imported map[string]nameSet) map[string]nameSet {
	qualifiers := map[string]nameSet{}
	for _, spec := range file.Imports {
		path := importPath(spec)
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

// namesAny reports whether a node names anything in its own package's set, or in an import's.
func namesAny(node ast.Node, own nameSet, qualifiers map[string]nameSet) (found bool) {
	ast.Inspect(node, func(inner ast.Node) bool {
		switch inner := inner.(type) {
		case *ast.Ident:
			found = found || own[inner.Name] || qualifiers["."].has(inner.Name)
		case *ast.SelectorExpr:
			qualifier, ok := inner.X.(*ast.Ident)
			found = found || ok && qualifiers[qualifier.Name].has(inner.Sel.Name) || namesAny(inner.X, own, qualifiers)
			return false
		}
		return !found
	})
	return found
}
