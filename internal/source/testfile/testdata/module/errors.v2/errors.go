// Package errors has a standard package's name, and a path that ends otherwise.
package errors

import "errors"

var ErrGone = errors.New("gone")

type Level int

const (
	Low Level = iota
	High
)

type (
	hidden int
	secret struct{ n int }
	alias  = int
)

type Options struct {
	Level  Level
	Hidden hidden
	Sizes  []alias
}

func Open(secret) {}
