package story

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

var synctestWait = value.Symbol{Package: "testing/synctest", Ident: "Wait"}

// declareContext comes before an action, in case it is the first to need the story's context.
func (w *sequenceWriter) declareContext(at int) {
	if w.used[contextName] || !w.takes(at, cancelling) && !w.operations.ops[w.actions[at].op].cancels {
		return
	}
	ctx, cancel := "_", w.scope.Local(cancelName)
	for i := range w.actions {
		if w.takes(i, cancelling) {
			ctx = w.scope.Local(contextName)
		}
	}
	w.used[contextName], w.used[cancelName] = true, true
	w.lines = append(w.lines, ctx+", "+cancel+" := "+literal.Imports(w.scope.Import).Expand(newContext), "defer "+cancel+"()")
}

func (w *sequenceWriter) indexOf(s *action) int {
	return slices.IndexFunc(w.actions, func(other action) bool { return other.step == s.step })
}

func (w *sequenceWriter) passesContext(s *action, p param) bool {
	return p.isContext() && w.takes(w.indexOf(s), cancelling)
}

// waitFor returns the statement that waits, if an action does.
func (w *sequenceWriter) waitFor(at int, when precaution) []string {
	if !w.takes(at, when) || w.test == "" && !w.hasStarted {
		return nil
	}
	return []string{literal.Imports(w.scope.Import).Symbol(synctestWait) + "()"}
}

// takePrecautions follows an action and its checks. A witness ends with its last call.
func (w *sequenceWriter) takePrecautions(at int) {
	s := &w.actions[at]
	if w.test != "" && w.takes(at, stopping) {
		stopper := w.operations.stopperOf(w.operations.ops[s.op])
		args := []string{w.variables[at]}
		if len(stopper.params) > 1 {
			args = append(args, w.scope.Std("context", "Background")+"()")
		}
		w.lines = append(w.lines, "defer "+w.expression(stopper, s, args))
	}
	if s.isSlow && !w.isInLiteral(at) && !w.stoodIn[at] && w.uses(at) > 0 {
		w.lines = append(w.lines, w.variables[at]+"."+stubDelay+" = "+literal.Imports(w.scope.Import).Expand(slowCall))
	}
	if w.test != "" || s != w.last() {
		w.lines = append(w.lines, w.waitFor(at, waiting)...)
	}
}

// guardLiteral returns the statements that begin the literal of a stub, and declares what they need.
func (w *sequenceWriter) guardLiteral(made int, notes bool) (body []string) {
	if w.actions[made].isSlow {
		body = append(body, literal.Imports(w.scope.Import).Expand("{{time}}.Sleep("+slowCall+")"))
	}
	if notes && w.takes(made, locking) {
		mu := w.fresh("mu")
		w.lines, body = append(w.lines, "var "+mu+" "+w.scope.Std("sync", "Mutex")), append(body, mu+".Lock()", "defer "+mu+".Unlock()")
	}
	return body
}

// sortCalls comes before the calls of the stubs are checked.
func (w *sequenceWriter) sortCalls() {
	for at := range w.actions {
		if w.takes(at, sorting) && w.checksOrder(w.checks, w.actions[at].step) {
			log := w.logs[at]
			if log == "" {
				log = w.variables[at] + ".calls"
			}
			w.lines = append(w.lines, w.scope.Std("sort", "Strings")+"("+log+")")
		}
	}
}

func (*Sequence) checksOrder(checks Checks, step int) bool {
	return slices.ContainsFunc(checks, func(c check) bool { return c.step == step && c.extent != byCount })
}

// concurrentReader is the part of a reader that finds the precautions.
type concurrentReader struct {
	// taken holds those that were seen, by action, and slow the stubs that take time.
	taken map[int]precaution
	slow  map[int]bool
	// channels gives the variable that each new channel is put in.
	channels map[*ast.CallExpr]ast.Expr
	hasMutex bool
}

func newConcurrentReader() concurrentReader {
	return concurrentReader{taken: map[int]precaution{}, slow: map[int]bool{}, channels: map[*ast.CallExpr]ast.Expr{}}
}

func (r *reader) isCallOf(statement ast.Stmt, symbol value.Symbol) (args []ast.Expr, ok bool) {
	if expr, isExpr := statement.(*ast.ExprStmt); isExpr {
		if call, isCall := expr.X.(*ast.CallExpr); isCall && r.Parser.Symbol(call.Fun) == symbol {
			return call.Args, true
		}
	}
	return nil, false
}

func (r *reader) waits(statement ast.Stmt) bool {
	_, ok := r.isCallOf(statement, synctestWait)
	return ok
}

// concurrentStatement notes what a statement says of goroutines, and reports whether that is all of it.
func (r *reader) concurrentStatement(statement ast.Stmt) (isRead bool, err error) {
	if args, ok := r.isCallOf(statement, value.Symbol{Package: "sort", Ident: "Strings"}); ok && len(args) == 1 {
		if log, ok := r.logs[types.ExprString(args[0])]; ok {
			r.taken[log.step] |= sorting
		}
	} else if r.waits(statement) {
		r.taken[len(r.actions)-1] |= waiting
	}
	switch s := statement.(type) {
	case *ast.GoStmt:
		return true, r.required(&ast.UnaryExpr{Op: token.GO, X: s.Call}, s.Call)
	case *ast.SendStmt:
		return true, r.required(&ast.BinaryExpr{X: s.Chan, Op: token.ARROW, Y: s.Value}, s.Chan)
	case *ast.ForStmt:
		if slices.ContainsFunc(s.Body.List, r.waits) {
			r.taken[len(r.actions)] |= waitingInLoop
		}
	case *ast.DeclStmt:
		for node := range ast.Preorder(s) {
			name, ok := node.(*ast.SelectorExpr)
			r.hasMutex = r.hasMutex || ok && r.Parser.Symbol(name) == value.Symbol{Package: "sync", Ident: "Mutex"}
		}
	case *ast.DeferStmt:
		if at, operands := r.match(s.Call); at >= 0 && r.operations.isStopper(r.operations.ops[at]) {
			made, _ := r.maker(operands[0])
			r.taken[made] |= stopping
		}
	case *ast.AssignStmt:
		if call, ok := s.Rhs[0].(*ast.CallExpr); ok {
			r.channels[call] = s.Lhs[0]
		}
		if field, ok := s.Lhs[0].(*ast.SelectorExpr); ok && field.Sel.Name == stubDelay && r.kindOf(field.X) >= 0 && r.operations.kinds[r.kindOf(field.X)].stub != nil {
			made, _ := r.maker(field.X)
			r.slow[made] = true
			return true, nil
		}
	}
	return false, nil
}

// required reads an expression that must be a step.
func (r *reader) required(step, shown ast.Expr) error {
	if at, _ := r.match(step); at < 0 {
		return fmt.Errorf("a story can no longer use %s as it did", types.ExprString(shown))
	}
	return r.expression(step, nil)
}

// readContext reads an argument if that is the story's context, and reports whether it is.
func (r *reader) readContext(s *action, i int, p param, expr ast.Expr) bool {
	isGuarded := p.isContext() && isNamed(expr, contextName)
	if isGuarded {
		s.args[i] = value.To(value.Value{})
	} else if p.isContext() && r.operations.isConcurrent() {
		s.omits |= cancelling
	}
	return isGuarded
}

func (r *reader) noteSlowLiteral(made int, fn *ast.FuncLit) {
	r.slow[made] = slices.ContainsFunc(fn.Body.List, func(statement ast.Stmt) bool {
		_, sleeps := r.isCallOf(statement, value.Symbol{Package: "time", Ident: "Sleep"})
		return sleeps
	})
}

// readPrecautions has each action leave out those that were not seen, once all are read. A stub keeps
// any that its test would not have shown.
func (r *reader) readPrecautions() {
	checks := slices.Concat(r.checks, r.pending)
	for at := range r.actions {
		s, taken := &r.actions[at], r.taken[at]
		if _, isLiteral := r.script(at); !isLiteral || r.hasMutex || !slices.ContainsFunc(checks, func(c check) bool { return c.step == at }) {
			taken |= locking
		}
		// A constructor that fails has nothing to stop, though under a shift it may have.
		if made, ok := r.variables["_"]; ok && made == at && at == len(r.actions)-1 {
			taken |= stopping
		}
		if !r.checksOrder(checks, at) {
			taken |= sorting
		}
		s.omits |= r.operations.precautions(r.operations.ops[s.op]) &^ cancelling &^ taken
		s.isSlow = r.slow[at] && r.operations.guardedStub(r.operations.ops[s.op]) != nil
	}
}
