package program

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/stdlib"
	"github.com/fencepost-go/fencepost/internal/story"
)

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
		Changed: pkg.changedFields(), Given: pkg.givenFields(),
		Ignores: func(fn *types.Func) bool { return pkg.funcOf(fn) != nil && pkg.funcOf(fn).Ignored },
	}
	for _, fn := range pkg.Funcs {
		if fn.Object != nil && fn.Decl.Recv == nil {
			stage.Funcs = append(stage.Funcs, fn.Object)
		}
	}
	return stage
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
		if d := pkg.declOf(held); d != nil && d.instance == nil && (d == decl || !stage.IsData(held) && (!stage.HasState(held) || !stage.HasMaker(held))) {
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
