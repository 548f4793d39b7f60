package web

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// reply is the status, body and headers that a stub transport answers with.
type reply struct{ message }

const (
	maxStatus = 599
	// firstStatus is the least that is sent as it is. Any lower stands for statusOK.
	firstStatus = 100
	statusOK    = 200
)

func newReply(n *needs.Needs) facility.Input {
	r := &reply{message{keys: keysOf(n, library.Header)}}
	r.describe(n, structWith(nil), structWith(nil))
	return r
}

func (*reply) Refine(shape *value.Shape) { limit(shape.At(fieldChoice), maxStatus) }

func (r *reply) Seed(shape *value.Shape, s facility.Sampler) value.Value {
	return r.seed(shape, s, statusOK)
}

func (*reply) Notes() int { return 1 }

func (r *reply) Helpers() []string { return r.helpers(replyHelpers) }

var replyHelpers = `
func $Status(choice int16) int {
	if choice < ` + strconv.Itoa(firstStatus) + ` {
		return 200
	}
	return int(choice)
}

func $Header(keys []string, words [][]string) (header []string) {
	for i, key := range keys {
		for _, word := range words[i] {
			header = append(header, key[1:], word)
		}
	}
	return header
}
`

func (r *reply) Play(p facility.Player, plain string, notes []string, _ string) (statements []string, args string) {
	return r.playBody(p, plain, notes[0]),
		fmt.Sprintf("%sStatus(%s.%s), %s, %[1]sHeader(%[5]s)...", p.Prefix, plain, fieldName(fieldChoice), notes[0], r.playWords(p, plain))
}

func (r *reply) Write(scope *literal.Scope, _ *value.Shape, plain value.Value, notes []string, _ func(string) string) (statements []string, list string) {
	status := int(plain.Elems[fieldChoice].Bits)
	if status < firstStatus {
		status = statusOK
	}
	args := []string{strconv.Itoa(status), scope.Document(notes[0])}
	for i, word := range plain.Elems[fieldWords].Elems {
		if word.Text != "" {
			args = append(args, literal.Quote(r.keys[i].Name), scope.Document(word.Text))
		}
	}
	return nil, strings.Join(args, ", ")
}

func (r *reply) Read(w facility.Written, shape *value.Shape, args []ast.Expr) (value.Value, error) {
	m := r.newReader(w.Parser, shape)
	if len(args) == 0 || len(args)%2 != 0 {
		return m.v, errForeign
	}
	status, err := strconv.ParseUint(types.ExprString(args[0]), 10, 16)
	m.err, m.v.Elems[fieldChoice].Bits = err, min(status, maxStatus)
	m.v.Elems[fieldBody].Text = m.text(args[1])
	for pair := range slices.Chunk(args[2:], 2) {
		m.set(library.Header, m.text(pair[0]), m.text(pair[1]))
	}
	return m.v, m.err
}
