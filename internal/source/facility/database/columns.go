package database

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// A row is a struct with a field for each column, or else the one integer, text or flag that it has.
// Its types need no import but time.

var bytesType = types.NewSlice(types.Typ[types.Byte])

func isBytes(t types.Type) bool { return types.Identical(t.Underlying(), bytesType) }

// columnType returns what a column holds that is scanned into a variable of some type, or nil if none can be.
func columnType(t types.Type) types.Type {
	if input.LibraryName(t) == "time.Time" {
		return types.Unalias(t)
	}
	isScanner := types.NewMethodSet(types.NewPointer(t)).Lookup(nil, "Scan") != nil
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch kind := u.Kind(); {
		case kind == types.Uint, kind == types.Uint64:
			// A driver's integers are signed.
			return types.Typ[types.Uint32]
		case u.Info()&(types.IsOrdered|types.IsBoolean) != 0:
			return types.Typ[kind]
		}
	case *types.Pointer:
		return nullable(columnType(u.Elem()))
	case *types.Struct:
		// This is the form of sql.NullString and its kind.
		if isScanner && u.NumFields() == 2 && u.Field(1).Name() == "Valid" {
			return nullable(columnType(u.Field(0).Type()))
		} else if isScanner && u.NumFields() == 1 && u.Field(0).Embedded() {
			return columnType(u.Field(0).Type())
		}
	}
	if isScanner || isBytes(t) || types.IsInterface(t) {
		return bytesType
	}
	return nil
}

func nullable(t types.Type) types.Type {
	if _, isPointer := t.(*types.Pointer); t == nil || isPointer || isBytes(t) {
		return t
	}
	return types.NewPointer(t)
}

// columns gathers the fields of a row.
type columns struct {
	fields []*types.Var
	tags   []string
}

// add adds one under the first of some names that is free.
func (c *columns) add(t types.Type, tag string, names ...string) {
	isTaken := func(name string) bool {
		return !token.IsExported(name) || slices.ContainsFunc(c.fields, func(field *types.Var) bool { return field.Name() == name })
	}
	name := literal.Unused("Column", isTaken)
	if at := slices.IndexFunc(names, func(name string) bool { return !isTaken(name) }); at >= 0 {
		name = names[at]
	}
	c.fields, c.tags = append(c.fields, types.NewField(token.NoPos, nil, name, t, false)), append(c.tags, tag)
}

// note notes the row.
func (c *columns) note(s needs.Scan, name string) {
	var t types.Type = types.NewStruct(c.fields, c.tags)
	if basic, ok := c.fields[0].Type().(*types.Basic); ok && len(c.fields) == 1 && c.tags[0] == "" && basic.Info()&types.IsFloat == 0 {
		if t = basic; basic.Info()&types.IsInteger != 0 {
			t = types.Typ[types.Int64]
		}
	}
	s.Record(needs.Record{Name: literal.Uncapital(name) + "Row", Type: t, In: functionOf(s)})
}

func functionOf(s needs.Scan) string {
	if fn, ok := s.Declaration.(*ast.FuncDecl); ok {
		return fn.Name.Name
	}
	return ""
}

// notePositional notes the row that some arguments of Scan take in turn. It is named after the
// function, so that no other code bears on its name.
func notePositional(s needs.Scan, targets []ast.Expr) {
	var row columns
	noun := ""
	for _, target := range targets {
		t := types.Type(bytesType)
		if pointer, ok := s.Info.TypeOf(target).(*types.Pointer); ok {
			t = cmp.Or(columnType(pointer.Elem()), t)
		}
		root, path := pathOf(target)
		last := len(path) - 1
		row.add(t, "", strings.Join(path[max(last, 0):], ""), strings.Join(path[max(last-1, 0):], ""), strings.Join(path, ""))
		if noun == "" && last > 0 {
			noun = nameOf(s.Info.TypeOf(root))
		}
	}
	const stem = 4
	name := cmp.Or(functionOf(s), "scanned")
	if !strings.Contains(strings.ToLower(name), strings.ToLower(noun[:min(len(noun), stem)])) {
		name += literal.Capital(noun)
	}
	row.note(s, name)
}

// pathOf returns the variable that a target starts from, and the names on the way, each with a capital.
func pathOf(target ast.Expr) (root ast.Expr, path []string) {
	switch e := ast.Unparen(target).(type) {
	case *ast.Ident:
		return e, []string{literal.Capital(e.Name)}
	case *ast.SelectorExpr:
		root, path = pathOf(e.X)
		return root, append(path, literal.Capital(e.Sel.Name))
	case *ast.UnaryExpr:
		return pathOf(e.X)
	case *ast.IndexExpr:
		return pathOf(e.X)
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			return pathOf(e.Args[0])
		}
	}
	return target, nil
}

// elementOf returns what a type holds behind its pointers and lists.
func elementOf(t types.Type) types.Type {
	for range maxEmbedding {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		} else if list, ok := t.Underlying().(*types.Slice); ok && !isBytes(t) {
			t = list.Elem()
		}
	}
	return t
}

func nameOf(t types.Type) string {
	if t == nil {
		return ""
	} else if named, ok := types.Unalias(elementOf(t)).(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}

// maxEmbedding is how deep in a destination a column may lie.
const maxEmbedding = 4

// noteNamed notes the row that a library puts in a destination by the names of its columns.
func noteNamed(s needs.Scan, dest types.Type, library string) {
	var row columns
	elem := elementOf(dest)
	name := cmp.Or(nameOf(elem), functionOf(s), "scanned")
	if t := columnType(elem); t == nil {
		row.addNamed(elem, library, 0)
	} else if !types.IsInterface(elem) {
		row.add(t, "", "Value")
	}
	if len(row.fields) > 0 {
		row.note(s, name)
	}
}

func (c *columns) addNamed(t types.Type, library string, depth int) {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields() && depth < maxEmbedding; i++ {
		field, tags := fields.Field(i), reflect.StructTag(fields.Tag(i))
		tagged, _, _ := strings.Cut(tags.Get("db"), ",")
		name := cmp.Or(tagged, strings.ToLower(field.Name()))
		if library == gormPath {
			// It also knows a column by the name of its field.
			if name = field.Name(); strings.HasPrefix(tags.Get("gorm"), "-") {
				name = "-"
			}
		}
		switch column := columnType(field.Type()); {
		case name == "-":
		case column == nil && field.Embedded():
			c.addNamed(elementOf(field.Type()), library, depth+1)
		case column != nil && field.Exported():
			c.add(column, "db:"+strconv.Quote(name), field.Name())
		}
	}
}
