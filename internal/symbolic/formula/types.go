package formula

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// A term has a sort and no type, so int, int64 and time.Duration are one to it. The types
// come from its variables, and from the conversions that the source makes.

type conversion struct{ from, to types.Type }

// conversionsIn lists those in a function, and in what it calls within its package.
func conversionsIn(entry *ssa.Function) (all []conversion) {
	funcs := []*ssa.Function{entry}
	for i := 0; i < len(funcs); i++ {
		funcs = append(funcs, funcs[i].AnonFuncs...)
		for _, block := range funcs[i].Blocks {
			for _, instr := range block.Instrs {
				switch instr := instr.(type) {
				case *ssa.Convert:
					all = append(all, conversion{instr.X.Type(), instr.Type()})
				case *ssa.ChangeType:
					all = append(all, conversion{instr.X.Type(), instr.Type()})
				case *ssa.Call:
					if callee := instr.Call.StaticCallee(); callee != nil && load.Owner(callee) == load.Owner(entry) && !slices.Contains(funcs, callee) {
						funcs = append(funcs, callee)
					}
				}
			}
		}
	}
	return all
}

// sortOf returns the sort of a number's type, and the zero Sort for any other.
func sortOf(t types.Type) (s term.Sort) {
	basic, ok := t.Underlying().(*types.Basic)
	switch {
	case !ok:
		return s
	case basic.Info()&types.IsFloat != 0:
		s.Kind = term.KindFloat
	case basic.Info()&types.IsUnsigned != 0:
		s.Kind = term.KindUint
	case basic.Info()&types.IsInteger != 0:
		s.Kind = term.KindInt
	default:
		return s
	}
	s.Bits = uint8(8 * types.SizesFor("gc", "amd64").Sizeof(basic))
	return s
}

// plainType returns the predeclared type of a sort. That of lengths has none, and is int.
func plainType(s term.Sort) types.Type {
	name := s.String()
	if s == term.Uint8 {
		name = "byte"
	}
	return cmp.Or(types.Universe.Lookup(name), types.Universe.Lookup("int")).Type()
}

func isDuration(t types.Type) bool { return t != nil && types.Unalias(t).String() == "time.Duration" }

// ownType returns the type that a term's operands give it, or nil if they give none.
func (p *Printer) ownType(t *term.Term) types.Type {
	typ, known := p.types[t]
	if known {
		return typ
	}
	switch t.Op {
	case term.Var:
		if typ = p.placeOf(t).typ; input.IsLength(t) {
			typ = types.Typ[types.Int]
		}
	case term.Convert:
		typ = p.convertedType(t)
	case term.Neg, term.BitNot, term.Shl, term.Shr:
		typ = p.ownType(t.A)
	case term.Add, term.Sub, term.Mul, term.Div, term.Rem, term.BitAnd, term.BitOr, term.BitXor:
		typ = p.common(p.ownType(t.A), p.ownType(t.B))
	case term.Ite:
		typ = p.common(p.ownType(t.B), p.ownType(t.C))
	}
	p.types[t] = typ
	return typ
}

// convertedType returns the type that the source converts a Convert's operand to, or nil.
func (p *Printer) convertedType(t *term.Term) (typ types.Type) {
	from := p.ownType(t.A)
	if t.A.Op == term.Var && input.IsLength(t.A) {
		return from
	}
	for _, c := range p.conversions {
		switch {
		case sortOf(c.from) != t.A.Sort || sortOf(c.to) != t.Sort:
		case from != nil && types.Identical(c.from, from):
			return c.to
		default:
			typ = cmp.Or(typ, c.to)
		}
	}
	return typ
}

// common returns the type in which to work on operands of two types of one sort. Either may be nil.
func (p *Printer) common(x, y types.Type) types.Type {
	converts := func(from, to types.Type) bool {
		return slices.ContainsFunc(p.conversions, func(c conversion) bool { return types.Identical(c.from, from) && types.Identical(c.to, to) })
	}
	if x == nil || y != nil && !isDuration(x) && (isDuration(y) || converts(x, y) && !converts(y, x)) {
		return y
	}
	return x
}

// typeFor returns the type in which to write a term that meets another type, which may be nil.
func (p *Printer) typeFor(t *term.Term, other types.Type) types.Type {
	return cmp.Or(p.common(p.ownType(t), other), plainType(t.Sort))
}

// Type writes a type.
func (p *Printer) Type(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.fn.Pkg() {
			return ""
		}
		return pkg.Name()
	})
}
