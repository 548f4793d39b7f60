package testfile

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// detailChecks checks the number that a result's text hides, if nothing else tells some rival from its row.
func (tb *table) detailChecks(s slot, got, column, label string, errs int) []check {
	isNeeded := func(row *Row) bool {
		return slices.ContainsFunc(row.Rivals, func(rival value.Outcome) bool {
			return tb.Signature.Compare(&row.Want, &rival) == value.ByText && s.in(&rival).Bits != s.in(&row.Want).Bits
		})
	}
	if s.shape.Detail == "" || tb.count(isNeeded) == 0 {
		return nil
	}
	field := tb.Func.Signature().Results().At(s.index).Type().Underlying().(*types.Struct).Field(s.shape.Len)
	want := tb.expect(column+s.shape.Detail, tb.scope.Type(field.Type()), func(row *Row) string {
		if tb.Signature.Fails(row.Want.Results) {
			return ""
		}
		return strconv.FormatInt(int64(s.in(&row.Want).Bits), 10)
	})
	got += "." + s.shape.Detail + "()"
	return []check{tb.unlessFailed(check{got + " != " + want, label + "." + s.shape.Detail + "() = %v, want %v", []string{got, want}}, errs)}
}

// detailExpectation reads such a check.
func (r *reader) detailExpectation(s slot, cell ast.Expr) (expectation, error) {
	var want value.Value
	var err error
	if cell != nil {
		want, err = r.parser.Value(cell, types.Typ[types.Int64], &value.Shape{Kind: value.Int, Bits: 64})
	}
	holds := func(o *value.Outcome) bool { return s.in(o).Bits == want.Bits }
	return expectation{s, holds, fmt.Sprintf(" with %s %d", s.shape.Detail, int64(want.Bits))}, err
}
