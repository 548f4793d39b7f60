package story

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// A stub of a function or a handler that always gives the same is written as a function literal, just
// before its first use. It notes its calls only if the test checks them.

// adapter returns the library's type that makes a function into the stub's interface, if there is one.
func (s *Stub) adapter() value.Symbol {
	if s.of == nil || !types.IsInterface(s.of) || s.of.Underlying().(*types.Interface).NumMethods() != 1 {
		return value.Symbol{}
	}
	return facilities.All.Adapter(s.of)
}

func (s *Stub) isFunc() bool {
	return s.of != nil && len(s.methods) == 1 && (!types.IsInterface(s.of) || s.adapter() != value.Symbol{})
}

// isCounted reports whether all that matters of the stub's calls, as a rule, is how many there were.
func (s *Stub) isCounted() bool {
	if !s.isFunc() {
		return false
	}
	_, _, values := stubWriter{Stub: s, qualify: (*types.Package).Name}.params(s.methods[0], true)
	return len(values) == 0 || facilities.All.IsHandler(s.of)
}

// isWrapped reports whether an action makes a handler for middleware, whose outcome is what that is asked.
func (t *Sequence) isWrapped(made int) bool {
	return slices.ContainsFunc(t.actions, func(s action) bool {
		results := t.operations.ops[s.op].results
		return slices.Contains(slices.Concat(s.from...), made) && len(results) > 0 && facilities.All.IsHandler(results[0].typ) && !t.operations.ops[s.op].isMethod()
	})
}

// script returns the action that scripts a stub, or -1. It reports whether a literal can stand for both.
func (t *Sequence) script(made int) (script int, isLiteral bool) {
	if stub := t.stubMade(&t.actions[made]); stub == nil || !stub.isFunc() || !t.operations.hasPlainResults(stub) {
		return -1, false
	}
	script, isUsed := -1, false
	for at, s := range t.actions {
		switch {
		case !slices.Contains(slices.Concat(s.from...), made):
		case t.operations.stubOf(t.operations.ops[s.op]) == nil || s.from[0][0] != made:
			isUsed = true
		case isUsed || script >= 0 || s.times > 0:
			return -1, false
		default:
			script = at
		}
	}
	return script, isUsed
}

// scriptOf returns the operation that scripts a function's stub, or -1.
func (c *Operations) scriptOf(stub *Stub) int {
	return slices.IndexFunc(c.ops, func(o *op) bool { return o.form == calling && c.stubOf(o) == stub })
}

func (c *Operations) hasPlainResults(stub *Stub) bool {
	at := c.scriptOf(stub)
	return stub.methods[0].Signature().Results().Len() == 0 ||
		at >= 0 && !slices.ContainsFunc(c.ops[at].params[1:], func(p param) bool { return p.role != plain || isShared(p.typ) })
}

// isShared reports whether calls could tell one value that a stub gives them all from a new one for each.
func isShared(t types.Type) bool {
	return !isFlat(t) && !isTime(t) && !isBasic(t, types.IsFloat) && !types.Identical(t, errorType)
}

// isInLiteral reports whether an action makes or scripts a stub that is written as a literal.
func (w *sequenceWriter) isInLiteral(at int) bool {
	s := &w.actions[at]
	if o := w.operations.ops[s.op]; w.test == "" || w.operations.stubOf(o) == nil {
		return false
	} else if o.form != building {
		at = s.from[0][0]
	}
	_, isLiteral := w.script(at)
	return isLiteral
}

// declareLiterals writes those that an action is the first to use.
func (w *sequenceWriter) declareLiterals(s *action) {
	for i, p := range w.operations.ops[s.op].params {
		for _, made := range s.from[i] {
			if w.variables[made] == "" && w.isInLiteral(made) {
				w.declareLiteral(made, s, p)
			}
		}
	}
}

func (w *sequenceWriter) declareLiteral(made int, user *action, p param) {
	s := &w.actions[made]
	stub, checks := w.stubMade(s), w.checks.of(place{s.step, w.operations.ops[s.op].results[0].slot})
	source := stubWriter{Stub: stub, qualify: literal.Imports(w.scope.Import).Qualifier(w.operations.home)}
	isWatched := slices.ContainsFunc(w.operations.ops[s.op].sights, func(one sight) bool { return w.isChecked(s, one.slot) })
	params, verbs, values := source.params(stub.methods[0], checks.has(entirely) || isWatched)
	body := w.guardLiteral(made, len(checks) > 0)
	guards := len(body)
	if isWatched {
		body = append(body, w.watch(s, strings.Fields(params[stub.watched()])[0])...)
	}
	if len(checks) > 0 {
		w.logs[made] = w.fresh("calls")
	}
	if calls := w.logs[made]; checks.has(entirely) {
		w.lines = append(w.lines, "var "+calls+" []"+w.scope.Builtin("string"))
		body = append(body, fmt.Sprintf("%s = append(%[1]s, %s(%s))", calls, w.scope.Std("fmt", "Sprintf"), strings.Join(slices.Insert(values, 0, strconv.Quote(strings.Join(verbs, ", "))), ", ")))
	} else if calls != "" {
		w.lines, body = append(w.lines, calls+" := 0"), append(body, calls+"++")
	}
	resultTypes, results := w.scripted(made)
	if len(results) > 0 {
		body = append(body, "return "+strings.Join(results, ", "))
	}
	text := fmt.Sprintf("func(%s) (%s) { %s }", strings.Join(params, ", "), strings.Join(resultTypes, ", "), strings.Join(body, "; "))
	if isWatched || guards > 0 && len(body) > 1 {
		text = fmt.Sprintf("func(%s) (%s) {\n%s\n}", strings.Join(params, ", "), strings.Join(resultTypes, ", "), strings.Join(body, "\n"))
	}
	if adapter := stub.adapter(); adapter.Ident != "" {
		text = literal.Imports(w.scope.Import).Symbol(adapter) + "(" + text + ")"
	}
	if script, _ := w.script(made); len(checks) == 0 && !isWatched && len(text) <= maxSimple/2 && user.times == 0 && w.uses(made) == 1+min(script+1, 1) {
		w.variables[made] = text
		return
	}
	w.variables[made] = w.fresh(w.stubNoun(s, user, p))
	w.lines = append(w.lines, w.variables[made]+" := "+text)
}

// scripted returns the types of a literal's results, and their values.
func (w *sequenceWriter) scripted(made int) (resultTypes, results []string) {
	stub := w.stubMade(&w.actions[made])
	if stub.methods[0].Signature().Results().Len() == 0 {
		return nil, nil
	}
	script, _ := w.script(made)
	for i, p := range w.operations.ops[w.operations.scriptOf(stub)].params[1:] {
		v := value.Zero(w.shapeOf(p))
		if script >= 0 {
			v = w.actions[script].args[1+i]
		}
		resultTypes, results = append(resultTypes, w.scope.Type(p.typ)), append(results, w.scope.Value(p.typ, w.shapeOf(p), v))
	}
	return resultTypes, results
}

// funcLiteral returns the literal that an operand is or names, or nil.
func (r *reader) funcLiteral(operand ast.Expr) *ast.FuncLit {
	if name, ok := operand.(*ast.Ident); ok {
		operand = r.Values[name.Name]
	}
	if adapted, ok := operand.(*ast.CallExpr); ok && len(adapted.Args) == 1 {
		operand = adapted.Args[0]
	}
	fn, _ := operand.(*ast.FuncLit)
	return fn
}

// readLiteral adds the actions that make a stub and script it, if an operand is a new literal.
func (r *reader) readLiteral(operand ast.Expr, kind int) error {
	stub, fn := r.operations.kinds[kind].stub, r.funcLiteral(operand)
	if _, isKnown := r.maker(operand); isKnown || fn == nil || stub == nil || !stub.isFunc() || !r.operations.hasPlainResults(stub) {
		return nil
	}
	made, op := len(r.actions), slices.IndexFunc(r.operations.ops, func(o *op) bool { return o.form == building && r.operations.stubOf(o) == stub })
	if r.add(action{op: op}); r.Values[types.ExprString(operand)] != nil {
		r.variables[types.ExprString(operand)] = made
	} else {
		r.nested[operand] = made
	}
	r.noteSlowLiteral(made, fn)
	calls := check{place: place{made, r.operations.ops[op].results[0].slot}, late: true}
	for _, statement := range fn.Body.List {
		switch s := statement.(type) {
		case *ast.IncDecStmt:
			r.logs[types.ExprString(s.X)] = Checks{calls}.narrowed(byCount, "")[0]
		case *ast.AssignStmt:
			if s.Tok == token.ASSIGN && strings.HasPrefix(types.ExprString(s.Rhs[0]), "append(") {
				r.logs[types.ExprString(s.Lhs[0])] = calls
			}
			r.readSight(made, fn, s)
		case *ast.ReturnStmt:
			return r.readScript(made, stub, s.Results)
		}
	}
	return nil
}

func (r *reader) readScript(made int, stub *Stub, results []ast.Expr) error {
	if len(results) != stub.methods[0].Signature().Results().Len() {
		return fmt.Errorf("the results of %s have changed", types.TypeString(stub.of, (*types.Package).Name))
	} else if len(results) == 0 {
		return nil
	}
	s, isZero := r.newAction(r.operations.scriptOf(stub)), true
	s.from[0] = []int{made}
	for i, p := range r.operations.ops[s.op].params[1:] {
		if err := r.operand(&s, 1+i, p, results[i:i+1]); err != nil {
			return err
		}
		isZero = isZero && value.Key(s.args[1+i]) == value.Key(value.Zero(r.shapeOf(p)))
	}
	if !isZero {
		r.add(s)
	}
	return nil
}
