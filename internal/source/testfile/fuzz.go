package testfile

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	goversion "go/version"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// fuzzDocLine gives the name of a fuzz target and of the function that it calls.
const fuzzDocLine = "// %s searches outwards from the borders of %s."

// Fuzz is the plan of a native fuzz target, whose seeds are its test's rows. The target
// fails on a run-time panic or a broken ensure, and keeps to what is assumed.
type Fuzz struct {
	fn     *load.Func
	params []*feed
	// imports gives the packages that the directives may name.
	imports map[string]*types.Package
}

// NewFuzz plans a target. The error says what the function takes that a fuzzer cannot make.
func NewFuzz(pkg *load.Package, fn *load.Func, signature *value.Signature) (*Fuzz, error) {
	if goversion.Compare("go"+pkg.GoVersion, "go1.18") < 0 {
		return nil, errors.New("is in a module whose go line is older than 1.18, which brought fuzzing")
	}
	f := &Fuzz{fn: fn, imports: map[string]*types.Package{}}
	leaves := 0
	for i, param := range input.Params(fn.Object) {
		name := param.Name()
		if name == "" || name == "_" {
			name = "arg"
		}
		fed := newFeed(pkg.Types, name, param.Type(), &signature.Params[i])
		if fed == nil {
			return nil, fmt.Errorf("takes a %s, which the fuzzer cannot make", types.TypeString(param.Type(), types.RelativeTo(pkg.Types)))
		}
		f.params, leaves = append(f.params, fed), leaves+len(fed.leaves())
	}
	if leaves == 0 || leaves > maxLeaves {
		return nil, fmt.Errorf("takes %d plain values, and a fuzz target has from 1 to %d", leaves, maxLeaves)
	}
	for _, spec := range fn.File.Syntax.Imports {
		if name := pkg.Info.PkgNameOf(spec); name != nil {
			f.imports[name.Name()] = name.Imported()
		}
	}
	return f, nil
}

// fuzzName returns the name of the target that goes with a test.
func (spec *Spec) fuzzName(test string) string {
	return literal.Unused("Fuzz"+strings.TrimPrefix(test, "Test"), func(name string) bool {
		return spec.Taken[name] || spec.Package.Types.Scope().Lookup(name) != nil
	})
}

// IsOwnName reports whether a name is of the kind that generated tests and targets have.
func IsOwnName(name string) bool {
	return strings.HasPrefix(name, "TestFencepost") || strings.HasPrefix(name, "FuzzFencepost")
}

// fuzzWriter writes one target.
type fuzzWriter struct {
	*Fuzz
	strings.Builder
	scope *literal.Scope
	t     string
	// locals gives the variable for each name that a directive may use.
	locals map[string]string
	given  map[string]bool
}

func (w *fuzzWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// local returns a name that no other variable of the target has.
func (w *fuzzWriter) local(name string) string {
	name = w.scope.Local(literal.Unused(name, func(n string) bool { return w.given[w.scope.Local(n)] || types.Universe.Lookup(n) != nil }))
	w.given[name] = true
	return name
}

func (f *Fuzz) source(scope *literal.Scope, name string, rows []Row, setsUp bool) (string, error) {
	w := &fuzzWriter{Fuzz: f, scope: scope, locals: map[string]string{}, given: map[string]bool{}}
	w.t = w.local("t")
	fuzzer := w.local("f")
	w.line("func %s(%s *%s) {", name, fuzzer, scope.Std("testing", "F"))
	seen := map[string]bool{}
	for _, row := range rows {
		if row.Width == Wide {
			continue
		}
		var seed []string
		for i, fed := range f.params {
			seed = fed.appendSeed(seed, scope, row.Args[i])
		}
		if list := strings.Join(seed, ", "); !seen[list] && !slices.Contains(seed, "") {
			seen[list] = true
			w.line("%s.Add(%s)", fuzzer, list)
		}
	}
	declared, names := []string{w.t + " *" + scope.Std("testing", "T")}, map[*feed]string{}
	for _, fed := range f.params {
		for _, leaf := range fed.leaves() {
			switch {
			case leaf.inJSON:
				names[leaf] = w.local(leaf.name + "JSON")
			case leaf == fed && !fed.isPlain():
				names[leaf] = w.local(leaf.name + "Value")
			default:
				names[leaf] = w.local(leaf.name)
			}
			declared = append(declared, names[leaf]+" "+scope.Type(leaf.plain))
		}
	}
	w.line("%s.Fuzz(func(%s) {", fuzzer, strings.Join(declared, ", "))
	if setsUp {
		w.line("%s(%s)", needs.Setup, w.t)
	}
	w.call(w.arguments(names))
	w.line("})\n}")
	return w.String(), scope.Err()
}

// arguments declares those that the fuzzer does not pass as they are.
func (w *fuzzWriter) arguments(names map[*feed]string) (args []string) {
	for _, fed := range w.params {
		for _, leaf := range fed.leaves() {
			if text := names[leaf]; leaf.inJSON {
				names[leaf] = w.local(leaf.name)
				w.line("var %s %s", names[leaf], w.scope.Type(leaf.typ))
				w.line("if %s.Unmarshal([]%s(%s), &%s) != nil {\n%s.Skip()\n}", w.scope.Import("encoding/json", "json"), w.scope.Builtin("byte"), text, names[leaf], w.t)
			}
		}
		name := names[fed]
		if !fed.isPlain() && !fed.inJSON {
			name = w.local(fed.name)
			w.line("%s := %s", name, fed.build(w.scope, names))
		}
		args, w.locals[fed.name] = append(args, name), name
	}
	return args
}

func (w *fuzzWriter) call(args []string) {
	for _, assumed := range w.fn.Assumes {
		w.line("if %s {\n%s.Skip()\n}", w.broken(assumed.Text), w.t)
	}
	// A panic that the code raises on purpose is one of its outcomes.
	fault := w.local("fault")
	w.line("defer func() {\nif %s, ok := %s().(%s); ok {\n%s(%[1]s)\n}\n}()",
		fault, w.scope.Builtin("recover"), w.scope.Std("runtime", "Error"), w.scope.Builtin("panic"))
	results := w.results()
	callee, dots := w.fn.Object.Name(), ""
	if w.fn.Object.Signature().Recv() != nil {
		callee, args = args[0]+"."+callee, args[1:]
	}
	if w.fn.Object.Signature().Variadic() {
		dots = "..."
	}
	call := callee + "(" + strings.Join(args, ", ") + dots + ")"
	switch {
	case slices.ContainsFunc(results, func(name string) bool { return name != "_" }):
		call = strings.Join(results, ", ") + " := " + call
	case len(results) > 0:
		call = strings.Join(results, ", ") + " = " + call
	}
	w.line("%s", call)
	for _, ensured := range w.fn.Ensures {
		w.line("if %s {\n%s.Error(%s)\n}", w.broken(ensured.Text), w.t, literal.Quote("does not hold: "+ensured.Text))
	}
}

// results returns a variable for each result that an ensure names, and a blank for the rest.
func (w *fuzzWriter) results() []string {
	mentioned := map[string]bool{}
	for _, ensured := range w.fn.Ensures {
		for _, name := range freeNames(ensured.Text) {
			mentioned[name.Name] = true
		}
	}
	results := slices.Collect(w.fn.Object.Signature().Results().Variables())
	variables := slices.Repeat([]string{"_"}, len(results))
	for i := range results {
		for _, name := range load.ResultNames(results, i) {
			if !mentioned[name] || w.locals[name] != "" {
				continue
			}
			if variables[i] == "_" {
				variables[i] = w.local(name)
			}
			w.locals[name] = variables[i]
		}
	}
	return variables
}

// broken returns, in the names of this file, the condition that a directive does not hold.
func (w *fuzzWriter) broken(text string) string {
	for _, name := range slices.Backward(freeNames(text)) {
		renamed := w.locals[name.Name]
		if imported := w.imports[name.Name]; renamed == "" && imported != nil {
			renamed = w.scope.Import(imported.Path(), imported.Name())
		}
		if renamed != "" {
			text = text[:name.Pos()-1] + renamed + text[name.End()-1:]
		}
	}
	expr, _ := parser.ParseExpr(text) // Only names have changed.
	text = text[:expr.End()-1]        // A comment may follow.
	if mayPanic(expr) {
		// A condition that panics does not hold.
		return fmt.Sprintf("!func() %s {\ndefer func() { _ = %s() }()\nreturn %s\n}()", w.scope.Builtin("bool"), w.scope.Builtin("recover"), text)
	}
	switch expr := expr.(type) {
	case *ast.UnaryExpr:
		return text[expr.X.Pos()-1:]
	case *ast.BinaryExpr:
		return "!(" + text + ")"
	}
	return "!" + text
}

func mayPanic(expr ast.Expr) bool {
	for node := range ast.Preorder(expr) {
		switch node := node.(type) {
		case *ast.IndexExpr, *ast.SliceExpr, *ast.TypeAssertExpr:
			return true
		case *ast.BinaryExpr:
			if node.Op == token.QUO || node.Op == token.REM {
				return true
			}
		}
	}
	return false
}

// freeNames returns the identifiers of an expression, in order, but for those after a dot.
func freeNames(text string) (names []*ast.Ident) {
	expr, _ := parser.ParseExpr(text) // Loading has parsed it.
	selected := map[*ast.Ident]bool{}
	for node := range ast.Preorder(expr) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			selected[selector.Sel] = true
		} else if name, ok := node.(*ast.Ident); ok && !selected[name] {
			names = append(names, name)
		}
	}
	return names
}
