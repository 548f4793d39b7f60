package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// maxGuesses bounds the lists of type arguments that are tried for one function.
const maxGuesses = 500

// instantiator chooses type arguments for the generic functions of one package. It
// works on their text, and takes only those that need no import to write.
type instantiator struct {
	fset *token.FileSet
	pkg  *Package
	// uses holds lists of type arguments, best first, by the generic's name. A method's is
	// Type.Method, and its lists leave out the receiver's arguments.
	uses map[string][][]string
}

// Use is a list of type arguments that some package, the User, gives to a generic function or type.
type Use struct {
	User, Generic string
	Args          []string
}

// newInstantiator gathers uses: those in generated tests come first, so that a test
// keeps its types whichever packages are named. The package's own come next, and then those of its
// importers among the named. Under asUsed those in tests come last, since they may have been guesses.
func (c *checker) newInstantiator(u *pending, pkg *Package) *instantiator {
	in := &instantiator{fset: c.fset, pkg: pkg, uses: map[string][][]string{}}
	addTests := func() {
		for _, path := range pkg.TestFiles {
			if strings.HasSuffix(path, GeneratedSuffix) {
				in.addWritten(path)
			}
		}
	}
	if c.asUsed {
		defer addTests()
	} else {
		addTests()
	}
	var own []Use
	for _, f := range u.files {
		own = append(own, in.usesIn(pkg.Path, f.syntax, u.info)...)
	}
	pkg.Uses = slices.Clone(c.uses[pkg.Path])
	for _, meta := range c.named {
		user := c.pending[meta.PkgPath]
		for i := 0; user.fromSource && meta.Imports[pkg.Path] != nil && i < len(user.files); i++ {
			if f := user.files[i]; user.root {
				pkg.Uses = append(pkg.Uses, in.usesIn(meta.PkgPath, f.syntax, user.info)...)
			} else if slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return strings.Trim(spec.Path.Value, "`\"") == pkg.Path }) {
				// It is not kept, since a module's helpers may be imported by all of it.
				w := c.readWhole(user, f, token.NoPos)
				pkg.Uses = append(pkg.Uses, in.usesIn(meta.PkgPath, w.syntax, w.info)...)
			}
		}
	}
	slices.SortStableFunc(pkg.Uses, func(a, b Use) int { return strings.Compare(a.User, b.User) })
	for _, use := range slices.Concat(own, pkg.Uses) {
		in.uses[use.Generic] = append(in.uses[use.Generic], use.Args)
	}
	return in
}

func (in *instantiator) usesIn(user string, file *ast.File, info *types.Info) (uses []Use) {
	for node := range ast.Preorder(file) {
		ident, _ := node.(*ast.Ident)
		instance, isInstance := info.Instances[ident]
		if generic := info.Uses[ident]; isInstance && generic != nil && generic.Pkg() == in.pkg.Types {
			name := generic.Name()
			if fn, ok := generic.(*types.Func); ok {
				name = nameOf(fn)
			}
			if args := in.spell(instance.TypeArgs); args != nil {
				uses = append(uses, Use{user, name, args})
			}
		}
	}
	return uses
}

func (in *instantiator) addWritten(path string) {
	file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if file == nil {
		return
	}
	for _, decl := range file.Decls {
		for node := range ast.Preorder(decl) {
			expr, _ := node.(ast.Expr)
			generic, indices := literal.Uninstantiated(expr)
			var args []string
			for _, index := range indices {
				args = append(args, types.ExprString(index))
			}
			if name := in.writtenName(decl, generic); name != "" && args != nil {
				in.uses[name] = append(in.uses[name], args)
			}
		}
	}
}

// writtenName returns the generic that an expression in a generated test names, or "". The file
// is not type-checked, so a method is taken to be of the type that the test is named after.
func (in *instantiator) writtenName(test ast.Decl, generic ast.Expr) string {
	switch generic := generic.(type) {
	case *ast.Ident:
		return generic.Name
	case *ast.SelectorExpr:
		for _, fn := range in.pkg.Funcs {
			owner, method, _ := strings.Cut(fn.Name, ".")
			if test, ok := test.(*ast.FuncDecl); ok && method == generic.Sel.Name && strings.Contains(strings.Replace(test.Name.Name, "TestFencepost", "_", 1)+"_", "_"+owner+"_") {
				return fn.Name
			}
		}
	}
	return ""
}

// spell returns nil where the package could not write some type arguments.
func (in *instantiator) spell(list *types.TypeList) (args []string) {
	for t := range list.Types() {
		// A type parameter or a local type could bear the name of another type here.
		text := in.text(t)
		if again, err := types.Eval(in.fset, in.pkg.Types, token.NoPos, text); err != nil || !again.IsType() || !types.Identical(again.Type, t) {
			return nil
		}
		args = append(args, text)
	}
	return args
}

func (in *instantiator) text(t types.Type) string {
	return types.TypeString(t, types.RelativeTo(in.pkg.Types))
}

// typeParams returns those of a function's receiver, and then its own.
func typeParams(fn *types.Func) []*types.TypeParam {
	return slices.AppendSeq(slices.Collect(fn.Signature().RecvTypeParams().TypeParams()), fn.Signature().TypeParams().TypeParams())
}

// instantiate sets a generic function's Object, if some type arguments fit.
func (in *instantiator) instantiate(fn *Func) {
	receivers := [][]string{nil}
	if params := fn.Origin.Signature().RecvTypeParams(); params.Len() > 0 {
		owner, _, _ := strings.Cut(fn.Name, ".")
		receivers = slices.Concat(in.uses[owner], in.guesses(slices.Collect(params.TypeParams()), nil))
	}
	for _, receiver := range receivers {
		if fn.Object, fn.typeArgs = in.instance(fn, receiver); fn.Object != nil {
			return
		}
	}
}

// method returns an instance of a generic method of one instance of its type, or nil.
func (in *instantiator) method(method *types.Func) *types.Func {
	fn, receiver := in.pkg.funcOf(method), method.Signature().Recv().Type()
	if fn == nil || fn.Object == nil {
		return nil
	} else if types.Identical(fn.Object.Signature().Recv().Type(), receiver) {
		return fn.Object
	}
	var args []string
	for arg := range story.NamedOf(receiver).TypeArgs().Types() {
		args = append(args, in.text(arg))
	}
	instance, _ := in.instance(fn, args)
	return instance
}

// instance returns a function with the first type arguments that fit, given those of its
// receiver, or nil.
func (in *instantiator) instance(fn *Func, receiver []string) (instance *types.Func, args []string) {
	if len(receiver) != fn.Origin.Signature().RecvTypeParams().Len() {
		return nil, nil
	}
	var lists [][]string
	for _, own := range in.uses[fn.Name] {
		lists = append(lists, slices.Concat(receiver, own))
	}
	for _, args := range append(lists, in.guesses(typeParams(fn.Origin), receiver)...) {
		if len(args) != len(typeParams(fn.Origin)) {
			continue
		}
		if instance := in.try(fn, receiver, args[len(receiver):]); instance != nil {
			return instance, args
		}
	}
	return nil, nil
}

func instantiated(name string, args []string) string {
	if len(args) == 0 {
		return name
	}
	return name + "[" + strings.Join(args, ", ") + "]"
}

func (in *instantiator) try(fn *Func, receiver, own []string) *types.Func {
	name, declared := instantiated(fn.Origin.Name(), own), fn.Origin.Signature()
	expr := name
	if recv := declared.Recv(); recv != nil {
		owner := instantiated(story.NamedOf(recv.Type()).Obj().Name(), receiver)
		if _, ok := types.Unalias(recv.Type()).(*types.Pointer); ok {
			owner = "*" + owner
		}
		expr = "(" + owner + ")." + name
	}
	instance, err := types.Eval(in.fset, in.pkg.Types, token.NoPos, expr)
	if err != nil {
		return nil
	}
	sig := instance.Type.(*types.Signature)
	params := slices.Collect(sig.Params().Variables())
	var recv *types.Var
	if declared.Recv() != nil {
		recv, params = types.NewParam(token.NoPos, in.pkg.Types, declared.Recv().Name(), params[0].Type()), params[1:]
	}
	for i, param := range params {
		params[i] = types.NewParam(token.NoPos, in.pkg.Types, declared.Params().At(i).Name(), param.Type())
	}
	plain := types.NewSignatureType(recv, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())
	return types.NewFunc(fn.Origin.Pos(), in.pkg.Types, name, plain)
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// guesses returns lists of type arguments that the constraints suggest, given the first few.
func (in *instantiator) guesses(params []*types.TypeParam, given []string) [][]string {
	lists := [][]string{slices.Clone(given)}
	for _, param := range params[len(given):] {
		var longer [][]string
		candidates := in.candidates(param)
		for _, list := range lists {
			for _, candidate := range candidates {
				longer = append(longer, append(slices.Clip(list), candidate))
			}
		}
		lists = longer[:min(len(longer), maxGuesses)]
	}
	// A term such as ~[]E names other parameters, which may do so in turn.
	for _, list := range lists {
		for i := range len(list) * len(list) {
			if i%len(list) < len(given) {
				continue
			}
			list[i%len(list)] = identifier.ReplaceAllStringFunc(list[i%len(list)], func(name string) string {
				for at, param := range params {
					if param.Obj().Name() == name {
						return list[at]
					}
				}
				return name
			})
		}
	}
	return lists
}

// candidates returns the plainest type that satisfies a constraint, or where that
// depends on the other arguments, all that might.
func (in *instantiator) candidates(param *types.TypeParam) []string {
	constraint := param.Underlying().(*types.Interface)
	all := slices.Concat([]types.Type{types.Typ[types.Int], types.Typ[types.Float64], types.Typ[types.String]}, terms(constraint))
	scope := in.pkg.Types.Scope()
	for _, name := range scope.Names() {
		if t, ok := scope.Lookup(name).(*types.TypeName); ok && constraint.NumMethods() > 0 && !types.IsInterface(t.Type()) {
			all = append(all, t.Type(), types.NewPointer(t.Type()))
		}
	}
	if at := slices.IndexFunc(all, func(t types.Type) bool { return types.Satisfies(t, constraint) }); at >= 0 {
		return []string{in.text(all[at])}
	}
	var texts []string
	for _, t := range append(all, param.Constraint()) {
		texts = append(texts, in.text(t))
	}
	return texts
}

// terms returns the types that a constraint lists.
func terms(t types.Type) (listed []types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			listed = append(listed, terms(embedded)...)
		}
	case *types.Union:
		for term := range u.Terms() {
			listed = append(listed, terms(term.Type())...)
		}
	default:
		listed = append(listed, t)
	}
	return listed
}
