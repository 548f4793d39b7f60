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
