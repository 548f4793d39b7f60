package testfile

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// StoredRow is a row of a Stored test, as it would run today.
type StoredRow struct {
	Name string
	Args []value.Value
	// Err says why the row cannot be read.
	Err error

	// panics is the message of the panic that the row expects, or "".
	panics       string
	expectations []expectation
	results      int
}

// expectation is what one check asks of one row.
type expectation struct {
	slot
	holds func(*value.Outcome) bool
	// text describes it, and may be empty where another check says enough.
	text string
}

// Holds reports whether the row would pass, given the native outcome of its
// call. An outcome that is not known in full does not hold.
func (r StoredRow) Holds(got *value.Outcome) bool {
	if r.panics != "" {
		return (got.End == value.Panicked || got.End == value.Faulted) && got.Message == r.panics
	}
	return got.End == value.Returned && !slices.ContainsFunc(r.expectations, func(a expectation) bool { return !a.holds(got) })
}

// ChecksText reports whether the row expects the message of an error.
func (r StoredRow) ChecksText() bool {
	return slices.ContainsFunc(r.expectations, func(a expectation) bool { return a.shape.Kind == value.Error && strings.HasPrefix(a.text, " ") })
}

// Expected describes what the row expects, in the manner of literal.Outcome.
func (r StoredRow) Expected() string {
	if r.panics != "" {
		return literal.Panic(r.panics)
	}
	results := slices.Repeat([]string{"_"}, r.results)
	var changes []string
	for _, a := range r.expectations {
		switch {
		case a.text == "":
		case a.isArg:
			changes = append(changes, a.text)
		case a.shape.Kind == value.Error && strings.HasPrefix(a.text, " "):
			results[a.index] += a.text // the message, after the kind
		default:
			results[a.index] = a.text
		}
	}
	return literal.Return(results, changes)
}

// reader reads the rows of one stored test by today's types.
type reader struct {
	*layout
	fn       *types.Func
	sig      *value.Signature
	parser   *literal.Parser
	equality *equality
	// args holds the expression for each argument, and argColumns its column.
	// Both are zero for a variadic argument that is left out.
	args       []ast.Expr
	argColumns []string
}

// Rows reads the test's rows. It fails, with no rows, where the test no longer fits the
// function's signature. It returns them all, with the first error, where some name a type or
// constant that no longer fits. A constant has the value that it has today, as it would if
// the test were run.
func (s *Stored) Rows(fn *types.Func, sig *value.Signature) ([]StoredRow, error) {
	l, err := layoutOf(s)
	if err != nil {
		return nil, err
	}
	r := &reader{layout: l, fn: fn, sig: sig, parser: literal.NewParser(s.file.fset, fn.Pkg(), s.file.imports)}
	if err := r.matchCall(); err != nil {
		return nil, err
	}
	if r.equality, err = equalityOf(fn.Pkg(), l.sameFuncs, r.parser); err != nil {
		return nil, err
	}
	rows := make([]StoredRow, len(l.rows))
	for i, cells := range l.rows {
		if rows[i].Err = r.read(cells, &rows[i]); rows[i].Err != nil && err == nil {
			err = fmt.Errorf("row %q: %w", rows[i].Name, rows[i].Err)
		}
	}
	return rows, err
}

func (r *reader) matchCall() error {
	r.args = operands(r.call)
	variadic, spread := r.fn.Signature().Variadic(), r.call.Ellipsis.IsValid()
	if variadic && !spread {
		r.args = append(r.args, nil)
	}
	if len(r.args) != len(r.sig.Params) || spread && !variadic {
		return errors.New("its parameters have changed")
	}
	if len(r.results) > 0 && len(r.results) != len(r.sig.Results) {
		return errors.New("its results have changed")
	}
	for node := range ast.Preorder(r.body) {
		if check, ok := node.(*ast.IfStmt); ok && message(check, tableMessage) != nil && !slices.Contains(r.checks, check) && r.isOrphan(check) {
			return errors.New("its results have changed")
		}
	}
	for _, arg := range r.args {
		r.argColumns = append(r.argColumns, r.column(arg))
	}
	return nil
}

// isOrphan reports whether a check is of a result that the call no longer gives.
func (r *reader) isOrphan(check *ast.IfStmt) bool {
	_, found := first(check.Cond, func(name *ast.Ident) bool {
		return resultName.MatchString(name.Name) && !slices.Contains(r.results, name.Name) && refersTo(check.Cond, name.Name)
	})
	return found && (check.Init == nil || check == r.caller)
}

var resultName = regexp.MustCompile(`^(got([A-Z].*)?|err)\d*$`)

func (r *reader) read(cells map[string]ast.Expr, row *StoredRow) (err error) {
	if cells == nil {
		return errEdited
	}
	if row.Name, err = r.text(cells["name"]); err != nil {
		return err
	}
	if row.panics, err = r.text(cells[r.panicColumn]); err != nil {
		return err
	}
	row.Args, row.results = make([]value.Value, len(r.args)), len(r.sig.Results)
	for i, arg := range r.args {
		if s := argSlot(r.fn, r.sig, i); r.argColumns[i] != "" {
			row.Args[i], err = r.cell(cells, r.argColumns[i], s)
		} else {
			row.Args[i], err = r.value(arg, s.typ, s.shape)
		}
		if err != nil {
			return err
		}
	}
	for i := range r.sig.Results {
		// An error that the test does not know of was not there when its rows were recorded.
		if r.sig.Results[i].Kind == value.Error && (len(r.results) == 0 || r.results[i] == "_") {
			row.expectations = append(row.expectations, nilExpectation(resultSlot(r.fn, r.sig, i), true))
		}
	}
	for _, check := range r.checks {
		a, err := r.expectation(check.Cond, cells, row.Args)
		if err != nil {
			return err
		}
		row.expectations = append(row.expectations, a)
	}
	return nil
}

// value reads an expression, or a missing one as zero.
func (r *reader) value(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	if expr == nil {
		return value.Zero(shape), nil
	}
	return r.parser.Value(expr, t, shape)
}

func (r *reader) text(expr ast.Expr) (string, error) {
	v, err := r.value(expr, types.Typ[types.String], &value.Shape{Kind: value.String})
	return v.Text, err
}

// cell reads a row's value for a slot. Go takes a receiver's address, or follows
// it, as the method needs, so a test outlives a change between the two.
func (r *reader) cell(cells map[string]ast.Expr, column string, s slot) (value.Value, error) {
	if r.columns[column] == nil {
		return value.Value{}, errEdited
	}
	t, err := r.parser.Type(r.columns[column])
	if err != nil {
		return value.Value{}, err
	}
	isReceiver := s.isArg && input.Params(r.fn)[s.index] == r.fn.Signature().Recv()
	switch {
	case types.AssignableTo(t, s.typ) && types.AssignableTo(s.typ, t),
		isReceiver && s.shape.Form == value.AsConstructed && types.Identical(pointee(t), pointee(s.typ)):
		return r.value(cells[column], s.typ, s.shape)
	case isReceiver && types.Identical(types.NewPointer(t), s.typ) && s.shape.Kind == value.Pointer:
		target, err := r.value(cells[column], t, s.shape.At(0))
		return value.Value{Elems: []value.Value{target}}, err
	case isReceiver && types.Identical(t, types.NewPointer(s.typ)):
		pointer, err := r.value(cells[column], t, &value.Shape{Kind: value.Pointer, Parts: []value.Shape{*s.shape}})
		if err == nil && !pointer.Nil {
			return pointer.Elems[0], nil
		}
		return value.Value{}, errors.Join(err, errors.New("its receiver is no longer a pointer"))
	}
	name := types.RelativeTo(r.fn.Pkg())
	return value.Value{}, fmt.Errorf("%s has type %s, where %s is now needed", column, types.TypeString(t, name), types.TypeString(s.typ, name))
}
