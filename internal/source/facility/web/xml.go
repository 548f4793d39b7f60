package web

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// maxXMLDepth bounds the nesting of a sample.
const maxXMLDepth = 3

// noteXML notes bodies that a call can decode: the bare element, and one with all of its children.
func noteXML(s needs.Scan, call *ast.CallExpr) {
	callee := typeutil.StaticCallee(s.Info, call)
	if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != "encoding/xml" || !library.Fills.Covers(library.Symbol(callee)) {
		return
	}
	if fields := facility.StructOf(s.Info.TypeOf(call.Args[len(call.Args)-1])); fields != nil {
		s.Key(library.Body, element("", fields, maxXMLDepth))
		s.Key(library.Body, element("", fields, 0))
	}
}

// element returns one for a struct, by its own name if it has one.
func element(name string, fields *types.Struct, depth int) string {
	var children strings.Builder
	for i := range fields.NumFields() {
		field := fields.Field(i)
		tag, options, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("xml"), ",")
		t := field.Type()
		if list, ok := t.Underlying().(*types.Slice); ok {
			t = list.Elem()
		}
		switch child, inner := cmp.Or(tag, field.Name()), facility.StructOf(t); {
		case strings.ContainsAny(tag, " >") || tag == "-":
		case field.Name() == "XMLName":
			name = cmp.Or(tag, name)
		case depth == maxXMLDepth || !field.Exported() || options != "" && options != "omitempty" || nameOf(t) == "time.Time":
		case inner != nil:
			children.WriteString(element(child, inner, depth+1))
		default:
			children.WriteString("<" + child + ">1</" + child + ">")
		}
	}
	if name = cmp.Or(name, "response"); children.Len() == 0 {
		return "<" + name + "/>"
	}
	return "<" + name + ">" + children.String() + "</" + name + ">"
}
