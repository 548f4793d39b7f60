// Package border says what a border is and what it means to mutate one.
//
// A [Site] is a place in the user's source that can be mutated. Most decide
// something: they are comparisons, written here as x op y, and rounding is one
// of its operand with the nearest step. A [Mutant] is one [Operator]'s change to a
// site. A [Shift] moves y a little, and a site that has shifts is a border. A
// [Reach] sums up a run's visits to a site, which is enough to tell whether any
// given mutant would have infected the run.
//
// A site has a [Key] across its module, which rewritten code gives its probe, and an
// [ID] within a run, which indexes tables. A [Numbering] leads from one to the other.
//
// The interpreter and the native build both decide moved comparisons with
// this package, so they cannot disagree on what a move means. Since it is
// compiled into users' packages, it imports only the standard library and
// keeps to the language of Go 1.22.
package border

// ID numbers the sites that a run watches. Those of the package under test come
// first, from 0 and in source order.
type ID int32

// Op is a comparison operator.
type Op uint8

// The operators.
const (
	Eq Op = iota
	Ne
	Lt
	Le
	Gt
	Ge
)

// String returns the operator as Go writes it.
func (op Op) String() string { return [...]string{"==", "!=", "<", "<=", ">", ">="}[op] }

// Orders reports whether the operator is an ordering, not an equality.
func (op Op) Orders() bool { return op >= Lt }

// Holds applies the operator, given the sign of x-y. NaN stands for unordered.
func (op Op) Holds(sign float64) bool {
	switch op {
	case Eq:
		return sign == 0
	case Ne:
		return sign != 0
	case Lt:
		return sign < 0
	case Le:
		return sign <= 0
	case Gt:
		return sign > 0
	default:
		return sign >= 0
	}
}

// Operands says what a site compares.
type Operands uint8

// The kinds of operands.
const (
	None Operands = iota // a Condition, of which only the truth is seen
	Signed
	Unsigned
	Float32
	Float64
	Strings
	Times // instants, which count as integers of nanoseconds
	// These are for a type parameter that allows several of the kinds above.
	Integers // signed or unsigned
	Ordered  // any others
)

// IsInteger reports whether the operands are integers.
func (o Operands) IsInteger() bool {
	return o == Signed || o == Unsigned || o == Integers || o == Times
}

// IsFloat reports whether the operands are floats.
func (o Operands) IsFloat() bool { return o == Float32 || o == Float64 }

// Form is the syntax that a site has.
type Form uint8

// The forms of site.
const (
	Comparison Form = iota // x op y
	Case                   // switch x { case y: }, with Op Eq
	Min                    // min(x, y) or math.Min: x where x < y, else y
	Max                    // max(x, y) or math.Max: x where x > y, else y
	Condition              // any other test in an if, for or switch
	Call                   // x.Before(y), cmp.Less(x, y), or a test of a three-way result: x.Compare(y) < 0
	ThreeWay               // cmp.Compare(x, y), with Op Eq, since a shift changes it just where it would x == y

	// The forms that round have Op Ge. Left is the operand, and Right any divisor.
	Quotient  // x / y or x /= y, of integers
	Remainder // x % y or x %= y
	Floor
	Ceil
	Trunc // also a conversion from float to integer
	Round
	RoundToEven

	Plain // any other expression or statement, which is a site only for its mutants
)

// Decides reports whether the form has sides to take, and so is part of a path's conditions.
func (f Form) Decides() bool { return f < Quotient }

// Rounds reports whether the form is a staircase.
func (f Form) Rounds() bool { return f >= Quotient && f < Plain }

// Site is a decision in the user's source, or another place that has mutants.
type Site struct {
	ID       ID
	Form     Form
	Op       Op
	Operands Operands
	// Text is the decision on one line, as the user wrote it. For a Case it is
	// written as an equality.
	Text string
	// Left and Right are the text of x and y.
	Left, Right string
	// Context tells it from those that look alike, as "after Atoi" does for one err != nil.
	Context string
	// ConstLeft and ConstRight mark a constant operand; never both.
	ConstLeft, ConstRight bool
	// Func is the enclosing declaration, as Func or Type.Method. It is empty
	// in the initialiser of a package-level variable.
	Func string
	// File is an absolute path. Line and Column are where Text begins.
	File         string
	Line, Column int
	// Routine marks a bare emptiness check, a plain loop bound or a division by a
	// variable, which does not earn its function a test.
	Routine bool
	// Mutants are grouped by operator.
	Mutants []Mutant
}

// IsBorder reports whether the site can be shifted.
func (s *Site) IsBorder() bool { return len(s.Shifts()) > 0 }

// HasTwoSides reports whether the site's value is true or false.
func (s *Site) HasTwoSides() bool { return s.Form != ThreeWay && s.Form.Decides() }

// Side is one way out of a site.
type Side struct {
	Site  ID
	Holds bool
}
