package program

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// maxGuesses bounds the lists of type arguments that are tried for one function.
const maxGuesses = 500

// instantiator chooses type arguments for the generic functions of one package. It
// works on their text, and takes only those that need no import to write.
type instantiator struct {
	fset *token.FileSet
	pkg  *Package
	// uses holds lists of type arguments, best first, by the generic's name.
	uses map[string][][]string
}

// newInstantiator gathers uses: those in generated tests come first, so that a test
// keeps its types whichever packages are loaded, and the package's own come next.
func newInstantiator(fset *token.FileSet, pkg *Package, loaded []*types.Info) *instantiator {
	in := &instantiator{fset: fset, pkg: pkg, uses: map[string][][]string{}}
	for _, path := range pkg.TestFiles {
		if strings.HasSuffix(path, GeneratedSuffix) {
			in.addWritten(path)
		}
	}
	for _, info := range slices.Concat([]*types.Info{pkg.Info}, loaded) {
		for _, ident := range slices.SortedFunc(maps.Keys(info.Instances), in.bySource) {
			if generic := info.Uses[ident]; generic != nil && generic.Pkg() == pkg.Types {
				in.addUse(generic.Name(), info.Instances[ident].TypeArgs)
			}
		}
	}
	return in
}

func (in *instantiator) bySource(a, b *ast.Ident) int {
	x, y := in.fset.File(a.Pos()), in.fset.File(b.Pos())
	if x != y {
		return strings.Compare(x.Name(), y.Name())
	}
	return int(a.Pos() - b.Pos())
}

func (in *instantiator) addWritten(path string) {
	file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if file == nil {
		return
	}
	for node := range ast.Preorder(file) {
		var generic ast.Expr
		var indices []ast.Expr
		switch e := node.(type) {
		case *ast.IndexExpr:
			generic, indices = e.X, []ast.Expr{e.Index}
		case *ast.IndexListExpr:
			generic, indices = e.X, e.Indices
		}
		if name, ok := generic.(*ast.Ident); ok {
			var args []string
			for _, index := range indices {
				args = append(args, types.ExprString(index))
			}
			in.uses[name.Name] = append(in.uses[name.Name], args)
		}
	}
}

func (in *instantiator) addUse(name string, list *types.TypeList) {
	var args []string
	for t := range list.Types() {
		// A type parameter or a local type could bear the name of another type here.
		text := in.text(t)
		if again, err := types.Eval(in.fset, in.pkg.Types, token.NoPos, text); err != nil || !again.IsType() || !types.Identical(again.Type, t) {
			return
		}
		args = append(args, text)
	}
	in.uses[name] = append(in.uses[name], args)
}

func (in *instantiator) text(t types.Type) string {
	return types.TypeString(t, types.RelativeTo(in.pkg.Types))
}

func typeParams(fn *types.Func) *types.TypeParamList {
	if params := fn.Signature().TypeParams(); params.Len() > 0 {
		return params
	}
	return fn.Signature().RecvTypeParams()
}

// instantiate sets a generic function's Object, if some type arguments fit.
func (in *instantiator) instantiate(fn *Func) {
	generic, _, _ := strings.Cut(fn.Name, ".")
	for _, args := range slices.Concat(in.uses[generic], in.guesses(typeParams(fn.Origin))) {
		if in.try(fn, generic, args) {
			return
		}
	}
}

func (in *instantiator) try(fn *Func, generic string, args []string) bool {
	name, declared := generic+"["+strings.Join(args, ", ")+"]", fn.Origin.Signature()
	expr := name
	if recv := declared.Recv(); recv != nil {
		if _, ok := recv.Type().(*types.Pointer); ok {
			name = "*" + name
		}
		expr, name = "("+name+")."+fn.Origin.Name(), fn.Origin.Name()
	}
	instance, err := types.Eval(in.fset, in.pkg.Types, token.NoPos, expr)
	if err != nil || len(args) != typeParams(fn.Origin).Len() {
		return false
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
	fn.Object, fn.typeArgs = types.NewFunc(fn.Origin.Pos(), in.pkg.Types, name, plain), args
	return true
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// guesses returns lists of type arguments that the constraints suggest.
func (in *instantiator) guesses(params *types.TypeParamList) [][]string {
	lists := [][]string{nil}
	for param := range params.TypeParams() {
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
			list[i%len(list)] = identifier.ReplaceAllStringFunc(list[i%len(list)], func(name string) string {
				for param := range params.TypeParams() {
					if param.Obj().Name() == name {
						return list[param.Index()]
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
