package testfile

import (
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// errorChecks checks a result of type error. The ending tells its columns from
// those of other errors.
func (tb *table) errorChecks(s slot, err, ending string) []check {
	isSet := func(expr string) string { return tb.assert.Nil(expr, assertion.Differ) }
	label := " error" + ending
	fails := func(row *Row) bool { return !s.in(&row.Want).Nil }
	sentinel := func(row *Row) string { return tb.errorSymbol(s.in(&row.Want), true) }
	errorType := func(row *Row) string { return tb.errorSymbol(s.in(&row.Want), false) }
	failing := tb.count(fails)
	sentinels := tb.count(func(row *Row) bool { return sentinel(row) != "" })

	var checks []check
	add := func(message, want, format string, operands ...any) {
		checks = append(checks, check{fmt.Sprintf(format, operands...), label + message, []string{err, want}})
	}
	switch failing {
	case 0:
		return []check{{isSet(err), label + " = %v", []string{err}}}
	case sentinels:
		want := tb.expect("wantErr"+ending, tb.errorTypeName(), sentinel)
		add(" = %v, want %v", want, "!%s", tb.assert.Is(err, want))
	default:
		want := tb.flag("wantErr"+ending, fails)
		add(" = %v, wantErr %v", want, "(%s) != %s", isSet(err), want)
		if sentinels > 0 {
			want := tb.expect("wantIs"+ending, tb.errorTypeName(), sentinel)
			add(" = %v, want %v", want, "%s && !%s", isSet(want), tb.assert.Is(err, want))
		}
	}
	if tb.count(func(row *Row) bool { return errorType(row) != "" }) > 0 {
		want := tb.expect("wantAs"+ending, "interface{}", func(row *Row) string {
			if t := errorType(row); t != "" {
				return tb.assert.Target(t)
			}
			return ""
		})
		add(" = %v, want a match for %T", want, "%s && !%s", isSet(want), tb.assert.As(err, want))
	}
	if want, everyRow := tb.textColumn(s, "wantText"+ending); everyRow {
		add(" = %q, want %q", want, "%s && %s.Error() != %s", isSet(err), err, want)
	} else if want != "" {
		add(" = %q, want %q", want, `%s && %s != "" && %s.Error() != %[2]s`, isSet(err), want, err)
	}
	if tb.count(func(row *Row) bool { return tb.ruledOut(s, row) != "" }) > 0 {
		want := tb.expect(otherText+ending, tb.scope.Builtin("string"), func(row *Row) string { return tb.ruledOut(s, row) })
		add(" = %q, want any but %q", want, `%s && %s != "" && %s.Error() == %[2]s`, isSet(err), want, err)
	}
	return checks
}

// otherText begins the name of the column for a message that an error must not have.
const otherText = "wantTextNot"

// ruledOut writes the message that a Reworded row must tell from its own, or "".
func (tb *table) ruledOut(s slot, row *Row) string {
	if at := tb.rivalByText(s, row); row.Reworded && at >= 0 {
		return literal.Quote(s.in(&row.Rivals[at]).Text)
	}
	return ""
}

// rivalByText returns the first rival that only an error's message tells from a row, or -1.
func (tb *table) rivalByText(s slot, row *Row) int {
	return slices.IndexFunc(row.Rivals, func(rival value.Outcome) bool {
		return tb.Signature.Compare(&row.Want, &rival) == value.ByText && s.in(&rival).Text != s.in(&row.Want).Text
	})
}

// errorSymbol writes the sentinel, or else the type, by which an error is told.
func (tb *table) errorSymbol(err value.Value, sentinel bool) string {
	symbol, ok := literal.Classify(tb.Signature, err)
	if !ok || sentinel != (len(err.Class.Is) > 0) {
		return ""
	}
	return tb.scope.Symbol(symbol)
}

func (tb *table) errorTypeName() string {
	if tb.scope.Declares("error") {
		return "interface{ Error() string }"
	}
	return "error"
}

// textColumn adds a column for an error's message if some row needs one, and
// reports whether every row with an error fills it in.
func (tb *table) textColumn(s slot, name string) (want string, everyRow bool) {
	needs := func(row *Row) bool {
		return !row.Reworded && (tb.rivalByText(s, row) >= 0 || row.KeepsText && !s.in(&row.Want).Nil)
	}
	needing := tb.count(needs)
	if needing == 0 {
		return "", false
	}
	// An empty cell cannot mean both an empty message and any message.
	everyRow = needing == tb.count(func(row *Row) bool { return !s.in(&row.Want).Nil }) ||
		tb.count(func(row *Row) bool { return needs(row) && s.in(&row.Want).Text == "" }) > 0 &&
			tb.count(func(row *Row) bool { return row.Reworded }) == 0
	return tb.expect(name, tb.scope.Builtin("string"), func(row *Row) string {
		if err := s.in(&row.Want); needs(row) || everyRow && !err.Nil {
			return literal.Quote(err.Text)
		}
		return ""
	}), everyRow
}
