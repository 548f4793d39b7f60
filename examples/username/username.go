// Package username checks account names. It shows borders on the length and the
// bytes of a string, and a typed error.
package username

import (
	"errors"
	"fmt"
	"strings"
)

// ErrLength is returned for a name that is too short or too long.
var ErrLength = errors.New("a name has 3 to 20 characters")

// CharError is a character that a name cannot hold.
type CharError struct{ Offset int }

func (e *CharError) Error() string { return fmt.Sprintf("bad character at offset %d", e.Offset) }

// Check returns why a name cannot be used, or nil. An @ before it is ignored.
func Check(name string) error {
	name = strings.TrimPrefix(name, "@")
	if len(name) < 3 || len(name) > 20 {
		return ErrLength
	}
	for i, r := range name {
		letter, digit := r >= 'a' && r <= 'z', r >= '0' && r <= '9'
		if !letter && (!digit || i == 0) {
			return &CharError{Offset: i}
		}
	}
	return nil
}
