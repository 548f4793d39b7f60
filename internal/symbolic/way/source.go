package way

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// source finds a function's syntax by the positions that its SSA keeps.
type source struct {
	body  *ssa.Function
	end   token.Pos
	exprs map[token.Pos]ast.Expr
	// cases has the comparison that each case of a switch stands for, and switched the subject
	// of each case of a type switch.
	cases    map[token.Pos]*ast.BinaryExpr
	switched map[token.Pos]ast.Expr
	// targets are what an expression of several values is assigned to.
	targets map[ast.Expr][]ast.Expr
	returns map[token.Pos]*ast.ReturnStmt
	// calls counts those whose result is assigned to each name.
	calls map[string]int
}

func newSource(root ast.Node, body *ssa.Function) *source {
	s := &source{
		body: body, exprs: map[token.Pos]ast.Expr{}, cases: map[token.Pos]*ast.BinaryExpr{}, switched: map[token.Pos]ast.Expr{},
		targets: map[ast.Expr][]ast.Expr{}, returns: map[token.Pos]*ast.ReturnStmt{}, calls: map[string]int{},
	}
	if root != nil {
		s.end = root.End()
		for node := range ast.Preorder(root) {
			s.index(node)
		}
	}
	return s
}

func (s *source) index(node ast.Node) {
	switch n := node.(type) {
	case *ast.ReturnStmt:
		s.returns[n.Pos()] = n
	case *ast.AssignStmt:
		s.targets[ast.Unparen(n.Rhs[0])] = n.Lhs
		_, isCall := n.Rhs[0].(*ast.CallExpr)
		for _, target := range n.Lhs {
			if name, ok := target.(*ast.Ident); ok && isCall {
				s.calls[name.Name]++
			}
		}
	case *ast.ValueSpec:
		for i := 0; len(n.Values) == 1 && i < len(n.Names); i++ {
			s.targets[n.Values[0]] = append(s.targets[n.Values[0]], n.Names[i])
		}
	case *ast.SwitchStmt:
		for i := 0; n.Tag != nil && i < len(n.Body.List); i++ {
			for _, e := range n.Body.List[i].(*ast.CaseClause).List {
				s.cases[e.Pos()] = &ast.BinaryExpr{X: n.Tag, Op: token.EQL, Y: e}
			}
		}
	case *ast.TypeSwitchStmt:
		s.indexTypes(n)
	case ast.Expr:
		// A selector comes before its name, which has the same position.
		if at := positionOf(n); at.IsValid() && s.exprs[at] == nil {
			s.exprs[at] = n
		}
	}
}

func (s *source) indexTypes(n *ast.TypeSwitchStmt) {
	var subject ast.Expr
	for node := range ast.Preorder(n.Assign) {
		if assertion, ok := node.(*ast.TypeAssertExpr); ok && assertion.Type == nil {
			subject = assertion
		}
	}
	for _, statement := range n.Body.List {
		s.switched[statement.Pos()] = subject
		for _, e := range statement.(*ast.CaseClause).List {
			s.switched[e.Pos()] = subject
		}
	}
}

// positionOf returns the position that SSA gives to the value of an expression.
func positionOf(e ast.Expr) token.Pos {
	switch e := e.(type) {
	case *ast.Ident, *ast.StarExpr, *ast.UnaryExpr:
		return e.Pos()
	case *ast.BinaryExpr:
		return e.OpPos
	case *ast.CallExpr:
		return e.Lparen
	case *ast.SelectorExpr:
		return e.Sel.Pos()
	case *ast.IndexExpr:
		return e.Lbrack
	case *ast.SliceExpr:
		return e.Lbrack
	case *ast.TypeAssertExpr:
		return e.Lparen
	}
	return token.NoPos
}

// condition quotes a boolean. It fails for a constant, and for a test that only the compiler
// makes, as in a range loop. A variable that has one definition is quoted as that.
func (s *source) condition(v ssa.Value) (said phrase, ok bool) {
	if basic, ok := v.Type().Underlying().(*types.Basic); !ok || basic.Info()&types.IsBoolean == 0 {
		return said, false
	}
	switch v := v.(type) {
	case *ssa.ChangeType:
		return s.condition(v.X)
	case *ssa.Extract:
		return s.extracted(v)
	case *ssa.BinOp:
		return s.compared(v)
	}
	if e := s.exprs[v.Pos()]; e != nil {
		return phraseOf(e), true
	}
	return said, false
}

func (s *source) compared(v *ssa.BinOp) (said phrase, ok bool) {
	e, ok := s.exprs[v.Pos()].(*ast.BinaryExpr)
	if subject := s.switched[v.Pos()]; !ok && subject != nil {
		return comparison(text(subject), token.EQL, "nil"), true
	} else if !ok {
		e, ok = s.cases[v.Pos()]
	}
	if !ok {
		return said, false
	}
	// An error's name says nothing of where it comes from, and nor does one that serves several calls.
	if name, ok := e.X.(*ast.Ident); ok && (s.calls[name.Name] > 1 || isError(v.X.Type())) {
		if call, ok := s.exprs[origin(v.X).Pos()].(*ast.CallExpr); ok {
			return phraseOf(e).noting(text(call)), true
		}
	}
	return phraseOf(e), true
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// origin returns the instruction of which a value is one result, or else the value.
func origin(v ssa.Value) ssa.Value {
	if part, ok := v.(*ssa.Extract); ok {
		return part.Tuple
	}
	return v
}

func (s *source) extracted(v *ssa.Extract) (said phrase, ok bool) {
	if assertion, ok := v.Tuple.(*ssa.TypeAssert); ok && s.switched[assertion.Pos()] != nil {
		return comparison(text(s.switched[assertion.Pos()]), token.EQL, types.TypeString(assertion.AssertedType, s.qualify)), true
	}
	from := s.exprs[v.Tuple.Pos()]
	if _, ranges := v.Tuple.(*ssa.Next); !ranges && v.Index < len(s.targets[from]) {
		return flag(text(s.targets[from][v.Index])).noting(text(from)), true
	}
	return said, false
}

func (s *source) qualify(pkg *types.Package) string {
	if pkg == s.body.Object().Pkg() {
		return ""
	}
	return pkg.Name()
}

// results quotes what a return statement gives.
func (s *source) results(exit *ssa.Return) (texts []string) {
	if statement := s.returns[exit.Pos()]; statement != nil && len(statement.Results) > 0 {
		for _, result := range statement.Results {
			texts = append(texts, text(result))
		}
		return texts
	}
	for result := range s.body.Signature.Results().Variables() {
		texts = append(texts, result.Name())
	}
	return texts
}

// expression returns what an instruction computes. One that the source only implies, such as
// the copy of a receiver, is a part of what comes next.
func (s *source) expression(instr ssa.Instruction) ast.Expr {
	instrs := instr.Block().Instrs
	for _, next := range instrs[slices.Index(instrs, instr):] {
		if e := s.exprs[next.Pos()]; e != nil {
			return e
		}
	}
	return nil
}

func (s *source) quote(instr ssa.Instruction) string {
	if e := s.expression(instr); e != nil {
		return text(e)
	}
	return "a statement"
}

// panicked writes the argument of a call of panic.
func (s *source) panicked(exit *ssa.Panic) string {
	return strings.TrimSuffix(strings.TrimPrefix(s.quote(exit), "panic("), ")")
}

// span returns where the source of an instruction begins and ends. By their ends, instructions
// are in the order in which they run.
func (s *source) span(instr ssa.Instruction) (start, end token.Pos) {
	if statement := s.returns[instr.Pos()]; statement != nil {
		return statement.Pos(), statement.End()
	}
	if e := s.expression(instr); e != nil {
		return e.Pos(), e.End()
	}
	if _, returns := instr.(*ssa.Return); !returns {
		for _, before := range slices.Backward(instr.Block().Instrs) {
			if before.Pos().IsValid() {
				return before.Pos(), before.Pos()
			}
		}
	}
	return s.end - 1, s.end
}

// order compares two instructions by their place in the source.
func (s *source) order(a, b ssa.Instruction) int {
	_, x := s.span(a)
	_, y := s.span(b)
	return cmp.Or(cmp.Compare(x, y), a.Block().Index-b.Block().Index, slices.Index(a.Block().Instrs, a)-slices.Index(b.Block().Instrs, b))
}
