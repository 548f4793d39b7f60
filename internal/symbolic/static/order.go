package static

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// unorderedLoads returns those that stand before a call or a receive in one statement. The language
// leaves their order open, and the compiler often loads afterwards where SSA loads first.
func unorderedLoads(fn *ssa.Function) map[*ssa.UnOp]bool {
	runsOther := map[token.Pos]bool{}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.Call:
				builtin, _ := instr.Call.Value.(*ssa.Builtin)
				runsOther[instr.Pos()] = builtin == nil || !slices.Contains([]string{"len", "cap", "min", "max"}, builtin.Name())
			case *ssa.UnOp:
				if instr.Op == token.ARROW {
					runsOther[instr.Pos()] = true
				}
			}
		}
	}
	// ends gives, by the start of each statement, the place of the last call in it.
	ends := map[token.Pos]token.Pos{}
	if fn.Syntax() != nil {
		ast.PreorderStack(fn.Syntax(), nil, func(n ast.Node, stack []ast.Node) bool {
			at := n.Pos()
			if call, ok := n.(*ast.CallExpr); ok {
				at = call.Lparen
			}
			if runsOther[at] {
				start := statementStart(n, stack)
				ends[start] = max(ends[start], at)
			}
			return true
		})
	}
	loads := map[*ssa.UnOp]bool{}
	for _, block := range fn.Blocks {
		// An implicit load has no place, and belongs with what follows it.
		at := token.NoPos
		for _, instr := range slices.Backward(block.Instrs) {
			if instr.Pos().IsValid() {
				at = instr.Pos()
			}
			if load, ok := instr.(*ssa.UnOp); ok && load.Op == token.MUL {
				loads[load] = fn.Syntax() == nil || !at.IsValid()
				for start, end := range ends {
					loads[load] = loads[load] || start <= at && at <= end
				}
			}
		}
	}
	return loads
}

// statementStart returns where the statement round an expression begins. In a condition, each
// operand of && and || counts as one, since those are ordered.
func statementStart(n ast.Node, stack []ast.Node) token.Pos {
	start := n.Pos()
	operand := token.NoPos
	for _, outer := range slices.Backward(stack) {
		switch outer := outer.(type) {
		case *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.CaseClause:
			if operand.IsValid() {
				return operand
			}
			return start
		case ast.Stmt:
			return outer.Pos()
		case *ast.ParenExpr:
		case *ast.BinaryExpr:
			if outer.Op != token.LAND && outer.Op != token.LOR {
				operand = token.NoPos
			} else if !operand.IsValid() {
				operand = start
			}
		default:
			operand = token.NoPos
		}
		start = outer.Pos()
	}
	return start
}

// isUnordered reports whether a load may see what a later call leaves.
func (e *encoder) isUnordered(load *ssa.UnOp) bool {
	if e.unordered[load.Parent()] == nil {
		e.unordered[load.Parent()] = unorderedLoads(load.Parent())
	}
	return e.unordered[load.Parent()][load]
}
