// Package assertion spells the checks in generated tests, for tables and stories alike.
//
// What to check is the caller's choice, since the two differ there. A table has one check for all
// its rows, against a column, so it takes the weakest form that serves each of them. A story checks
// each result against a literal, so it takes the plainest form for that one value.
package assertion

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Sense says whether a condition is to be true where two values are the same, or where they differ.
type Sense bool

// The senses.
const (
	Same   Sense = true
	Differ Sense = false
)

// Operator returns the comparison, with a space on each side.
func (s Sense) Operator() string {
	if s == Same {
		return " == "
	}
	return " != "
}

// Of gives the sense to an operand that is true where the values are the same.
func (s Sense) Of(same string) string {
	if s == Same {
		return same
	}
	return "!" + same
}

// Writer writes conditions on Go expressions, with the names of one file.
type Writer struct{ Scope *literal.Scope }

// Plain compares two values that share no memory: times by their method, and all else by ==.
func (Writer) Plain(shape *value.Shape, got, want string, sense Sense) string {
	if shape.Form != value.AsTime {
		return got + sense.Operator() + want
	}
	if strings.HasPrefix(got, "*") {
		got = "(" + got + ")"
	}
	return sense.Of(got + ".Equal(" + want + ")")
}

// Deep compares two values by all that they lead to.
func (w Writer) Deep(got, want string, sense Sense) string {
	return sense.Of(w.call("reflect", "DeepEqual", got, want))
}

// Nil compares a value with nil.
func (w Writer) Nil(got string, sense Sense) string {
	return got + sense.Operator() + w.Scope.Builtin("nil")
}

// IsNaN is true where a float is no number.
func (w Writer) IsNaN(t types.Type, got string) string {
	return w.call("math", "IsNaN", Widened(t, got))
}

// Near is true where a float is within a relative error of another.
func (w Writer) Near(t types.Type, got, want string, tolerance float64) string {
	if strings.ContainsAny(want, "*/ ") {
		want = "(" + want + ")"
	}
	return fmt.Sprintf("%s <= %g", w.call("math", "Abs", Widened(t, got+"/"+want+"-1")), tolerance)
}

// Widened makes a float64 of an expression of a floating type.
func Widened(t types.Type, expr string) string {
	if types.Identical(t, types.Typ[types.Float64]) {
		return expr
	}
	return "float64(" + expr + ")"
}

// Is is true where an error matches a sentinel.
func (w Writer) Is(err, sentinel string) string { return w.call("errors", "Is", err, sentinel) }

// As is true where an error matches the type that a target points to.
func (w Writer) As(err, target string) string { return w.call("errors", "As", err, target) }

// Target returns a target for As.
func (w Writer) Target(errorType string) string {
	if w.Scope.Declares("new") {
		return "&(&[1]" + errorType + "{})[0]"
	}
	return "new(" + errorType + ")"
}

func (w Writer) call(path, name string, args ...string) string {
	return w.Scope.Std(path, name) + "(" + strings.Join(args, ", ") + ")"
}

// Statement writes an if statement that calls report, such as t.Errorf, where a condition is true.
// Init may be empty.
func Statement(init, failure, report string, args ...string) string {
	if init != "" {
		failure = init + "; " + failure
	}
	return fmt.Sprintf("if %s {\n%s(%s)\n}", failure, report, strings.Join(args, ", "))
}
