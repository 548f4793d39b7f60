// Package regions has domains whose points and shift errors are worked out by geometry.
package regions

func Square(u, v float64) bool { return v <= 4 && u >= 0 && u <= 10 && v >= 0 }

// The sides of these three meet v = 4 at u = 0 and u = 10.

func Widening(u, v float64) bool  { return u+2*v >= 8 && 2*v-u >= -2 && v <= 4 }
func Gaping(u, v float64) bool    { return u+6*v >= 24 && 6*v-u >= 14 && v <= 4 }
func Narrowing(u, v float64) bool { return 2*v-u <= 8 && 2*v+u <= 18 && v <= 4 }

func within(x, limit float64) bool { return x >= 0 && x <= limit }

func Block(u, v, w float64) bool { return within(u, 10) && within(v, 10) && w >= 0 && w <= 10 }
func Chamfered(u, v, w float64) bool {
	return within(u, 8) && within(v, 6) && u+v <= 11 && w >= 0 && w <= 5
}

func HalfOpen(u, v int) bool { return v < 4 && u < 10 && u >= 0 && v >= 0 }
func Even(u, v int) bool     { return u >= 0 && v >= 0 && u < 50 && v < 50 && 2*u+4*v <= 15 }
func Odd(u, v int) bool      { return u >= 0 && u < 6 && v == 2*u+1 }

func Corner(u, v int) bool {
	if u < 0 || v < 0 {
		return false
	}
	return u <= 8 && v <= 3 || u <= 3 && v <= 8
}

func Round(u, v float64) bool { return u*u+v*v <= 25 }

func Kink(u int) int {
	if u <= 100 {
		return 3 * u
	}
	return 100 + 2*u
}

// Rounding alone makes the inner condition false, at (0.1, 0.2).
func Sum(u, v float64) int {
	if u <= 0.1 && v <= 0.2 {
		if u+v <= 0.3 {
			return 1
		}
		return 2
	}
	return 3
}
