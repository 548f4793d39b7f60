package testfile

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Width says what is known of a row or story on systems where an int has 32 bits.
type Width uint8

// The widths.
const (
	Narrow Width = iota // it passes there too
	Unsure              // only a run there can tell
	Wide                // it is skipped there
)

// skipNarrow writes the statement that skips a subtest on such a system, after some condition.
func skipNarrow(scope *literal.Scope, t, condition string) string {
	return fmt.Sprintf("if %s%s < 64 {\n%s.Skip(\"needs a 64-bit int\")\n}\n", condition, scope.Std("strconv", "IntSize"), t)
}

// widthGuard adds a column for the rows that are Wide, if there are any, and skips those. A row
// with a number that such an int cannot hold becomes Wide here.
func (tb *table) widthGuard() string {
	guard := ""
	for i := range tb.Rows {
		row := &tb.Rows[i]
		if tb.scope.NeedsWideInt(func() { tb.cells(row) }) {
			row.Width = Wide
		}
		if row.Width == Wide && guard == "" {
			guard = skipNarrow(tb.scope, tb.t, tb.add("only64", tb.scope.Builtin("bool"), func(row *Row) string {
				if row.Width == Wide {
					return tb.scope.Builtin("true")
				}
				return ""
			})+" && ")
		}
	}
	return guard
}

// Numbered returns a copy for trying on such a system. It has no fuzz target, nothing in it is
// marked Wide, and its subtests are named 0, 1 and so on.
func (test *Test) Numbered() *Test {
	trial := *test
	trial.Rows, trial.Fuzz = slices.Clone(test.Rows), nil
	for i := range trial.Rows {
		trial.Rows[i].Name, trial.Rows[i].Width = strconv.Itoa(i), Narrow
	}
	return &trial
}
