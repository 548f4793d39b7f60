package seeds

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

const (
	// maxSteps bounds the expressions that are evaluated for one declaration, and maxRows the
	// rows of one table that its loop is followed for.
	maxSteps, maxRows = 40_000, 120
	// maxDepth bounds the helpers that are open at once.
	maxDepth = 3
)

// isGenerated reports whether fencepost wrote a test, which the user may since have taken over.
func isGenerated(test *ast.FuncDecl) bool {
	return strings.HasPrefix(test.Name.Name, "TestFencepost") || strings.HasPrefix(test.Name.Name, "TestBorders")
}

// lifter follows the statements of a package once, in order, and notes each call that it meets. It
// takes every branch, and forgets what a block assigned when the block ends.
type lifter struct {
	Source
	*Corpus
	// sequence holds the calls so far of the declaration being followed.
	sequence []Step
	// declared holds the names of the package's functions and methods.
	declared map[string]bool
	// imports gives paths by name, and self holds the names that tests give the package itself.
	imports map[string]string
	self    map[string]bool
	// globals are the package's variables and types, and all that its tests declare.
	globals map[string]*global
	// closures gives the scope in which each function literal was last met.
	closures     map[*ast.FuncLit]*scope
	steps, depth int
	// returned is the first result of the latest return statement.
	returned ast.Expr
}

// global is a package-level name, which is evaluated when it is first used.
type global struct {
	expr      ast.Expr
	evaluated bool
}

// scope is the latest of a chain of local names.
type scope struct {
	name  string
	expr  ast.Expr
	outer *scope
}

func (s *scope) with(name ast.Expr, expr ast.Expr) *scope {
	if ident, ok := name.(*ast.Ident); ok {
		return &scope{ident.Name, expr, s}
	}
	return s
}

func (s *scope) lookUp(name string) (expr ast.Expr, ok bool) {
	for ; s != nil; s = s.outer {
		if s.name == name {
			return s.expr, true
		}
	}
	return nil, false
}

// Lift finds the calls in a package.
func Lift(source Source) *Corpus {
	l := &lifter{
		Source: source, Corpus: &Corpus{calls: map[string][]call{}, uses: map[ast.Expr][]*ast.CallExpr{}},
		declared: map[string]bool{}, imports: map[string]string{},
		self: map[string]bool{}, globals: map[string]*global{}, closures: map[*ast.FuncLit]*scope{},
	}
	for _, file := range source.Files {
		l.declare(file, false)
	}
	for _, file := range source.Tests {
		l.declare(file, true)
	}
	for _, file := range slices.Concat(source.Tests, source.Files) {
		for spec := range variables(file) {
			l.steps = 0
			l.global(spec.Names[0])
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && !isGenerated(fn) {
				l.steps, l.sequence = 0, nil
				l.block(fn.Body.List, bind(bind(nil, fn.Recv, nil), fn.Type.Params, nil))
				l.sequences = append(l.sequences, l.sequence)
			}
		}
	}
	l.parser = literal.NewParser(source.Fset, source.Types, l.imports)
	l.parser.MaxCount = maxSize
	return l.Corpus
}

func (l *lifter) declare(file *ast.File, isTest bool) {
	for _, spec := range file.Imports {
		l.declareImport(spec)
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if !isTest {
				l.declared[decl.Name.Name] = true
			} else if decl.Recv == nil && decl.Body != nil {
				l.globals[decl.Name.Name] = &global{&ast.FuncLit{Type: decl.Type, Body: decl.Body}, true}
			}
		case *ast.GenDecl:
			// The package's constants keep their names, by which the parser knows their types.
			if isTest || decl.Tok != token.CONST {
				eachDeclared(decl, func(name string, expr ast.Expr) { l.globals[name] = &global{expr: expr} })
			}
		}
	}
}

func (l *lifter) declareImport(spec *ast.ImportSpec) {
	imported, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
	name := path.Base(imported)
	for _, known := range append(slices.Clip(l.Types.Imports()), l.Types) {
		if known.Path() == imported {
			name = known.Name()
		}
	}
	if spec.Name != nil {
		name = spec.Name.Name
	}
	if imported == l.Types.Path() {
		l.self[name] = true
	} else if l.imports[name] == "" {
		l.imports[name] = imported
	}
}

// eachDeclared visits the constants, variables and types of a declaration. A type goes by typeKey.
func eachDeclared(decl *ast.GenDecl, visit func(name string, expr ast.Expr)) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			visit(typeKey(spec.Name), spec.Type)
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				if i < len(spec.Values) {
					visit(name.Name, spec.Values[i])
				} else {
					visit(name.Name, unknown)
				}
			}
		}
	}
}

// typeKey keeps a type's name apart from those of values, since it is not to be replaced.
func typeKey(name *ast.Ident) string { return "type " + name.Name }

// bind adds parameters to a scope. Those beyond the arguments are unknown.
func bind(s *scope, params *ast.FieldList, args []ast.Expr) *scope {
	if params == nil {
		return s
	}
	for _, field := range params.List {
		for _, name := range field.Names {
			if _, isVariadic := field.Type.(*ast.Ellipsis); len(args) == 0 {
				s = s.with(name, unknown)
			} else if isVariadic {
				s = s.with(name, &ast.CompositeLit{Elts: args})
			} else {
				s, args = s.with(name, args[0]), args[1:]
			}
		}
	}
	return s
}

func (l *lifter) block(list []ast.Stmt, s *scope) {
	for _, stmt := range list {
		s = l.statement(stmt, s)
	}
}

// statement follows one, and returns the scope of the next.
func (l *lifter) statement(stmt ast.Stmt, s *scope) *scope {
	if l.steps > maxSteps {
		return s
	}
	switch stmt := stmt.(type) {
	case nil:
	case *ast.AssignStmt:
		return l.assign(stmt, s)
	case *ast.DeclStmt:
		if decl, ok := stmt.Decl.(*ast.GenDecl); ok {
			eachDeclared(decl, func(name string, expr ast.Expr) { s = &scope{name, l.evaluate(expr, s), s} })
		}
	case *ast.RangeStmt:
		l.loop(stmt, s)
	case *ast.ReturnStmt:
		if results := l.evaluateAll(stmt.Results, s); len(results) > 0 {
			l.returned = results[0]
		}
	default:
		l.parts(stmt, s)
	}
	return s
}

// parts follows the statements and expressions right within one, which share a scope.
func (l *lifter) parts(stmt ast.Stmt, s *scope) {
	ast.Inspect(stmt, func(node ast.Node) bool {
		switch node := node.(type) {
		case ast.Stmt:
			if node == stmt {
				return true
			}
			s = l.statement(node, s)
		case ast.Expr:
			l.evaluate(node, s)
		}
		return false
	})
}

func (l *lifter) assign(stmt *ast.AssignStmt, s *scope) *scope {
	values := l.evaluateAll(stmt.Rhs, s)
	for i, target := range stmt.Lhs {
		// Of several results, the first stands for the call.
		assigned := unknown
		if i < len(values) && (stmt.Tok == token.DEFINE || stmt.Tok == token.ASSIGN) {
			assigned = values[i]
		}
		for {
			field, ok := target.(*ast.SelectorExpr)
			if !ok {
				break
			}
			target, assigned = field.X, withField(l.evaluate(field.X, s), field.Sel, assigned)
		}
		s = s.with(target, assigned)
	}
	return s
}

// loop follows the body once for each row of a table, or else once with nothing known.
func (l *lifter) loop(stmt *ast.RangeStmt, s *scope) {
	rows := []*ast.KeyValueExpr{{Key: unknown, Value: unknown}}
	if table := literal.Composite(l.evaluate(stmt.X, s)); table != nil && len(table.Elts) > 0 {
		rows = spread(entries(table), maxRows)
	}
	for _, row := range rows {
		l.block(stmt.Body.List, s.with(stmt.Key, row.Key).with(stmt.Value, row.Value))
	}
}

// call notes a call of one of the package's functions, and follows one of a test's helper.
func (l *lifter) call(expr *ast.CallExpr, s *scope) ast.Expr {
	fun, args := l.evaluate(expr.Fun, s), l.evaluateAll(expr.Args, s)
	result := &ast.CallExpr{Fun: fun, Args: args, Ellipsis: expr.Ellipsis}
	note := func(name *ast.Ident, receiver ast.Expr) {
		if callee, _ := l.Info.Uses[name].(*types.Func); l.declared[name.Name] {
			noted := call{callee, receiver, args, expr.Ellipsis.IsValid()}
			l.calls[name.Name], l.sequence = append(l.calls[name.Name], noted), append(l.sequence, Step{noted, name.Name, result})
		}
	}
	switch fun := fun.(type) {
	case *ast.Ident:
		note(fun, nil)
	case *ast.SelectorExpr:
		if qualifier, ok := fun.X.(*ast.Ident); !ok || l.imports[qualifier.Name] == "" {
			note(fun.Sel, fun.X)
			l.noteUse(fun, result)
		} else if imported := l.imports[qualifier.Name]; hostOf(imported) == hostOf(l.Types.Path()) {
			// Its neighbours make what the package's functions take.
			noted, name := call{args: args, spreads: expr.Ellipsis.IsValid()}, imported+"."+fun.Sel.Name
			l.calls[name], l.sequence = append(l.calls[name], noted), append(l.sequence, Step{noted, name, result})
		}
	case *ast.FuncLit:
		return l.enter(fun, l.closures[fun], args)
	}
	return result
}

// enter follows a function, and returns what its last return statement gives.
func (l *lifter) enter(fn *ast.FuncLit, s *scope, args []ast.Expr) ast.Expr {
	if l.depth >= maxDepth {
		return unknown
	}
	outer := l.returned
	defer func() { l.depth, l.returned = l.depth-1, outer }()
	l.depth, l.returned = l.depth+1, unknown
	l.block(fn.Body.List, bind(s, fn.Type.Params, args))
	return l.returned
}

func hostOf(importPath string) string {
	host, _, _ := strings.Cut(importPath, "/")
	return host
}

// qualifiedName is that by which a call from another package is noted.
func qualifiedName(fn *types.Func) string {
	if fn.Pkg() == nil {
		return ""
	}
	return fn.Pkg().Path() + "." + declaredName(fn)
}

// declaredName leaves out the type arguments of an instance.
func declaredName(fn *types.Func) string {
	name, _, _ := strings.Cut(fn.Name(), "[")
	return name
}
