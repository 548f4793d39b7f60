package story

import (
	"cmp"
	"errors"
	"go/ast"
	"go/types"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// unwrapped returns the statements that a story runs under a fake clock, or else its own.
func (r *reader) unwrapped(body *ast.BlockStmt) *ast.BlockStmt {
	for node := range ast.Preorder(body) {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 2 && r.parser.Symbol(call.Fun).Package == "testing/synctest" {
			if inner, ok := call.Args[1].(*ast.FuncLit); ok {
				return inner.Body
			}
		}
	}
	return body
}

// keyed returns the operands of a call that sets an environment variable or a flag.
func (r *reader) keyed(o *op, call *ast.CallExpr) ([]ast.Expr, bool) {
	if len(call.Args) != 2 || types.ExprString(call.Args[0]) != strconv.Quote(o.key.Name) {
		return nil, false
	}
	command, setsFlag := strings.CutSuffix(types.ExprString(call.Fun), ".Flags().Set")
	if o.key.Kind == needs.Flag {
		return []ast.Expr{ast.NewIdent(command), call.Args[1]}, setsFlag
	}
	return call.Args[1:], strings.HasSuffix(command, ".Setenv") || strings.HasPrefix(command, literal.SetenvHelper)
}

// messageReader fills a message from what a test sends. Its first error stays.
type messageReader struct {
	*reader
	*message
	v   value.Value
	err error
}

// message reads a request or a reply. Its body comes back as text, which sends the same.
func (r *reader) message(p param, given []ast.Expr) (value.Value, error) {
	m := &messageReader{reader: r, message: p.message, v: value.Zero(r.shapeOf(p))}
	made, _ := r.literals[types.ExprString(given[0])].(*ast.CallExpr)
	switch {
	case p.role == reply && len(given)%2 == 0:
		status, err := strconv.ParseUint(types.ExprString(given[0]), 10, 16)
		m.err, m.v.Elems[messageChoice].Bits = err, min(status, maxStatus)
		m.v.Elems[messageBody].Text = m.text(given[1])
		for i := 2; i < len(given); i += 2 {
			m.set(needs.Header, m.text(given[i]), m.text(given[i+1]))
		}
	case p.role == request && made != nil && len(made.Args) == 3:
		m.request(made.Args, r.additions[types.ExprString(given[0])])
	default:
		m.err = errors.New("it has a request or reply that fencepost did not write")
	}
	return m.v, m.err
}

func (m *messageReader) text(expr ast.Expr) string {
	v, err := m.parser.Value(expr, types.Typ[types.String], &value.Shape{Kind: value.String})
	m.err = cmp.Or(m.err, err)
	return v.Text
}

// set passes over a key that the code no longer looks up.
func (m *messageReader) set(kind needs.Kind, name, word string) {
	if at := slices.Index(m.keys, needs.Key{Kind: kind, Name: name}); at >= 0 {
		m.v.Elems[messageWords].Elems[at].Text = word
	}
}

func (m *messageReader) request(args []ast.Expr, additions []*ast.CallExpr) {
	m.v.Elems[messageMethod].Bits = uint64(1 + slices.Index(needs.Methods, m.text(args[0])))
	target, err := url.ParseRequestURI(m.text(args[1]))
	if m.err = cmp.Or(m.err, err); err != nil {
		return
	}
	m.v.Elems[messagePath].Text = strings.TrimPrefix(target.Path, "/")
	for name := range target.Query() {
		m.set(needs.Query, name, target.Query().Get(name))
	}
	if content, ok := args[2].(*ast.CallExpr); ok && len(content.Args) == 1 {
		m.v.Elems[messageBody].Text = m.text(content.Args[0])
	}
	for _, call := range additions {
		kind, parts := needs.Header, call.Args
		if strings.HasSuffix(types.ExprString(call.Fun), ".SetPathValue") {
			kind = needs.PathValue
		} else if len(parts) == 1 {
			kind, parts = needs.Cookie, nil
			for node := range ast.Preorder(call) {
				if field, ok := node.(*ast.KeyValueExpr); ok {
					parts = append(parts, field.Value)
				}
			}
		}
		if len(parts) == 2 {
			m.set(kind, m.text(parts[0]), m.text(parts[1]))
		}
	}
}
