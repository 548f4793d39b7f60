package web

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// message describes a request or a reply as a struct that a search can change. Its body is a
// text, unless one of its documents is set, which is then sent as JSON. So a number that the code
// decodes is a number to the search too. Its first note is the body as it is sent.
type message struct {
	typ  *types.Struct
	keys []needs.Key
}

// The fields of a message. Choice is a route, counted from 1, or a status. Words has a text for
// each key.
const (
	fieldChoice = iota
	fieldMethod
	fieldPath
	fieldWords
	fieldBody
	fieldDocuments
)

const (
	maxDocuments = 8
	maxKeys      = 24
)

var small, text types.Type = types.Typ[types.Int16], types.Typ[types.String]

func keysOf(n *needs.Needs, kinds ...library.Key) (keys []needs.Key) {
	for _, kind := range kinds {
		for _, name := range n.Names(kind) {
			keys = append(keys, needs.Key{Kind: kind, Name: name})
		}
	}
	return keys[:min(len(keys), maxKeys)]
}

func newMessage(n *needs.Needs, method, path types.Type, keys []needs.Key) message {
	parts := []types.Type{small, method, path, types.NewArray(text, int64(len(keys))), text}
	for _, document := range n.Documents[:min(len(n.Documents), maxDocuments)] {
		if mirrored := mirror(document, 0); mirrored != nil {
			parts = append(parts, types.NewPointer(mirrored))
		}
	}
	fields := make([]*types.Var, len(parts))
	for i, t := range parts {
		fields[i] = types.NewField(token.NoPos, nil, fieldName(i), t, false)
	}
	return message{types.NewStruct(fields, nil), keys}
}

func fieldName(at int) string { return "F" + strconv.Itoa(at) }

func (m *message) Type() types.Type { return m.typ }

func (m *message) documents() int { return m.typ.NumFields() - fieldDocuments }

func limit(shape *value.Shape, most int) { shape.Limited, shape.Max = true, int64(most) }

// seed returns a message with one of its documents, in which each word is 1.
func (m *message) seed(shape *value.Shape, s facility.Sampler, choice int) value.Value {
	v := value.Zero(shape)
	if v.Elems[fieldChoice].Bits = uint64(choice); m.documents() > 0 {
		at := fieldDocuments + s.Choose(m.documents())
		v.Elems[at] = s.Sample(shape.At(at))
	}
	for i := range m.keys {
		v.Elems[fieldWords].Elems[i].Text = "1"
	}
	return v
}

const jsonHelper = `
func $JSON(document interface{}) string {
	text, _ := {{encoding/json}}.Marshal(document)
	return string(text)
}
`

func (m *message) helpers(own string) []string {
	if m.documents() > 0 {
		return []string{jsonHelper, own}
	}
	return []string{own}
}

// playBody returns the statements that note the body.
func (m *message) playBody(p facility.Player, plain, body string) []string {
	statements := []string{body + " = " + plain + "." + fieldName(fieldBody)}
	for at := range m.documents() {
		statements = append(statements, fmt.Sprintf("if %s.%s != nil {\n%s = %sJSON(%[1]s.%[2]s)\n}", plain, fieldName(fieldDocuments+at), body, p.Prefix))
	}
	return statements
}

// keyMarks tell the helpers what each key is for.
var keyMarks = map[library.Key]string{library.Query: "?", library.Header: ":", library.Cookie: "=", library.PathValue: "/", library.Credentials: "@"}

// playWords returns the keys and the words as two arguments of a helper.
func (m *message) playWords(plain string) string {
	var keys []string
	for _, key := range m.keys {
		keys = append(keys, keyMarks[key.Kind]+key.Name)
	}
	return fmt.Sprintf("%#v, %s.%s[:]", keys, plain, fieldName(fieldWords))
}

var errForeign = errors.New("it has a request or reply that fencepost did not write")

// reader fills a message from what a test sends. The body comes back as text, which sends the
// same. Its first error stays.
type reader struct {
	*message
	parser *literal.Parser
	v      value.Value
	err    error
}

func (r *reader) text(expr ast.Expr) string {
	v, err := r.parser.Value(expr, text, &value.Shape{Kind: value.String})
	r.err = cmp.Or(r.err, err)
	return v.Text
}

// set passes over a key that the code no longer looks up.
func (r *reader) set(kind library.Key, name, word string) {
	if at := slices.Index(r.keys, needs.Key{Kind: kind, Name: name}); at >= 0 {
		r.v.Elems[fieldWords].Elems[at].Text = word
	}
}
