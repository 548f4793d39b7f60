// Package way reads a run as one way through a function's own conditions.
//
// A [Chart] holds those conditions, each whole and in the words of the source. It comes from the
// function's SSA, in which the branches that && and || were compiled to are joined again.
// [Chart.Follow] watches an interpreted run, and passes over all that happens inside a call.
//
// A [Way] says where the run left the function, and how each condition went. Of a condition in
// a loop it says only whether it ever held, so a function has finitely many ways.
package way

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Chart is the conditions of one function.
type Chart struct {
	body   *ssa.Function
	source *source
	// tests are in the order in which a run meets them, and testAt gives that of each branching block.
	tests  []*test
	testAt map[*ssa.BasicBlock]int
}

// test is a condition of the source, or else a boolean that it returns.
type test struct {
	phrase
	pos  token.Pos
	head *ssa.BasicBlock
	// next is where a run goes if it fails, and if it holds.
	next   [2]*ssa.BasicBlock
	inLoop bool
	// tag is the value that it compares with a constant, as the cases of a switch do.
	tag ssa.Value
	// exit, where set, is the return of which it is a result.
	exit   *ssa.Return
	result int
}

// NewChart returns the chart of a function that has a body.
func NewChart(prog *load.Program, body *ssa.Function) *Chart {
	c := &Chart{body: body, source: newSource(prog.Syntax(body), body), testAt: map[*ssa.BasicBlock]int{}}
	order := inOrder(prog.Body(body)[0])
	owner := map[*ssa.BasicBlock]*test{}
	for _, block := range order {
		if branch, ok := last(block).(*ssa.If); ok {
			if said, ok := c.source.condition(branch.Cond); ok {
				owner[block] = &test{phrase: said, pos: cmp.Or(origin(branch.Cond).Pos(), body.Pos()), head: block, next: [2]*ssa.BasicBlock{block.Succs[1], block.Succs[0]}, tag: tagOf(branch.Cond)}
			}
		}
	}
	for slices.ContainsFunc(order, func(block *ssa.BasicBlock) bool { return joinNext(owner, block) }) {
	}
	for _, block := range order {
		// Where && or || makes a value, it is a condition only once something tests that.
		if t := owner[block]; t != nil && !slices.ContainsFunc(t.next[:], func(b *ssa.BasicBlock) bool { return strings.HasPrefix(b.Comment, "binop.") }) {
			if t.head == block {
				c.tests = append(c.tests, t.faced())
			}
			c.testAt[block] = slices.Index(c.tests, t)
		}
		if exit, ok := last(block).(*ssa.Return); ok {
			for i, result := range exit.Results {
				if said, ok := c.source.condition(result); ok {
					c.tests = append(c.tests, &test{phrase: said, pos: exit.Pos(), exit: exit, result: i})
				}
			}
		}
	}
	return c
}

func last(block *ssa.BasicBlock) ssa.Instruction { return block.Instrs[len(block.Instrs)-1] }

// inOrder returns the blocks that follow from one, each before those that it leads to, loops aside.
func inOrder(entry *ssa.BasicBlock) (order []*ssa.BasicBlock) {
	seen := map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if !seen[block] {
			seen[block] = true
			for _, next := range slices.Backward(block.Succs) {
				visit(next)
			}
			order = append(order, block)
		}
	}
	visit(entry)
	slices.Reverse(order)
	return order
}

func tagOf(cond ssa.Value) ssa.Value {
	if equality, ok := cond.(*ssa.BinOp); ok && equality.Op == token.EQL {
		if _, ok := equality.Y.(*ssa.Const); ok {
			return equality.X
		}
	}
	return nil
}

// joinNext extends the test that begins at a block by one that follows it in the same condition
// or list of cases, and reports whether there was one.
func joinNext(owner map[*ssa.BasicBlock]*test, block *ssa.BasicBlock) bool {
	t := owner[block]
	if t == nil || t.head != block {
		return false
	}
	for side, next := range t.next {
		u := owner[next]
		if u == nil || u == t || u.head != next || slices.ContainsFunc(next.Preds, func(b *ssa.BasicBlock) bool { return owner[b] != t }) ||
			!slices.Contains([]string{"cond.true", "cond.false", "switch.next", "typeswitch.next"}, next.Comment) {
			continue
		}
		shared := slices.Index(u.next[:], t.next[1-side])
		if shared < 0 {
			continue
		}
		rest := u.phrase
		if shared == side {
			rest = rest.not()
		}
		if t.next[side] = u.next[1-shared]; side == 1 {
			t.phrase = t.and(rest)
		} else {
			t.phrase = t.or(rest)
		}
		if t.tag != u.tag {
			t.tag = nil
		}
		for b := range owner {
			if owner[b] == u {
				owner[b] = t
			}
		}
		return true
	}
	return false
}

// faced turns a test so that it holds on the side that is worth telling: the one that the source
// names, or the one that cuts a loop short.
func (t *test) faced() *test {
	stays := [2]bool{reaches(t.next[0], t.head, nil), reaches(t.next[1], t.head, nil)}
	t.inLoop = stays[0] || stays[1]
	turns := t.next[0].Comment == "if.then" || t.next[0].Comment == "for.body"
	if stays[0] != stays[1] && t.next[0].Comment != "for.body" && t.next[1].Comment != "for.body" {
		turns = stays[1]
	}
	if turns {
		t.phrase, t.next, t.tag = t.not(), [2]*ssa.BasicBlock{t.next[1], t.next[0]}, nil
	}
	return t
}

// reachable returns the blocks that a run can come to from one, if it stops short of another.
func reachable(from, avoiding *ssa.BasicBlock) (blocks []*ssa.BasicBlock) {
	seen := map[*ssa.BasicBlock]bool{avoiding: true}
	for queue := []*ssa.BasicBlock{from}; len(queue) > 0; queue = queue[1:] {
		if block := queue[0]; !seen[block] {
			seen[block], blocks, queue = true, append(blocks, block), append(queue, block.Succs...)
		}
	}
	return blocks
}

func reaches(from, to, avoiding *ssa.BasicBlock) bool {
	return slices.Contains(reachable(from, avoiding), to)
}
