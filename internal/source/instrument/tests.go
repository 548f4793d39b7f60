package instrument

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
)

// RewrittenTests is a package and its tests, rewritten with package mapped as their recorder.
type RewrittenTests struct {
	// Files holds the new content of each file that changed, by its name.
	Files map[string][]byte
	// Tests names the tests, examples and fuzz targets. The first has number 1.
	Tests []string
	// Traced gives the first site of each function whose paths are followed.
	Traced map[string]border.ID
	// Loops are listed by number.
	Loops []Exit
	// Funcs are listed by number too. It is nil if they do not say when they run.
	Funcs []Func
}

// RewriteTests is [Index.Rewrite] for a run of the package's own tests, whose files are
// given by name. Each test says when it runs, and its loops tick too. A test
// file that does not parse is left for the compiler to refuse.
func (x *Index) RewriteTests(root string, testFiles map[string][]byte) *RewrittenTests {
	rt := &RewrittenTests{Files: map[string][]byte{}, Traced: map[string]border.ID{}}
	var tests []*file
	fset := token.NewFileSet()
	for name, content := range testFiles {
		if syntax, err := parser.ParseFile(fset, name, content, parser.SkipObjectResolution); err == nil {
			tests = append(tests, &file{syntax: syntax, tokens: fset.File(syntax.Package), content: content})
		}
	}
	if sortFiles(tests); !countsAllocations(tests) {
		rt.Funcs = []Func{}
	}
	prefix, traced := freeName("fencepostProbe", slices.Concat(x.files, tests)), map[*located]bool{}
	for _, f := range x.files {
		r := &rewriter{file: f, first: x.First, prefix: prefix, allocationFree: true}
		r.at = func(site *located) string {
			if traced[site] {
				return r.code("$Run.Site{Key: %d, Path: &$Path}", r.key(site))
			}
			return r.code("$Run.Site{Key: %d}", r.key(site))
		}
		f.inspect(f.syntax, func(n ast.Node, stack []ast.Node) {
			if fn, ok := n.(*ast.FuncDecl); ok && fn.Body != nil {
				rt.numberFunc(r, fn)
				rt.trace(r, fn, traced)
			}
			rt.numberLoop(r, n, stack)
			r.bypass(n)
			r.visit(n, stack)
		})
		r.finish(root+"/mapped", rt.Files)
	}
	for _, f := range tests {
		r := &rewriter{file: f, first: x.First, prefix: prefix}
		ast.PreorderStack(f.syntax, nil, func(n ast.Node, stack []ast.Node) bool {
			if fn, ok := n.(*ast.FuncDecl); ok {
				rt.numberFunc(r, fn)
				rt.announce(r, fn)
			}
			rt.numberLoop(r, n, stack)
			return true
		})
		r.finish(root+"/mapped", rt.Files)
	}
	return rt
}

// trace gives a function without loops a variable that follows its path, and marks the sites that extend it.
func (rt *RewrittenTests) trace(r *rewriter, fn *ast.FuncDecl, traced map[*located]bool) {
	var own []*located
	loops := false
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		branch, _ := n.(*ast.BranchStmt)
		loops = loops || isLoop(n) || branch != nil && branch.Tok == token.GOTO
		for _, site := range r.sites[n] {
			if site.Form.Decides() {
				own = append(own, site)
			}
		}
		_, isFunc := n.(*ast.FuncLit)
		return !isFunc
	})
	name := declName(fn)
	// Several functions can be named init.
	if loops || len(own) == 0 || name == "init" {
		return
	}
	rt.Traced[name] = own[0].ID
	for _, site := range own {
		traced[site] = true
	}
	r.insert(fn.Body.Lbrace+1, r.code("$Path := $Run.Enter(%d);", r.key(own[0])))
	if arguments := r.plainArguments(fn); len(arguments) > 0 {
		r.insert(fn.Body.Lbrace+1, r.code("$Run.Note(%d, %s);", r.key(own[0]), strings.Join(arguments, ",")))
	}
}

// plainArguments returns a function's parameters as floats, if they are few, and all numbers
// or booleans.
func (r *rewriter) plainArguments(fn *ast.FuncDecl) (arguments []string) {
	if fn.Recv != nil || fn.Type.Params.NumFields() > mapped.MaxArguments {
		return nil
	}
	for _, field := range fn.Type.Params.List {
		var basic *types.Basic
		if t := r.info.TypeOf(field.Type); t != nil {
			basic, _ = t.Underlying().(*types.Basic)
		}
		if basic == nil || basic.Info()&(types.IsInteger|types.IsFloat|types.IsBoolean) == 0 || len(field.Names) == 0 {
			return nil
		}
		for _, name := range field.Names {
			switch {
			case name.Name == "_":
				arguments = append(arguments, "0")
			case basic.Info()&types.IsBoolean != 0:
				arguments = append(arguments, r.code("$Run.Truth($.Bool(%s))", name.Name))
			default:
				arguments = append(arguments, r.code("$.Float64(%s)", name.Name))
			}
		}
	}
	return arguments
}

// bypass repeats a decision as it was written, for runs that do not watch it.
// That is left undone where the copy would hide a site or move a line.
func (r *rewriter) bypass(e ast.Node) {
	sites := r.sites[e]
	if len(sites) != 1 || sites[0].Form != border.Comparison && sites[0].Form != border.Condition || strings.Contains(r.source(e), "\n") {
		return
	}
	for n := range ast.Preorder(e) {
		if _, isFunc := n.(*ast.FuncLit); isFunc || n != e && r.sites[n] != nil {
			return
		}
	}
	r.wrap(e, r.code("($Run.Watched[%[1]d] == 0 && (%[2]s) || $Run.Watched[%[1]d] != 0 &&", uint16(r.key(sites[0])), r.source(e)), ")")
}

// announce makes what may be a test say that it runs.
func (rt *RewrittenTests) announce(r *rewriter, fn *ast.FuncDecl) {
	if fn.Recv != nil || fn.Body == nil {
		return
	}
	name, params := fn.Name.Name, fn.Type.Params.List
	switch {
	case strings.HasPrefix(name, "Example") && len(params) == 0 && fn.Type.Results == nil:
		r.insert(fn.Body.Lbrace+1, r.code("defer $Run.Begin(%d)();", rt.number(name)))
	case strings.HasPrefix(name, "Test") && takesOnly(params, "T"), strings.HasPrefix(name, "Fuzz") && takesOnly(params, "F"):
		t := r.code("$T")
		switch names := params[0].Names; {
		case len(names) == 0:
			r.insert(params[0].Pos(), t+" ")
		case names[0].Name == "_":
			r.replace(names[0].Pos(), names[0].End(), t)
		default:
			t = names[0].Name
		}
		r.insert(fn.Body.Lbrace+1, r.code("$Run.Test(%d, %q, %s);", rt.number(name), name, t))
	}
}

// number is the same for tests of one name, since go test cannot run them apart.
func (rt *RewrittenTests) number(test string) int {
	if !slices.Contains(rt.Tests, test) {
		rt.Tests = append(rt.Tests, test)
	}
	return slices.Index(rt.Tests, test) + 1
}

// takesOnly reports whether the one parameter points to a type of that name,
// which is all that the go command asks of a test.
func takesOnly(params []*ast.Field, typeName string) bool {
	if len(params) != 1 || len(params[0].Names) > 1 {
		return false
	}
	pointer, ok := params[0].Type.(*ast.StarExpr)
	if !ok {
		return false
	}
	target := pointer.X
	if qualified, ok := target.(*ast.SelectorExpr); ok {
		target = qualified.Sel
	}
	name, ok := target.(*ast.Ident)
	return ok && name.Name == typeName
}
