package testfile

import (
	"fmt"
	"go/format"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Render returns the content of a file. Where one test cannot be written, the
// error is a *TestError, and the rest may be rendered without it.
func Render(spec Spec) ([]byte, error) { return render(spec, noShare) }

func render(spec Spec, holds share) ([]byte, error) {
	scope := spec.scope()
	tests, fresh, err := spec.tests(scope)
	if err != nil {
		return nil, err
	}
	var sources strings.Builder
	for _, written := range fresh {
		sources.WriteString(written.Source)
	}
	tests += spec.stubs(scope, sources.String()) + spec.sharedSource(scope, tests, holds)
	scope.LinkZones(tests)
	constraints, err := constraintLines(&spec, releaseFor(scope))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", spec.Source.Path, err)
	}
	content, err := format.Source(fmt.Appendf(nil, header+"\n"+formatLine+"\n\n%s\n\npackage %s\n\n%s%s",
		version, strings.Join(constraints, "\n"), spec.Package.Name, importDecl(scope.Imports()), tests))
	if err != nil {
		return nil, fmt.Errorf("the tests of %s do not parse: %w", spec.Source.Path, err)
	}
	return content, nil
}

func (spec *Spec) scope() *literal.Scope {
	scope := literal.NewScope(spec.Package.Types, spec.Taken)
	scope.Wrap = true
	scope.Portable(spec.Package.GoVersion)
	// Kept tests choose first, so that their text need not change.
	for _, entry := range spec.Tests {
		if stored, ok := entry.(*Stored); ok {
			for _, qualifier := range stored.file.qualifiers(stored.decl) {
				scope.Import(stored.file.imports[qualifier.Name], qualifier.Name)
			}
		}
	}
	return scope
}

// tests returns the source of all the tests, and apart those that are not Stored.
func (spec *Spec) tests(scope *literal.Scope) (source string, fresh []*Written, err error) {
	var tests strings.Builder
	for i, name := range spec.TestNames() {
		fmt.Fprintf(&tests, "\n"+docLine+"\n", name, spec.Tests[i].subject())
		scope.Namings()
		switch entry := spec.Tests[i].(type) {
		case *Stored:
			if tests.WriteString(entry.source(scope, name)); entry.HasFuzz() {
				fmt.Fprintf(&tests, "\n"+fuzzDocLine+"\nfunc %[1]s%[3]s", spec.fuzzName(name), entry.Name, entry.file.source(scope, entry.fuzz.Name.End(), entry.fuzz))
			}
		case *Written:
			if entry.Func != name || !scope.Repeat(entry.Namings) {
				return "", nil, ErrRenamed
			}
			tests.WriteString(entry.Source)
			fresh = append(fresh, entry)
		case *Test:
			source, err := entry.Layout.source(entry, scope, name, spec.Package.SetsUp)
			if err == nil && entry.Fuzz != nil {
				var target string
				target, err = entry.Fuzz.source(scope, spec.fuzzName(name), entry.Rows, spec.Package.SetsUp)
				source += fmt.Sprintf("\n"+fuzzDocLine+"\n%s", spec.fuzzName(name), entry.Name, target)
			}
			if err != nil {
				return "", nil, &TestError{Name: entry.Name, Err: err}
			}
			if entry.Remainder {
				source = remainderLine + "\n" + source
			}
			tests.WriteString(source)
			fresh = append(fresh, &Written{Name: entry.Name, Func: name, Source: source, Namings: scope.Namings()})
		}
	}
	return tests.String(), fresh, nil
}

// TestError says why the test of one function cannot be written.
type TestError struct {
	// Name is Func or Type.Method.
	Name string
	Err  error
}

func (e *TestError) Error() string {
	return fmt.Sprintf("cannot write a test of %s: %v", e.Name, e.Err)
}
func (e *TestError) Unwrap() error { return e.Err }

// importDecl groups imports as goimports does.
func importDecl(imports []literal.Import) string {
	var standard, others strings.Builder
	for _, spec := range imports {
		group := &standard
		if host, _, _ := strings.Cut(spec.Path, "/"); strings.Contains(host, ".") {
			group = &others
		}
		fmt.Fprintln(group, spec.Alias, strconv.Quote(spec.Path))
	}
	switch len(imports) {
	case 0:
		return ""
	case 1:
		return "import " + standard.String() + others.String()
	default:
		return "import (\n" + standard.String() + "\n" + others.String() + ")\n"
	}
}
