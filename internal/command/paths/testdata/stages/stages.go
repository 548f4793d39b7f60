// Package stages has borders that other conditions or computations hide.
package stages

func Warm(n int) int {
	switch {
	case n < 10:
		return 1
	case n == 10:
		return 2
	}
	return 3
}

func Cool(n int) int {
	switch {
	case n <= 10:
		return 1
	case n == 11:
		return 2
	}
	return 3
}

func Raise(n int) int {
	if n <= 10 {
		return 11
	}
	return n
}
