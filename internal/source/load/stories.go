package load

import (
	"cmp"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// Story is a type or function that is tested through sequences of calls.
type Story struct {
	// Func has the name and the place of that type or function. Its Object is the player, or nil
	// past MaxCalls.
	*Func
	Operations *story.Operations
	// Members are the functions that it is the test of.
	Members []*Func
	// players holds its own, by the endings of their names.
	players map[string]*player
}

// IsType reports whether the story is about a type, and not a function.
func (s *Story) IsType() bool { return s.Decl.Body == nil }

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

// Is reports whether a function is this one, or an instance of it.
func (fn *Func) Is(other *types.Func) bool { return other != nil && fn.Origin.Pos() == other.Pos() }

func (pkg *Package) funcOf(fn *types.Func) *Func {
	if at := slices.IndexFunc(pkg.Funcs, func(f *Func) bool { return f.Is(fn) }); at >= 0 {
		return pkg.Funcs[at]
	}
	return nil
}

func (c *checker) newPlanner(u *pending, pkg *Package) *story.Planner {
	inTests := sync.OnceValue(func() map[string]bool {
		return DeclaredNames(slices.DeleteFunc(slices.Clone(pkg.TestFiles), func(path string) bool { return strings.HasSuffix(path, GeneratedSuffix) }))
	})
	planner := &story.Planner{
		Needs: needs.NewReader(needs.Source{
			Home: pkg.Types, Sensors: facilities.All.Sensors(), Find: c.finder(u), Files: slices.Concat(u.syntax(), u.helpers), Info: u.info,
			StartUp: func() [][]types.Object { return c.startUp(u) }, Tests: pkg.ParseOwnTests, Memo: c.memo,
			IsStandard: func(other *types.Package) bool { return c.standard[other.Path()] }, IsOwn: c.isOwn,
		}),
		Generated: pkg.generatedHas(),
		Import:    func(path string) *types.Package { return c.known[path] },
		Taken:     func(name string) bool { return pkg.Types.Scope().Lookup(name) != nil || inTests()[name] },
		Setup:     pkg.SetsUp, GoVersion: pkg.GoVersion, Lacking: facilities.All.Lacking(pkg.under(c.env)),
		Home: pkg.Types, Sizes: c.sizes,
		Ready: func(t *types.Named) bool {
			decl := pkg.declOf(t)
			return decl != nil && strings.Contains(strings.Join(strings.Fields(decl.doc.Text()), " "), "zero value")
		},
		Changed: pkg.changedFields(), Given: pkg.givenFields(),
		Ignores: func(fn *types.Func) bool { return pkg.funcOf(fn) != nil && pkg.funcOf(fn).Ignored },
	}
	for _, fn := range pkg.Funcs {
		if fn.Object != nil && fn.Decl.Recv == nil {
			planner.Funcs = append(planner.Funcs, fn.Object)
		}
	}
	c.comparison.adjust(planner, pkg)
	return planner
}

func (c *checker) isOwn(pkg *types.Package) bool {
	u := c.pending[pkg.Path()]
	return u != nil && u.isOwn()
}

// maxKept bounds the files of the module's outlines that planning keeps whole, since it may look
// into every one.
const maxKept = 16

// finder is find, with the variables of a root's own helpers.
func (c *checker) finder(root *pending) func(types.Object) (ast.Node, *types.Info) {
	return func(obj types.Object) (ast.Node, *types.Info) {
		for i := 0; len(root.helpers) > 0 && obj.Pkg() == root.types && i < len(root.info.InitOrder); i++ {
			if initializer := root.info.InitOrder[i]; slices.ContainsFunc(initializer.Lhs, func(v *types.Var) bool { return v == obj }) {
				return initializer.Rhs, root.info
			}
		}
		if u := c.pending[obj.Pkg().Path()]; u != nil && u.isOutline() && u.isOwn() {
			c.keep(u.fileAt(obj.Pos()))
		}
		return c.find(obj)
	}
}

func (c *checker) keep(f *sourceFile) {
	if f == nil || slices.Contains(c.kept, f) {
		return
	}
	if c.kept = append(c.kept, f); len(c.kept) > maxKept {
		c.kept[0].whole, c.kept = nil, c.kept[1:]
	}
}

// stem returns the file's name as the start of an identifier.
func (file *File) stem() string {
	words := strings.FieldsFunc(strings.TrimSuffix(filepath.Base(file.Path), ".go"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := ""
	for _, word := range words {
		if stem == "" {
			stem = strings.ToLower(strings.TrimLeftFunc(word, unicode.IsDigit))
		} else {
			stem += literal.Capital(word)
		}
	}
	return cmp.Or(stem, "file")
}

// findStories lists the types and functions that are tested through sequences of calls.
func (pkg *Package) findStories(planner *story.Planner) {
	members := map[*Func]bool{}
	// Types that functions make go first, and take in those that only they hand out.
	for _, made := range []bool{true, false} {
		for _, decl := range pkg.types {
			if t := pkg.instanceOf(decl); decl.instance == nil && planner.HasState(t) && planner.HasMaker(t) == made && (len(decl.invariants) > 0 || !planner.IsService(t)) {
				pkg.addTypeStory(planner, decl, t, members)
			}
		}
	}
	for _, fn := range pkg.Funcs {
		if fn.Object == nil || fn.Ignored || members[fn] {
			continue
		}
		if operations := planner.ForFunc(fn.Object, fn.File.stem(), pkg.closuresOf(fn)); operations != nil {
			pkg.Stories = append(pkg.Stories, &Story{Func: &Func{Name: fn.Name, File: fn.File, Decl: fn.Decl}, Operations: operations, Members: []*Func{fn}})
		}
	}
	pkg.Stubs = planner.Stubs
	for _, s := range pkg.Stories {
		for _, setting := range s.Operations.Settings() {
			pkg.outside[setting.Variable()] = setting.Outside
		}
		for _, c := range s.Operations.Configurations() {
			pkg.loaded = append(pkg.loaded, c.Variable)
		}
	}
	for _, name := range pkg.Types.Scope().Names() {
		if v, ok := pkg.Types.Scope().Lookup(name).(*types.Var); ok && planner.Needs.IsSetUp(v) {
			pkg.setUp[v] = true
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

func (pkg *Package) addTypeStory(planner *story.Planner, decl *typeDecl, t *types.Named, taken map[*Func]bool) {
	operations := planner.ForType(t, decl.file.stem())
	if operations == nil {
		return
	}
	s := &Story{Func: &Func{Name: t.Obj().Name(), File: decl.file, Decl: &ast.FuncDecl{Name: decl.spec.Name, Type: &ast.FuncType{}}}, Operations: operations}
	var own []*types.TypeName
	for _, held := range operations.Holds() {
		if d := pkg.declOf(held); d != nil && d.instance == nil && (d == decl || !planner.IsData(held) && !planner.IsService(held) && (!planner.HasState(held) || !planner.HasMaker(held))) {
			d.instance, own = held, append(own, held.Obj())
		}
	}
	for _, fn := range pkg.Funcs {
		var of *types.Named
		if sig := fn.Origin.Signature(); sig.Recv() != nil {
			of = story.NamedOf(sig.Recv().Type())
		} else if slices.Contains(operations.Calls(), fn.Object) {
			of = story.NamedOf(sig.Results().At(0).Type())
		}
		if of != nil && slices.Contains(own, of.Obj()) && !fn.Ignored && !taken[fn] {
			s.Members, taken[fn] = append(s.Members, fn), true
		}
	}
	pkg.Stories = append(pkg.Stories, s)
}
