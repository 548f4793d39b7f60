package story

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// A stored story is credited with a shift only if the checks that it has would fail. So they are read
// too, and a condition in any form that no release writes counts for nothing.

// checkReader is the part of a reader that finds what a story asserts.
type checkReader struct {
	// results gives the action and the result that each variable holds.
	results map[string][2]int
	// given are the arguments that have a name.
	given []namedArgument
	// logs gives the check of each expression that has a stub's calls, or their count.
	logs map[string]check
	// declared holds what the check being read has named, other than the results of a step.
	declared map[string]ast.Expr
	checks   Checks
	// pending are those that count if no call follows them.
	pending Checks
	// expects is the check of the panic that the next call is to end in.
	expects Checks
}

type namedArgument struct {
	action int
	param
	variable string
}

var failing = regexp.MustCompile(`\.(Error|Fatal)f?$`)

// failureOf returns the call by which an if statement fails the test, or nil.
func failureOf(s *ast.IfStmt) *ast.CallExpr {
	for _, statement := range s.Body.List {
		if expr, ok := statement.(*ast.ExprStmt); ok {
			if call, ok := expr.X.(*ast.CallExpr); ok && len(call.Args) > 0 && failing.MatchString(types.ExprString(call.Fun)) {
				return call
			}
		}
	}
	return nil
}

func disjuncts(expr ast.Expr) []ast.Expr {
	if either, ok := ast.Unparen(expr).(*ast.BinaryExpr); ok && either.Op == token.LOR {
		return append(disjuncts(either.X), disjuncts(either.Y)...)
	}
	return []ast.Expr{ast.Unparen(expr)}
}

func (r *reader) check(s *ast.IfStmt) {
	failure := failureOf(s)
	if failure == nil || len(r.actions) == 0 || r.readLook(s) {
		return
	}
	r.declared = map[string]ast.Expr{}
	if init, ok := s.Init.(*ast.AssignStmt); ok && len(init.Lhs) == len(init.Rhs) {
		for i, name := range init.Lhs {
			if _, isResult := r.results[types.ExprString(name)]; !isResult {
				r.declared[types.ExprString(name)] = init.Rhs[i]
			}
		}
	}
	last := len(r.actions) - 1
	for _, m := range r.operations.ops[r.actions[last].op].measures {
		if differs, ok := s.Cond.(*ast.BinaryExpr); ok && differs.Op == token.NEQ && strings.HasPrefix(types.ExprString(failure.Args[0]), `"`+m.Label) {
			r.checks = append(r.checks, check{place: place{last, m.slot}})
		}
	}
	for _, condition := range disjuncts(s.Cond) {
		for _, c := range r.condition(condition) {
			if c.late {
				r.pending = append(r.pending, c)
			} else {
				r.checks = append(r.checks, c)
			}
		}
	}
}

// expectedPanic reads the function that a story defers just before a call that is to panic.
func (r *reader) expectedPanic(deferred *ast.FuncLit) {
	for _, statement := range deferred.Body.List {
		s, ok := statement.(*ast.IfStmt)
		if !ok || failureOf(s) == nil {
			continue
		}
		switch condition := types.ExprString(s.Cond); {
		case strings.HasSuffix(condition, "recover() == nil"):
			r.expects = Checks{{extent: atAll}}
		case len(disjuncts(s.Cond)) == 2:
			r.expects = Checks{{extent: deliberately}}
		case strings.Contains(condition, " != want") && len(strings.Fields(condition)) == 3:
			r.expects = Checks{{}}
		}
	}
}

func (r *reader) resolved(expr ast.Expr) ast.Expr {
	if declared := r.declared[types.ExprString(expr)]; declared != nil {
		return declared
	}
	return expr
}

func (r *reader) condition(condition ast.Expr) Checks {
	switch c := condition.(type) {
	case *ast.BinaryExpr:
		if types.ExprString(c.Y) == "nil" && (c.Op == token.NEQ || c.Op == token.EQL) {
			return r.nilness(types.ExprString(c.X), c.Op == token.NEQ)
		} else if inner, ok := ast.Unparen(c.X).(*ast.BinaryExpr); ok && c.Op == token.NEQ && types.ExprString(inner.Y) == "nil" {
			return r.nilness(types.ExprString(inner.X), (inner.Op == token.EQL) == (types.ExprString(c.Y) == "true"))
		} else if c.Op == token.NEQ {
			return r.compared(r.resolved(c.X), types.ExprString(c.Y))
		}
	case *ast.UnaryExpr:
		return r.negated(c.X)
	case *ast.CallExpr:
		if absent := r.negated(c); absent.has(byExcerpt) {
			return absent.narrowed(byAbsence, absent[0].text)
		} else if len(c.Args) == 2 {
			return r.ruledOut(r.subject(c.Args[0]), types.ExprString(c.Args[1]))
		}
	default:
		return r.subject(condition)
	}
	return nil
}

func (r *reader) nilness(variable string, wantsNil bool) Checks {
	from, ok := r.results[variable]
	if !ok {
		return nil
	}
	switch result := r.operations.ops[r.actions[from[0]].op].results[from[1]]; {
	case result.role == failure && wantsNil:
		return Checks{{place: place{from[0], result.slot}}}
	case result.role == failure:
		return Checks{{place: place{from[0], result.slot}, extent: atAll}}
	case result.isNil >= 0:
		return Checks{{place: place{from[0], result.isNil}}}
	}
	return nil
}

// compared reads the left side of a comparison, which may be converted or measured.
func (r *reader) compared(got ast.Expr, want string) Checks {
	call, isCall := got.(*ast.CallExpr)
	if checks := r.subject(got); checks != nil || !isCall || len(call.Args) != 1 {
		return checks
	}
	switch checks, by := r.subject(call.Args[0]), types.ExprString(call.Fun); {
	case by == "string", by == "len" && want == "0":
		return checks
	case by == "len":
		return checks.narrowed(byCount, "")
	}
	return nil
}

// negated reads a condition that holds where the first result in it is as expected.
func (r *reader) negated(holds ast.Expr) Checks {
	if call, ok := holds.(*ast.CallExpr); ok && len(call.Args) == 2 && r.Parser.Symbol(call.Fun).Package == "strings" {
		text, err := r.Parser.Value(r.resolved(call.Args[1]), types.Typ[types.String], &value.Shape{Kind: value.String})
		for e, part := range partial {
			if err == nil && part.has == r.Parser.Symbol(call.Fun).Ident {
				return r.subject(call.Args[0]).narrowed(e, text.Text)
			}
		}
		return nil
	}
	for node := range ast.Preorder(holds) {
		if expr, ok := node.(ast.Expr); ok && r.subject(expr) != nil {
			return r.subject(expr)
		}
	}
	return nil
}

func (r *reader) ruledOut(err Checks, target string) (checks Checks) {
	target = strings.TrimSuffix(strings.TrimPrefix(target, "new("), ")")
	for _, name := range r.operations.Failures()[firstSentinel:] {
		if target == name || strings.HasSuffix(target, "."+name) {
			checks = append(checks, err.narrowed(unlike, name)...)
		}
	}
	return checks
}

func (all Checks) narrowed(e extent, text string) Checks {
	all = slices.Clone(all)
	for i := range all {
		all[i].extent, all[i].text = e, text
	}
	return all
}

// subject returns the checks that seeing all of an expression would make.
func (r *reader) subject(expr ast.Expr) (checks Checks) {
	text := types.ExprString(r.resolved(expr))
	if c, ok := r.logs[text]; ok {
		return Checks{c}
	}
	for variable, from := range r.results {
		result := r.operations.ops[r.actions[from[0]].op].results[from[1]]
		if text == variable && result.slot >= 0 && result.role != handle {
			return Checks{{place: place{from[0], result.slot}}}
		}
		if checks := r.readCode(text, variable, from[0], result); checks != nil {
			return checks
		}
		if at := slices.IndexFunc(result.leaves, func(l leaf) bool { return l.of(variable) == text }); at >= 0 {
			return Checks{{place: place{from[0], result.leaves[at].slot}}}
		}
	}
	for _, arg := range r.given {
		add := func(now int, late []int, i int) {
			if now >= 0 && arg.action == len(r.actions)-1 {
				checks = append(checks, check{place: place{arg.action, now}})
			}
			if late != nil {
				checks = append(checks, check{place: place{arg.action, late[i]}, late: true})
			}
		}
		switch {
		case arg.role == sink && text == arg.variable+".String()":
			return Checks{{place: writer, late: true}}
		case arg.role == plain && text == content(arg.typ, arg.variable):
			add(arg.echo, arg.late, 0)
		case arg.role == recorder:
			for i, field := range arg.recorder.Fields {
				if text == field.Of(r.Parser.Import, arg.variable) {
					add(arg.shown[i], arg.late, i)
				}
			}
		}
	}
	return checks
}
