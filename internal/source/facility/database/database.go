// Package database supplies a *sql.DB whose driver is a stub, and the types of sqlx and gorm over it.
//
// The stub runs no SQL. A story scripts the rows of its queries in turn, and checks the arguments
// that the statements get. The columns of a row come from what the code scans, so each call of
// Scan gives a struct type, and a script by which a story returns rows of it.
//
// A driver cannot see what its rows are scanned into. A story that gave a query the rows of another
// would end in an error that no database causes, so the stub of a player stops such a run. It goes
// by the function that asks, and by the number of columns that the query names.
package database

import (
	"go/ast"
	"go/types"
	"go/version"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/zone"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is a database. It has no model, so only native runs get past a statement.
var Facility = &facility.Facility{
	// Scan may do anything with a time that it is given.
	Sensor: needs.Sensor{Claims: reason.Database, OnNode: sense, Ambient: true, Brings: &zone.Facility.Sensor, Supplies: isPool},
	Lacks:  lacks,
	Stub: &facility.Stub{
		Name: "DB", Noun: "db", Shared: true,
		Fits:    func(t types.Type, find facility.Finder) bool { return selector(t, find) != "" },
		Selects: selector, Unwrap: stubOf,
		Answers: answers,
		Notes:   library.Statement,
		Texts:   []facility.Field{{Kind: facility.Text, Label: "queries", Selector: ".queries"}},
		Source:  writeDriver, Wrote: wroteDriver,
	},
}

// The import paths of the libraries.
const (
	sqlPath  = "database/sql"
	sqlxPath = "github.com/jmoiron/sqlx"
	gormPath = "gorm.io/gorm"
)

func lacks(pkg facility.Package) string {
	if pkg.GoVersion != "" && version.Compare("go"+pkg.GoVersion, "go1.14") < 0 {
		return "With go 1.14 or later in go.mod, its tests could use a stub database."
	}
	return ""
}

// handle is a type that sends statements, with what follows a stub's variable to give one.
type handle struct{ path, name, selector string }

var handles = []handle{
	{sqlPath, "DB", ".DB"}, {sqlPath, "Tx", ".tx()"}, {sqlPath, "Conn", ".conn()"},
	{sqlxPath, "DB", ".sqlx()"}, {sqlxPath, "Tx", ".sqlxTx()"},
	{gormPath, "DB", ".gorm()"},
}

// selector returns that of the first handle which can be passed as a type, or "".
func selector(t types.Type, find facility.Finder) string {
	name := input.LibraryName(t)
	required, isInterface := t.Underlying().(*types.Interface)
	isOpen := isInterface && slices.ContainsFunc(slices.Collect(required.Methods()), sends)
	for _, h := range handles {
		if strings.HasSuffix(name, h.name) && name == "*"+h.path+"."+h.name {
			return h.selector
		} else if !isOpen || find(h.path) == nil {
			continue
		}
		if declared := find(h.path).Scope().Lookup(h.name); declared != nil && types.Implements(types.NewPointer(declared.Type()), required) {
			return h.selector
		}
	}
	return ""
}

// isPool reports whether a type is a handle that lasts as long as a program.
func isPool(t types.Type) bool {
	name := input.LibraryName(t)
	return strings.HasSuffix(name, ".DB") && slices.ContainsFunc(handles, func(h handle) bool { return name == "*"+h.path+"."+h.name })
}

// sends reports whether a method gives rows or a transaction, which only a driver can make.
func sends(method *types.Func) bool {
	results := method.Signature().Results()
	if results.Len() == 0 {
		return false
	}
	name := input.LibraryName(results.At(0).Type())
	return strings.HasPrefix(name, "*"+sqlPath+".") && !strings.Contains(name, ".Null") || strings.HasPrefix(name, "*"+sqlxPath+".")
}

// stubOf returns the variable that a handle is selected from, or nil.
func stubOf(expr ast.Expr) ast.Expr {
	called := ""
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == 0 {
		expr, called = call.Fun, "()"
	}
	selected, ok := expr.(*ast.SelectorExpr)
	if !ok || !slices.ContainsFunc(handles, func(h handle) bool { return h.selector == "."+selected.Sel.Name+called }) {
		return nil
	}
	return selected.X
}
