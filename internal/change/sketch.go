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

// compareFiles returns the names whose declarations differ, and notes the unshared ones.
func (p *Plan) compareFiles(dir string, changed []string) taint {
	own := taint{}
	var prints, signatures [2]map[string]string
	var ordered, blanks [2][]string
	pieces := map[string]piece{}
	for side, overlay := range []program.Overlay{p.Overlay, nil} {
		prints[side], signatures[side] = map[string]string{}, map[string]string{}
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
