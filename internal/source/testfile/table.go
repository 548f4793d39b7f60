package testfile

import (
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// maxRowWidth is the width past which a row, or a line of it, is broken.
const maxRowWidth = 120

// reserved matches the names of the columns that are not arguments.
var reserved = regexp.MustCompile(`^(name|want|want[^a-z].*)$`)

// table writes one test.
type table struct {
	*Test
	scope  *literal.Scope
	assert assertion.Writer
	// t and row are the names of the *testing.T and of the row being run.
	t, row  string
	columns []column
	// given counts the columns of the name and the arguments, which every row fills in.
	given int
	// args holds the expression for each argument.
	args []string
	// returning holds the rows that do not panic.
	returning []*Row
	comparer  *comparer
	// omitted are the fields that no check looks at.
	omitted []*types.Var
}

type column struct {
	name, typ string
	// cell writes a row's value, or "" to leave it out.
	cell func(*Row) string
}

// Table writes the rows as a list of structs, and a loop that runs them.
type Table struct{}

func (Table) source(test *Test, scope *literal.Scope, name string, setsUp bool) (string, error) {
	if sig := test.Func.Signature(); sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0 {
		return "", errors.New("it needs type arguments")
	}
	tb := &table{Test: test, scope: scope, assert: assertion.Writer{Scope: scope}, t: scope.Local("t"), row: scope.Local("tt")}
	for i := range test.Rows {
		switch row := &test.Rows[i]; {
		case !row.Want.Assertable():
			return "", fmt.Errorf("row %q has an outcome that no test can expect", row.Name)
		case row.Want.End == value.Returned:
			tb.returning = append(tb.returning, row)
		}
	}
	tb.addNames()
	tb.addArgs()
	tb.given = len(tb.columns)
	body := tb.body()
	if setsUp {
		body = needs.Setup + "(" + tb.t + ")\n" + body
	}
	body = tb.widthGuard() + body
	rows := tb.rows() // before the helpers, which writing them calls for

	var out strings.Builder
	testingT, tests := scope.Std("testing", "T"), scope.Local("tests")
	fmt.Fprintf(&out, "func %s(%s *%s) {\n", name, tb.t, testingT)
	for _, helper := range scope.Helpers() {
		fmt.Fprintln(&out, helper)
	}
	fmt.Fprintf(&out, "%s := []struct {\n", tests)
	for _, c := range tb.columns {
		fmt.Fprintln(&out, c.name, c.typ)
	}
	fmt.Fprintf(&out, "}{\n%s}\n%s", rows, tb.comparer.declarations())
	if tb.holdsLock() {
		fmt.Fprintf(&out, "for %s := range %s {\n%s := &%[2]s[%[1]s]\n", scope.Local("i"), tests, tb.row)
	} else {
		fmt.Fprintf(&out, "for _, %s := range %s {\n", tb.row, tests)
	}
	fmt.Fprintf(&out, "%[1]s.Run(%s.name, func(%[1]s *%[3]s) {\n%s})\n}\n}\n", tb.t, tb.row, testingT, body)
	return out.String(), scope.Err()
}

// add adds a column, and returns the expression that reads it.
func (tb *table) add(name, typ string, cell func(*Row) string) string {
	name = literal.Unused(name, func(name string) bool {
		return slices.ContainsFunc(tb.columns, func(c column) bool { return c.name == name })
	})
	tb.columns = append(tb.columns, column{name, typ, cell})
	return tb.row + "." + name
}

// expect adds a column that only the rows that return fill in.
func (tb *table) expect(name, typ string, cell func(*Row) string) string {
	return tb.add(name, typ, func(row *Row) string {
		if row.Want.End != value.Returned {
			return ""
		}
		return cell(row)
	})
}

func (tb *table) addNames() {
	names := map[*Row]string{}
	for i, name := range rowNames(tb.Rows) {
		names[&tb.Rows[i]] = name
	}
	tb.add("name", tb.scope.Builtin("string"), func(row *Row) string { return literal.Quote(names[row]) })
}

func (tb *table) addArgs() {
	for i, param := range input.Params(tb.Func) {
		shape := &tb.Signature.Params[i]
		if shape.Kind == value.Opaque || shape.Kind == value.Cut {
			tb.args = append(tb.args, tb.scope.Value(param.Type(), shape, value.Zero(shape)))
			continue
		}
		tb.args = append(tb.args, tb.add(tb.argName(param), tb.scope.Type(param.Type()), func(row *Row) string {
			return tb.scope.Value(param.Type(), shape, row.Args[i])
		}))
	}
}

func (tb *table) argName(param *types.Var) string {
	switch name := param.Name(); {
	case reserved.MatchString(name):
		return name + "Arg"
	case name != "" && name != "_":
		return name
	case param == tb.Func.Signature().Recv():
		return "recv"
	default:
		return "arg"
	}
}

func (tb *table) rows() string {
	var out strings.Builder
	for i := range tb.Rows {
		out.WriteString(rowSource(tb.cells(&tb.Rows[i]), tb.given) + ",\n")
	}
	return out.String()
}

// rowSource writes a row on one line. One that is too wide has a line for its name, one for the rest of the
// fields that are given and one for what it expects, and where those are too wide a line for each field.
func rowSource(fields []string, given int) string {
	line := joined(fields)
	if strings.Contains(line, "\n") {
		line = "\n"
		for _, group := range [][]string{fields[:1], fields[1:given], fields[given:]} {
			if len(group) > 0 {
				line += joined(group) + ",\n"
			}
		}
	}
	return "{" + line + "}"
}

// joined puts fields on one line if they fit, and else each on its own.
func joined(fields []string) string {
	if line := strings.Join(fields, ", "); utf8.RuneCountInString(line) <= maxRowWidth && !strings.Contains(line, "\n") {
		return line
	}
	return strings.Join(fields, ",\n")
}

// cells writes the fields of a row.
func (tb *table) cells(row *Row) (fields []string) {
	for _, c := range tb.columns {
		if cell := c.cell(row); cell != "" {
			fields = append(fields, c.name+": "+cell)
		}
	}
	return fields
}

// holdsLock reports whether vet would object to a copy of a row.
func (tb *table) holdsLock() bool {
	variables := slices.AppendSeq(input.Params(tb.Func), tb.Func.Signature().Results().Variables())
	return slices.ContainsFunc(variables, func(v *types.Var) bool { return hasLock(v.Type()) })
}

// hasLock reports whether a copy of a value would copy a lock.
func hasLock(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return hasLock(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if hasLock(field.Type()) {
				return true
			}
		}
		return types.NewMethodSet(types.NewPointer(t)).Lookup(nil, "Lock") != nil
	}
	return false
}
