package sample

func Adult(age int) bool { return age >= 18 }

type Counter struct{ N uint }

func (c *Counter) Add(steps ...uint) {
	for _, step := range steps {
		if step != 0 {
			c.N++
		}
	}
}

func Halvings(n, _ int) (count int) {
	for ; n > 0; n /= 2 {
		count++
	}
	return count
}
