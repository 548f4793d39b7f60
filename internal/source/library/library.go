// Package library holds what is known of packages outside the user's module, in one table that is
// keyed by import path. To teach fencepost a library is to add an entry to table.go.
//
// An entry's class says how far the package is trusted, and its other fields list names. In a list
// a name stands for itself, and one that ends in a star for all that start with the rest. A method
// is named Type.Method.
//
// The harmless calls of the standard library are a closed list. Whatever the table does not name
// is taken to have a side effect, so a package that a later Go adds is safe by default. A
// third-party package is read from source like the user's own code, unless its entry has a class.
//
// The table says only what effect a call has. Whether a test can stand in for that effect is for
// the facility that claims it to say.
package library

import (
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// entry is what is known of one package.
type entry struct {
	class class
	// effect is that of every name in an effectful package, but for those listed otherwise.
	effect reason.Reason
	// harmless are the names that only compute, and effects those whose effect is not their
	// package's. The first rule that names one decides.
	harmless string
	effects  []rule
	// risks are harmless for some arguments. The interpreter follows them, and stops if it comes
	// to the harm.
	risks  []rule
	traits traits
	// lookups are the calls that find something by a key.
	lookups []lookups
	// ranges bound the results of some functions.
	ranges []ranges
	// stock gives the source of a value for each type that is a Stock.
	stock map[string]string
	// samples gives, for lists of parsers, texts that they accept.
	samples map[string][]string
	// sentinels are the common error variables of a package that is not interpreted. Origin is the
	// package that first declares them, if it is another.
	sentinels map[string]error
	origin    string
}

// class says how a package's functions are judged.
type class uint8

const (
	// interpreted packages only compute, and the interpreter runs their source.
	interpreted class = iota + 1
	// computing ones do too, but in assembly, by reflection or at too great a length for it.
	computing
	// effectful ones reach outside the process, or differ from run to run.
	effectful
)

type rule struct {
	names  string
	effect reason.Reason
}

// entryOf returns a package's own entry, or else that of the nearest folder above it, or else
// that of its last element.
func entryOf(importPath string) *entry {
	if e := table[importPath]; e != nil {
		return e
	}
	for dir := importPath; strings.Contains(dir, "/"); {
		dir = dir[:strings.LastIndex(dir, "/")]
		if e := table[dir+"/*"]; e != nil {
			return e
		}
	}
	if e := table["*/"+path.Base(importPath)]; e != nil {
		return e
	}
	return &unknown
}

var unknown entry

// Judges reports whether the table has the last word on a third-party package's effects, as it
// has on every standard one's.
func Judges(path string) bool {
	host, _, _ := strings.Cut(path, "/")
	return strings.Contains(host, ".") && entryOf(path).class != 0
}

// Knows reports whether the table has a class for a package.
func Knows(path string) bool { return entryOf(path).class != 0 }

// Interpreted reports whether the interpreter runs the source of a package that the table judges.
func Interpreted(path string) bool { return entryOf(path).class == interpreted }

// Effect says what a function or variable of such a package does besides computing, and is None
// if the interpreter may go on.
func Effect(path, name string) reason.Reason {
	e := entryOf(path)
	if listed(e.traits[Logs], name) || listed(e.harmless, name) {
		return reason.None
	}
	if effect := effectIn(e.effects, name); effect != reason.None {
		return effect
	}
	if e.class == 0 {
		return reason.UnknownPackage.Of(path)
	}
	return e.effect
}

// Risk says what a function with no Effect does for some arguments.
func Risk(path, name string) reason.Reason { return effectIn(entryOf(path).risks, name) }

func effectIn(rules []rule, name string) reason.Reason {
	for _, r := range rules {
		if listed(r.names, name) {
			return r.effect
		}
	}
	return reason.None
}

// Sentinel returns the message of a common error variable in a package that is not interpreted,
// and the package that first declares it. The message is empty for others.
func Sentinel(path, name string) (message, origin string) {
	switch e := entryOf(path); {
	case e.sentinels[name] == nil:
		return "", path
	case e.origin != "":
		return e.sentinels[name].Error(), e.origin
	default:
		return e.sentinels[name].Error(), path
	}
}

// Samples returns texts that a parser accepts, whatever its other arguments.
func Samples(path, name string) []string {
	for parsers, texts := range entryOf(path).samples {
		if listed(parsers, name) {
			return slices.Clone(texts)
		}
	}
	return nil
}

// Symbol returns the path and name by which the table knows a function, variable or type.
func Symbol(obj types.Object) (path, name string) {
	if obj.Pkg() == nil {
		return "", obj.Name()
	}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		t := types.Unalias(fn.Signature().Recv().Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		if named, ok := t.(*types.Named); ok {
			return obj.Pkg().Path(), named.Obj().Name() + "." + obj.Name()
		}
	}
	return obj.Pkg().Path(), obj.Name()
}

func listed(list, name string) bool {
	for one := range strings.FieldsSeq(list) {
		if start, open := strings.CutSuffix(one, "*"); one == name || open && strings.HasPrefix(name, start) {
			return true
		}
	}
	return false
}
