// Package subjects holds functions to run natively. It keeps to Go 1.16.
package subjects

import (
	"errors"
	"fmt"
	"io"
	"os"
)

func Postage(grams int) int {
	if grams > 2000 {
		return 890
	}
	return 490
}

type blob []byte

type record struct {
	flag    bool
	small   int8
	wide    uint64
	single  float32
	double  float64
	wave    complex128
	text    string
	bytes   blob
	list    []int16
	pair    [2]string
	byName  map[string][]uint8
	byPoint map[struct{ x, y int }]bool
	next    *record
	call    func()
	_       int
}

func Echo(r record) record { return r }

func (r *record) Add(more ...int16) (spare int) {
	spare = cap(more) - len(more) + cap(r.list) - len(r.list) + cap(r.bytes) - len(r.bytes)
	r.list = append(r.list, more...)
	more[0]++
	return spare
}

func Ring() *record {
	r := &record{}
	r.next = r
	return r
}

func Zeros(n int) []byte { return make([]byte, n) }

var (
	ErrAlias = io.EOF
	ErrRange = errors.New("out of range")
	ErrSmall = fmt.Errorf("too small: %w", ErrRange)
	errUnset error
	errList  = listError{"a"}
)

type listError []string

func (e listError) Error() string { return e[0] }

type codeError struct {
	code  int
	cause error
}

func (e *codeError) Unwrap() error { return e.cause }

func (e *codeError) Error() string {
	if e.code > 5 {
		return "high"
	}
	return "low"
}

func Fail(kind string) error {
	switch kind {
	case "sentinel":
		return ErrSmall
	case "imported":
		return fmt.Errorf("reading: %w", io.EOF)
	case "typed":
		return &codeError{code: 5, cause: &os.PathError{Err: ErrRange}}
	case "uncomparable":
		return errList
	case "nil pointer":
		return (*codeError)(nil)
	case "cycle":
		e := &codeError{}
		e.cause = e
		return e
	}
	return nil
}

// Coded visits the site in Error both in the call and after it.
func Coded(code int) error {
	err := &codeError{code: code}
	_ = err.Error()
	return err
}
