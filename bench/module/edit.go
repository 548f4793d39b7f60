package module

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// edits is how many runs a median is taken of.
const edits = 3

// afterEdits times gen of the module and go test of one package, where gen has just run. Each
// follows an edit of its own, so that neither finds the other's build.
func (f *folder) afterEdits(ctx context.Context, functions []harness.Function) error {
	functions = slices.DeleteFunc(slices.Clone(functions), func(fn harness.Function) bool {
		return fn.Rows == 0 || !f.opts.edit.MatchString(fn.Package+"."+fn.Name)
	})
	if len(functions) == 0 {
		return errors.New("no function with a test matches -edit")
	}
	slices.SortStableFunc(functions, func(a, b harness.Function) int { return a.Borders.Total - b.Borders.Total })
	fn := functions[len(functions)/2]
	edit, err := editor(f.dir, fn.Position)
	if err != nil {
		return err
	}
	var tests, gens []harness.Cost
	for range edits {
		if err := edit(); err != nil {
			return err
		}
		test, err := f.run(ctx, "go", "test", "-count=1", fn.Package)
		if test.Exit < 0 {
			return err
		}
		if err := edit(); err != nil {
			return err
		}
		gen, err := f.ask(ctx, wholeModule("gen"))
		if err != nil {
			return fmt.Errorf("after an edit to %s: %w", fn.Name, err)
		}
		tests, gens = append(tests, test.Cost), append(gens, gen.Cost)
	}
	f.Edit = &edited{fn.Package + "." + fn.Name, timing{Cost: harness.Median(tests)}, timing{Cost: harness.Median(gens)}}
	return nil
}

var positionPattern = regexp.MustCompile(`^(.+):(\d+):\d+$`)

// editor returns what gives the function at a position a first statement that no cache has seen.
// It is a call, which reaches the compiler and SSA, but it adds no border, outcome or line.
func editor(dir, position string) (func() error, error) {
	parts := positionPattern.FindStringSubmatch(position)
	if parts == nil || !filepath.IsLocal(parts[1]) {
		return nil, fmt.Errorf("%q is no position in the module", position)
	}
	path, fset := filepath.Join(dir, parts[1]), token.NewFileSet()
	line, _ := strconv.Atoi(parts[2])
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(fset, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && fset.Position(fn.End()).Line >= line {
			at := fset.Position(fn.Body.Lbrace).Offset + 1
			return func() error {
				return os.WriteFile(path, slices.Concat(source[:at], fmt.Appendf(nil, " func(string) {}(%q);", rand.Text()), source[at:]), 0o644)
			}, nil
		}
	}
	return nil, fmt.Errorf("there is no function at %s", position)
}
