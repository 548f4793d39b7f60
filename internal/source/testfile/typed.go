package testfile

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// checked is a stored file with today's types, as far as it still fits them.
type checked struct {
	*types.Info
	pkg      *types.Package
	problems []types.Error
}

// imported gives the packages that one imports, however indirectly, by path.
type imported map[string]*types.Package

func importedBy(pkg *types.Package) imported {
	known := imported{}
	for queue := []*types.Package{pkg}; len(queue) > 0; queue = queue[1:] {
		for _, other := range queue[0].Imports() {
			if known[other.Path()] == nil {
				known[other.Path()], queue = other, append(queue, other)
			}
		}
	}
	return known
}

// Import fails for a package that only tests use. The checker then lets all its names pass.
func (known imported) Import(path string) (*types.Package, error) {
	if pkg := known[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	return nil, errors.ErrUnsupported
}

// check checks the file in a copy of the package's scope, which leaves the package as it is.
func (f *File) check(pkg *types.Package) *checked {
	if f.checked != nil && f.checked.pkg == pkg {
		return f.checked
	}
	c := &checked{pkg: pkg, Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{},
	}}
	syntax, own := *f.syntax, load.Declared(f.syntax)
	// A method cannot be added to a type that is checked already.
	syntax.Decls = slices.DeleteFunc(slices.Clone(syntax.Decls), func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Recv != nil && !slices.Contains(own, strings.Split(load.DeclaredName(fn), ".")[0])
	})
	env := types.NewPackage(pkg.Path(), syntax.Name.Name)
	for _, name := range pkg.Scope().Names() {
		if !slices.Contains(own, name) {
			env.Scope().Insert(pkg.Scope().Lookup(name))
		}
	}
	config := &types.Config{Importer: importedBy(pkg), Error: func(err error) {
		if problem, ok := errors.AsType[types.Error](err); ok {
			c.problems = append(c.problems, problem)
		}
	}}
	_ = types.NewChecker(config, f.fset, env, c.Info).Files([]*ast.File{&syntax}) // The problems are noted.
	f.checked = c
	return c
}

// problemIn returns the first problem in a part of the file, or nil.
func (c *checked) problemIn(from, to token.Pos) *types.Error {
	if at := slices.IndexFunc(c.problems, func(p types.Error) bool { return from <= p.Pos && p.Pos < to }); at >= 0 {
		return &c.problems[at]
	}
	return nil
}

// isUnknown reports whether a name is of nothing that there is today.
func (c *checked) isUnknown(name *ast.Ident) bool {
	return c.Uses[name] == nil && c.Defs[name] == nil && c.problemIn(name.Pos(), name.End()) != nil
}

// typeOf is nil where an expression has no valid type.
func (c *checked) typeOf(expr ast.Expr) types.Type {
	if t := c.TypeOf(expr); t != nil && !strings.Contains(t.String(), "invalid type") {
		return t
	}
	return nil
}

// fits reports whether an expression could be given for a type, as far as is known.
func (c *checked) fits(expr ast.Expr, t types.Type) bool {
	have := c.typeOf(expr)
	if have == nil || isGeneric(t) || types.AssignableTo(have, t) {
		return true
	}
	// A literal has been given the type that its old place called for.
	_, isNamed := first(expr, func(name *ast.Ident) bool {
		basic, ok := c.TypeOf(name).(*types.Basic)
		_, isPackage := c.Uses[name].(*types.PkgName)
		if object, isConst := c.Uses[name].(*types.Const); isConst {
			basic, ok = object.Type().(*types.Basic)
		}
		return !isPackage && (!ok || basic.Info()&types.IsUntyped == 0)
	})
	if isNamed || c.Types[expr].Value == nil {
		return types.ExprString(expr) == "nil" && canBeNil(t)
	}
	return kindOf(have) == kindOf(t)
}

// kindOf tells apart the types that cannot share a literal.
func kindOf(t types.Type) types.BasicInfo {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok {
		return 0
	} else if basic.Info()&types.IsNumeric != 0 {
		return types.IsNumeric
	}
	return basic.Info() & (types.IsBoolean | types.IsString)
}

func isGeneric(t types.Type) bool {
	switch t := t.(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), isGeneric)
	case *types.Signature:
		return isGeneric(t.Params()) || isGeneric(t.Results())
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return isGeneric(v.Type()) })
	case interface{ Elem() types.Type }:
		return isGeneric(t.Elem())
	}
	return false
}

// pointee returns what a pointer points to, and any other type as it is.
func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// membersOf returns the fields and methods of a type, or of what it points to.
func membersOf(t types.Type) (members []types.Object) {
	if structure, ok := pointee(t).Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			members = append(members, field)
		}
	}
	if t = pointee(t); !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(t).Methods() {
		members = append(members, method.Obj())
	}
	return members
}

// namedIn adds the named types that a value of some type can be made of.
func namedIn(t types.Type, found map[types.Object]bool) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if !found[t.Obj()] {
			found[t.Obj()] = true
			namedIn(t.Underlying(), found)
		}
	case *types.Signature:
		if namedIn(t.Params(), found); t.Recv() != nil {
			namedIn(t.Recv().Type(), found)
		}
		namedIn(t.Results(), found)
	case *types.Tuple:
		for v := range t.Variables() {
			namedIn(v.Type(), found)
		}
	case *types.Struct:
		for field := range t.Fields() {
			namedIn(field.Type(), found)
		}
	case *types.Map:
		namedIn(t.Key(), found)
		namedIn(t.Elem(), found)
	case interface{ Elem() types.Type }:
		namedIn(t.Elem(), found)
	}
}
