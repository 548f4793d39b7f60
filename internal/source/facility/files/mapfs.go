package files

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// mapFS is the input of an fs.FS: a list of files, which a test writes as an fstest.MapFS. Its note has a
// line for each, with the name and the content that it got. The name is empty if it was left out.
type mapFS struct{ file }

func newMapFS(n *needs.Needs) facility.Input {
	// Package io/fs has no effects, so nothing says whether the code lists.
	listing := *n
	listing.Invoked = map[string]bool{"ReadDir": true, "ModTime": n.Invoked["ModTime"]}
	return &mapFS{newFile(&listing, "", false)}
}

func (m *mapFS) Type() types.Type  { return types.NewSlice(m.typ) }
func (m *mapFS) Helpers() []string { return append(m.file.Helpers(), mapHelpers) }

func (m *mapFS) Refine(shape *value.Shape) {
	m.file.Refine(shape.At(0))
	shape.At(0).Sought = true
}

func (m *mapFS) Norm(shape *value.Shape, field func(string, types.Type, *value.Shape) fuzz.Norm) fuzz.Norm {
	return fuzz.Norm{Parts: []fuzz.Norm{m.file.Norm(shape.At(0), field)}}
}

func (m *mapFS) Seed(shape *value.Shape, s facility.Sampler) (v value.Value) {
	names := append([]string{m.usual}, m.constants...)
	if at := s.Choose(1 + len(m.listed)); at > 0 {
		names = m.listed[at-1][:]
	}
	for _, name := range names {
		v.Elems = append(v.Elems, m.variants(shape.At(0), s, name)[0])
	}
	return v
}

// mapHelpers tell the fuzzer what was missed. A second file with one name gets a number, so that a
// list which grows has more files. A literal has room for no more than two dozen.
const mapHelpers = `
type $MapFS struct{ {{testing/fstest}}.MapFS }

func (m $MapFS) seek(name string) string {
	if $Spend(50 + 10*len(m.MapFS)); m.MapFS[name] == nil {
		$MissNatively(name)
	} else {
		$Spend(len(m.MapFS[name].Data) / 256)
	}
	return name
}

func (m $MapFS) Open(name string) ({{io/fs}}.File, error)     { return m.MapFS.Open(m.seek(name)) }
func (m $MapFS) ReadFile(name string) ([]byte, error)         { return m.MapFS.ReadFile(m.seek(name)) }
func (m $MapFS) Stat(name string) ({{io/fs}}.FileInfo, error) { return m.MapFS.Stat(m.seek(name)) }

func (m $MapFS) ReadDir(name string) ([]{{io/fs}}.DirEntry, error) {
	m.seek(name + "/")
	return m.MapFS.ReadDir(name)
}

func (m $MapFS) Glob(pattern string) ([]string, error) {
	m.seek({{strings}}.ReplaceAll(pattern, "*", "a"))
	return m.MapFS.Glob(pattern)
}

func (m $MapFS) put(name, content string, padding int64, modified {{time}}.Time) (note string) {
	if ext := {{path}}.Ext(name); m.MapFS[name] != nil {
		name = {{strings}}.TrimSuffix(name, ext) + $Digits(len(m.MapFS)+1) + ext
	}
	isFit := {{io/fs}}.ValidPath(name) && name != "." && len(m.MapFS) < 24 && padding <= 2<<20
	for other := range m.MapFS {
		isFit = isFit && !{{strings}}.HasPrefix(name+"/", other+"/") && !{{strings}}.HasPrefix(other, name+"/")
	}
	if !isFit {
		return "\"\" \"\"\n"
	}
	$Spend(20 + int(padding/256))
	m.MapFS[name] = &{{testing/fstest}}.MapFile{Data: []byte({{strings}}.Repeat("x", int(padding)) + content), ModTime: modified}
	return {{strconv}}.Quote(name) + " " + {{strconv}}.Quote(content) + "\n"
}
`

func (m *mapFS) Play(p facility.Player, plain string, notes []string, variable string) ([]string, string) {
	one, content, modified := p.Prefix+"file", p.Prefix+"content", p.Prefix+"modified"
	statements, name, padding, whole := m.play(p, one, content)
	statements = append(statements, modified+" := "+whole+m.playWait(p, one, modified+" = "+modified+".Add(-%s)"))
	return []string{
		fmt.Sprintf("%s := %sMapFS{%s{}}\n%s = \"\"", variable, p.Prefix, p.Expand("{{testing/fstest}}.MapFS"), notes[0]),
		fmt.Sprintf("for _, %s := range %s {\nvar %s string\n%s", one, plain, content, strings.Join(statements, "\n")),
		fmt.Sprintf("%s += %s.put(%s, %s, %s, %s)\n}", notes[0], variable, name, content, padding, modified),
	}, variable
}

func (m *mapFS) Write(scope *literal.Scope, _ *value.Shape, plain value.Value, notes []string, fresh func(string) string) ([]string, string) {
	var entries []string
	for i, line := range strings.Split(notes[0], "\n")[:len(plain.Elems)] {
		s := specOf(plain.Elems[i], "")
		if _, err := fmt.Sscanf(line, "%q %q", &s.name, &s.content); err != nil || s.name == "" {
			continue
		}
		var fields []string
		if s.content != "" || s.padding > 0 {
			fields = append(fields, "Data: []byte("+s.writeContent(scope)+")")
		}
		if m.isDated {
			fields = append(fields, "ModTime: "+m.writeTime(scope, s.age+s.wait))
		}
		entries = append(entries, strconv.Quote(s.name)+": {"+strings.Join(fields, ", ")+"}")
	}
	variable, list := fresh("fsys"), strings.Join(entries, ", ")
	if scope.Wrap && len(entries) > 1 {
		list = "\n" + strings.Join(entries, ",\n") + ",\n"
	}
	return []string{variable + " := " + scope.Import("testing/fstest", "fstest") + ".MapFS{" + list + "}"}, variable
}

func (m *mapFS) Read(w facility.Written, shape *value.Shape, args []ast.Expr) (all value.Value, err error) {
	made, ok := w.Values[types.ExprString(args[0])].(*ast.CompositeLit)
	if !ok {
		return all, errForeign
	}
	for _, element := range made.Elts {
		entry, _ := element.(*ast.KeyValueExpr)
		if entry == nil || literal.Composite(entry.Value) == nil {
			return all, errForeign
		}
		r := &reader{Written: w}
		r.name = r.text(entry.Key)
		for _, field := range literal.Composite(entry.Value).Elts {
			r.readField(field)
		}
		v, misfit := m.valueOf(shape.At(0), r.spec)
		all.Elems, err = append(all.Elems, v), cmp.Or(err, r.err, misfit)
	}
	return all, err
}

func (r *reader) readField(expr ast.Expr) {
	field, _ := expr.(*ast.KeyValueExpr)
	if field == nil {
		r.err = errForeign
	} else if call, _ := field.Value.(*ast.CallExpr); call != nil && types.ExprString(field.Key) == "Data" && len(call.Args) == 1 {
		r.readContent(call.Args[0])
	} else if types.ExprString(field.Key) == "ModTime" {
		r.readTime(field.Value)
	} else {
		r.err = errForeign
	}
}
