package load

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// source is a package's syntax, with what the files that this build leaves out would do to it.
type source struct {
	pkg *types.Package
	// info is from namesIn.
	info    *types.Info
	files   []*ast.File
	leftOut []string

	// The rest is set by read.
	declarations map[types.Object]ast.Node
	// inits holds the init functions that may change each variable.
	inits map[*types.Var][]*ast.FuncDecl
	// declaredElsewhere holds the names, as Func or Type.Method, that a file left out declares.
	declaredElsewhere map[string]bool
	// namedIn and assignedIn give a file left out that uses a name, and one that assigns to it.
	namedIn, assignedIn map[string]string
}

// namesIn returns what the names in a package mean, and the constants that a build can change.
// The rest is far larger, and can go once the package has its SSA.
func namesIn(info *types.Info) *types.Info {
	names := &types.Info{Defs: info.Defs, Uses: info.Uses, Types: map[ast.Expr]types.TypeAndValue{}}
	for e, tv := range info.Types {
		if _, isUnary := e.(*ast.UnaryExpr); tv.Value != nil && (isUnary || tv.Value.Kind() == constant.String) {
			names.Types[e] = tv
		}
	}
	return names
}

func (s *source) read(b *variant) {
	if s.declarations != nil {
		return
	}
	s.declarations, s.inits = map[types.Object]ast.Node{}, map[*types.Var][]*ast.FuncDecl{}
	s.declaredElsewhere, s.namedIn, s.assignedIn = map[string]bool{}, map[string]string{}, map[string]string{}
	for _, file := range s.files {
		eachDeclared(file, func(name *ast.Ident, decl ast.Node) {
			s.declarations[s.info.Defs[name]] = decl
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && name.Name == "init" {
				s.readInit(fn)
			}
		})
	}
	for _, path := range s.leftOut {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			continue
		}
		// A file that cannot be read or parsed is in no build.
		content, _ := b.overlay.ReadFile(path)
		if file, err := parser.ParseFile(token.NewFileSet(), path, string(content), parser.SkipObjectResolution); err == nil && file.Name.Name == s.pkg.Name() {
			s.readLeftOut(filepath.Base(path), file)
		}
	}
}

func (s *source) readInit(init *ast.FuncDecl) {
	eachUse(init, func(name *ast.Ident, assigned bool) {
		if v, ok := s.info.Uses[name].(*types.Var); ok && (assigned || !isPlain(v.Type())) && !slices.Contains(s.inits[v], init) {
			s.inits[v] = append(s.inits[v], init)
		}
	})
}

func (s *source) readLeftOut(base string, file *ast.File) {
	eachDeclared(file, func(name *ast.Ident, decl ast.Node) {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv.NumFields() > 0 {
			s.declaredElsewhere[rootName(fn.Recv.List[0].Type).String()+"."+name.Name] = true
		} else {
			s.declaredElsewhere[name.Name] = true
		}
	})
	eachUse(file, func(name *ast.Ident, assigned bool) {
		if s.namedIn[name.Name] = base; assigned {
			s.assignedIn[name.Name] = base
		}
	})
}

// changedElsewhere returns a file left out that may change a variable, or "".
func (s *source) changedElsewhere(v *types.Var) string {
	switch {
	case s.declaredElsewhere[v.Name()]:
		return ""
	case isPlain(v.Type()):
		return s.assignedIn[v.Name()]
	}
	return s.namedIn[v.Name()]
}

// isLinkable reports whether -ldflags -X can set a variable: a string with no initialiser, or a constant one.
func (s *source) isLinkable(v *types.Var) bool {
	spec, ok := s.declarations[v].(*ast.ValueSpec)
	return ok && types.Identical(v.Type(), types.Typ[types.String]) && (len(spec.Values) == 0 || s.info.Types[spec.Values[0]].Value != nil)
}

// isPlain reports whether only an assignment can change a variable of a type.
func isPlain(t types.Type) bool {
	_, basic := t.Underlying().(*types.Basic)
	return basic || types.Identical(t, types.Universe.Lookup("error").Type())
}

// eachDeclared visits the names that a file declares, with the syntax that defines each.
func eachDeclared(file *ast.File, visit func(name *ast.Ident, decl ast.Node)) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			visit(decl.Name, decl)
		case *ast.GenDecl:
			// A constant with no value repeats the last.
			var valued *ast.ValueSpec
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					visit(spec.Name, spec)
				case *ast.ValueSpec:
					if valued == nil || decl.Tok != token.CONST || len(spec.Values) > 0 {
						valued = spec
					}
					for i, name := range spec.Names {
						own := &ast.ValueSpec{Names: []*ast.Ident{name}, Type: valued.Type, Values: valued.Values}
						if len(own.Values) == len(spec.Names) {
							own.Values = own.Values[i : i+1]
						}
						visit(name, own)
					}
				}
			}
		}
	}
}

// eachUse visits every name, and again each that is assigned to or has its address taken.
func eachUse(root ast.Node, visit func(name *ast.Ident, assigned bool)) {
	for node := range ast.Preorder(root) {
		var targets []ast.Expr
		switch node := node.(type) {
		case *ast.Ident:
			visit(node, false)
		case *ast.AssignStmt:
			if node.Tok != token.DEFINE {
				targets = node.Lhs
			}
		case *ast.IncDecStmt:
			targets = []ast.Expr{node.X}
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				targets = []ast.Expr{node.X}
			}
		}
		for _, target := range targets {
			if name := rootName(target); name != nil {
				visit(name, true)
			}
		}
	}
}

// rootName returns the first name in an expression, as x in *x[i].f, or nil.
func rootName(expr ast.Expr) *ast.Ident {
	for node := range ast.Preorder(expr) {
		if name, ok := node.(*ast.Ident); ok {
			return name
		}
	}
	return nil
}
