package testfile

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strconv"
)

// borderName matches the name of a row at one ordering, and finds its operands.
var borderName = regexp.MustCompile(`^([\w.]+) [<>]=? ([\w.]+): (?:on|above|below)(?: \(\d+\))?$`)

// findMisnamed marks the rows that are named after a border of one integer column, but lie far
// from it. Two other rows of that name, a step apart, show where the border is.
func (l *layout) findMisnamed(labels []Label) {
	type point struct {
		row   int
		value int64
	}
	points := map[[2]string][]point{}
	for row, label := range labels {
		match := borderName.FindStringSubmatch(label.Name)
		if match == nil || !slices.Contains(l.argColumns(), match[1]) || slices.Contains(l.argColumns(), match[2]) {
			continue
		}
		if value, ok := integerIn(l.rows[row][match[1]]); ok {
			border := [2]string{match[1], match[2]}
			points[border] = append(points[border], point{row, value})
		}
	}
	for _, all := range points {
		isPaired := func(p point) bool {
			return slices.ContainsFunc(all, func(q point) bool { return p.value == q.value+1 || q.value == p.value+1 })
		}
		for _, p := range all {
			labels[p.row].IsMisnamed = !isPaired(p) && slices.ContainsFunc(all, isPaired)
		}
	}
}

func integerIn(cell ast.Expr) (int64, bool) {
	if cell == nil {
		return 0, false
	}
	value, err := strconv.ParseInt(types.ExprString(cell), 0, 64)
	return value, err == nil
}
