package web

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// framework is one whose handlers take a context of its own, which holds the request and the recorder.
type framework struct {
	store
	// context names that type.
	context string
	// make returns the statements that declare one, given its path values as source.
	make func(imports literal.Imports, c, rec, req string, names, values []string) []string
	// read takes in those path values, and returns the request.
	read func(m *reader, w facility.Written, c string) ast.Expr
}

func (f *framework) input(n *needs.Needs) facility.Input { return requestIn(f, n) }

const ginContext, echoContext = "*" + library.Gin + ".Context", library.Echo + ".Context"

var gin = &framework{
	store:   store{path: library.Gin, get: ".Keys[", endGet: "]", takers: map[string]string{ginContext: ""}},
	context: ginContext,
	make: func(imports literal.Imports, c, rec, req string, names, values []string) []string {
		pkg := imports(library.Gin, "gin")
		lines := []string{fmt.Sprintf("%s, _ := %s.CreateTestContext(%s)", c, pkg, rec), c + ".Request = " + req}
		var params []string
		for i := range names {
			params = append(params, fmt.Sprintf("{Key: %s, Value: %s}", names[i], values[i]))
		}
		if len(params) > 0 {
			lines = append(lines, fmt.Sprintf("%s.Params = %s.Params{%s}", c, pkg, strings.Join(params, ", ")))
		}
		return lines
	},
	read: func(m *reader, w facility.Written, c string) (req ast.Expr) {
		for _, set := range w.Sets[c] {
			switch values := fieldValues(set.Value); types.ExprString(set.Key) {
			case c + ".Request":
				req = set.Value
			case c + ".Params":
				for i := 0; i+1 < len(values); i += 2 {
					m.set(library.PathValue, m.text(values[i]), m.text(values[i+1]))
				}
			default:
				m.err = cmp.Or(m.err, errForeign)
			}
		}
		return req
	},
}

var echo = &framework{
	store:   store{path: library.Echo, get: ".Get(", endGet: ")", takers: map[string]string{echoContext: ""}},
	context: echoContext,
	make: func(imports literal.Imports, c, rec, req string, names, values []string) []string {
		lines := []string{fmt.Sprintf("%s := %s.New().NewContext(%s, %s)", c, imports(library.Echo, "echo"), req, rec)}
		if len(names) > 0 {
			lines = append(lines, c+".SetParamNames("+strings.Join(names, ", ")+")", c+".SetParamValues("+strings.Join(values, ", ")+")")
		}
		return lines
	},
	read: func(m *reader, w facility.Written, c string) ast.Expr {
		args := map[string][]ast.Expr{}
		for _, call := range w.Calls[c] {
			args[types.ExprString(call.Fun)] = call.Args
		}
		names, values := args[c+".SetParamNames"], args[c+".SetParamValues"]
		for i := range min(len(names), len(values)) {
			m.set(library.PathValue, m.text(names[i]), m.text(values[i]))
		}
		if made, ok := w.Values[c].(*ast.CallExpr); ok && len(made.Args) == 2 {
			return made.Args[0]
		}
		return nil
	},
}

var usualContext = regexp.MustCompile(`^c\d*$`)

// recorderOf names the recorder that a context writes to. It goes by the name alone, since a check has no more.
func recorderOf(context string) string {
	if usualContext.MatchString(context) {
		return "rec" + context[1:]
	}
	return context + "Rec"
}

func echoRecorder(n *needs.Needs) *facility.Recorder {
	r := newRecorder(n)
	for i, field := range r.Fields {
		r.Fields[i].Read = func(_ literal.Imports, c string) string { return recorderOf(c) + field.Selector }
	}
	return r
}

// ginRecorder also looks at what middleware leaves for the next handler, and at whether there is to be one.
func ginRecorder(n *needs.Needs) *facility.Recorder {
	r := echoRecorder(n)
	// Gin holds back a status until there is a body.
	r.Fields[0].Read, r.Fields[0].Selector = nil, ".Writer.Status()"
	failed := &r.Fields[len(r.Fields)-1]
	failed.Read, failed.Selector = nil, ".Writer.Status() >= 400"
	aborted := facility.Field{Kind: facility.Flag, Label: "IsAborted()", Selector: ".IsAborted()"}
	if slices.Contains(n.Names(library.Part), "IsAborted") {
		aborted.GoesWith = func(int) bool { return true }
	}
	r.Fields = append(r.Fields, aborted)
	for _, sight := range carriedSights(n, &gin.store) {
		field := facility.Field{Kind: facility.Text, Label: sight.Label, Read: sight.Read, GoesWith: isSuccess}
		if sight.Type == types.Typ[types.Bool] && !sight.Paired {
			field.Kind = facility.Flag
		} else if sight.Type != text || sight.Paired {
			field.Read = func(imports literal.Imports, c string) string {
				read, _, _ := strings.Cut(sight.Read(imports, c), ".(")
				return imports("fmt", "fmt") + ".Sprint(" + read + ")"
			}
		}
		r.Fields = append(r.Fields, field)
	}
	r.Fields = append(r.Fields, facility.Field{Kind: facility.Text, Label: "errors", Selector: ".Errors.String()"})
	return r
}

// noteFramework notes code that names a member of gin or echo.
func noteFramework(s needs.Scan, selector *ast.SelectorExpr) {
	if obj := s.Info.Uses[selector.Sel]; obj != nil && obj.Pkg() != nil && (obj.Pkg().Path() == library.Gin || obj.Pkg().Path() == library.Echo) && s.IsStandard(obj.Pkg()) {
		if s.Key(library.Part, obj.Pkg().Path()); obj.Pkg().Path() == library.Gin {
			s.Uses()
		} else {
			// The text of echo's errors starts with their status.
			s.Key(library.Classifier, "fmt.Sprint")
		}
	}
}

func usesFramework(n *needs.Needs) bool {
	return slices.ContainsFunc(n.Names(library.Part), func(name string) bool { return name == library.Gin || name == library.Echo })
}

// quietGin keeps gin from printing a warning for each context.
func quietGin(imports literal.Imports, n *needs.Needs) []string {
	if !slices.Contains(n.Names(library.Part), library.Gin) {
		return nil
	}
	pkg := imports(library.Gin, "gin")
	return []string{fmt.Sprintf("defer %s.SetMode(%[1]s.Mode())", pkg), fmt.Sprintf("%s.SetMode(%[1]s.TestMode)", pkg)}
}
