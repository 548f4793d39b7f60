// Package term holds symbolic expressions with Go's exact semantics.
//
// A [Builder] hash-conses terms, so two terms are the same expression exactly
// when they are the same pointer, and simplifies them as they are made. Every
// rewrite holds under wraparound and for NaN, since proofs rest on them.
//
// Every value is a uint64 in canonical form: signed integers sign-extended,
// unsigned ones zero-extended, booleans 0 or 1, and floats of either width as
// the bits of the equal float64. The concrete operations on that form
// ([Unary], [Binary], [Cast]) serve the interpreter and the solver alike.
//
// All operations are total. Where Go would panic (division by zero, an index
// out of range), the interpreter has branched on that case beforehand.
package term

// Op is the operation at the root of a term.
type Op uint8

// The operations. Operands have the sort of the result unless noted.
const (
	Const Op = iota // Value is the constant
	Var             // Value is the variable's index in a Model

	Not
	And
	Or
	Eq  // A and B share any sort
	Lt  // A and B share a numeric sort
	Le  // A and B share a numeric sort
	Ite // A is boolean: B if it holds, else C

	Neg
	Add
	Sub
	Mul
	Div // on integers x/0 is 0
	Rem // integers only; x%0 is x
	BitNot
	BitAnd
	BitOr
	BitXor
	Shl // B has any unsigned sort
	Shr // B has any unsigned sort; arithmetic where A is signed

	Convert // a Go conversion of A, which has any numeric sort
	Bitcast // the IEEE encoding of a float A, or the float that an unsigned A encodes
	Select  // Table.Values[A], or 0 out of range; A has any integer sort
	Apply   // Func(Value) of the float64 A, and B if it takes two
)

// Term is an immutable expression. Only a Builder makes them.
type Term struct {
	Op      Op
	Sort    Sort
	ID      uint32 // dense, in order of creation, so greater than its operands'
	A, B, C *Term
	Value   uint64
	Table   *Table
}

// Table is a constant array that a Select reads.
type Table struct {
	Values []uint64
}

// IsConst reports whether t is a constant.
func (t *Term) IsConst() bool { return t.Op == Const }

// IsTrue reports whether t is the constant true.
func (t *Term) IsTrue() bool { return t.Op == Const && t.Sort == Bool && t.Value == 1 }

// IsFalse reports whether t is the constant false.
func (t *Term) IsFalse() bool { return t.Op == Const && t.Sort == Bool && t.Value == 0 }

// Model gives each variable, by index, a value in canonical form.
type Model []uint64

// Vars returns the distinct variables of the terms, in order of first use.
func Vars(terms ...*Term) []*Term {
	seen := map[*Term]bool{}
	return appendVars(nil, terms, func(t *Term) (isNew bool) {
		isNew, seen[t] = !seen[t], true
		return isNew
	})
}

// appendVars goes into each term that visit says is new.
func appendVars(vars, terms []*Term, visit func(*Term) bool) []*Term {
	for _, t := range terms {
		vars = t.appendVars(vars, visit)
	}
	return vars
}

func (t *Term) appendVars(vars []*Term, visit func(*Term) bool) []*Term {
	switch {
	case t == nil || t.Op == Const || !visit(t):
		return vars
	case t.Op == Var:
		return append(vars, t)
	}
	return t.C.appendVars(t.B.appendVars(t.A.appendVars(vars, visit), visit), visit)
}
