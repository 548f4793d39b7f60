package impact

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// compareFiles returns the names whose declarations differ, and notes the unshared ones.
func (p *Plan) compareFiles(dir string, changed []string) taint {
	own := taint{}
	var prints, signatures [2]map[string]string
	var ordered, blanks [2][]string
	pieces := map[string]piece{}
	// parts holds what each declaration is made of, so that one that has only grown can be told.
	var parts [2]map[string][]string
	for side, overlay := range []load.Overlay{p.Overlay, nil} {
		prints[side], signatures[side], parts[side] = map[string]string{}, map[string]string{}, map[string][]string{}
		for _, path := range changed {
			if file := parse(overlay, path); file != nil && file.broken {
				return taint{everything: true}
			} else if file != nil {
				blanks[side] = append(blanks[side], file.blankImports()...)
			}
			for _, s := range sketches(overlay, path) {
				if s.isOrdered() {
					ordered[side] = append(ordered[side], s.names...)
				}
				for _, name := range s.names {
					prints[side][name] += s.file.tokens(s.node, nil) + s.file.setting(s.node)
					parts[side][name] = append(parts[side][name], s.parts(name)...)
					pieces[name], signatures[side][name] = s.piece, outline(s.piece)
				}
			}
		}
	}
	for _, name := range reordered(ordered) {
		own.add(pieces[name])
	}
	for _, list := range blanks {
		slices.Sort(list)
	}
	p.newImports[dir], p.newInit[dir] = !slices.Equal(slices.Compact(blanks[Old]), slices.Compact(blanks[New])), prints[Old][startUp] != prints[New][startUp]
	for name, piece := range pieces {
		if prints[Old][name] != prints[New][name] {
			own.add(piece)
		}
		if key, old, now := (Key{dir, name}), parts[Old][name], parts[New][name]; !slices.Equal(old, now) {
			p.rewritten[key], p.respelt[key] = true, old != nil && now != nil
			p.redefined[key] = now != nil && piece.kind != token.FUNC && slices.ContainsFunc(old, func(part string) bool { return !slices.Contains(now, part) })
		}
		if signatures[Old][name] != signatures[New][name] {
			p.Unshared[dir] = append(p.Unshared[dir], name)
		}
	}
	return own
}

// parts returns the source of one of a piece's names: for a constant its own expression, even in a
// group, and for a struct each of its fields.
func (s sketch) parts(name string) (parts []string) {
	var counted *ast.ValueSpec
	index := 0
	for node := range ast.Preorder(s.node) {
		switch spec := node.(type) {
		case *ast.FuncDecl:
			return []string{s.file.tokens(s.node, nil)}
		case *ast.TypeSpec:
			if fields, ok := spec.Type.(*ast.StructType); ok && s.kind == token.TYPE {
				for _, field := range fields.Fields.List {
					parts = append(parts, s.file.tokens(field, nil))
				}
				return append(parts, "struct")
			}
		case *ast.ValueSpec:
			if s.kind != token.CONST {
				break
			}
			if spec.Values != nil {
				counted = spec
			}
			at := slices.IndexFunc(spec.Names, func(ident *ast.Ident) bool { return ident.Name == name })
			if index++; at < 0 || counted == nil || at >= len(counted.Values) {
				break
			}
			text := s.file.tokens(counted.Values[at], nil)
			if counted.Type != nil {
				text += s.file.tokens(counted.Type, nil)
			}
			if mentions(counted.Values[at], "iota") {
				text += strconv.Itoa(index)
			}
			return []string{text}
		}
	}
	return []string{s.file.tokens(s.node, nil)}
}

func sketches(overlay load.Overlay, path string) (all []sketch) {
	if file := parse(overlay, path); file != nil {
		for _, p := range piecesOf(file.syntax) {
			all = append(all, sketch{p, file})
		}
	}
	return all
}

// parse returns nil for a file that is absent.
func parse(overlay load.Overlay, path string) *source {
	content, err := overlay.ReadFile(path)
	if err != nil {
		return nil
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, path, content, parser.SkipObjectResolution|parser.ParseComments)
	return &source{fset: fset, syntax: syntax, path: path, content: content, broken: err != nil}
}

// outline writes what kind of thing is declared, and for a function the types of its
// parameters and results as they are spelt.
func outline(p piece) string {
	text := p.kind.String()
	decl, ok := p.node.(*ast.FuncDecl)
	if !ok {
		return text
	}
	for _, list := range []*ast.FieldList{decl.Type.Params, decl.Type.Results} {
		for i := 0; list != nil && i < len(list.List); i++ {
			text += strings.Repeat(types.ExprString(list.List[i].Type)+",", max(len(list.List[i].Names), 1))
		}
		text += ";"
	}
	return text
}

// DeclaredIn lists what one of the Removed packages declared. It has no objects.
func (p *Plan) DeclaredIn(pkg *packages.Package) (all []Declared) {
	for _, path := range pkg.GoFiles {
		for _, s := range sketches(p.Overlay, path) {
			for _, name := range s.names {
				if name != startUp && !isBlank(name) {
					all = append(all, Declared{
						Key: Key{pkg.Dir, name}, Kind: [2]token.Token{s.kind}, Position: [2]token.Position{s.position(name)},
						File: [2]*load.File{{Path: path, Syntax: s.file.syntax, Chosen: true}},
					})
				}
			}
		}
	}
	return all
}
