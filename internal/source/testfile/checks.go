package testfile

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// maxShownArgs is the most arguments that a failure's message repeats.
const maxShownArgs = 4

// check is an if statement that fails the test.
type check struct {
	condition string
	// message follows the call in the format of the failure.
	message string
	values  []string
}

// body writes what is run for each row, and adds the columns that it reads.
func (tb *table) body() string {
	var results, changed []slot
	if len(tb.returning) > 0 {
		for i := range tb.Signature.Results {
			results = append(results, resultSlot(tb.Func, tb.Signature, i))
		}
		changed = tb.changedArgs()
	}
	tb.omitted = tb.omittedFields(slices.Concat(results, changed))
	tb.comparer = newComparer(tb, slices.Concat(results, changed))
	tb.omitUnchanged(slices.Concat(results, changed))

	variables, checks := tb.resultChecks(results)
	for _, s := range changed {
		name := strings.TrimPrefix(tb.args[s.index], tb.row+".")
		c := tb.valueCheck(s, tb.args[s.index], "want"+literal.Capital(name), " leaves "+name)
		if tb.skipsFailures(s) {
			c.condition = tb.assert.Nil(variables[len(variables)-1], assertion.Same) + " && " + c.condition
		}
		checks = append(checks, c)
	}
	guard := tb.panicGuard()
	call := tb.scope.Call(tb.Func, tb.args)
	if len(tb.Signature.Results) > 0 && len(tb.returning) == 0 {
		// Vet objects where the result of a String or Error method is unused.
		call = strings.Repeat(", _", len(tb.Signature.Results))[2:] + " = " + call
	} else if slices.ContainsFunc(variables, func(v string) bool { return v != "_" }) {
		call = strings.Join(variables, ", ") + " := " + call
		if len(checks) == 1 {
			checks[0].condition = call + "; " + checks[0].condition
			return guard + tb.statement(checks[0])
		}
	}
	var out strings.Builder
	fmt.Fprintln(&out, guard+call)
	for _, c := range checks {
		out.WriteString(tb.statement(c))
	}
	return out.String()
}

// resultChecks returns the variable that takes each result, and their checks.
func (tb *table) resultChecks(results []slot) (variables []string, checks []check) {
	var errs, values []slot
	for _, s := range results {
		if s.shape.Kind == value.Error {
			errs = append(errs, s)
		} else if s.shape.Kind != value.Opaque || s.shape.Nillable {
			values = append(values, s)
		}
	}
	variables = slices.Repeat([]string{"_"}, len(results))
	for n, s := range values {
		ending, label := ordinal(n), ""
		if name := tb.Func.Signature().Results().At(s.index).Name(); len(values) > 1 && name != "" && name != "_" {
			ending, label = literal.Capital(name), " "+name
		} else if len(values) > 1 {
			label = " result " + strconv.Itoa(s.index+1)
		}
		got := tb.scope.Local(literal.Unused("got"+ending, func(name string) bool {
			return slices.Contains(variables, tb.scope.Local(name))
		}))
		variables[s.index] = got
		if s.shape.Form == value.AsCollected {
			got = tb.comparer.collected(s, tb.Func.Signature().Results().At(s.index).Type(), got)
		}
		switch {
		case s.shape.Form == value.AsText:
			checks = append(checks, tb.textCheck(s, got, "want"+ending, label, len(errs)))
			checks = append(checks, tb.detailChecks(s, got, "want"+ending, label, len(errs))...)
		case tb.showsOnlyNil(s):
			checks = append(checks, tb.nilCheck(s, got, "want"+ending+"Nil", label))
		default:
			checks = append(checks, tb.valueCheck(s, got, "want"+ending, label))
		}
	}
	// An error's columns come last, but its failure explains the others.
	var first []check
	for n, s := range errs {
		variables[s.index] = tb.scope.Local("err" + ordinal(n))
		first = append(first, tb.errorChecks(s, variables[s.index], ordinal(n))...)
	}
	return variables, append(first, checks...)
}

// ordinal tells the second and later names of a series from the first.
func ordinal(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n + 1)
}

// changedArgs returns the arguments that are the only way to tell some rival from its row, and
// those that a call changes where it succeeds. If it hands back the same type, that is its answer.
func (tb *table) changedArgs() (changed []slot) {
	for i := range tb.Signature.Params {
		s := argSlot(tb.Func, tb.Signature, i)
		isReturned := slices.ContainsFunc(input.Types(tb.Func.Signature().Results()), func(t types.Type) bool { return types.Identical(t, s.typ) })
		if s.shape.Mutable() && slices.ContainsFunc(tb.returning, func(row *Row) bool {
			return tb.needsArg(row, s) || !isReturned && !tb.Signature.Fails(row.Want.Results) && !value.Equal(s.shape, row.Args[i], s.in(&row.Want), 0)
		}) {
			changed = append(changed, s)
		}
	}
	return changed
}

// skipsFailures reports whether a slot is an argument that is not to be checked after an error,
// since what a call leaves then is seldom promised.
func (tb *table) skipsFailures(s slot) bool {
	failing := slices.DeleteFunc(slices.Clone(tb.returning), func(row *Row) bool { return !tb.Signature.Fails(row.Want.Results) })
	return s.isArg && len(failing) > 0 && !slices.ContainsFunc(failing, func(row *Row) bool { return tb.needsArg(row, s) })
}

func (tb *table) needsArg(row *Row, s slot) bool {
	want := s.in(&row.Want)
	return slices.ContainsFunc(row.Rivals, func(rival value.Outcome) bool {
		if rival.End != value.Returned || value.Equal(s.shape, want, s.in(&rival), tb.Signature.Tolerance) {
			return false
		}
		rival.Args = row.Want.Args
		return tb.Signature.Compare(&row.Want, &rival) != value.Plain
	})
}

func (tb *table) valueCheck(s slot, got, column, label string) check {
	skips := tb.skipsFailures(s)
	want := tb.expect(column, tb.scope.Type(s.typ), func(row *Row) string {
		if !s.isArg && literal.IsZero(s.shape, s.in(&row.Want)) && tb.fails(row) || skips && tb.Signature.Fails(row.Want.Results) {
			return ""
		}
		return tb.scope.Value(s.typ, s.shape, tb.without(tb.omitted, s, &row.Want))
	})
	c := check{condition: tb.comparer.test(s.typ, got, want, assertion.Differ), values: []string{got, want}}
	c.message = fmt.Sprintf("%s = %s, want %[2]s", label, verb(s.shape))
	if tb.restsOnNil(s) {
		c.message = label + " = %#v, want %#v"
	}
	if hasLock(s.typ) {
		c.values = []string{"&" + got, "&" + want}
	}
	return c
}

// restsOnNil reports whether some rival differs from its row only in that an empty list is nil, which most verbs do not show.
func (tb *table) restsOnNil(s slot) bool {
	return tb.count(func(row *Row) bool {
		want := s.in(&row.Want)
		return slices.ContainsFunc(row.Rivals, func(rival value.Outcome) bool {
			return rival.End == value.Returned && !value.Equal(s.shape, want, s.in(&rival), 0) && value.Key(unnil(s.shape, want)) == value.Key(unnil(s.shape, s.in(&rival)))
		})
	}) > 0
}

// unnil returns a value with each nil slice and map made empty.
func unnil(shape *value.Shape, v value.Value) value.Value {
	if shape.Kind == value.Bytes || shape.Kind == value.Slice || shape.Kind == value.Map {
		v.Nil = false
	}
	v.Elems = slices.Clone(v.Elems)
	for i, elem := range v.Elems {
		v.Elems[i] = unnil(shape.At(i), elem)
	}
	return v
}

// textCheck checks a result by its String method, unless the last result is an error that is not nil.
func (tb *table) textCheck(s slot, got, column, label string, errs int) check {
	text := textOf(got)
	if tb.count(func(row *Row) bool { return s.in(&row.Want).Text == value.NilText }) > 0 && canBeNil(tb.Func.Signature().Results().At(s.index).Type()) {
		text = tb.scope.Std("fmt", "Sprint") + "(" + got + ")"
	}
	return tb.unlessFailed(tb.valueCheck(s, text, column, label), errs)
}

func (tb *table) unlessFailed(c check, errs int) check {
	if results := tb.Signature.Results; results[len(results)-1].Kind == value.Error {
		c.condition = tb.assert.Nil(tb.scope.Local("err"+ordinal(errs-1)), assertion.Same) + " && " + c.condition
	}
	return c
}

// fails reports whether a row expects an error.
func (tb *table) fails(row *Row) bool {
	for i, result := range row.Want.Results {
		if tb.Signature.Results[i].Kind == value.Error && !result.Nil {
			return true
		}
	}
	return false
}

func verb(shape *value.Shape) string {
	switch shape.Form {
	case value.AsTime, value.AsBigInt, value.AsConstructed:
		return "%v"
	case value.AsBuffer:
		return "%q"
	case value.AsInterface:
		return "%#v" // which shows the type
	}
	switch shape.Kind {
	case value.String, value.Bytes:
		return "%q"
	case value.Slice, value.Map:
		return "%#v" // which shows nil apart from empty
	case value.Struct, value.Pointer:
		return "%+v"
	default:
		return "%v"
	}
}

// showsOnlyNil reports whether no row can say more of a result than whether it is nil.
func (tb *table) showsOnlyNil(s slot) bool {
	return s.shape.Kind == value.Opaque || s.shape.Described() && types.IsInterface(s.typ) &&
		tb.count(func(row *Row) bool { return len(s.in(&row.Want).Elems) > 0 }) == 0
}

// nilCheck checks all that a test can see of a function, channel or interface.
func (tb *table) nilCheck(s slot, got, column, label string) check {
	isNil := tb.assert.Nil(got, assertion.Same)
	switch tb.count(func(row *Row) bool { return s.in(&row.Want).Nil }) {
	case 0:
		return check{condition: isNil, message: label + " is nil"}
	case len(tb.returning):
		return check{condition: tb.assert.Nil(got, assertion.Differ), message: label + " is not nil"}
	}
	want := tb.flag(column, func(row *Row) bool { return s.in(&row.Want).Nil })
	return check{"(" + isNil + ") != " + want, label + " is nil: %v, want %v", []string{isNil, want}}
}

// count returns how many of the rows that return have a property.
func (tb *table) count(has func(*Row) bool) (n int) {
	for _, row := range tb.returning {
		if has(row) {
			n++
		}
	}
	return n
}

func (tb *table) flag(name string, isSet func(*Row) bool) string {
	return tb.expect(name, tb.scope.Builtin("bool"), func(row *Row) string {
		if isSet(row) {
			return tb.scope.Builtin("true")
		}
		return ""
	})
}

// panicGuard recovers only where a row expects a panic. Any other is left to
// fail the test with its stack trace.
func (tb *table) panicGuard() string {
	if len(tb.returning) == len(tb.Rows) {
		return ""
	}
	want := tb.add("wantPanic", tb.scope.Builtin("string"), func(row *Row) string {
		if row.Want.End == value.Returned {
			return ""
		}
		return literal.Quote(row.Want.Message)
	})
	r := tb.scope.Local("r")
	condition := fmt.Sprintf("%s := %s(); %s(%[1]s) != %[4]s", r, tb.scope.Builtin("recover"), tb.scope.Std("fmt", "Sprint"), want)
	return fmt.Sprintf("if %s != \"\" {\ndefer func() {\n%s}()\n}\n", want,
		tb.statement(check{condition, " panic = %v, want %q", []string{r, want}}))
}

// statement writes a check.
func (tb *table) statement(c check) string {
	call, values := tb.shownCall()
	return assertion.Statement("", c.condition, tb.t+".Errorf", slices.Concat([]string{strconv.Quote(call + c.message)}, values, c.values)...) + "\n"
}

// shownCall returns a format for the call in a failure's message, and its values. It repeats the
// arguments if they are few and print well, and the receiver too if that does.
func (tb *table) shownCall() (format string, values []string) {
	changed := tb.changedArgs()
	verbOf := func(i int) string {
		s := argSlot(tb.Func, tb.Signature, i)
		if hasLock(s.typ) || slices.ContainsFunc(changed, func(other slot) bool { return other.index == i }) {
			return ""
		}
		return inputVerb(s.shape)
	}
	name, first := tb.Name, 0
	if tb.Func.Signature().Recv() != nil {
		if first = 1; verbOf(0) != "" {
			name, values = verbOf(0)+"."+tb.Func.Name(), []string{tb.args[0]}
		}
	}
	var verbs []string
	for i := first; i < len(tb.args); i++ {
		verbs = append(verbs, verbOf(i))
	}
	if len(verbs) > maxShownArgs || slices.Contains(verbs, "") {
		return tb.Name + "()", nil
	}
	return name + "(" + strings.Join(verbs, ", ") + ")", append(values, tb.args[first:]...)
}

// inputVerb returns the verb that shows an argument, or "" if it would print as an address.
func inputVerb(shape *value.Shape) string {
	switch shape.Form {
	case value.AsTime, value.AsBigInt, value.AsConstructed:
		return "%v"
	}
	switch {
	case shape.Described() || shape.Kind == value.Pointer || shape.Kind == value.Error || shape.Kind == value.Opaque || shape.Kind == value.Cut:
		return ""
	case shape.Kind == value.String, shape.Kind == value.Bytes, shape.Kind == value.Slice && shape.At(0).Kind == value.String:
		return "%q"
	case slices.ContainsFunc(shape.Parts, func(part value.Shape) bool { return inputVerb(&part) == "" }):
		return ""
	case shape.Kind == value.Struct:
		return "%+v"
	}
	return "%v"
}
