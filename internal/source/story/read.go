package story

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// reader recovers the calls of one story that Body wrote, and what it checks. Whether those checks still
// hold is found by running them.
type reader struct {
	*Sequence
	facility.Written
	checkReader
	concurrentReader
	// variables gives the action that made each, and nested that of each operand which has no name.
	variables map[string]int
	nested    map[ast.Expr]int
	// times and varies are those of the loop just read.
	times  int
	varies bool
}

// Read returns the arguments that play a written story, and its checks. It fails where the story
// calls something that is gone, or whose parameters have changed.
func (c *Operations) Read(sig *value.Signature, parser *literal.Parser, body *ast.BlockStmt) ([]value.Value, Checks, error) {
	r := &reader{
		Sequence: &Sequence{operations: c, sig: sig}, variables: map[string]int{}, nested: map[ast.Expr]int{},
		Written:     facility.Written{Parser: parser, Values: map[string]ast.Expr{}, Calls: map[string][]*ast.CallExpr{}, Sets: map[string][]*ast.KeyValueExpr{}},
		checkReader: checkReader{results: map[string][2]int{}, logs: map[string]check{}}, concurrentReader: newConcurrentReader(),
	}
	for _, statement := range r.unwrapped(body).List {
		if err := r.statement(statement); err != nil {
			return nil, nil, err
		}
	}
	r.readPrecautions()
	args, ok := r.Args()
	if !ok {
		return nil, nil, errors.New("it is not a story that fencepost wrote")
	}
	for _, expected := range r.expects {
		r.checks = append(r.checks, check{place: place{len(r.actions) - 1, c.message()}, extent: expected.extent})
	}
	return args, append(r.checks, r.pending...), nil
}

// unwrapped returns the statements that a story runs inside a facility's wrapper, or else its own.
func (r *reader) unwrapped(body *ast.BlockStmt) *ast.BlockStmt {
	for node := range ast.Preorder(body) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) != 2 {
			continue
		}
		wraps := func(f *facility.Facility) bool { return r.Parser.Symbol(call.Fun) == f.SetUp.Wrapper }
		if inner, ok := call.Args[1].(*ast.FuncLit); ok && slices.ContainsFunc(facilities.All.Wrapping(), wraps) {
			return inner.Body
		}
	}
	return body
}

func (r *reader) statement(statement ast.Stmt) error {
	if isRead, err := r.concurrentStatement(statement); isRead {
		return err
	}
	switch s := statement.(type) {
	case *ast.IfStmt:
		if err := r.statement(s.Init); err != nil {
			return err
		}
		r.check(s)
	case *ast.ExprStmt:
		return r.expression(s.X, nil)
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN && types.ExprString(s.Lhs[0]) != "_" {
			return r.expression(&ast.KeyValueExpr{Key: s.Lhs[0], Value: s.Rhs[0]}, nil)
		}
		return r.expression(s.Rhs[0], s.Lhs)
	case *ast.DeferStmt:
		// Under an old go line, a step returns the function that undoes it.
		if step, ok := s.Call.Fun.(*ast.CallExpr); ok {
			return r.expression(step, nil)
		} else if deferred, ok := s.Call.Fun.(*ast.FuncLit); ok {
			r.expectedPanic(deferred)
		}
	case *ast.ForStmt:
		if bound, ok := s.Cond.(*ast.BinaryExpr); ok {
			times, err := strconv.Atoi(types.ExprString(bound.Y))
			r.times, r.varies = min(times, maxTimes), bound.Op == token.LEQ
			return err
		}
	}
	return nil
}

func (r *reader) newAction(op int) action {
	params := len(r.operations.ops[op].params)
	return action{op: op, args: make([]value.Value, params), from: make([][]int, params)}
}

func (r *reader) add(s action) { r.actions, r.pending = append(r.actions, s), nil }

func (r *reader) expression(expr ast.Expr, names []ast.Expr) error {
	if err := r.readNested(expr); err != nil {
		return err
	}
	at, operands := r.match(expr)
	if at < 0 {
		return r.other(expr, names)
	}
	o, s := r.operations.ops[at], r.newAction(at)
	s.times, s.varies, r.times, r.varies = r.times, r.varies, 0, false
	if last := len(o.params) - 1; len(operands) != len(o.params) && (last < 0 || !o.variadic && !o.params[last].spreads || len(operands) < last) || len(names) > 0 && len(names) != len(o.results) {
		return fmt.Errorf("the signature in %s has changed", types.ExprString(expr))
	}
	call, _ := expr.(*ast.CallExpr)
	for i, p := range o.params {
		given := operands[min(i, len(operands)):min(i+1, len(operands))]
		if p.role == handles || p.spreads {
			given = operands[i:]
		} else if o.variadic && i == len(o.params)-1 && len(given) > 0 && !call.Ellipsis.IsValid() {
			given = []ast.Expr{&ast.CompositeLit{Elts: operands[i:]}}
		}
		if err := r.operand(&s, i, p, given); err != nil {
			return err
		}
	}
	r.bind(o, operands, names)
	r.add(s)
	return nil
}

// bind notes the names that the next action has for its arguments and results.
func (r *reader) bind(o *op, operands, names []ast.Expr) {
	at := len(r.actions)
	for i, p := range o.params[:min(len(o.params), len(operands))] {
		if operands[i] != nil && token.IsIdentifier(variableName(operands[i])) {
			r.given = append(r.given, namedArgument{at, p, variableName(operands[i])})
		}
	}
	for i, expr := range names {
		name := types.ExprString(expr)
		if r.results[name] = [2]int{at, i}; o.results[i].role == handle {
			r.variables[name] = at
		}
		if o.form == building && r.operations.stubOf(o) != nil {
			r.logs[name+".calls"] = check{place: place{at, o.results[i].slot}, late: true}
			r.logs[joined(name+".calls", "strings")] = r.logs[name+".calls"]
			for _, one := range o.texts {
				r.logs[one.Of(r.Parser.Import, name)] = check{place: place{at, one.slot}, late: true}
			}
		}
	}
}

// other takes in a statement that is no step: a buffer for one, or the check of the writer.
func (r *reader) other(expr ast.Expr, names []ast.Expr) error {
	if set, ok := expr.(*ast.KeyValueExpr); ok && r.Parser.Symbol(set.Key).Package == "" {
		owner, _, _ := strings.Cut(types.ExprString(set.Key), ".")
		if _, isMade := r.Values[owner].(*ast.CallExpr); !isMade {
			return fmt.Errorf("a story can no longer set %s", types.ExprString(set.Key))
		}
		r.Sets[owner] = append(r.Sets[owner], set)
	}
	if call, ok := expr.(*ast.CallExpr); ok {
		callee, _ := literal.Uninstantiated(call.Fun)
		if method, ok := callee.(*ast.SelectorExpr); ok && r.kindOf(method.X) >= 0 {
			return fmt.Errorf("a story can no longer call %s", method.Sel.Name)
		}
		owner, _, _ := strings.Cut(types.ExprString(call.Fun), ".")
		r.Written.Calls[owner] = append(r.Written.Calls[owner], call)
	}
	for _, name := range names {
		delete(r.results, types.ExprString(name))
	}
	if len(names) == 1 || len(names) == 2 && types.ExprString(names[1]) == "_" {
		r.Values[types.ExprString(names[0])] = expr
	}
	return nil
}

// maker returns the action that made an operand.
func (r *reader) maker(operand ast.Expr) (made int, ok bool) {
	if made, ok = r.nested[operand]; !ok {
		made, ok = r.variables[variableName(operand)]
	}
	return made, ok
}

// kindOf returns the kind of an operand, or -1.
func (r *reader) kindOf(operand ast.Expr) int {
	made, ok := r.maker(operand)
	if !ok {
		return -1
	}
	results := r.operations.ops[r.actions[made].op].results
	return results[slices.IndexFunc(results, func(r result) bool { return r.role == handle })].kind
}

func variableName(operand ast.Expr) string {
	for _, f := range facilities.All {
		if f.Stub != nil && f.Stub.Unwrap != nil && f.Stub.Unwrap(operand) != nil {
			return types.ExprString(f.Stub.Unwrap(operand))
		}
	}
	switch e := operand.(type) {
	case *ast.StarExpr:
		operand = e.X
	case *ast.UnaryExpr:
		operand = e.X
	case *ast.SelectorExpr:
		if e.Sel.Name == stubCall {
			operand = e.X
		}
	}
	return types.ExprString(operand)
}

func (r *reader) operand(s *action, i int, p param, given []ast.Expr) (err error) {
	switch p.role {
	case plain:
		shape := r.sig.Params[0].At(0).At(stepFields + p.slot)
		if s.args[i] = value.Zero(shape); len(given) > 0 && given[0] != nil {
			expr := given[0]
			if r.readContext(s, i, p, expr) {
				break
			}
			if from, ok := r.results[types.ExprString(expr)]; ok && from[1] == r.operations.token(r.operations.ops[r.actions[from[0]].op]) {
				s.args[i] = value.Value{Text: markOf(from[0])}
				break
			}
			if name, ok := expr.(*ast.Ident); ok && r.Values[name.Name] != nil {
				expr = r.Values[name.Name]
			}
			s.args[i], err = r.Parser.Value(r.withoutTeller(expr), p.typ, shape)
		}
	case derived, recorder:
		if p.input != nil {
			s.args[i], err = p.input.Read(r.Written, r.shapeOf(p), given)
		}
	case handle, handles:
		for _, operand := range given {
			if operand == nil && p.optional {
				continue
			} else if operand == nil {
				return fmt.Errorf("it lacks %s", p.name)
			}
			if err := errors.Join(r.readLiteral(operand, p.kind), r.readBuilt(operand)); err != nil {
				return err
			} else if r.kindOf(operand) != p.kind {
				return fmt.Errorf("%s can no longer be made as it was", types.ExprString(operand))
			}
			made, _ := r.maker(operand)
			s.from[i] = append(s.from[i], made)
		}
	}
	return err
}

// match returns the operation that an expression is, or -1, with its operands. An
// assignment to a field comes as a key and value.
func (r *reader) match(expr ast.Expr) (int, []ast.Expr) {
	for at, o := range r.operations.ops {
		if operands, ok := r.operands(o, expr); ok {
			return at, operands
		}
	}
	return -1, nil
}

func (r *reader) operands(o *op, expr ast.Expr) ([]ast.Expr, bool) {
	if o.read != nil {
		return o.read(r, expr)
	}
	isOwn := func(operand ast.Expr) bool { return o.params[0].role == plain || r.kindOf(operand) == o.params[0].kind }
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		return []ast.Expr{e.X, e.Y}, o.form == matching && isOwn(e.X)
	case *ast.SelectorExpr:
		return []ast.Expr{e.X}, o.form == reading && o.field.Name() == e.Sel.Name && isOwn(e.X)
	case *ast.KeyValueExpr:
		if field, ok := e.Key.(*ast.SelectorExpr); ok && o.form == assigning {
			return []ast.Expr{field.X, e.Value}, o.field.Name() == field.Sel.Name && isOwn(field.X)
		}
		return []ast.Expr{e.Value}, o.form == configuring && o.setting.Text == types.ExprString(e.Key)
	case *ast.UnaryExpr, *ast.CompositeLit:
		if built := literalIn(e); built != nil && o.form == building {
			if stub := r.operations.stubOf(o); stub != nil {
				name := types.ExprString(built.Type)
				return nil, name == stub.Name || strings.HasPrefix(name, stub.OwnName())
			}
			t, err := r.Parser.Type(built.Type)
			return fieldValues(o, built), err == nil && types.Identical(t, NamedOf(o.results[0].typ))
		}
	case *ast.CallExpr:
		callee, _ := literal.Uninstantiated(e.Fun)
		method, isSelector := callee.(*ast.SelectorExpr)
		switch {
		case o.form == supplying:
			return o.step.Read(e)
		case o.form == invoking && o.field != nil:
			if isSelector {
				return append([]ast.Expr{method.X}, e.Args...), method.Sel.Name == o.field.Name() && isOwn(method.X)
			}
		case o.form == invoking:
			return append([]ast.Expr{e.Fun}, e.Args...), isOwn(e.Fun)
		case o.form == building && r.operations.stubOf(o).IsShared():
			stub, name := r.operations.stubOf(o), types.ExprString(e.Fun)
			return nil, name == stub.Constructor() || name == stub.Owned().Constructor()
		case o.form != calling, o.reads != nil && !o.reads(e.Args):
		case o.isMethod() && isSelector:
			return append([]ast.Expr{ast.Unparen(method.X)}, e.Args...), strings.HasSuffix(types.ExprString(e.Fun), "."+o.fn.Name()) && isOwn(method.X)
		case isSelector:
			return e.Args, r.Parser.Symbol(method) == value.Symbol{Package: o.fn.Pkg().Path(), Ident: o.fn.Name()}
		case !o.isMethod():
			return e.Args, o.fn.Pkg() == r.operations.home && types.ExprString(e.Fun) == o.fn.Name()
		}
	}
	return nil, false
}

// fieldValues returns what a literal gives each parameter, which is nil for one left out.
func fieldValues(o *op, built *ast.CompositeLit) []ast.Expr {
	values := make([]ast.Expr, len(o.params))
	for _, element := range built.Elts {
		if field, ok := element.(*ast.KeyValueExpr); ok {
			if at := slices.IndexFunc(o.params, func(p param) bool { return p.name == types.ExprString(field.Key) }); at >= 0 {
				values[at] = field.Value
			}
		}
	}
	return values
}
