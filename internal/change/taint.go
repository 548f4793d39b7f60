package change

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/program"
)

// taint is the set of a package's names that a change may reach. A method stands under the
// name of its type, since whoever has a value may call it through an interface.
type taint map[string]bool

// everything, in a taint, stands for all names.
const everything = "*"

func (t taint) inherit(from taint) {
	for name := range from {
		if name == everything || ast.IsExported(name) {
			t[name] = true
		}
	}
}

// sketch is a declaration, as far as it can be known without types.
type sketch struct {
	piece
	file *source
}

// spread returns the taint of a package, given its changed files and the taint of its imports.
func (p *Plan) spread(pkg *packages.Package, changed []string, inherited taint) taint {
	if len(changed)+len(inherited) == 0 {
		return nil
	}
	own := p.compareFiles(pkg.Dir, changed)
	if inherited[everything] || own[everything] {
		return taint{everything: true}
	}
	var pending []sketch
	for _, path := range pkg.GoFiles {
		pending = append(pending, sketches(nil, path)...)
	}
	isTainted := func(s sketch) bool {
		for node := range ast.Preorder(s.node) {
			if name, ok := node.(*ast.Ident); ok && (own[name.Name] || inherited[name.Name]) {
				return true
			}
		}
		// Start-up code may set any variable.
		return s.kind == token.VAR && own[startUp]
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

func (t taint) add(p piece) {
	for _, name := range p.names {
		owner, _, _ := strings.Cut(name, ".")
		t[owner] = true
	}
	if p.runsAtStart() {
		t[startUp] = true
	}
}

// compareFiles returns the names whose declarations differ, and notes the unshared ones.
func (p *Plan) compareFiles(dir string, changed []string) taint {
	own := taint{}
	var prints, signatures [2]map[string]string
	pieces := map[string]piece{}
	for side, overlay := range []program.Overlay{p.Overlay, nil} {
		prints[side], signatures[side] = map[string]string{}, map[string]string{}
		for _, path := range changed {
			if file := parse(overlay, path); file != nil && file.broken {
				return taint{everything: true}
			}
			for _, s := range sketches(overlay, path) {
				for _, name := range s.names {
					prints[side][name] += s.file.tokens(s.node, nil) + s.file.setting(s.node)
					pieces[name], signatures[side][name] = s.piece, outline(s.piece)
				}
			}
		}
	}
	for name, piece := range pieces {
		if prints[Old][name] != prints[New][name] {
			own.add(piece)
		}
		if signatures[Old][name] != signatures[New][name] {
			p.Unshared[dir] = append(p.Unshared[dir], name)
		}
	}
	return own
}

func sketches(overlay program.Overlay, path string) (all []sketch) {
	if file := parse(overlay, path); file != nil {
		for _, p := range piecesOf(file.syntax) {
			all = append(all, sketch{p, file})
		}
	}
	return all
}

// parse returns nil for a file that is absent.
func parse(overlay program.Overlay, path string) *source {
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

// Function is one that a removed package had.
type Function struct {
	Name     string
	Position token.Position
}

// FunctionsOf lists the functions of one of the Removed packages.
func (p *Plan) FunctionsOf(pkg *packages.Package) (funcs []Function) {
	for _, path := range pkg.GoFiles {
		for _, s := range sketches(p.Overlay, path) {
			if decl, ok := s.node.(*ast.FuncDecl); ok && s.names[0] != startUp && !ast.IsGenerated(s.file.syntax) {
				funcs = append(funcs, Function{s.names[0], s.file.fset.PositionFor(decl.Name.Pos(), false)})
			}
		}
	}
	return funcs
}
