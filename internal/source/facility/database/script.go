package database

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// maxRowTypes bounds the scripts of one story. The code's nearest queries come first.
const maxRowTypes = 8

// answers returns a script for each type of row that the code scans, and those that need no type.
func answers(n *needs.Needs, declare func(needs.Record) types.Type) (scripts []facility.Script) {
	var all []types.Type
	for _, record := range n.Records {
		if len(all) == maxRowTypes {
			break
		} else if t := declare(record); !slices.Contains(all, t) {
			all = append(all, t)
		}
	}
	for _, t := range all {
		r := &rows{elem: t, siblings: all}
		scripts = append(scripts, facility.Script{Name: "returns", Input: always(r), Reads: r.reads})
	}
	return append(scripts,
		facility.Script{Name: "affects", Input: always(count{})},
		facility.Script{Name: "failsOn", Input: always(verb{}), Fails: true})
}

func always(in facility.Input) func(*needs.Needs) facility.Input {
	return func(*needs.Needs) facility.Input { return in }
}

var errForeign = errors.New("it scripts the database with what the code no longer scans")

// bare is the part of an Input that has nothing to note or declare.
type bare struct{}

func (bare) Refine(*value.Shape) {}
func (bare) Notes() int          { return 0 }
func (bare) Helpers() []string   { return nil }

func (bare) Seed(shape *value.Shape, _ facility.Sampler) value.Value { return value.Zero(shape) }

// rows is the answer to one query.
type rows struct {
	bare
	elem types.Type
	// siblings are the types of all the rows that the story can return.
	siblings []types.Type
}

func (r *rows) Type() types.Type { return types.NewSlice(r.elem) }

// maxFilled is the most columns that a row has values in for no better reason than that a real one would.
const maxFilled = 4

// filled returns those: the numbers and texts of a narrow row, or else its first identifiers and its first name.
func (r *rows) filled(row *value.Shape) (columns []int) {
	fields, isStruct := r.elem.Underlying().(*types.Struct)
	hasName := false
	for i := 0; isStruct && i < fields.NumFields() && len(columns) < maxFilled; i++ {
		kind, name := row.At(i).Kind, fields.Field(i).Name()
		isName := !hasName && kind == value.String && (strings.HasSuffix(strings.ToLower(name), "name") || name == "Title")
		if value.Int <= kind && kind <= value.String && (fields.NumFields() <= maxFilled || isName || isID(name) && kind != value.String) {
			columns, hasName = append(columns, i), hasName || isName
		}
	}
	return columns
}

func isID(column string) bool {
	return strings.HasSuffix(column, "ID") || strings.HasSuffix(column, "Id")
}

// samples returns the texts that a column's name asks for.
func samples(column string) []value.Value {
	switch name := strings.ToLower(column); {
	case strings.HasSuffix(name, "url"):
		return []value.Value{{Text: "https://example.com/a"}, {Text: "https://example.com/b"}, {Text: "https://example.org/a"}}
	case strings.HasSuffix(name, "email"):
		return []value.Value{{Text: "ann@example.com"}, {Text: "bob@example.com"}}
	}
	return nil
}

func (r *rows) column(i int) string { return r.elem.Underlying().(*types.Struct).Field(i).Name() }

func (r *rows) Seed(shape *value.Shape, s facility.Sampler) value.Value {
	row, ids := value.Zero(shape.At(0)), uint64(0)
	if kind := shape.At(0).Kind; kind == value.Bool {
		row.Bits = 1
	} else if kind != value.Struct {
		row = s.Sample(shape.At(0))
	}
	for _, i := range r.filled(shape.At(0)) {
		switch column := shape.At(0).At(i); {
		case column.Kind == value.String:
			row.Elems[i] = append(samples(r.column(i)), value.Value{Text: strings.ToLower(r.column(i))})[0]
		case isID(r.column(i)) && column.Kind != value.Float:
			ids++
			row.Elems[i].Bits = ids
		default:
			row.Elems[i] = s.Sample(column)
		}
	}
	return value.To(row)
}

func (r *rows) Norm(shape *value.Shape, field func(string, types.Type, *value.Shape) fuzz.Norm) fuzz.Norm {
	row := field("", r.elem, shape.At(0))
	for _, i := range r.filled(shape.At(0)) {
		if row.Filled, row.Parts[i].Filled = true, true; shape.At(0).At(i).Kind == value.String && samples(r.column(i)) != nil {
			row.Parts[i].Samples = samples(r.column(i))
		}
	}
	return fuzz.Norm{Parts: []fuzz.Norm{row}}
}

// lookup matches the call of a query for one number.
var lookup = regexp.MustCompile(`^SELECT[^(]*\((\d{1,2})\)$`)

// Agreeing gives a lone row the identifier that the first such query asks for.
func (r *rows) Agreeing(plain value.Value, calls []string) value.Value {
	fields, isStruct := r.elem.Underlying().(*types.Struct)
	at := slices.IndexFunc(calls, lookup.MatchString)
	if !isStruct || at < 0 || len(plain.Elems) != 1 {
		return plain
	}
	id, _ := strconv.ParseUint(lookup.FindStringSubmatch(calls[at])[1], 10, 64) // It is digits.
	columns := slices.Clone(plain.Elems[0].Elems)
	for i := range columns {
		if basic, ok := fields.Field(i).Type().(*types.Basic); ok && basic.Info()&types.IsInteger != 0 && id > 0 && strings.EqualFold(r.column(i), "ID") {
			columns[i].Bits = id
		}
	}
	return value.To(value.Value{Elems: columns})
}

func (*rows) Play(_ facility.Player, plain string, _ []string, name string) (statements []string, args string) {
	return []string{fmt.Sprintf("var %s []interface{}\nfor _, row := range %s {\n%[1]s = append(%[1]s, row)\n}", name, plain)}, name + "..."
}

const (
	// maxSpelled is the most rows that are written out though they are all the same.
	maxSpelled = 4
	// maxLine is the length of the rows that go on one line.
	maxLine = 80
)

func (r *rows) Write(scope *literal.Scope, list *value.Shape, plain value.Value, _ []string, _ func(string) string) (statements []string, args string) {
	shape := list.At(0)
	var all []string
	for _, row := range plain.Elems {
		text := scope.Value(r.elem, shape, row)
		if n := int64(row.Bits); shape.Kind == value.Int && n != int64(int32(n)) {
			text = scope.Builtin("int64") + "(" + text + ")"
		}
		all = append(all, text)
	}
	switch args = strings.Join(all, ", "); {
	case len(all) > maxSpelled && len(slices.Compact(slices.Clone(all))) == 1 && scope.Allows("1.23"):
		return nil, fmt.Sprintf("%s([]%s{%s}, %d)...", scope.Std("slices", "Repeat"), scope.Builtin("any"), all[0], len(all))
	case len(all) > 1 && len(args) > maxLine && shape.Kind == value.Struct:
		return nil, "\n" + strings.Join(all, ",\n") + ",\n"
	}
	return nil, args
}

// maxRepeats bounds a list of equal rows that is read.
const maxRepeats = 1 << 16

// unrolled returns each row of a call, where Write may have repeated one.
func unrolled(args []ast.Expr) []ast.Expr {
	if len(args) != 1 {
		return args
	}
	if call, ok := args[0].(*ast.CallExpr); ok && len(call.Args) == 2 {
		times, err := strconv.Atoi(types.ExprString(call.Args[1]))
		if list, ok := call.Args[0].(*ast.CompositeLit); ok && err == nil && 0 <= times && times <= maxRepeats {
			return slices.Repeat(list.Elts, times)
		}
	}
	return args
}

// reads reports whether some arguments are rows of its type. One of a type that has since got another
// name, or is in a file of the user's, goes by its fields.
func (r *rows) reads(args []ast.Expr) bool {
	if args = unrolled(args); len(args) == 0 {
		return true
	}
	row, isStruct := args[0].(*ast.CompositeLit)
	named, isNamed := r.elem.(*types.Named)
	if !isStruct || !isNamed {
		return !isStruct && !isNamed && r.elem == basicType(args[0])
	}
	name := strings.ToLower(types.ExprString(row.Type))
	isCalled := func(t types.Type) bool { return strings.ToLower(nameOf(t)) == strings.TrimPrefix(name, "own") }
	if slices.ContainsFunc(r.siblings, isCalled) {
		return isCalled(named)
	}
	return !slices.ContainsFunc(row.Elts, func(column ast.Expr) bool {
		pair, ok := column.(*ast.KeyValueExpr)
		if !ok {
			return true
		}
		field, _, _ := types.LookupFieldOrMethod(named, false, nil, types.ExprString(pair.Key))
		return field == nil
	})
}

// basicType returns that of a row with one column.
func basicType(row ast.Expr) types.Type {
	if text := types.ExprString(row); text == "true" || text == "false" {
		return types.Typ[types.Bool]
	}
	for node := range ast.Preorder(row) {
		if constant, ok := node.(*ast.BasicLit); ok && constant.Kind == token.STRING {
			return types.Typ[types.String]
		}
	}
	return types.Typ[types.Int64]
}

func (r *rows) Read(w facility.Written, shape *value.Shape, args []ast.Expr) (list value.Value, err error) {
	for _, arg := range unrolled(args) {
		if row, ok := arg.(*ast.CompositeLit); ok {
			arg = &ast.CompositeLit{Elts: row.Elts}
		}
		row, err := w.Parser.Value(arg, r.elem, shape.At(0))
		if err != nil {
			return list, errors.Join(errForeign, err)
		}
		list.Elems = append(list.Elems, row)
	}
	list.Nil = list.Elems == nil
	return list, nil
}

// count is the number of rows that a statement affects.
type count struct{ bare }

func (count) Type() types.Type { return types.Typ[types.Uint32] }

func (count) Play(_ facility.Player, plain string, _ []string, _ string) (statements []string, arg string) {
	return nil, "int64(" + plain + ")"
}

func (count) Write(_ *literal.Scope, _ *value.Shape, plain value.Value, _ []string, _ func(string) string) (statements []string, arg string) {
	return nil, strconv.FormatUint(plain.Bits, 10)
}

func (c count) Read(w facility.Written, shape *value.Shape, args []ast.Expr) (value.Value, error) {
	if len(args) != 1 {
		return value.Value{}, errForeign
	}
	return w.Parser.Value(args[0], c.Type(), shape)
}

// verb is the first word of the statements that fail, by its place among verbs.
type verb struct{ bare }

var verbs = strings.Fields("SELECT INSERT UPDATE DELETE WITH BEGIN COMMIT")

func (verb) Type() types.Type { return types.Typ[types.Int16] }

func (verb) Refine(shape *value.Shape) { shape.Limited, shape.Max = true, int64(len(verbs)-1) }

func (verb) Play(_ facility.Player, plain string, _ []string, _ string) (statements []string, arg string) {
	return nil, fmt.Sprintf("%#v[%s]", verbs, plain)
}

func (verb) Write(_ *literal.Scope, _ *value.Shape, plain value.Value, _ []string, _ func(string) string) (statements []string, arg string) {
	return nil, strconv.Quote(verbs[plain.Bits])
}

func (verb) Read(_ facility.Written, _ *value.Shape, args []ast.Expr) (value.Value, error) {
	at := slices.IndexFunc(verbs, func(verb string) bool { return len(args) == 1 && types.ExprString(args[0]) == strconv.Quote(verb) })
	if at < 0 {
		return value.Value{}, errors.New("it makes a statement fail that no story would")
	}
	return value.Value{Bits: uint64(at)}, nil
}
