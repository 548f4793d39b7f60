package testfile

import (
	"errors"
	"fmt"
	"go/ast"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Written is a [Test] as it was once rendered. It is plain data, and stands for that test in a
// later file, which comes out just as it would have with the test itself.
type Written struct {
	// Name is that of the Test, and Func that of its Go function.
	Name, Func string
	Source     string
	Namings    []literal.Naming
}

func (w *Written) subject() string { return w.Name }

// ErrRenamed says that the tests before a [Written] have taken other names than they did, so that
// it would be spelt otherwise.
var ErrRenamed = errors.New("a test must be written anew")

// Writings returns the new tests of a spec as [Render] writes them, by their names.
func Writings(spec Spec) (map[string]*Written, error) {
	_, fresh, err := spec.tests(spec.scope())
	byName := map[string]*Written{}
	for _, written := range fresh {
		byName[written.Name] = written
	}
	return byName, err
}

// Texts returns the [Stored.Text] of each test in the content of a file, by its name.
func Texts(path string, content []byte) (map[string]string, error) {
	file, err := parse(path, content)
	texts := map[string]string{}
	for i := 0; file != nil && i < len(file.Tests); i++ {
		texts[file.Tests[i].Name] = file.Tests[i].Text()
	}
	return texts, err
}

// Text returns the test with all that it uses of its file: its fuzz target, imports and stubs.
func (s *Stored) Text() string {
	decls := []ast.Decl{s.decl}
	if s.HasFuzz() {
		decls = append(decls, s.fuzz)
	}
	for _, name := range s.stubs() {
		decls = append(decls, s.file.stubs[name]...)
	}
	var text strings.Builder
	for _, decl := range decls {
		fmt.Fprintln(&text, s.file.between(startOf(decl), decl.End()))
		for _, qualifier := range s.file.qualifiers(decl) {
			fmt.Fprintln(&text, s.file.imports[qualifier.Name])
		}
	}
	return text.String()
}
