package models

import (
	"context"
	"errors"
	"fmt"
	"io"
)

type refusal struct{ code int64 }

func (r *refusal) Error() string { return "refused" }

type several []error

func (s several) Error() string      { return "several" }
func (s several) Unwrap() []error    { return s }
func (s several) Is(err error) bool  { return err == io.ErrShortWrite }
func (s several) As(target any) bool { return len(s) == 0 }

func (c Case) failure(n int64) error {
	return choose[error](n, io.EOF, &refusal{c.A}, several{}, several{nil, io.EOF, &refusal{c.B}}, io.ErrShortWrite, fmt.Errorf("in: %w", io.EOF))
}

func (c Case) Wraps() string {
	format := choose(c.A/5, "%v %v", "%w %v", "%v %w", "%w %w", "%[1]w %[1]w", "%[2]w %[1]w %[2]w", "%T %w")
	err := fmt.Errorf(format, c.failure(c.A), c.failure(c.B))
	var causes []error
	joined, isJoined := err.(interface{ Unwrap() []error })
	if isJoined {
		causes = joined.Unwrap()
	}
	return say(errors.Unwrap(err), isJoined, causes)
}

func (c Case) Matches() string {
	err := choose(c.A/7, nil, c.failure(c.A), c.failure(c.A))
	var pointer *refusal
	var value refusal
	var anything interface{ Unwrap() error }
	target := choose[any](c.B, &pointer, &anything, &value, pointer, nil, value, (*error)(nil))
	return each(
		func() any { return say(errors.Is(err, c.failure(c.B)), errors.Is(err, nil)) },
		func() any { return say(errors.As(err, target), pointer != nil && pointer.code == c.A, anything) },
		func() any {
			return context.WithValue(context.Background(), choose[any](c.A, 1, c.S, []int{}), 2).Value(1)
		},
	)
}
