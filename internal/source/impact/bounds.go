package impact

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Doubt returns why no proof holds for a declaration, if it depends on a change that the
// interpreter cannot see, or on a package that cannot be loaded.
func (c *Change) Doubt(key Key) reason.Reason {
	for _, used := range sortedKeys(c.Reach(key)) {
		if why := c.plan.doubts[used]; why != reason.None {
			return why
		}
	}
	return c.unseen(key)
}

// Bounds returns what a proof about a declaration rests on that another build could change.
func (c *Change) Bounds(key Key) []string {
	var (
		objects [2][]types.Object
		bounds  []string
	)
	// The graph adds the methods that an interface leads to.
	c.uses.visit(func(used Key) bool {
		for side, d := range c.declarations(used) {
			if obj := d.object(used); obj != nil {
				objects[side] = append(objects[side], obj)
			}
		}
		if c.affected[used] && c.involvesWordSize(used) {
			bounds = append(bounds, c.versions[New].prog.WordBound())
		}
		return true
	}, key)
	for side, g := range c.versions {
		if g.prog != nil {
			bounds = append(bounds, g.prog.BoundsOfAll(objects[side])...)
		}
	}
	slices.Sort(bounds)
	return slices.Compact(bounds)
}

// involvesWordSize reports whether a declaration's versions could agree only because of the size
// of int: they differ in an expression whose value depends on that, or in how they use one.
func (c *Change) involvesWordSize(key Key) bool {
	var texts [2][]string
	for side, d := range c.declarations(key) {
		for i := 0; d.isTyped() && i < len(d.defs); i++ {
			for node := range ast.Preorder(d.defs[i].node) {
				depends, loses := dependsOnWord(d.pkg.Info, node)
				if !depends {
					continue
				}
				at := d.defs[i].file.position(node.Pos())
				if c.altered[key] && (loses || slices.ContainsFunc(c.hunks[key], func(h *Hunk) bool { return h.Spans[side].Holds(at) })) {
					return true
				}
				texts[side] = append(texts[side], d.pkg.Info.TypeOf(node.(ast.Expr)).Underlying().String())
			}
		}
	}
	return !slices.Equal(texts[Old], texts[New])
}

// dependsOnWord reports whether a node is a conversion or a shift that means something else where
// int has 32 bits, and whether it then loses part of its operand.
func dependsOnWord(info *types.Info, node ast.Node) (depends, loses bool) {
	switch node := node.(type) {
	case *ast.CallExpr:
		if !info.Types[node.Fun].IsType() || info.Types[node].Value != nil {
			return false, false
		}
		from, to := info.TypeOf(node.Args[0]), info.TypeOf(node)
		if load.IsWord(to) {
			loses = isKind(from, types.Int64, types.Uint64, types.Float32, types.Float64) || isKind(from, types.Uint32) && isKind(to, types.Int)
			return loses, loses
		}
		return load.IsWord(from) && isKind(to, types.Int64, types.Uint64, types.Int32, types.Uint32), false
	case *ast.BinaryExpr:
		if info.Types[node].Value != nil || !load.IsWord(info.TypeOf(node.X)) {
			return false, false
		}
		if count := info.Types[node.Y].Value; count != nil && (node.Op == token.SHL || node.Op == token.SHR) {
			return constant.Compare(count, token.GEQ, constant.MakeInt64(31)), false
		}
		// The product of two narrower numbers may fit in only the wider int.
		widens := func(e ast.Expr) bool {
			call, ok := ast.Unparen(e).(*ast.CallExpr)
			return ok && info.Types[call.Fun].IsType() && info.Types[call].Value == nil &&
				(isKind(info.TypeOf(call.Args[0]), types.Int32, types.Uint32) || node.Op == token.MUL && isKind(info.TypeOf(call.Args[0]), types.Int16, types.Uint16))
		}
		return slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL, token.SHL}, node.Op) && (widens(node.X) || widens(node.Y)), false
	}
	return false, false
}

func isKind(t types.Type, kinds ...types.BasicKind) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && slices.Contains(kinds, basic.Kind())
}
