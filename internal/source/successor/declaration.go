package successor

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// declaration is a function, or a type with its methods.
type declaration struct {
	name, file string
	folder     *folder
	isType     bool
	funcs      []*ast.FuncDecl
	// parts returns the expressions in the functions that a row could be named after.
	parts func() []part
}

// part is an operation, a call or a literal, with the spelling of what is compared. For a call,
// x is the function.
type part struct {
	op         token.Token
	text, x, y string
	// limit is y as it is written, if that is a name.
	limit string
}

// partOf returns a part whose op is token.ILLEGAL for any other expression.
func partOf(expr ast.Expr) part {
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		p := part{op: e.Op, x: spelling(e.X), y: spelling(e.Y)}
		if name, ok := e.Y.(*ast.Ident); ok {
			p.limit = name.Name
		}
		return p
	case *ast.CallExpr:
		return part{op: token.LPAREN, text: spelling(e), x: spelling(e.Fun)}
	case *ast.BasicLit:
		return part{op: e.Kind, text: e.Value}
	}
	return part{}
}

// spelling leaves out what owns a name, since a parameter may have become a field.
func spelling(expr ast.Expr) string {
	if selector, ok := ast.Unparen(expr).(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	return strings.ToLower(types.ExprString(ast.Unparen(expr)))
}

// bordersIn leaves out the conditions that say nothing of a function.
func bordersIn(texts []string) (borders []part) {
	for _, text := range texts {
		expr, _ := parser.ParseExpr(strings.NewReplacer(" /= ", " / ", " %= ", " % ").Replace(text))
		if border := partOf(expr); border.op != token.ILLEGAL && text != "err != nil" {
			borders = append(borders, border)
		}
	}
	return borders
}

func (f *folder) declare() (all []*declaration) {
	add := func(d *declaration) {
		d.folder, d.parts = f, sync.OnceValue(d.findParts)
		all = append(all, d)
	}
	methods := map[string][]*ast.FuncDecl{}
	for _, path := range f.sources {
		// Loading reports a file that does not parse.
		file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		for i := 0; file != nil && i < len(file.Decls); i++ {
			switch decl := file.Decls[i].(type) {
			case *ast.FuncDecl:
				name := load.DeclaredName(decl)
				if add(&declaration{name: name, file: path, funcs: []*ast.FuncDecl{decl}}); decl.Recv != nil {
					methods[receiverOf(name)] = append(methods[receiverOf(name)], decl)
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					// An alias leaves its methods to the type that it stands for.
					if spec, ok := spec.(*ast.TypeSpec); ok && !spec.Assign.IsValid() {
						add(&declaration{name: spec.Name.Name, file: path, isType: true})
					}
				}
			}
		}
	}
	for _, d := range all {
		if d.isType {
			d.funcs = methods[d.name]
		}
	}
	return all
}

// receiverOf returns the type in Type.Method, or "".
func receiverOf(name string) string { return name[:max(0, strings.IndexByte(name, '.'))] }

// lastOf returns a name without its receiver.
func lastOf(name string) string { return name[strings.IndexByte(name, '.')+1:] }

func (d *declaration) findParts() (parts []part) {
	for _, fn := range d.funcs {
		for node := range ast.Preorder(fn) {
			switch node := node.(type) {
			case *ast.BinaryExpr, *ast.CallExpr, *ast.BasicLit:
				parts = append(parts, partOf(node.(ast.Expr)))
			case *ast.AssignStmt:
				if node.Tok == token.QUO_ASSIGN || node.Tok == token.REM_ASSIGN {
					parts = append(parts, partOf(&ast.BinaryExpr{X: node.Lhs[0], Op: node.Tok - token.ADD_ASSIGN + token.ADD, Y: node.Rhs[0]}))
				}
			case *ast.SwitchStmt:
				for _, clause := range node.Body.List {
					for i, values := 0, clause.(*ast.CaseClause).List; node.Tag != nil && i < len(values); i++ {
						parts = append(parts, partOf(&ast.BinaryExpr{X: node.Tag, Op: token.EQL, Y: values[i]}))
					}
				}
			}
		}
	}
	return parts
}

// fields returns the names and the types in some lists of parameters.
func fields(lists ...*ast.FieldList) (names, typs []string) {
	for _, list := range slices.DeleteFunc(lists, func(list *ast.FieldList) bool { return list == nil }) {
		for _, field := range list.List {
			typ := strings.Replace(types.ExprString(field.Type), "...", "[]", 1)
			typs = append(typs, slices.Repeat([]string{typ}, max(1, len(field.Names)))...)
			for _, name := range field.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names, typs
}
