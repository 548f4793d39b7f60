package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
)

// declaration is what the syntax of one package-level name, or of a method, tells of it.
type declaration struct {
	// names are the functions, methods and package-level objects that it names, in order.
	names []types.Object
	// learnsWord says that a constant in it depends on the size of a word.
	learnsWord bool
	// isConstant says that a variable has no initialiser, or a constant one.
	isConstant bool
	// changes are the variables that an init function may change.
	changes []*types.Var
}

// declarationsOf returns those of a file. They are small, and outlast its syntax.
func (c *checker) declarationsOf(u *pending, f *sourceFile) map[types.Object]*declaration {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.declarations == nil {
		w := c.wholeOfLocked(u, f)
		f.declarations = map[types.Object]*declaration{}
		eachDeclared(w.syntax, func(name *ast.Ident, decl ast.Node) {
			f.declarations[w.info.Defs[name]] = readDeclaration(w.info, w.info.Defs[name], decl)
		})
	}
	return f.declarations
}

func readDeclaration(info *types.Info, of types.Object, decl ast.Node) *declaration {
	d, seen := &declaration{}, map[types.Object]bool{}
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.Ident:
			obj := info.Uses[node]
			fn, isFunc := obj.(*types.Func)
			if isFunc {
				obj = fn.Origin()
			}
			if obj != nil && obj.Pkg() != nil && (isFunc || obj.Parent() == obj.Pkg().Scope()) && !seen[obj] {
				d.names, seen[obj] = append(d.names, obj), true
			}
		case *ast.UnaryExpr:
			if tv := info.Types[node]; node.Op == token.XOR && tv.Value != nil && IsWord(tv.Type) && !strings.HasPrefix(tv.Value.String(), "-") {
				d.learnsWord = true
			}
		}
	}
	if spec, ok := decl.(*ast.ValueSpec); ok {
		d.isConstant = len(spec.Values) == 0 || info.Types[spec.Values[0]].Value != nil
	} else if isInit(of) {
		eachUse(decl, func(name *ast.Ident, assigned bool) {
			if v, ok := info.Uses[name].(*types.Var); ok && seen[v] && (assigned || !isPlain(v.Type())) {
				d.changes = append(d.changes, v)
			}
		})
	}
	return d
}

// source is a package, with what the files that this build leaves out would do to it.
type source struct {
	*pending
	// inits holds its init functions.
	inits []types.Object
	// declaredElsewhere holds the names, as Func or Type.Method, that a file left out declares.
	declaredElsewhere map[string]bool
	// namedIn and assignedIn give a file left out that uses a name, and one that assigns to it.
	namedIn, assignedIn map[string]string
}

// sourceOf returns nil for a package that is standard, or has no source.
func (b *variant) sourceOf(pkg *types.Package) *source {
	u := b.pending[pkg.Path()]
	if u == nil || !u.fromSource || u.meta.Module == nil {
		return nil
	}
	if b.sources[u] != nil {
		return b.sources[u]
	}
	s := &source{
		pending: u, inits: u.inits(),
		declaredElsewhere: map[string]bool{}, namedIn: map[string]string{}, assignedIn: map[string]string{},
	}
	for _, path := range u.meta.IgnoredFiles {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			continue
		}
		// A file that cannot be read or parsed is in no build.
		content, _ := b.overlay.ReadFile(path)
		if file, err := parser.ParseFile(token.NewFileSet(), path, string(content), parser.SkipObjectResolution); err == nil && file.Name.Name == pkg.Name() {
			s.readLeftOut(filepath.Base(path), file)
		}
	}
	b.sources[u] = s
	return s
}

// declarationOf returns nil for what none of a package's own files declares.
func (b *variant) declarationOf(s *source, obj types.Object) *declaration {
	if f := s.fileAt(obj.Pos()); f != nil {
		return b.declarationsOf(s.pending, f)[obj]
	}
	return nil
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
