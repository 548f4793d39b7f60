package program

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/stdlib"
	"github.com/fencepost-go/fencepost/internal/story"
)

// StoryFile is the name of the file that holds a package's Players.
const StoryFile = "fencepost_players_test.go"

// typeDecl is the declaration of a package-level type.
type typeDecl struct {
	file *File
	spec *ast.TypeSpec
	doc  *ast.CommentGroup
	// invariants are its ensure directives, and checker the harness that tests them.
	invariants []Condition
	checker    string
	// instance is the type as stories hold it, if any does.
	instance *types.Named
}

func (pkg *Package) addTypes(file *File) {
	for _, decl := range file.Syntax.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok {
				declared := &typeDecl{file: file, spec: spec, doc: spec.Doc}
				if !group.Lparen.IsValid() {
					declared.doc = group.Doc
				}
				pkg.types = append(pkg.types, declared)
			}
		}
	}
}

func (pkg *Package) declOf(t *types.Named) *typeDecl {
	if at := slices.IndexFunc(pkg.types, func(d *typeDecl) bool { return pkg.Info.Defs[d.spec.Name] == t.Obj() }); at >= 0 {
		return pkg.types[at]
	}
	return nil
}

func (pkg *Package) funcOf(fn *types.Func) *Func {
	if at := slices.IndexFunc(pkg.Funcs, func(f *Func) bool { return f.Origin == fn.Origin() || f.Object == fn }); at >= 0 {
		return pkg.Funcs[at]
	}
	return nil
}

func (c *checker) newStage(u *unit, pkg *Package) *story.Stage {
	stage := &story.Stage{
		Home: pkg.Types, Sizes: u.meta.TypesSizes,
		Ready: func(t *types.Named) bool {
			decl := pkg.declOf(t)
			return decl != nil && strings.Contains(strings.Join(strings.Fields(decl.doc.Text()), " "), "zero value")
		},
		Follows: func(other *types.Package) bool {
			return !c.standard[other.Path()] || stdlib.Followed(other.Path()) && strings.HasPrefix(other.Path(), "container/")
		},
		Changed: pkg.changedFields(),
		Ignores: func(fn *types.Func) bool { return pkg.funcOf(fn) != nil && pkg.funcOf(fn).Ignored },
	}
	for _, fn := range pkg.Funcs {
		if fn.Object != nil && fn.Decl.Recv == nil {
			stage.Funcs = append(stage.Funcs, fn.Object)
		}
	}
	return stage
}

// changedFields returns the fields that methods assign to, take the address of, or call a
// pointer method on. A field that only leads to another one does not count.
func (pkg *Package) changedFields() map[*types.Var]bool {
	changed := map[*types.Var]bool{}
	var note func(e ast.Expr)
	note = func(e ast.Expr) {
		var whole ast.Expr
		switch e := ast.Unparen(e).(type) {
		case *ast.SelectorExpr:
			if field, ok := pkg.Info.Uses[e.Sel].(*types.Var); ok {
				changed[field.Origin()] = true
			}
			whole = e.X
		case *ast.IndexExpr:
			whole = e.X
		}
		if t := pkg.Info.TypeOf(whole); t != nil && !types.AssignableTo(types.Typ[types.UntypedNil], t) {
			note(whole)
		}
	}
	for _, fn := range pkg.Funcs {
		if fn.Decl.Recv == nil {
			continue
		}
		for node := range ast.Preorder(fn.Decl) {
			switch node := node.(type) {
			case *ast.AssignStmt:
				for _, target := range node.Lhs {
					note(target)
				}
			case *ast.IncDecStmt:
				note(node.X)
			case *ast.UnaryExpr:
				if node.Op == token.AND {
					note(node.X)
				}
			case *ast.SelectorExpr:
				method, ok := pkg.Info.Uses[node.Sel].(*types.Func)
				if ok && method.Signature().Recv() != nil && method.Pkg() != nil && method.Pkg().Path() != "sync" && isStruct(pkg.Info.TypeOf(node.X)) {
					note(node.X)
				}
			}
		}
	}
	return changed
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

// findStories lists the types and functions that are tested through sequences of calls.
func (c *checker) findStories(u *unit, pkg *Package) {
	stage, members := c.newStage(u, pkg), map[*Func]bool{}
	// Types that functions make go first, and take in those that only they hand out.
	for _, made := range []bool{true, false} {
		for _, decl := range pkg.types {
			if t := pkg.instanceOf(decl); decl.instance == nil && stage.HasState(t) && stage.HasMaker(t) == made {
				pkg.addTypeStory(stage, decl, t, members)
			}
		}
	}
	for _, fn := range pkg.Funcs {
		if fn.Object == nil || fn.Ignored || members[fn] {
			continue
		}
		if cast := stage.ForFunc(fn.Object, returnsClosure(fn)); cast != nil {
			pkg.Stories = append(pkg.Stories, &Func{Name: fn.Name, File: fn.File, Decl: fn.Decl, Cast: cast, Members: []*Func{fn}})
		}
	}
}

// instanceOf returns a declared type, or the instance that its functions were given.
func (pkg *Package) instanceOf(decl *typeDecl) *types.Named {
	declared, _ := pkg.Info.Defs[decl.spec.Name].(*types.TypeName)
	if declared == nil || declared.IsAlias() {
		return nil
	}
	named, _ := declared.Type().(*types.Named)
	if named == nil || named.TypeParams().Len() == 0 {
		return named
	}
	var instance *types.Named
	for _, fn := range pkg.Funcs {
		if fn.Object == nil {
			continue
		}
		sig := fn.Object.Signature()
		if sig.Recv() == nil && sig.Results().Len() > 0 {
			if made := story.NamedOf(sig.Results().At(0).Type()); made != nil && made.Origin() == named {
				return made
			}
		} else if sig.Recv() != nil && instance == nil && story.NamedOf(sig.Recv().Type()).Origin() == named {
			instance = story.NamedOf(sig.Recv().Type())
		}
	}
	return instance
}

func (pkg *Package) addTypeStory(stage *story.Stage, decl *typeDecl, t *types.Named, taken map[*Func]bool) {
	cast := stage.ForType(t)
	if cast == nil {
		return
	}
	told := &Func{Name: t.Obj().Name(), File: decl.file, Decl: &ast.FuncDecl{Name: decl.spec.Name, Type: &ast.FuncType{}}, Cast: cast}
	var own []*types.TypeName
	for _, held := range cast.Holds() {
		if d := pkg.declOf(held); d != nil && d.instance == nil && (d == decl || !stage.HasState(held) || !stage.HasMaker(held)) {
			d.instance, own = held, append(own, held.Obj())
		}
	}
	for _, fn := range pkg.Funcs {
		var of *types.Named
		if sig := fn.Origin.Signature(); sig.Recv() != nil {
			of = story.NamedOf(sig.Recv().Type())
		} else if slices.Contains(cast.Calls(), fn.Object) {
			of = story.NamedOf(sig.Results().At(0).Type())
		}
		if of != nil && slices.Contains(own, of.Obj()) && !fn.Ignored && !taken[fn] {
			told.Members, taken[fn] = append(told.Members, fn), true
		}
	}
	pkg.Stories = append(pkg.Stories, told)
}

// returnsClosure reports whether a function's first result is a function that it makes,
// other than a sequence.
func returnsClosure(fn *Func) bool {
	results := fn.Object.Signature().Results()
	if results.Len() == 0 {
		return false
	}
	t := results.At(0).Type()
	if named := story.NamedOf(t); named != nil && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "iter" {
		return false
	}
	_, isFunc := t.Underlying().(*types.Signature)
	return isFunc && slices.ContainsFunc(slices.Collect(ast.Preorder(fn.Decl)), func(n ast.Node) bool {
		_, ok := n.(*ast.FuncLit)
		return ok
	})
}

// addPlayers writes and type-checks the functions that play a package's stories. If
// they do not compile, as where it hides a predeclared name, it has no stories.
func (c *checker) addPlayers(u *unit, pkg *Package, prefix string) {
	if len(pkg.Stories) == 0 {
		return
	}
	imported := map[string]*types.Package{}
	names := map[string]string{}
	player := story.Player{Common: prefix, Qualify: func(other *types.Package) string {
		if other == pkg.Types {
			return ""
		}
		if names[other.Path()] == "" {
			imported[other.Path()], names[other.Path()] = other, prefix+"Import"+strconv.Itoa(len(names))
		}
		return names[other.Path()]
	}}
	body := story.Helpers(prefix)
	for i, told := range pkg.Stories {
		told.harness = prefix + "Story" + strconv.Itoa(i)
		player.Prefix = told.harness
		body += told.Cast.Types(player)
		for _, variant := range []string{assuming, ensuring} {
			player.Via, player.Invariant = pkg.directivesIn(variant)
			body += told.Cast.Play(player, told.harness+variant)
		}
		if viewer := player; told.IsType() {
			viewer.Via, viewer.Invariant = pkg.directivesIn(assuming)
			viewer.Shows = true
			body += told.Cast.Play(viewer, told.harness+viewing)
		}
	}
	source := "package " + pkg.Name + "\n"
	for _, path := range slices.Sorted(maps.Keys(names)) {
		source += fmt.Sprintf("import %s %q\n", names[path], path)
	}
	source += body
	syntax, err := parser.ParseFile(c.fset, StoryFile, source, parser.SkipObjectResolution)
	if err == nil {
		u.config.Error = nil
		u.config.Importer = importer(func(path string) (*types.Package, error) { return imported[path], nil })
		err = u.checker.Files([]*ast.File{syntax})
	}
	if err != nil {
		pkg.Stories, pkg.NoStories = nil, err
		return
	}
	pkg.Players, u.harnesses = source, append(u.harnesses, syntax)
	for _, told := range pkg.Stories {
		told.Origin = pkg.Types.Scope().Lookup(told.harness + assuming).(*types.Func)
		told.Object = told.Origin
	}
}

// viewing ends the name of the player that also returns the state that it reached.
const viewing = "Viewing"

// IsType reports whether one of a package's Stories is about a type, and not a function.
func (fn *Func) IsType() bool { return fn.Cast != nil && fn.Decl.Body == nil }

// Viewer returns a type's player with a further result: the value that it leaves.
func (pkg *Package) Viewer(told *Func) *ssa.Function { return pkg.SSA.Func(told.harness + viewing) }

// directivesIn says which harnesses one variant of a player goes through.
func (pkg *Package) directivesIn(variant string) (via func(*types.Func) string, invariant func(*types.Named) string) {
	via = func(called *types.Func) string {
		fn := pkg.funcOf(called)
		if fn == nil || len(fn.Assumes)+len(fn.Ensures) == 0 || fn.Object == nil || !types.Identical(fn.Object.Signature().Params(), called.Signature().Params()) {
			return ""
		}
		if recv := called.Signature().Recv(); recv != nil && !types.Identical(recv.Type(), fn.Object.Signature().Recv().Type()) {
			return ""
		}
		return fn.harness + variant
	}
	invariant = func(t *types.Named) string {
		if decl := pkg.declOf(t); decl != nil && variant == ensuring && decl.instance != nil && types.Identical(decl.instance, t) {
			return decl.checker
		}
		return ""
	}
	return via, invariant
}
