package module

import (
	"cmp"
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

// rounds is how many edits of one function a median is taken of.
const rounds = 3

// afterEdits measures gen after the edits of several functions, where gen has just run. They are
// spread evenly over those with a test, in the order of the report, so that no kind is preferred.
// The one whose ratio to go test is the median stands for them all.
func (f *folder) afterEdits(ctx context.Context, functions []harness.Function) error {
	functions = slices.DeleteFunc(slices.Clone(functions), func(fn harness.Function) bool {
		return fn.Rows == 0 || !f.opts.edit.MatchString(fn.Package+"."+fn.Name)
	})
	if len(functions) == 0 {
		return errors.New("no function with a test matches -edit")
	}
	count := min(f.opts.edits, len(functions))
	var unchanged []harness.Cost
	for i := range count {
		// This also undoes in the caches what the last edit did.
		again, err := f.ask(ctx, wholeModule("gen"))
		if err != nil {
			return err
		}
		e, err := f.afterEdit(ctx, functions[(2*i+1)*len(functions)/(2*count)])
		if err != nil {
			return err
		}
		f.Edits, unchanged = append(f.Edits, e), append(unchanged, again.Cost)
	}
	byRatio := func(a, b *edited) int { return cmp.Compare(a.Gen.Wall/a.Test.Wall, b.Gen.Wall/b.Test.Wall) }
	f.Edit, f.Gen.Unchanged = slices.SortedFunc(slices.Values(f.Edits), byRatio)[count/2], timing{Cost: harness.Median(unchanged)}
	return nil
}

// afterEdit times gen of the module and go test of the function's package, and then undoes the
// edits. Each run follows an edit of its own, so that neither finds the other's build.
func (f *folder) afterEdit(ctx context.Context, fn harness.Function) (*edited, error) {
	edit, err := editor(f.dir, fn.Position)
	if err != nil {
		return nil, err
	}
	var tests, gens []harness.Cost
	for range rounds {
		if err := edit(newStatement()); err != nil {
			return nil, err
		}
		test, err := f.run(ctx, "go", "test", "-count=1", fn.Package)
		if test.Exit < 0 {
			return nil, err
		}
		if err := edit(newStatement()); err != nil {
			return nil, err
		}
		gen, err := f.ask(ctx, wholeModule("gen"))
		if err != nil {
			return nil, fmt.Errorf("after an edit to %s: %w", fn.Name, err)
		}
		tests, gens = append(tests, test.Cost), append(gens, gen.Cost)
	}
	return &edited{fn.Package + "." + fn.Name, timing{Cost: harness.Median(tests)}, timing{Cost: harness.Median(gens)}}, edit("")
}

// newStatement returns a line that no cache has seen. It is a call, which reaches the compiler
// and SSA, but it adds no border and changes no outcome.
func newStatement() string { return fmt.Sprintf("\n\tfunc(string) {}(%q);", rand.Text()) }

var positionPattern = regexp.MustCompile(`^(.+):(\d+):\d+$`)

// editor returns what writes the function at a position with some text at the start of its body.
func editor(dir, position string) (func(text string) error, error) {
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
			return func(text string) error {
				return os.WriteFile(path, slices.Concat(source[:at], []byte(text), source[at:]), 0o644)
			}, nil
		}
	}
	return nil, fmt.Errorf("there is no function at %s", position)
}
