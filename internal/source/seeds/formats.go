package seeds

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

var verb = regexp.MustCompile(`%\d*[a-zA-Z]`)

// wellFormed returns texts that the library's parser in a call would accept.
func (c *collector) wellFormed(call *ast.CallExpr) []string {
	fn := typeutil.StaticCallee(c.info, call)
	if fn == nil {
		return nil
	}
	text := func(i int) string {
		if v := c.info.Types[call.Args[min(i, len(call.Args)-1)]].Value; v != nil && v.Kind() == constant.String {
			return constant.StringVal(v)
		}
		return ""
	}
	switch fn.FullName() {
	case "time.Parse", "time.ParseInLocation":
		return []string{time.Date(2020, time.January, 10, 10, 10, 10, 0, time.UTC).Format(text(0))}
	case "fmt.Sscanf":
		return []string{verb.ReplaceAllString(text(1), "1")}
	case "(net/url.Values).Get", "(net/url.Values).Has":
		return []string{text(0) + "=1", "/?" + text(0) + "=1", "&" + text(0) + "=1"}
	case "encoding/json.Unmarshal", "(*encoding/json.Decoder).Decode":
		return []string{document(c.info.TypeOf(call.Args[len(call.Args)-1]), 0)}
	case "regexp.MustCompile", "regexp.Compile", "regexp.MatchString":
		if pattern, err := syntax.Parse(text(0), syntax.Perl); err == nil {
			return []string{match(pattern.Simplify())}
		}
	}
	return library.Samples(library.Symbol(fn))
}

// document returns JSON that decodes into a type.
func document(t types.Type, depth int) string {
	const maxDepth = 5
	if depth > maxDepth {
		return "null"
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return document(t.Elem(), depth+1)
	case *types.Slice:
		return "[" + document(t.Elem(), depth+1) + "]"
	case *types.Map:
		return `{"1":` + document(t.Elem(), depth+1) + "}"
	case *types.Struct:
		var members []string
		for i := range t.NumFields() {
			name, _, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ",")
			if f := t.Field(i); f.Exported() && name != "-" {
				members = append(members, strconv.Quote(cmp.Or(name, f.Name()))+":"+document(f.Type(), depth+1))
			}
		}
		// A struct with no members, such as a time, has a form of its own.
		if len(members) > 0 {
			return "{" + strings.Join(members, ",") + "}"
		}
	case *types.Basic:
		return cmp.Or(map[types.BasicKind]string{types.Bool: "true", types.String: `"a"`}[t.Kind()], "1")
	}
	return "null"
}

// match returns a short text that a simplified pattern matches, anchors aside.
func match(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, r := range slices.Concat([]rune("a1A -"), pattern.Rune) {
			for bounds := range slices.Chunk(pattern.Rune, 2) {
				if bounds[0] <= r && r <= bounds[1] {
					return string(r)
				}
			}
		}
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus, syntax.OpStar:
		return match(pattern.Sub[0])
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(match(part))
		}
		return text.String()
	default:
	}
	return ""
}
