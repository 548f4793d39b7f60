package impact

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Isolate returns the overlay of the version that has one hunk and no other. The new
// declarations that the hunk mentions come with it, and its file's imports are made to fit.
func (c *Change) Isolate(h *Hunk) (load.Overlay, error) {
	path := h.Spans[Old].File
	content, err := c.plan.Overlay.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines := slices.Replace(strings.Split(string(content), "\n"), h.Spans[Old].First-1, h.Spans[Old].Last, h.Text[New]...)
	edited, err := c.withImports(h.Key.Dir, path, []byte(strings.Join(append(lines, c.additions(h)...), "\n")))
	overlay := maps.Clone(c.plan.Overlay)
	overlay[path] = edited
	return overlay, err
}

var word = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// additions returns the source of the package's new declarations that a hunk needs.
func (c *Change) additions(h *Hunk) (sources []string) {
	keys := sortedKeys(c.edited)
	taken := map[ast.Node]bool{}
	for words := word.FindAllString(strings.Join(h.Text[New], "\n"), -1); len(words) > 0; words = words[1:] {
		for _, key := range keys {
			if key.Dir != h.Key.Dir || c.versions[Old].decls[key] != nil || !slices.Contains(strings.Split(key.Name, "."), words[0]) || key.Name == startUp {
				continue
			}
			def := c.versions[New].decls[key].defs[0]
			if owner, method := key.owner(); taken[def.node] || method != "" && owner.Name == words[0] && c.versions[Old].decls[owner] != nil {
				continue
			}
			text := string(def.file.text(def.node))
			if _, isSpec := def.node.(ast.Spec); isSpec {
				text = def.kind.String() + " " + text
			}
			taken[def.node], sources, words = true, append(sources, text), append(words, word.FindAllString(text, -1)...)
		}
	}
	return sources
}

// withImports gives a file the imports that it uses, from those of its package in either
// version. No line moves.
func (c *Change) withImports(dir, path string, content []byte) ([]byte, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, path, content, 0)
	if err != nil {
		return nil, err
	}
	file, known := fset.File(syntax.FileStart), c.importsOf(dir, path)
	var imports []byte
	for _, spec := range syntax.Imports {
		if spec.Name != nil && (spec.Name.Name == "_" || spec.Name.Name == ".") {
			imports = fmt.Appendf(imports, "; import %s %s", spec.Name.Name, spec.Path.Value)
		}
	}
	for node := range ast.Preorder(syntax) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			// The parser resolves every local name, which is all that could hide an import.
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil && known[name.Name] != "" {
				imports = fmt.Appendf(imports, "; import %s %s", name.Name, known[name.Name])
				delete(known, name.Name)
			}
		}
	}
	for _, decl := range syntax.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			for at := file.Offset(group.Pos()); at < file.Offset(group.End()); at++ {
				if content[at] != '\n' {
					content[at] = ' '
				}
			}
		}
	}
	return slices.Insert(content, file.Offset(syntax.Name.End()), imports...), nil
}

// importsOf returns quoted import paths by name. Those of one file, as it was, win.
func (c *Change) importsOf(dir, path string) map[string]string {
	known := map[string]string{}
	for side, g := range slices.Backward(c.versions[:]) {
		for _, pkg := range g.packages {
			for i := 0; pkg.Dir == dir && !pkg.Cgo && i < len(pkg.Files); i++ {
				for _, spec := range pkg.Files[i].Syntax.Imports {
					if name := pkg.Info.PkgNameOf(spec); name != nil && (known[name.Name()] == "" || Side(side) == Old && pkg.Files[i].Path == path) {
						known[name.Name()] = spec.Path.Value
					}
				}
			}
		}
	}
	return known
}

// Applied returns the hunk as it lies between the old version and the one that has it alone.
func (h *Hunk) Applied() *Hunk {
	applied, old := *h, h.Spans[Old]
	applied.Spans[New] = Span{old.File, old.First, old.First + len(h.Text[New]) - 1}
	move := func(s Span) Span {
		if s.File != old.File {
			return s
		}
		if grown := len(h.Text[New]) - len(h.Text[Old]); s.First > old.Last {
			s.First, s.Last = s.First+grown, s.Last+grown
		} else if s.Last >= old.Last {
			s.Last += grown
		}
		return s
	}
	applied.Around[New], applied.Effect[New] = move(h.Around[Old]), []Span{applied.Spans[New]}
	for i := 0; h.Around == [2]Span{} && i < len(h.Effect[Old]); i++ {
		applied.Effect[New] = append(applied.Effect[New], move(h.Effect[Old][i]))
	}
	return &applied
}
