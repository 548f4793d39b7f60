package reason

import "fmt"

// Count writes a number with its noun, in the plural unless that is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
