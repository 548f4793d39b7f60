package files

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// scene is the folder of one unit's stories, and the input of the step that writes a file there.
type scene struct {
	file
	// takesFolder says that some call so far is passed one, in which the names that others are passed may lie.
	takesFolder bool
	// hasTemporaries says that the code makes files which it should not leave.
	hasTemporaries bool
}

func newScene(n *needs.Needs, home *types.Package) facility.Scene {
	return &scene{file: newFile(n, home.Name(), lists(n)), hasTemporaries: slices.Contains(n.Names(library.Pattern), temporary)}
}

// maxOpenings is about how many there are for files that are not listed.
const maxOpenings = 9

// writer matches the names of the helpers that put something in the folder, and finds their kind.
var writer = regexp.MustCompile(`^(makeDir|writeFiles?|openFile)(At)?\d*$`)

// kindOf returns that of a call of such a helper, or "".
func kindOf(call *ast.CallExpr) string {
	if parts := writer.FindStringSubmatch(types.ExprString(call.Fun)); parts != nil && len(call.Args) > 1 {
		return parts[1]
	}
	return ""
}

func (*scene) Step() *facility.Step {
	return &facility.Step{
		Name: "file", Label: "writeFile()",
		Play:  func(_ facility.Player, args []string) string { return args[0] },
		Write: func(_ *literal.Scope, _ string, args []string) string { return args[0] },
		Read: func(call *ast.CallExpr) ([]ast.Expr, bool) {
			return []ast.Expr{call}, kindOf(call) != "" && kindOf(call) != "openFile"
		},
	}
}

func (s *scene) Thing() facility.Input { return s }

func (s *scene) Refine(shape *value.Shape) {
	s.file.Refine(shape)
	shape.Sought = true
}

func (s *scene) Openings(shape *value.Shape, sampler facility.Sampler) (all []value.Value) {
	wanted := slices.Concat(s.passed, s.constants)
	for i, name := range wanted {
		if slices.Index(wanted, name) == i && len(all) < maxOpenings {
			all = append(all, s.variants(shape, sampler, name)...)
		}
	}
	for _, three := range s.listed {
		one, several := s.variants(shape, sampler, three[0])[0], s.variants(shape, sampler, three[0])[0]
		several.Elems[fieldMore].Bits = 2
		all = append(all, one, several)
	}
	return all
}

func (s *scene) Play(p facility.Player, plain string, notes []string, _ string) ([]string, string) {
	statements, name, padding, modified := s.play(p, plain, notes[0])
	count := "1"
	if more := s.typ.Field(fieldMore); more.Type() != nothing {
		count = "1+int(" + plain + "." + more.Name() + ")"
	}
	return statements, fmt.Sprintf("%sPut(%s, %s, %s, %s, %s)", p.Prefix, name, notes[0], padding, count, modified) + s.playWait(p, plain, sleeping)
}

const sleeping = "{{time}}.Sleep(%s)"

// Write is never called, since the input is placed.
func (*file) Write(*literal.Scope, *value.Shape, value.Value, []string, func(string) string) ([]string, string) {
	panic("files: only a teller writes what is placed")
}

// Read reads a call of a helper that writes, or the variable that one has given an open file.
func (f *file) Read(w facility.Written, shape *value.Shape, args []ast.Expr) (value.Value, error) {
	call, ok := cmp.Or(w.Values[types.ExprString(args[0])], args[0]).(*ast.CallExpr)
	if !ok || kindOf(call) == "" {
		return value.Zero(shape), errForeign
	}
	r, rest := &reader{Written: w, spec: spec{count: 1}}, call.Args[2:]
	switch r.name = r.path(call.Args[1]); {
	case kindOf(call) == "makeDir":
		r.name += "/"
	case kindOf(call) == "writeFiles" && len(rest) > 2:
		r.name, r.count, rest = path.Join(r.name, verb.ReplaceAllString(r.text(rest[0]), "")), r.number(rest[1]), rest[2:]
	}
	if len(rest) > 0 {
		r.readContent(rest[0])
	}
	if len(rest) > 1 {
		r.readTime(rest[1])
	}
	v, err := f.valueOf(shape, r.spec)
	return v, cmp.Or(r.err, err)
}

var verb = regexp.MustCompile(`%\d*d`)

// path reads a name in the folder, in either form.
func (r *reader) path(expr ast.Expr) string {
	if name, ok := located(r.Written, expr); ok {
		return name
	}
	return r.text(expr)
}

// located reads one that is joined to the folder's own path.
func located(w facility.Written, expr ast.Expr) (name string, ok bool) {
	call, ok := cmp.Or(w.Values[types.ExprString(expr)], expr).(*ast.CallExpr)
	switch {
	case !ok:
		return "", false
	case len(call.Args) == 0:
		return root, strings.HasSuffix(types.ExprString(call.Fun), ".TempDir")
	case len(call.Args) != 2 || w.Parser.Symbol(call.Fun) != (value.Symbol{Package: "path/filepath", Ident: "Join"}):
		return "", false
	}
	// No variable is declared by way of itself, but a user's edit could make it seem so.
	folder, _ := cmp.Or(w.Values[types.ExprString(call.Args[0])], call.Args[0]).(*ast.CallExpr)
	if folder == nil || len(folder.Args) > 0 {
		return "", false
	}
	r := &reader{Written: w}
	_, ok = located(w, folder)
	return r.text(call.Args[1]), ok && r.err == nil
}

func (*scene) ReadName(w facility.Written, arg ast.Expr) (string, bool) { return located(w, arg) }

func (*scene) Begin(p facility.Player) []string {
	return []string{fmt.Sprintf("%sMountNatively(%d, %d)", p.Prefix, Facility.Part, Current.Part), "defer " + p.Prefix + "UnmountNatively()"}
}

func (*scene) Locate(p facility.Player, variable string) string {
	return p.Prefix + "LocateNatively(&" + variable + ")"
}

func (*scene) End(p facility.Player, fields []string) string {
	return p.Prefix + "LeftNatively(&" + strings.Join(fields, ", &") + ")"
}

// openFile is the input of an *os.File, which is open for reading and writing.
type openFile struct{ file }

func newOpenFile(n *needs.Needs) facility.Input { return &openFile{newFile(n, "", false)} }

func (f *openFile) Play(p facility.Player, plain string, notes []string, variable string) ([]string, string) {
	statements, name, padding, modified := f.play(p, plain, notes[0])
	return append(statements, fmt.Sprintf("%s := %sOpen(%s, %s, %s, %s)", variable, p.Prefix, name, notes[0], padding, modified)+f.playWait(p, plain, sleeping)), variable
}
