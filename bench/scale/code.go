package scale

import (
	"fmt"
	"strings"
)

// A growth is a kind of code that can be written in any size.
type growth struct {
	name   string
	sizes  []int
	source func(size int) string
}

var growths = []growth{
	{"functions", []int{20, 200}, func(size int) string {
		return repeat(size, func(i int) string { return fmt.Sprintf(everyday[i%len(everyday)], i, 3+i%9) })
	}},
	// One path for each branch.
	{"ladder", []int{50, 500, 5000}, func(size int) string {
		return "func Band(n int) int {\n" + repeat(size, func(i int) string {
			return fmt.Sprintf("if n < %d {\nreturn %d\n}\n", 10*i, i)
		}) + "return -1\n}\n"
	}},
	// Each branch can go either way after the others, as far as ten variables allow.
	{"rules", []int{50, 500, 5000}, func(size int) string {
		return "func Score(a, b, c, d, e, f, g, h, i, j int) (score int) {\n" + repeat(size, func(i int) string {
			return fmt.Sprintf("if %c > %d {\nscore += %d\n}\n", 'a'+i%10, 10*i, i+1)
		}) + "return score\n}\n"
	}},
}

// everyday holds functions of the usual sorts, each with places for its number and for a limit.
var everyday = []string{`
func Fee%[1]d(grams int, express bool) int {
	if grams <= 0 {
		return 0
	}
	if grams > %[2]d00 || express && grams > %[2]d0 {
		return 890
	}
	return 490
}
`, `
func Valid%[1]d(name string) bool {
	if len(name) < 2 || len(name) > %[2]d {
		return false
	}
	for _, c := range name {
		if c < 'a' || c > 'z' {
			return false
		}
	}
	return true
}
`, `
func Pages%[1]d(items int) int {
	if items < 1 {
		return 1
	}
	return min((items+%[2]d-1)/%[2]d, 50)
}
`, `
func Above%[1]d(readings []float64) (count int) {
	for _, r := range readings {
		if r >= %[2]d.5 {
			count++
		}
	}
	return count
}
`}

func repeat(times int, part func(i int) string) string {
	var all strings.Builder
	for i := range times {
		all.WriteString(part(i))
	}
	return all.String()
}
