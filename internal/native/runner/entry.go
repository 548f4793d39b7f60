package runner

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/floor"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// entryFile is the name of the generated test that starts the agent.
const entryFile = "fencepost_agent_entry_test.go"

// entryStem begins that test's name, after Test.
const entryStem = "FencepostAgent"

// entryWriter writes that test. It names nothing predeclared that the package
// hides, and its own names all begin with a prefix that the package does not use.
type entryWriter struct {
	prefix  string
	imports []string
}

func entry(spec *Spec, root string) ([]byte, error) {
	w := entryWriter{prefix: spec.Index.FreeName(entryStem)}
	var funcs strings.Builder
	sentinels, named, constructors := map[string]bool{}, map[string]bool{}, map[string]bool{}
	add := func(to map[string]bool, symbol value.Symbol) {
		to[fmt.Sprintf("%q: %s,\n", symbol.Name(), w.symbol(symbol))] = true
	}
	addType := func(symbol value.Symbol) { named[fmt.Sprintf("%q: []%s{},\n", symbol.Name(), w.symbol(symbol))] = true }
	loadsZones := false
	for _, fn := range spec.Funcs {
		loadsZones = loadsZones || fn.Signature.LoadsZones
		reference, err := w.function(fn.Object)
		if err != nil {
			return nil, err
		}
		funcs.WriteString(reference + ",\n")
		for _, symbol := range fn.Signature.Sentinels {
			add(sentinels, symbol)
		}
		for _, symbol := range fn.Signature.ErrorTypes {
			addType(symbol)
		}
		for _, shape := range slices.Concat(fn.Signature.Params, fn.Signature.Results) {
			shape.Walk(func(part *value.Shape) {
				switch {
				case part.Form == value.AsSentinel:
					add(sentinels, *part.Symbol)
				case part.Stock != "":
					stock, _ := library.StockOf(part.Stock)
					source := fmt.Sprintf("func() %s { return %s }", stock.Type, stock.Value)
					constructors[fmt.Sprintf("%q: %s,\n", part.Stock, strings.ReplaceAll(source, "$", w.imported(stock.Path)))] = true
				case part.IsCall():
					add(constructors, *part.Symbol)
					loadsZones = loadsZones || library.LoadsZone.Covers(part.Symbol.Package, part.Symbol.Ident)
				case part.Symbol != nil:
					addType(*part.Symbol)
				}
			})
		}
	}
	sorted := func(lines map[string]bool) string { return strings.Join(slices.Sorted(maps.Keys(lines)), "") }
	subtest, declarations := w.subtest(spec, root)
	hooks := fmt.Sprintf("Refuses: &%s.%s, Variables: %[1]s.%[3]s, Computes: &%[1]s.%[4]s, Once: &%s.%s",
		w.imported("syscall"), floor.Refuses, floor.Variables, floor.Computes, w.imported("sync"), floor.Once)
	hooks += fmt.Sprintf(", Unwatched: %q", strings.Join(library.Unwatched.Names(), " "))
	test := fmt.Sprintf(`%[8]s
func Test%[1]s(%[1]sT *%[2]s.T) {
%[3]s.Serve(%[3]s.Package{
Funcs: %[3]s.Funcs{%[4]s},
Sentinels: %[3]s.Sentinels{%[5]s},
Types: %[3]s.Types{%[6]s},
Constructors: %[3]s.Constructors{%[10]s},
Floor: %[3]s.Floor{%[9]s},
%[7]s
})
}
`, w.prefix, w.imported("testing"), w.imported(root+"/agent"), &funcs, sorted(sentinels), sorted(named), subtest, declarations, hooks, sorted(constructors))

	file := fmt.Appendf(nil, "package %s\n", spec.Name)
	for _, path := range w.imports {
		file = fmt.Appendf(file, "import %s %q\n", w.imported(path), path)
	}
	if loadsZones {
		file = append(file, "import _ \"time/tzdata\"\n"...)
	}
	return append(file, test...), nil
}

// imported imports a package, and returns its name in the file.
func (w *entryWriter) imported(path string) string {
	if !slices.Contains(w.imports, path) {
		w.imports = append(w.imports, path)
	}
	return fmt.Sprint(w.prefix, slices.Index(w.imports, path))
}

func (w *entryWriter) symbol(symbol value.Symbol) string {
	if symbol.Package != "" {
		symbol.Package = w.imported(symbol.Package)
	}
	return symbol.Name()
}

func (w *entryWriter) function(fn *types.Func) (string, error) {
	signature := fn.Signature()
	switch {
	case signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0:
		return "", fmt.Errorf("%s cannot be called without type arguments", fn.FullName())
	case signature.Recv() != nil:
		receiver := types.TypeString(signature.Recv().Type(), types.RelativeTo(fn.Pkg()))
		return fmt.Sprintf("(%s).%s", receiver, fn.Name()), nil
	default:
		return fn.Name(), nil
	}
}
