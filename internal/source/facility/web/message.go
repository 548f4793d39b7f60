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
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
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
	// repeated names the keys that may be sent blank, or more than once.
	repeated  []string
	documents int
	// bodies are texts that the code can decode, the plainest first.
	bodies   []string
	carriers []carrier
}

// The fields of a message. Choice is a route, counted from 1, or a status. Words has a field for each
// key: a text that is not sent if it is empty, or a list of texts. The carriers follow the documents.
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

// describe gives a message its type, once it has its keys and carriers.
func (m *message) describe(n *needs.Needs, method, path types.Type) {
	var words []types.Type
	for i := range m.keys {
		if words = append(words, text); m.isList(i) {
			words[i] = types.NewSlice(text)
		}
	}
	parts := []types.Type{small, method, path, structWith(words), text}
	for _, document := range n.Documents[:min(len(n.Documents), maxDocuments)] {
		if mirrored := facility.Mirror(document); mirrored != nil {
			parts, m.documents = append(parts, types.NewPointer(mirrored)), m.documents+1
		}
	}
	if m.bodies = n.Names(library.Body); m.documents > 0 {
		m.bodies = append(m.bodies, "{}")
	}
	for _, c := range m.carriers {
		parts = append(parts, c.plainType())
	}
	m.typ = structWith(parts)
}

func structWith(parts []types.Type) *types.Struct {
	fields := make([]*types.Var, len(parts))
	for i, t := range parts {
		fields[i] = types.NewField(token.NoPos, nil, fieldName(i), t, false)
	}
	return types.NewStruct(fields, nil)
}

func fieldName(at int) string { return "F" + strconv.Itoa(at) }

func (m *message) Type() types.Type { return m.typ }

func (m *message) fieldOfCarrier(i int) int { return fieldDocuments + m.documents + i }

func (m *message) isList(key int) bool {
	kind := m.keys[key].Kind
	return (kind == library.Query || kind == library.Form || kind == library.Header) && slices.Contains(m.repeated, m.keys[key].Name)
}

// words returns what a plain value sends for one key.
func (m *message) words(plain value.Value, key int) (words []string) {
	field := plain.Elems[fieldWords].Elems[key]
	if field.Text != "" {
		return []string{field.Text}
	}
	for _, word := range field.Elems {
		words = append(words, word.Text)
	}
	return words
}

// add has a plain value send a word for one key. Of several for a key that is no list, the first counts.
func (m *message) add(plain value.Value, key int, word string) {
	if field := &plain.Elems[fieldWords].Elems[key]; m.isList(key) {
		*field = value.Value{Elems: append(slices.Clip(field.Elems), value.Value{Text: word})}
	} else {
		field.Text = cmp.Or(field.Text, word)
	}
}

func limit(shape *value.Shape, most int) { shape.Limited, shape.Max = true, int64(most) }

// seed returns a message with one of its documents, a usual word for each key, and a value for each key of a context.
func (m *message) seed(shape *value.Shape, s facility.Sampler, choice int) value.Value {
	v := value.Zero(shape)
	if v.Elems[fieldChoice].Bits = uint64(choice); m.documents > 0 {
		at := fieldDocuments + s.Choose(m.documents)
		v.Elems[at] = s.Sample(shape.At(at))
	} else if len(m.bodies) > 0 {
		v.Elems[fieldBody].Text = m.bodies[s.Choose(len(m.bodies))]
	}
	for i, key := range m.keys {
		// Credentials must match what the rest of a seed has.
		if samples := samplesOf(key); len(samples) > 0 && key.Kind != library.Credentials {
			m.add(v, i, samples[0])
		} else {
			m.add(v, i, "1")
		}
	}
	for i, c := range m.carriers {
		if at := m.fieldOfCarrier(i); !c.isRival(m.carriers[:i]) {
			v.Elems[at] = s.Sample(shape.At(at))
		}
	}
	return v
}

// Norm asks for a usual word wherever one is sent, and offers the bodies that can be decoded.
func (m *message) Norm(shape *value.Shape, field func(string, types.Type, *value.Shape) fuzz.Norm) fuzz.Norm {
	n := fuzz.Norm{Parts: make([]fuzz.Norm, m.typ.NumFields())}
	for _, body := range m.bodies {
		n.Parts[fieldBody].Samples = append(n.Parts[fieldBody].Samples, value.Value{Text: body})
	}
	for i, key := range m.keys {
		var word fuzz.Norm
		for _, sample := range append(samplesOf(key), numerals(key)...) {
			word.Samples = append(word.Samples, value.Value{Text: sample})
		}
		if m.isList(i) {
			word = fuzz.Norm{Parts: []fuzz.Norm{word}}
		}
		n.Parts[fieldWords].Parts = append(n.Parts[fieldWords].Parts, word)
	}
	for i, c := range m.carriers {
		n.Parts[m.fieldOfCarrier(i)] = c.norm(shape.At(m.fieldOfCarrier(i)), m.carriers[:i], field)
	}
	return n
}

// Sparer tries each key and context value as nothing, a document as an empty one, and the caller by the usual ID.
func (m *message) Sparer(shape *value.Shape, plain value.Value) (variants []*value.Value) {
	try := func(change func(fields []value.Value)) {
		v := value.Value{Elems: slices.Clone(plain.Elems)}
		v.Elems[fieldWords].Elems = slices.Clone(v.Elems[fieldWords].Elems)
		if change(v.Elems); value.Key(v) == value.Key(plain) {
			variants = append(variants, nil)
		} else {
			variants = append(variants, &v)
		}
	}
	for i, key := range m.keys {
		try(func(fields []value.Value) {
			if key.Kind != library.PathValue && key.Kind != library.RouteValue {
				fields[fieldWords].Elems[i] = value.Zero(shape.At(fieldWords).At(i))
			}
		})
	}
	for at := fieldDocuments; at < m.fieldOfCarrier(0); at++ {
		try(func(fields []value.Value) {
			if !fields[at].Nil {
				fields[at], fields[fieldBody].Text = value.Zero(shape.At(at)), "{}"
			}
		})
	}
	for i, c := range m.carriers {
		at := m.fieldOfCarrier(i)
		try(func(fields []value.Value) {
			if !c.isCaller(m.carriers[:i]) {
				fields[at] = value.Zero(shape.At(at))
			} else if kind := shape.At(at).At(0).Kind; kind == value.Int || kind == value.Uint {
				fields[at] = value.To(value.Value{Bits: callerID})
			}
		})
	}
	return variants
}

const wordHelper = `
func $Word(word string) []string {
	if word == "" {
		return nil
	}
	return []string{word}
}
`

func (m *message) helpers(own string) []string {
	if m.documents > 0 {
		return []string{facility.JSONHelper, wordHelper, own}
	}
	return []string{wordHelper, own}
}

// playBody returns the statements that note the body.
func (m *message) playBody(p facility.Player, plain, body string) []string {
	statements := []string{body + " = " + plain + "." + fieldName(fieldBody)}
	for at := range m.documents {
		statements = append(statements, fmt.Sprintf("if %s.%s != nil {\n%s = %sJSON(%[1]s.%[2]s)\n}", plain, fieldName(fieldDocuments+at), body, p.Prefix))
	}
	return statements
}

// keyMarks tell the helpers what each key is for.
var keyMarks = map[library.Key]string{
	library.Query: "?", library.Form: "&", library.Header: ":", library.Cookie: "=", library.PathValue: "/", library.RouteValue: "-", library.Credentials: "@", library.Part: ".",
}

func wordField(plain string, key int) string {
	return plain + "." + fieldName(fieldWords) + "." + fieldName(key)
}

// playWords returns the keys and their words as two arguments of a helper.
func (m *message) playWords(p facility.Player, plain string) string {
	var keys, words []string
	for i, key := range m.keys {
		if keys, words = append(keys, keyMarks[key.Kind]+key.Name), append(words, wordField(plain, i)); !m.isList(i) {
			words[i] = p.Prefix + "Word(" + words[i] + ")"
		}
	}
	return fmt.Sprintf("%#v, [][]string{%s}", keys, strings.Join(words, ", "))
}

var errForeign = errors.New("it has a request or reply that fencepost did not write")

// reader fills a message from what a test sends. The body comes back as text, which sends the
// same. Its first error stays.
type reader struct {
	*message
	parser *literal.Parser
	shape  *value.Shape
	v      value.Value
	err    error
}

func (m *message) newReader(parser *literal.Parser, shape *value.Shape) *reader {
	return &reader{message: m, parser: parser, shape: shape, v: value.Zero(shape)}
}

func (r *reader) text(expr ast.Expr) string {
	v, err := r.parser.Value(expr, text, &value.Shape{Kind: value.String})
	r.err = cmp.Or(r.err, err)
	return v.Text
}

// set passes over a key that the code no longer looks up.
func (r *reader) set(kind library.Key, name, word string) {
	if at := slices.Index(r.keys, needs.Key{Kind: kind, Name: name}); at >= 0 {
		r.add(r.v, at, word)
	}
}

// carry takes in an expression, and reports whether it puts a value in the context of a variable.
func (r *reader) carry(variable string, e ast.Expr) bool {
	for i, c := range r.carriers {
		if v, isOwn, err := c.read(r.parser, variable, r.shape.At(r.fieldOfCarrier(i)), e); isOwn {
			r.v.Elems[r.fieldOfCarrier(i)], r.err = v, cmp.Or(r.err, err)
			return true
		}
	}
	return false
}
