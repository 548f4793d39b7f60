package partition

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// sourcePath is a path as the user's source has it. It is an interp.Watcher.
type sourcePath struct {
	*Path
	prog *load.Program
	// plain are the conditions that owe nothing to package time.
	plain []*term.Term
	// decisions are in the order of the run, and counts has how often each was false, and true.
	decisions []decision
	counts    map[decision][2]uint32
	// body is the function itself, and exit the block from which it returned.
	body *ssa.Function
	exit *ssa.BasicBlock
	// route is a hash of the blocks that it ran.
	route uint64
}

// decision is a comparison, or else a call that is branched on.
type decision struct {
	site *border.Site
	call *ssa.Call
}

func (p *Partition) sourcePathOf(path *Path) *sourcePath {
	a := &sourcePath{Path: path, prog: p.Machine.Program(), counts: map[decision][2]uint32{}}
	for _, s := range path.steps {
		// A branch on a number that is not the user's may be one that package time makes on a duration.
		isLibrary := s.site == nil && !s.isCheck && slices.ContainsFunc(term.Vars(s.cond), p.space.IsNumber)
		if !isLibrary && !p.involvesTime(s.cond) {
			a.plain = append(a.plain, s.cond)
		}
	}
	for _, reach := range p.session.Run(path.Example, interp.Call{Watcher: a}).Reached {
		if site := &p.Sites[reach.Site]; site.Form.Decides() {
			a.decisions, a.counts[decision{site: site}] = append(a.decisions, decision{site: site}), [2]uint32{reach.False, reach.True}
		}
	}
	return a
}

// Enter implements interp.Watcher.
func (a *sourcePath) Enter(block *ssa.BasicBlock, _ int) {
	a.route = (a.route ^ a.route>>29 + uint64(block.Parent().Pos())<<16 + uint64(block.Index) + 1) * 0x9e3779b97f4a7c15
	if a.body == nil && !load.IsHarness(block.Parent()) {
		a.body = block.Parent()
	}
	if block.Parent() == a.body {
		a.exit = block
	}
}

// Decide implements interp.Watcher.
func (a *sourcePath) Decide(condition ssa.Instruction, holds bool) bool {
	if branch, ok := condition.(*ssa.If); ok {
		if call, ok := branch.Cond.(*ssa.Call); ok && !load.IsHarness(call.Parent()) {
			d := decision{call: call}
			counts, known := a.counts[d]
			if counts[term.Truth(holds)]++; !known {
				a.decisions = append(a.decisions, d)
			}
			a.counts[d] = counts
		}
	}
	return holds
}

// results quotes what the path returns. It is empty unless a statement lists that.
func (a *sourcePath) results() string {
	if a.exit == nil || a.trace.Outcome.End != value.Returned {
		return ""
	}
	last := a.exit.Instrs[len(a.exit.Instrs)-1]
	var texts []string
	if statement, ok := syntaxAt(a.prog, last, (*ast.ReturnStmt).Pos); ok {
		for _, result := range statement.Results {
			texts = append(texts, source(result))
		}
	}
	return strings.Join(texts, ", ")
}

// quote writes a decision as it went.
func (a *sourcePath) quote(d decision) string {
	site, counts := d.site, a.counts[d]
	if site == nil {
		site = &border.Site{Form: border.Condition, Text: d.call.String()}
		if call, ok := syntaxAt(a.prog, d.call, func(call *ast.CallExpr) token.Pos { return call.Lparen }); ok {
			site.Text = source(call)
		}
	}
	if counts[0] > 0 && counts[1] > 0 {
		return fmt.Sprintf("%s /* %d of %d times */", site.Holding(true), counts[1], counts[0]+counts[1])
	}
	return site.Holding(counts[1] > 0)
}

// syntaxAt returns the node that an instruction comes from.
func syntaxAt[N ast.Node](prog *load.Program, instr ssa.Instruction, position func(N) token.Pos) (node N, ok bool) {
	if root := prog.Syntax(instr.Parent()); root != nil {
		for candidate := range ast.Preorder(root) {
			if node, ok = candidate.(N); ok && position(node) == instr.Pos() {
				return node, true
			}
		}
	}
	return node, false
}

// source writes an expression on one line.
func source(e ast.Expr) string {
	var text strings.Builder
	if err := format.Node(&text, token.NewFileSet(), e); err != nil || strings.Contains(text.String(), "\n") {
		return types.ExprString(e)
	}
	return text.String()
}
