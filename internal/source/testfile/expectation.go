package testfile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// expectation reads what a check's condition asks of a row.
func (r *reader) expectation(condition ast.Expr, cells map[string]ast.Expr, args []value.Value) (expectation, error) {
	if parts := conjuncts(condition); len(parts) == 2 && r.isSuccess(parts[0]) {
		return r.onSuccess(parts[1], cells, args)
	}
	s, ok := r.slotIn(condition)
	if !ok {
		return expectation{}, errEdited
	}
	column := r.columnIn(condition, r.argColumns)
	op, isNilCheck := comparisonWith(condition, "nil")
	isIs, isAs, isText := calls(condition, "Is"), calls(condition, "As"), calls(condition, "Error")
	switch {
	case (isIs || isAs || isText) && s.shape.Kind != value.Error, isNilCheck && !canBeNil(s.typ):
		return expectation{}, fmt.Errorf("the type of result %d has changed", s.index+1)
	case isIs && cells[column] != nil:
		return r.matches(s, r.parser.Symbol(cells[column]), func(c *value.ErrorClass) []string { return c.Is })
	case isAs && cells[column] != nil:
		return r.matches(s, r.parser.Symbol(targetType(cells[column])), func(c *value.ErrorClass) []string { return c.As })
	case isIs && !isNilCheck:
		return nilExpectation(s, true), nil
	case isIs, isAs:
		return noExpectation(s), nil
	case isText && strings.HasPrefix(column, otherText):
		other, err := r.text(cells[column])
		return expectation{slot: s, holds: func(o *value.Outcome) bool { return other == "" || s.in(o).Text != other }}, err
	case isText:
		_, emptyIsAny := comparisonWith(condition, `""`)
		return r.textExpectation(s, cells[column], emptyIsAny)
	case s.shape.Detail != "" && calls(condition, s.shape.Detail):
		return r.detailExpectation(s, cells[column])
	case isNilCheck && s.shape.Form == value.AsCollected:
		// An older test did not collect the sequence, and a nil one now looks empty.
		return noExpectation(s), nil
	case isNilCheck:
		isSet := cells[column] != nil && types.ExprString(cells[column]) == "true"
		return nilExpectation(s, isSet == (op == token.EQL)), nil
	}
	return r.valueExpectation(s, cells, column, args)
}

// onSuccess reads a check that is not made after an error.
func (r *reader) onSuccess(condition ast.Expr, cells map[string]ast.Expr, args []value.Value) (expectation, error) {
	a, err := r.expectation(condition, cells, args)
	holds := a.holds
	a.holds = func(o *value.Outcome) bool { return r.sig.Fails(o.Results) || holds(o) }
	if cells[r.columnIn(condition, r.argColumns)] == nil {
		a.text = ""
	}
	return a, err
}

func canBeNil(t types.Type) bool { return types.AssignableTo(types.Typ[types.UntypedNil], t) }

// slotIn returns the result or argument that a condition is about.
func (r *reader) slotIn(condition ast.Expr) (s slot, ok bool) {
	_, ok = first(condition, func(expr ast.Expr) bool {
		if column := r.column(expr); column != "" && slices.Contains(r.argColumns, column) {
			s = argSlot(r.fn, r.sig, slices.Index(r.argColumns, column))
		} else if ident, ok := expr.(*ast.Ident); ok && slices.Contains(r.results, ident.Name) {
			s = resultSlot(r.fn, r.sig, slices.Index(r.results, ident.Name))
		}
		return s.shape != nil
	})
	return s, ok
}

func noExpectation(s slot) expectation {
	return expectation{slot: s, holds: func(*value.Outcome) bool { return true }}
}

func nilExpectation(s slot, isNil bool) expectation {
	a := expectation{s, func(o *value.Outcome) bool { return s.in(o).Nil == isNil }, "nil"}
	if !isNil {
		a.text = "non-nil"
		if s.shape.Kind == value.Error {
			a.text = "error"
		}
	}
	return a
}

// targetType returns the type of which assertion.Writer.Target made a target.
func targetType(target ast.Expr) ast.Expr {
	if array, ok := first(target, func(*ast.ArrayType) bool { return true }); ok {
		return array.Elt
	}
	if call, ok := target.(*ast.CallExpr); ok && len(call.Args) == 1 {
		return call.Args[0]
	}
	return nil
}

// matches asserts that an error matches a sentinel or a type. One from a package
// that is no longer imported still compiles, but no native run is seen to match.
func (r *reader) matches(s slot, symbol value.Symbol, matched func(*value.ErrorClass) []string) (expectation, error) {
	if symbol.Package == "" && !slices.Contains(r.sig.Sentinels, symbol) && !slices.Contains(r.sig.ErrorTypes, symbol) {
		return expectation{}, fmt.Errorf("the package has no error named %q", symbol.Name())
	}
	return expectation{s, func(o *value.Outcome) bool {
		class := s.in(o).Class
		return class != nil && slices.Contains(matched(class), symbol.Name())
	}, literal.NewScope(r.fn.Pkg(), nil).Symbol(symbol)}, nil
}

func (r *reader) textExpectation(s slot, cell ast.Expr, emptyIsAny bool) (expectation, error) {
	want, err := r.text(cell)
	if want == "" && emptyIsAny {
		return noExpectation(s), err
	}
	a := expectation{slot: s, holds: func(o *value.Outcome) bool { return s.in(o).Nil || s.in(o).Text == want }}
	if cell != nil {
		a.text = " " + strconv.Quote(want)
	}
	return a, err
}

func (r *reader) valueExpectation(s slot, cells map[string]ast.Expr, column string, args []value.Value) (expectation, error) {
	want, err := r.cell(cells, column, s)
	if err != nil {
		return expectation{}, err
	}
	a := expectation{slot: s, holds: func(o *value.Outcome) bool {
		if s.isArg && !s.shape.Mutable() {
			return r.equality.equal(s.typ, s.shape, want, args[s.index])
		}
		return r.equality.equal(s.typ, s.shape, want, s.in(o))
	}}
	if !s.isArg {
		a.text = literal.Describe(r.fn.Pkg(), s.typ, s.shape, want)
	} else if !value.Equal(s.shape, want, args[s.index], 0) {
		a.text = literal.Change(r.fn, r.sig, s.index, want)
	}
	return a, nil
}
