package sample

func orderings(a, b int, c byte, x float64) []bool {
	return []bool{a < b, a <= b, a > b, a >= b|1, '0' <= c, 9 > c, x < 1}
}

func equalities(u uint, n int) bool { return u == 0 && 7 != n }

func unmoved(a, b int, s string, x float64, err error) bool {
	switch a {
	case 3:
		return 1 < 2
	}
	return a == b || s < "m" || x == 0 || err != nil
}

type box[T any] struct{ items []T }

func (b *box[T]) fits(n int) func() bool {
	return func() bool { return len(b.items) < n }
}

func unlisted(a int) bool { return a < 1 }
