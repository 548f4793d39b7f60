package testfile

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// A shared stub has a generated file of its own, with no tests and no build constraint. Its content
// follows from what the package's other test files use, so any of those can be deleted or written anew.

// SharedFile is the file of one such stub.
type SharedFile struct {
	Path string
	// Content is nil if nothing uses it.
	Content []byte
	// IsEdited says that the file on disk has something of the user's, and IsStale that the tests
	// would not pass with it.
	IsEdited, IsStale bool
}

// sharedPath is that of a stub's file, which is named as if it had a source.
func sharedPath(dir string, declared *facility.Stub) string {
	source := func(name string) string { return filepath.Join(dir, name+".go") }
	return PathFor(source(literal.Unused(declared.Noun+"stub", func(name string) bool {
		_, err := os.Lstat(source(name))
		return err == nil
	})))
}

func sharedStubs() (stubs []*facility.Stub) {
	for _, f := range facilities.All {
		if f.Stub != nil && f.Stub.Shared {
			stubs = append(stubs, f.Stub)
		}
	}
	return stubs
}

// IsShared reports whether a path is that of a shared stub's file.
func IsShared(path string) bool {
	return slices.ContainsFunc(sharedStubs(), func(declared *facility.Stub) bool {
		return strings.HasPrefix(filepath.Base(path), declared.Noun+"stub") && sharedPath(filepath.Dir(path), declared) == path
	})
}

// WithShared adds to some generated files, by path, those of the shared stubs that they or the user's tests need.
func WithShared(pkg *load.Package, files map[string][]byte) (map[string][]byte, error) {
	shared, err := Shared(pkg, files, func(path string) bool { return !IsGenerated(path) })
	files = maps.Clone(files)
	for _, file := range shared {
		if file.Content != nil && len(files) > 0 {
			files[file.Path] = file.Content
		}
	}
	return files, err
}

// Shared returns the file of each shared stub that a package has or needs, given the new content of some
// test files, and which of its others count as they are on disk.
func Shared(pkg *load.Package, files map[string][]byte, counts func(path string) bool) (all []SharedFile, err error) {
	for _, declared := range sharedStubs() {
		s := sharing{pkg: pkg, SharedFile: SharedFile{Path: sharedPath(pkg.Dir, declared)}}
		if at := slices.IndexFunc(pkg.Stubs, func(stub *story.Stub) bool { return stub.Declared() == declared }); at >= 0 {
			s.stub = pkg.Stubs[at]
		} else if !slices.Contains(pkg.TestFiles, s.Path) {
			continue
		}
		s.users = slices.Collect(maps.Values(files))
		for _, path := range pkg.TestFiles {
			if _, isNew := files[path]; !isNew && path != s.Path && counts(path) {
				content, _ := os.ReadFile(path) // The go command reports a file that cannot be read.
				s.users = append(s.users, content)
			}
		}
		if err := s.settle(); err != nil {
			return nil, err
		}
		all = append(all, s.SharedFile)
	}
	return all, nil
}

// sharing works out one such file.
type sharing struct {
	SharedFile
	pkg *load.Package
	// stub is nil if no story can make it today, and old if there is no file to read.
	stub  *story.Stub
	old   *File
	users [][]byte
}

func (s *sharing) settle() (err error) {
	if s.old, err = Read(s.Path); err != nil && !errors.Is(err, ErrDamaged) {
		// It is the user's now, or a later release's.
		s.Content, err = os.ReadFile(s.Path)
		return err
	}
	s.IsEdited = err != nil || s.old != nil && s.old.IsEditedStub()
	if s.stub == nil {
		if s.old != nil && slices.ContainsFunc(load.Declared(s.old.syntax), func(name string) bool {
			stub, _ := s.old.stubNames()
			return (name == stub || strings.HasPrefix(name, "new")) && s.mention(name)
		}) {
			s.Content = s.old.content
		}
		return nil
	}
	isNamed := s.mention(s.stub.Name)
	if !isNamed && !s.mention(s.stub.Constructor()) {
		return nil
	}
	// Once a file names the type, any of the user's may get a stub from it, as a result or in a field.
	s.users = slices.DeleteFunc(s.users, func(content []byte) bool {
		return !bytes.Contains(content, []byte(s.stub.Constructor())) && (!isNamed || bytes.HasPrefix(content, []byte(header)))
	})
	scope := s.scope()
	source := s.source(scope, wholeStub)
	if s.Content, err = declarationsFile(s.pkg, sharedHeader(), scope, source); err == nil {
		s.IsStale = s.old == nil || s.lacksRecord()
	}
	return err
}

// source returns a share of what the users need.
func (s *sharing) source(scope *literal.Scope, holds share) string {
	kept := s.keptRecords()
	sources := []string{s.stub.Source(scope.Import, "", func(member string) bool {
		return kept[member] == nil && s.uses(member) && (member != facility.Core || holds == wholeStub)
	})}
	for _, name := range slices.Sorted(maps.Keys(kept)) {
		sources = append(sources, s.old.source(scope, startOf(kept[name]), kept[name]))
	}
	return strings.Join(sources, "\n")
}

func (s *sharing) scope() *literal.Scope { return (&Spec{Package: s.pkg}).scope() }

// declarationsFile returns the content of a file that has no tests.
func declarationsFile(pkg *load.Package, head string, scope *literal.Scope, source string) ([]byte, error) {
	content, err := format.Source(fmt.Appendf(nil, "%s\npackage %s\n\n%s\n%s", head, pkg.Name, importDecl(scope.Imports()), source))
	if err != nil {
		return nil, fmt.Errorf("a stub of package %s does not parse: %w", pkg.Name, err)
	}
	return content, nil
}

func (s *sharing) mention(name string) bool {
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	return slices.ContainsFunc(s.users, func(content []byte) bool { return bytes.Contains(content, []byte(name)) && word.Match(content) })
}

func (s *sharing) uses(member string) bool {
	if slices.Contains(s.stub.RecordNames(), member) {
		return s.mention(member)
	}
	return member == facility.Core || member != facility.Later && slices.ContainsFunc(s.users, func(content []byte) bool { return selects(string(content), s.stub, member) })
}

// selects reports whether some code may use a member of a shared stub.
func selects(code string, stub *story.Stub, member string) bool {
	if !strings.Contains(code, "."+member) {
		return false
	}
	made := regexp.MustCompile(`(\w+) := `+stub.Constructor()+`\(`).FindAllStringSubmatch(code, -1)
	return len(made) == 0 || len(made) < strings.Count(code, stub.Constructor()+"(") || strings.Contains(code, stub.Name) ||
		slices.ContainsFunc(slices.CompactFunc(made, slices.Equal), func(match []string) bool {
			return regexp.MustCompile(`\b` + match[1] + `\.` + member + `\b`).MatchString(code)
		})
}

// recordMark follows the name in the comment of a record's type.
const recordMark = " holds "

// recordsIn returns the declarations of a file's records, by name.
func recordsIn(f *File) map[string]*ast.GenDecl {
	records := map[string]*ast.GenDecl{}
	for i := 0; f != nil && i < len(f.syntax.Decls); i++ {
		if decl, ok := f.syntax.Decls[i].(*ast.GenDecl); ok && decl.Tok == token.TYPE && len(decl.Specs) == 1 {
			if name := decl.Specs[0].(*ast.TypeSpec).Name.Name; strings.HasPrefix(decl.Doc.Text(), name+recordMark) {
				records[name] = decl
			}
		}
	}
	return records
}

// keptRecords returns the old ones that some test would not compile without.
func (s *sharing) keptRecords() map[string]*ast.GenDecl {
	kept := recordsIn(s.old)
	maps.DeleteFunc(kept, func(name string, _ *ast.GenDecl) bool {
		return !s.mention(name) || slices.Contains(s.stub.RecordNames(), name) && !s.setsLostField(name)
	})
	return kept
}

// setsLostField reports whether a test gives a record a field that it no longer has.
func (s *sharing) setsLostField(record string) bool {
	today := s.pkg.Types.Scope().Lookup(record)
	return today != nil && slices.ContainsFunc(s.users, func(content []byte) bool {
		if !bytes.Contains(content, []byte(record+"{")) {
			return false
		}
		file, _ := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
		_, isLost := first(file, func(row *ast.CompositeLit) bool {
			return row.Type != nil && types.ExprString(row.Type) == record && slices.ContainsFunc(row.Elts, func(element ast.Expr) bool {
				pair, ok := element.(*ast.KeyValueExpr)
				return ok && !slices.ContainsFunc(membersOf(today.Type()), func(field types.Object) bool { return field.Name() == types.ExprString(pair.Key) })
			})
		})
		return isLost
	})
}

// lacksRecord reports whether the old file has a record otherwise than the new one does.
func (s *sharing) lacksRecord() bool {
	fresh, err := parse(s.Path, s.Content)
	old := recordsIn(s.old)
	for name, decl := range recordsIn(fresh) {
		if old[name] == nil || tokens(s.old.text(old[name])) != tokens(fresh.text(decl)) {
			return true
		}
	}
	return err != nil
}

var constructorLine = regexp.MustCompile(`(?m)^func (new\w+)\(t \*\w+\.T\) \*(\w+) \{`)

// stubNames returns those that a shared stub's file gives its type and its constructor, if it still has them.
func (f *File) stubNames() (name, constructor string) {
	if match := constructorLine.FindSubmatch(f.content); match != nil {
		return string(match[2]), string(match[1])
	}
	return "", ""
}

// IsEditedStub reports whether a shared stub's file differs from what was written for the parts that it has.
func (f *File) IsEditedStub() bool {
	start := f.syntax.Name.End()
	for _, decl := range f.syntax.Decls {
		if isImport(decl) {
			start = decl.End()
		}
	}
	if f.Garbled || f.between(f.syntax.FileStart, f.syntax.Package) != sharedHeader()+"\n" ||
		slices.ContainsFunc(f.syntax.Comments, func(c *ast.CommentGroup) bool { return f.syntax.Package < c.Pos() && c.Pos() < start }) ||
		slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "_" }) {
		return true
	}
	written := facility.StubFile{Imports: func(path, name string) string {
		for local, imported := range f.imports {
			if imported == path {
				return local
			}
		}
		return name
	}}
	written.Name, written.New = f.stubNames()
	return !slices.ContainsFunc(sharedStubs(), func(declared *facility.Stub) bool {
		return declared.Wrote(written, string(f.content[f.offset(start):]))
	})
}

func sharedHeader() string { return fmt.Sprintf(header+"\n"+formatLine+"\n", version) }

// share is how much of a shared stub goes in a file of tests.
type share uint8

const (
	noShare share = iota
	onlyRecords
	wholeStub
)

// sharedSource returns the file's share of what some code uses.
func (spec *Spec) sharedSource(scope *literal.Scope, code string, holds share) (source string) {
	for _, stub := range spec.Package.Stubs {
		if holds == noShare || !stub.IsShared() || !strings.Contains(code, stub.Constructor()+"(") {
			continue
		}
		s := sharing{pkg: spec.Package, stub: stub, users: [][]byte{[]byte(code)}}
		s.old, _ = Read(sharedPath(spec.Package.Dir, stub.Declared())) // Only gen reports a file that it cannot read.
		source += "\n" + s.source(scope, holds)
	}
	return source
}

// ownShared gives a file of the user's own names for its shared stubs and their records, which it has. It
// writes each stub whole to a further file, unless the user has that already, and returns the paths of those.
func ownShared(spec Spec, content []byte) (_ []byte, paths []string, err error) {
	for _, stub := range spec.Package.Stubs {
		if !stub.IsShared() || !bytes.Contains(content, []byte(stub.Constructor()+"(")) {
			continue
		}
		owned, scope := stub.Owned(), (&Spec{Package: spec.Package, Taken: spec.Taken}).scope()
		content = bytes.ReplaceAll(content, []byte(":= "+stub.Constructor()+"("), []byte(":= "+owned.Constructor()+"("))
		file, err := parse("", content)
		if err != nil {
			return nil, nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(recordsIn(file))) {
			own := literal.Unused("own"+literal.Capital(name), func(name string) bool { return spec.Taken[name] })
			content = regexp.MustCompile(`([\s({])`+name+`([\s{])`).ReplaceAll(content, []byte("${1}"+own+"${2}"))
		}
		if spec.Taken[owned.Constructor()] {
			continue
		}
		source := owned.Source(scope.Import, "", func(member string) bool { return !slices.Contains(stub.RecordNames(), member) })
		whole, err := declarationsFile(spec.Package, ownedStubHeader, scope, source)
		if err != nil {
			return nil, nil, err
		}
		path, err := writeNew(SourceOf(sharedPath(spec.Package.Dir, stub.Declared())), whole)
		if err != nil {
			return nil, nil, err
		}
		paths = append(paths, path)
	}
	return content, paths, nil
}

const ownedStubHeader = "// This stub was started by fencepost. It is yours to edit.\n"
