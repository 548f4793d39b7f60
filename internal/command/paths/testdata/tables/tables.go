// Package tables has functions whose decision tables are checked against the compiled code.
package tables

func Bands(a, b int) int {
	switch {
	case a <= 10:
		return 0
	case a <= 25 || b > a:
		return (a - 10) * 2
	}
	return 30 + 4*(a-25) - b
}

func Clamped(a, b int) int { return max(min(a+b, 20), b-5, 0) }

func Repeated(a, b int) int {
	sum := 7
	for i := 2; i <= a; i += 3 {
		sum += b + 1
	}
	return sum
}

func Counted(a, b int) int {
	for range a {
		b -= 2
	}
	return b
}

func Drained(a, b int) int {
	for a >= 10 {
		a, b = a-10, b+1
	}
	if b > 5 {
		return -1
	}
	return a + b
}

var limits = []int{3, 6, 12, 18, 24, 30}

func Graded(a, b int) int {
	for grade, limit := range limits {
		if a+b < limit {
			return grade * b
		}
	}
	return a % 7
}

// The gap between these bounds does not fit their type.
func Narrow(a, b int) int {
	count, end := 0, int8(min(max(a, 0), 55))*2
	for at := int8(-100); at < end; at++ {
		count++
	}
	return count + b
}

//fencepost:assume a >= -15
func Assumed(a, b int) int {
	if b != 0 && a/b > 2 {
		return 1
	}
	return 0
}

// No random walk can start from an infinite example.
func Endless(x float64) bool { return x > 1.7976931348623157e308 }
