package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Kind says what an entry of diff is about. It is empty for a function or a method.
type Kind string

// The kinds of entry.
const (
	ConstantEntry Kind = "constant"
	VariableEntry Kind = "variable"
	TypeEntry     Kind = "type"
	// ModuleEntry is a dependency or a git submodule, and SettingEntry a line of go.mod or a //go:debug directive.
	ModuleEntry  Kind = "module"
	SettingEntry Kind = "setting"
	// FileEntry is one that this build leaves out, or that is not Go.
	FileEntry Kind = "file"
)

// isDeclared reports whether an entry's name is one that its package declares.
func (k Kind) isDeclared() bool { return k != ModuleEntry && k != SettingEntry && k != FileEntry }

// census counts the entries by kind, as in "3 functions and 1 type".
func (d *Diff) census() string {
	var parts []string
	for _, kind := range []Kind{"", ConstantEntry, VariableEntry, TypeEntry, ModuleEntry, SettingEntry, FileEntry} {
		if n := len(slices.DeleteFunc(slices.Clone(d.Functions), func(f Compared) bool { return f.Kind != kind })); n > 0 {
			parts = append(parts, Count(n, string(cmp.Or(kind, "function"))))
		}
	}
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// headline says what a cause does, after its name.
func (c *cause) headline() string {
	switch {
	case c.of == TypeEntry:
		return "has other fields or tags"
	case c.of != "" && len(c.Arguments) == 0:
		return "has another value"
	}
	return kindWords[c.Kind]
}

// leftOut returns the names of the entries that the user's choices keep from being examined,
// under their reasons. Each list is cut to so many.
func (d *Diff) leftOut(most int) (reasons []string, lists map[string]string) {
	names, lists := map[string][]string{}, map[string]string{}
	for _, f := range d.Functions {
		if f.LeftOut {
			if names[f.Reason] == nil {
				reasons = append(reasons, f.Reason)
			}
			names[f.Reason] = append(names[f.Reason], d.nameOf(f))
		}
	}
	for reason, list := range names {
		if len(list) > most {
			list = append(list[:most], fmt.Sprintf("and %d more", len(list)-most))
		}
		lists[reason] = strings.Join(list, ", ")
	}
	return reasons, lists
}
