package story

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// message describes an HTTP request or reply as a struct that a search can change. Its body
// is a text, unless one of its documents is set, which is then sent as JSON. So a number
// that the code decodes is a number to the search too.
type message struct {
	typ  types.Type
	keys []needs.Key
	// routes are the patterns that a request can fill in. With none, it goes straight to a handler.
	routes  []string
	isReply bool
}

// The fields of a message. Choice is a route, counted from 1, or a status.
const (
	messageChoice = iota
	messageMethod
	messagePath
	messageWords
	messageBody
	messageDocuments
)

const (
	maxDocuments = 8
	maxStatus    = 599
	// firstStatus is the least that is sent as it is. Any lower stands for 200.
	firstStatus = 100
)

func (m *message) refine(shape *value.Shape, limit func(*value.Shape, int64)) {
	if m.isReply {
		limit(shape.At(messageChoice), maxStatus)
		return
	}
	limit(shape.At(messageChoice), int64(len(m.routes)))
	limit(shape.At(messageMethod), int64(len(needs.Methods)))
}

func (m *message) documents() int { return m.typ.(*types.Struct).NumFields() - messageDocuments }

// isRouter reports whether a type is one of package http's handlers.
func (c collector) isRouter(t types.Type) bool {
	return slices.Contains([]string{"net/http.Handler", "*net/http.ServeMux", "net/http.HandlerFunc"}, input.LibraryName(t))
}

func (c collector) addRouter(t types.Type) int {
	if len(c.kinds) == maxKinds {
		return -1
	}
	at, serve := len(c.kinds), types.NewMethodSet(t).Lookup(nil, "ServeHTTP").Obj().(*types.Func)
	c.kinds = append(c.kinds, kind{typ: NamedOf(t), noun: "handler"})
	c.add(&op{form: calling, fn: serve}, types.NewParam(token.NoPos, nil, "", t), serve.Signature())
	return at
}

// addMessages gives each request, reply and recorder its slots. A handler that is called
// directly gets only the keys that it looks up itself.
func (c collector) addMessages() {
	text := slot{typ: types.Typ[types.String]}
	for _, o := range c.ops {
		if !slices.ContainsFunc(o.params, func(p param) bool { return p.role == request || p.role == reply || p.role == recorder }) {
			continue
		}
		n := c.needs
		if o.form == calling && o.fn.Name() != "ServeHTTP" && c.stubOf(o) == nil {
			n = c.Needs.Of(o.fn)
		}
		for i := range o.params {
			p, shown := &o.params[i], 0
			switch p.role {
			case request:
				p.message, shown = c.newMessage(n, false, needs.Query, needs.Header, needs.Cookie, needs.PathValue), 2
			case reply:
				p.message, shown = c.newMessage(n, true, needs.Header), 1
			case recorder:
				p.message = &message{keys: slices.DeleteFunc(keysOf(n, needs.SentHeader), func(key needs.Key) bool { return strings.EqualFold(key.Name, "Content-Type") })}
				p.shown, shown = []int{take(&c.outputs, &o.outputs, slot{typ: types.Typ[types.Int]})}, 1+len(p.message.keys)
			}
			for range shown {
				p.shown = append(p.shown, take(&c.outputs, &o.outputs, text))
			}
			if p.role == request || p.role == reply {
				p.slot = take(&c.inputs, &o.inputs, slot{typ: p.message.typ, message: p.message})
			}
		}
	}
}

func keysOf(n *needs.Needs, kinds ...needs.Kind) (keys []needs.Key) {
	for _, kind := range kinds {
		for _, name := range n.Names(kind) {
			keys = append(keys, needs.Key{Kind: kind, Name: name})
		}
	}
	return keys[:min(len(keys), maxKeys)]
}

func (c collector) newMessage(n *needs.Needs, isReply bool, kinds ...needs.Kind) *message {
	m := &message{keys: keysOf(n, kinds...), isReply: isReply}
	small, text := types.Type(types.Typ[types.Int16]), types.Type(types.Typ[types.String])
	parts := []types.Type{small, types.NewStruct(nil, nil), types.NewStruct(nil, nil), types.NewArray(text, int64(len(m.keys))), text}
	if !isReply {
		m.routes, parts[messageMethod], parts[messagePath] = n.Names(needs.Route), small, text
	}
	for _, document := range n.Documents[:min(len(n.Documents), maxDocuments)] {
		if mirrored := mirror(document, 0); mirrored != nil {
			parts = append(parts, types.NewPointer(mirrored))
		}
	}
	fields := make([]*types.Var, len(parts))
	for i, t := range parts {
		fields[i] = types.NewField(token.NoPos, nil, "F"+strconv.Itoa(i), t, false)
	}
	m.typ = types.NewStruct(fields, nil)
	return m
}

// maxDocumentDepth bounds how far a recursive document is followed.
const maxDocumentDepth = 5

// mirror returns a type with no name whose JSON the given type can decode, or nil.
func mirror(t types.Type, depth int) types.Type {
	methods := types.NewMethodSet(types.NewPointer(t))
	switch {
	case depth > maxDocumentDepth:
		return nil
	case isTime(t):
		return t
	case input.LibraryName(t) == "encoding/json.Number":
		return types.Typ[types.Int]
	case methods.Lookup(nil, "UnmarshalJSON") != nil, methods.Lookup(nil, "UnmarshalText") != nil:
		return types.Typ[types.String]
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Info()&(types.IsOrdered|types.IsBoolean) != 0 {
			return t
		}
	case *types.Interface:
		return types.Typ[types.Int]
	case *types.Struct:
		return types.NewStruct(mirrorFields(t, depth, nil, nil))
	case interface{ Elem() types.Type }:
		return mirrorContainer(t, mirror(t.Elem(), depth+1))
	}
	return nil
}

func mirrorContainer(container interface{ Elem() types.Type }, elem types.Type) types.Type {
	if elem == nil {
		return nil
	}
	switch container := container.(type) {
	case *types.Pointer:
		return types.NewPointer(elem)
	case *types.Map:
		if isBasic(container.Key(), types.IsString|types.IsInteger) {
			return types.NewMap(container.Key().Underlying(), elem)
		}
	case *types.Slice, *types.Array:
		return types.NewSlice(elem)
	}
	return nil
}

// mirrorFields leaves out each field that is empty, so that a body holds only what matters.
func mirrorFields(t *types.Struct, depth int, fields []*types.Var, tags []string) ([]*types.Var, []string) {
	for i := range t.NumFields() {
		field, tag := t.Field(i), reflect.StructTag(t.Tag(i)).Get("json")
		name, options, _ := strings.Cut(tag, ",")
		if inner := NamedOf(field.Type()); field.Embedded() && name == "" && fieldsOf(inner) != nil && depth < maxDocumentDepth {
			fields, tags = mirrorFields(inner.Underlying().(*types.Struct), depth+1, fields, tags)
			continue
		}
		mirrored := mirror(field.Type(), depth+1)
		if !field.Exported() || tag == "-" || mirrored == nil {
			continue
		}
		if _, isStruct := mirrored.Underlying().(*types.Struct); isStruct {
			mirrored = types.NewPointer(mirrored)
		}
		if name = cmp.Or(name, field.Name()) + ",omitempty"; slices.Contains(strings.Split(options, ","), "string") {
			name += ",string"
		}
		fields = append(fields, types.NewField(token.NoPos, nil, "F"+strconv.Itoa(len(fields)), mirrored, false))
		tags = append(tags, "json:"+strconv.Quote(name))
	}
	return fields, tags
}
