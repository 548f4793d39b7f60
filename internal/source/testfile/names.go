package testfile

import (
	"go/ast"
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
