// Package quoted has functions whose tables quote the source, and are checked against the compiled code.
package quoted

import (
	"errors"
	"strings"
	"unicode/utf8"
)

func Guards(s string, n int) (int, error) {
	if s == "" || n < 0 && !strings.HasPrefix(s, "a") {
		return 1, nil
	}
	long := len(s) > 2
	if strings.Contains(s, "(") {
		if !long {
			return 2, nil
		}
		if !(n > 3 || strings.HasPrefix(s, "a")) {
			return 3, nil
		}
	}
	if n == 2 {
		return 4, errors.New("two")
	}
	return n + 5, nil
}

func Cases(s string, n int) (int, error) {
	switch utf8.RuneCountInString(s) {
	case 0, 3:
		return 1, nil
	case 1:
	case 2:
		if n > 1 {
			return 2, nil
		}
	default:
		return 3, errors.New("long")
	}
	switch {
	case n > 0 && strings.Contains(s, "("):
		return 4, nil
	case n == 0:
		return 5, nil
	}
	return n, nil
}

func Scans(s string, n int) (int, error) {
	for _, c := range s {
		if c != '(' {
			continue
		}
		return 1, nil
	}
	if n > 2 {
		return 2, nil
	}
	return 3, nil
}

// The inner call takes the other side of each condition.
func Recurs(s string, n int) (int, error) {
	if n > 0 {
		if _, err := Recurs(s+"(", 0); err != nil {
			return 1, nil
		}
	}
	if strings.Contains(s, "(") {
		return 2, errors.New("bracket")
	}
	return 3, nil
}

func Divides(s string, n int) (int, error) {
	if strings.HasPrefix(s, "a") {
		return 12 / n, nil
	}
	return 1, nil
}
