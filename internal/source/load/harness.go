package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A harness is Go source that is added to a package, for the interpreter and the
// native build alike. It calls a function between its directives, and makes go/ssa
// instantiate a generic one. A directive that does not hold raises a runtime.Error
// with one of these messages, so no row can expect it.
const (
	// Excluded is the message for inputs that an assume rules out.
	Excluded = "fencepost: assume"
	// Broken is followed by the index, in Package.Ensures, of the one that does not hold.
	Broken = "fencepost: ensure "
)

// The endings of the names of a function's two harnesses.
const assuming, ensuring = "Assuming", "Ensuring"

const harnessCommon = `
type %[1]sError string

func (e %[1]sError) Error() string { return string(e) }
func (%[1]sError) RuntimeError()   {}

// A condition that panics does not hold.
func %[1]sHolds(condition func() bool) bool {
	defer func() { _ = recover() }()
	return condition()
}
`

// harness is what is added to one source file.
type harness struct {
	strings.Builder
	pkg    *Package
	file   *File
	prefix string
	// conditions holds the directives by the offset at which each is written.
	conditions map[int]Condition
}

// addHarnesses writes and type-checks the harnesses of a package. An error gives
// the position of each directive that is wrong.
func (c *checker) addHarnesses(u *pending, pkg *Package, prefix string) error {
	common := harnessCommon
	var files []*ast.File
	written := map[*token.File]*harness{}
	for _, file := range pkg.Files {
		h := &harness{pkg: pkg, file: file, prefix: prefix, conditions: map[int]Condition{}}
		h.writeImports()
		start := h.Len()
		for i, fn := range pkg.Funcs {
			if fn.File == file && fn.Object != nil && (fn.Object != fn.Origin || len(fn.Assumes)+len(fn.Ensures) > 0) {
				fn.harness = prefix + strconv.Itoa(i)
				h.writeFunc(fn)
				for j, instance := range fn.Instances {
					instance.harness = fn.harness + "As" + strconv.Itoa(j)
					h.writeFunc(instance)
				}
			}
		}
		for i, decl := range pkg.types {
			if decl.file != file || len(decl.invariants) == 0 {
				continue
			}
			if decl.instance == nil {
				return fmt.Errorf("%s: an ensure on a type is checked after each call, so %s needs unexported fields, exported methods and a way to be made",
					c.fset.PositionFor(decl.invariants[0].Pos, false), decl.spec.Name.Name)
			}
			decl.checker = prefix + "Invariant" + strconv.Itoa(i)
			h.writeInvariants(decl)
		}
		if h.Len() == start {
			continue
		}
		if common != "" && len(h.conditions) > 0 {
			fmt.Fprintf(h, common, prefix)
			common = ""
		}
		syntax, err := parser.ParseFile(c.fset, file.Path, h.String(), parser.SkipObjectResolution)
		if err != nil {
			return fmt.Errorf("fencepost cannot call the functions in %s: %w", file.Path, err)
		}
		file.Harness, files, written[c.fset.File(syntax.Pos())] = h.String()[start:], append(files, syntax), h
	}
	if len(files) == 0 {
		return nil
	}
	var problems []error
	u.config.Error = func(err error) {
		if problem, ok := errors.AsType[types.Error](err); ok {
			at := c.fset.File(problem.Pos)
			if message := written[at].explain(c.fset, at.Offset(problem.Pos), problem); message != "" &&
				!slices.ContainsFunc(problems, func(known error) bool { return known.Error() == message }) {
				problems = append(problems, errors.New(message))
			}
		}
	}
	_ = u.checker.Files(files) // Every error has gone to the handler.
	u.harnesses = append(u.harnesses, files...)
	return errors.Join(problems...)
}

// explain words a type error, and returns "" for an import that the harness has no use for.
func (h *harness) explain(fset *token.FileSet, offset int, problem types.Error) string {
	for start, cond := range h.conditions {
		if start <= offset && offset <= start+len(cond.Text) {
			message := problem.Msg
			if strings.HasSuffix(message, "as bool value in return statement") || strings.Contains(message, "return values") {
				message = cond.Text + " is not a condition"
			}
			return fmt.Sprintf("%s: %s", fset.PositionFor(cond.Pos+token.Pos(offset-start), false), message)
		}
	}
	if problem.Soft {
		return ""
	}
	return fmt.Sprintf("fencepost cannot call the functions in %s: %s", h.file.Path, problem.Msg)
}

func (h *harness) writeImports() {
	fmt.Fprintf(h, "package %s\n", h.pkg.Name)
	for _, spec := range h.file.Syntax.Imports {
		name := ""
		if spec.Name != nil {
			name = spec.Name.Name
		}
		fmt.Fprintf(h, "import %s %s\n", name, spec.Path.Value)
	}
}

// qualify returns the name by which the source file knows a package.
func (h *harness) qualify(pkg *types.Package) string {
	for _, spec := range h.file.Syntax.Imports {
		if name := h.pkg.Info.PkgNameOf(spec); name != nil && name.Imported() == pkg && name.Name() != "." && name.Name() != "_" {
			return name.Name()
		}
	}
	return ""
}

// declare returns a list of variables as a signature has it, and their names.
func (h *harness) declare(vars []*types.Var, variadic bool, name func(i int, v *types.Var) string) (list string, names []string) {
	var declarations []string
	for i, v := range vars {
		typ := types.TypeString(v.Type(), h.qualify)
		if variadic && i == len(vars)-1 {
			typ = "..." + strings.TrimPrefix(typ, "[]")
		}
		names = append(names, name(i, v))
		declarations = append(declarations, names[i]+" "+typ)
	}
	return strings.Join(declarations, ", "), names
}

func (h *harness) writeFunc(fn *Func) {
	sig := fn.Object.Signature()
	params, results := slices.Collect(sig.Params().Variables()), slices.Collect(sig.Results().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	arguments := func(names []string) string {
		if sig.Variadic() {
			return strings.Join(names, ", ") + "..."
		}
		return strings.Join(names, ", ")
	}
	private := func(kind string) func(int, *types.Var) string {
		return func(i int, _ *types.Var) string { return fmt.Sprint(h.prefix, kind, i) }
	}
	resultList, outputs := h.declare(results, false, private("Result"))
	assign := ""
	if len(results) > 0 {
		assign = strings.Join(outputs, ", ") + " = "
	}

	// The call is in a function of its own, where no parameter can hide the callee.
	list, names := h.declare(params, sig.Variadic(), private("Param"))
	callee := fn.Object.Name()
	if sig.Recv() != nil {
		callee, names = names[0]+"."+callee, names[1:]
	}
	fmt.Fprintf(h, "\nfunc %sCall(%s) (%s) {\n%s%s(%s)\nreturn\n}\n", fn.harness, list, resultList, assign, callee, arguments(names))

	list, names = h.declare(params, sig.Variadic(), func(i int, v *types.Var) string {
		if v.Name() == "" || v.Name() == "_" {
			return private("Param")(i, v)
		}
		return v.Name()
	})
	for _, variant := range []string{assuming, ensuring} {
		fmt.Fprintf(h, "\nfunc %s%s(%s) (%s) {\n", fn.harness, variant, list, resultList)
		for i, arg := range fn.typeArgs {
			fmt.Fprintf(h, "type %s = %s\n", typeParams(fn.Origin)[i].Obj().Name(), arg)
		}
		for _, cond := range fn.Assumes {
			h.writeCondition(cond, Excluded)
		}
		fmt.Fprintf(h, "%s%sCall(%s)\n", assign, fn.harness, arguments(names))
		if variant == ensuring {
			h.nameResults(results, outputs, names)
			h.writeEnsures(fn.Ensures)
		}
		h.WriteString("return\n}\n")
	}
}

// nameResults gives the results the names that an ensure knows them by.
func (h *harness) nameResults(results []*types.Var, outputs, taken []string) {
	for i := range results {
		for _, name := range ResultNames(results, i) {
			if !slices.Contains(taken, name) {
				fmt.Fprintf(h, "%s := %s\n_ = %[1]s\n", name, outputs[i])
			}
		}
	}
}

// ResultNames returns what an ensure may call one of some results, unless a parameter has that name.
func ResultNames(results []*types.Var, i int) []string {
	names := []string{"result" + strconv.Itoa(i)}
	if i == 0 {
		names = append(names, "result")
	}
	if i == len(results)-1 && results[i].Type() == types.Universe.Lookup("error").Type() {
		names = append(names, "err")
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(results, func(other *types.Var) bool { return other.Name() == name })
	})
	if own := results[i].Name(); own != "" && own != "_" {
		names = slices.Insert(names, 0, own)
	}
	return names
}

// writeInvariants names the value as the type's first method does.
func (h *harness) writeInvariants(decl *typeDecl) {
	name, declared := "self", decl.instance.Origin()
	for method := range declared.Methods() {
		if receiver := method.Signature().Recv().Name(); receiver != "" && receiver != "_" {
			name = receiver
			break
		}
	}
	fmt.Fprintf(h, "\nfunc %s(%s *%s) {\n", decl.checker, name, types.TypeString(decl.instance, h.qualify))
	for i := range declared.TypeParams().Len() {
		fmt.Fprintf(h, "type %s = %s\n", declared.TypeParams().At(i).Obj().Name(), types.TypeString(decl.instance.TypeArgs().At(i), h.qualify))
	}
	h.writeEnsures(decl.invariants)
	h.WriteString("}\n")
}

func (h *harness) writeEnsures(conditions []Condition) {
	for _, cond := range conditions {
		h.writeCondition(cond, Broken+strconv.Itoa(len(h.pkg.Ensures)))
		h.pkg.Ensures = append(h.pkg.Ensures, cond)
	}
}

func (h *harness) writeCondition(cond Condition, message string) {
	fmt.Fprintf(h, "if !%sHolds(func() bool {\nreturn ", h.prefix)
	h.conditions[h.Len()] = cond
	fmt.Fprintf(h, "%s\n}) {\npanic(%sError(%q))\n}\n", cond.Text, h.prefix, message)
}
