package compare

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// align pairs the conditions in the functions that the runs entered or the change reaches.
func (c *comparison) align(runs [2]run) alignment {
	a := alignment{counterpart: map[ssa.Instruction]ssa.Instruction{}}
	var lists [2][]ssa.Instruction
	for side, v := range c.versions() {
		for instr := range instructions(functionsOf(v, runs[side])) {
			if interp.IsCondition(instr) {
				lists[side] = append(lists[side], instr)
			}
		}
		slices.SortStableFunc(lists[side], func(x, y ssa.Instruction) int {
			return cmp.Or(strings.Compare(load.NameOf(x.Parent()), load.NameOf(y.Parent())), cmp.Compare(placeOf(x), placeOf(y)))
		})
	}
	// Conditions on lines that have not changed go first, so that a new one that reads like an
	// old one does not take its counterpart.
	for _, anywhere := range []bool{false, true} {
		for _, now := range lists[impact.New] {
			at := slices.IndexFunc(lists[impact.Old], func(old ssa.Instruction) bool {
				return a.counterpart[old] == nil && c.textOf(old) == c.textOf(now) &&
					(anywhere || load.NameOf(old.Parent()) == load.NameOf(now.Parent()) && !c.isEdited(c.Old, old) && !c.isEdited(c.New, now))
			})
			if at >= 0 && a.counterpart[now] == nil {
				a.counterpart[now], a.counterpart[lists[impact.Old][at]] = lists[impact.Old][at], now
			}
		}
	}
	for side, v := range c.versions() {
		a.changed[side] = slices.DeleteFunc(lists[side], func(instr ssa.Instruction) bool {
			// A function that the change cannot reach is the same, though only one run entered it.
			return a.counterpart[instr] != nil || len(c.Hunks) > 0 && !slices.ContainsFunc(v.Reached, func(fn *ssa.Function) bool { return fn.Pos() == outermost(instr.Parent()).Pos() })
		})
	}
	for i := range min(len(a.changed[impact.Old]), len(a.changed[impact.New])) {
		old, now := a.changed[impact.Old][i], a.changed[impact.New][i]
		a.counterpart[old], a.counterpart[now] = now, old
	}
	return a
}

func (c *comparison) isEdited(v *Version, condition ssa.Instruction) bool {
	return len(c.hunksAt(v, placeOf(condition))) > 0
}

func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// functionsOf returns the functions that a run entered, and the others that the change
// reaches. An instance stands for its generic function.
func functionsOf(v *Version, r run) (funcs []*ssa.Function) {
	seen := map[token.Pos]bool{}
	add := func(fn *ssa.Function) {
		if !seen[fn.Pos()] {
			seen[fn.Pos()], funcs = true, append(funcs, fn)
		}
	}
	for _, block := range r.blocks {
		add(outermost(block.Parent()))
	}
	for _, fn := range v.Reached {
		add(fn)
	}
	return funcs
}

// textOf writes a condition with no names of variables or fields, which a refactor may change.
func (c *comparison) textOf(condition ssa.Instruction) string {
	if c.texts[condition] == "" {
		v, ok := condition.(ssa.Value)
		if !ok {
			v = condition.(*ssa.If).Cond
		}
		c.texts[condition] = sketch(v, 3)
	}
	return c.texts[condition]
}

func sketch(v ssa.Value, depth int) (text string) {
	switch v := v.(type) {
	case *ssa.Const:
		if v.Value == nil {
			return "zero"
		}
		return v.Value.ExactString()
	case *ssa.Parameter:
		return fmt.Sprint("param", slices.Index(v.Parent().Params, v))
	case *ssa.Function, *ssa.Builtin, *ssa.Global:
		return v.Name()
	case *ssa.Phi, *ssa.Alloc, *ssa.FreeVar, nil:
		return "variable"
	case *ssa.BinOp:
		text = v.Op.String()
	case *ssa.UnOp:
		text = v.Op.String()
	case *ssa.FieldAddr:
		text = fmt.Sprint("field", v.Field)
	case *ssa.Field:
		text = fmt.Sprint("field", v.Field)
	case *ssa.Extract:
		text = fmt.Sprint("result", v.Index)
	}
	text += "("
	if instr, ok := v.(ssa.Instruction); ok && depth > 0 {
		for _, operand := range instr.Operands(nil) {
			text += sketch(*operand, depth-1) + ","
		}
	}
	return text + ")"
}

// alignment pairs the conditions of the two versions.
type alignment struct {
	// counterpart holds the other version's condition: the one that reads the same, or else the next
	// changed one. Changed holds those of each version that read like none of the other's.
	counterpart map[ssa.Instruction]ssa.Instruction
	changed     [2][]ssa.Instruction
}
