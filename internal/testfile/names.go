package testfile

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// TestNames returns the name of the Go function of each of the spec's Tests.
func (spec *Spec) TestNames() []string {
	// Functions that want the same name take turns at the numbered ones, so
	// they cannot clash even where their files are written apart.
	wanting := map[string][]string{}
	for _, fn := range spec.Package.Funcs {
		name := plainTestName(fn.Name)
		wanting[name] = append(wanting[name], fn.Name)
	}
	var names []string
	for _, entry := range spec.Tests {
		plain := plainTestName(entry.subject())
		sharers := slices.Sorted(slices.Values(wanting[plain]))
		for turn := max(slices.Index(sharers, entry.subject()), 0); ; turn += max(len(sharers), 1) {
			name := plain
			if turn > 0 {
				name += "_" + strconv.Itoa(turn+1)
			}
			if !spec.Taken[name] && spec.Package.Types.Scope().Lookup(name) == nil &&
				!slices.Contains(names, name) && (turn == 0 || wanting[name] == nil) {
				names = append(names, name)
				break
			}
		}
	}
	return names
}

func plainTestName(subject string) string {
	if !ast.IsExported(subject) {
		subject = "_" + subject
	}
	return "TestFencepost" + strings.ReplaceAll(subject, ".", "_")
}

// DeclaredNames returns the package-level names in some test files, as far as
// they can be read. Of an external test package, only the tests count.
func DeclaredNames(testFiles []string) map[string]bool {
	names := map[string]bool{}
	for _, path := range testFiles {
		file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution|parser.AllErrors)
		if file == nil {
			continue
		}
		external := strings.HasSuffix(file.Name.Name, "_test")
		for _, decl := range file.Decls {
			for _, ident := range declared(decl) {
				if !external || strings.HasPrefix(ident.Name, "Test") {
					names[ident.Name] = true
				}
			}
		}
	}
	return names
}

func declared(decl ast.Decl) (idents []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			idents = append(idents, decl.Name)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				idents = append(idents, spec.Names...)
			case *ast.TypeSpec:
				idents = append(idents, spec.Name)
			}
		}
	}
	return idents
}

// rowNames numbers the rows whose name an earlier row has.
func rowNames(rows []Row) []string {
	given, asked := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		asked[row.Name] = true
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		name := row.Name
		for n := 2; given[name] || name != row.Name && asked[name]; n++ {
			name = row.Name + " (" + strconv.Itoa(n) + ")"
		}
		names[i], given[name] = name, true
	}
	return names
}
