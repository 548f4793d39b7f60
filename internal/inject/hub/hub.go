// Package hub runs one package's tests in a binary that has those of several.
//
// The package is compiled into users' test binaries, so it imports only the standard library, and
// keeps to the language of Go 1.22.
package hub

import (
	"reflect"
	"testing"
)

// Tests returns what the go command would find in a package's test files.
type Tests func() ([]testing.InternalTest, []testing.InternalFuzzTarget)

// Run runs some tests in place of those that m was made with.
func Run(m *testing.M, list Tests) {
	tests, targets := list()
	*field[[]testing.InternalTest](m), *field[[]testing.InternalFuzzTarget](m) = tests, targets
	m.Run()
}

// field finds one of m's by its type. Only the go command's own main package can make an M.
func field[T []testing.InternalTest | []testing.InternalFuzzTarget](m *testing.M) *T {
	fields := reflect.ValueOf(m).Elem()
	for i := 0; i < fields.NumField(); i++ {
		if f := fields.Field(i); f.Type() == reflect.TypeFor[T]() {
			return (*T)(f.Addr().UnsafePointer())
		}
	}
	panic("testing.M is not as fencepost knows it")
}
