package partition

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
)

// maxMapped is how many inputs are offered as axes, those in the most borders first.
const maxMapped = 5

// Picture draws the paths over each pair of inputs, with a plan's borders and some test points.
func (p *Partition) Picture(plan []Tested, points []term.Model) *report.Picture {
	picture := &report.Picture{Paths: p.texts()}
	for _, axes := range pairs(p.mappable()) {
		s := p.newSection(axes, points)
		m := s.frame(s.landmarks(points))
		if m.Layer = s.layer(m, plan, points); len(m.Areas) > 1 {
			m.Areas = p.numberByRow(m.Areas)
			picture.Maps = append(picture.Maps, m)
		}
	}
	return picture
}

func (p *Partition) texts() (texts []report.PathText) {
	for _, path := range p.tabulated().Rows {
		texts = append(texts, report.PathText{Domain: path.Domain, Computation: path.Computation.Text})
	}
	return texts
}

// numberByRow makes areas refer to the rows of the table, in place of paths.
func (p *Partition) numberByRow(areas []report.Area) []report.Area {
	for i := range areas {
		areas[i].Path = p.tabulated().rowOf[areas[i].Path]
	}
	return slices.DeleteFunc(areas, func(a report.Area) bool { return a.Path < 0 })
}

// mappable returns the numbers that the user's comparisons depend on.
func (p *Partition) mappable() (vars []*term.Term) {
	uses := map[*term.Term]int{}
	for _, path := range p.Paths {
		for _, s := range path.bounds {
			if s.site == nil || s.site.Operands == border.Times {
				continue
			}
			for _, v := range term.Vars(s.cond) {
				if uses[v]++; uses[v] == 1 && v.Sort != term.Bool && !p.printer.IsTime(v) {
					vars = append(vars, v)
				}
			}
		}
	}
	isElement := func(v *term.Term) uint64 { return term.Truth(p.printer.IsElement(v)) }
	slices.SortStableFunc(vars, func(a, b *term.Term) int { return cmp.Or(cmp.Compare(isElement(a), isElement(b)), uses[b]-uses[a]) })
	return vars[:min(len(vars), maxMapped)]
}

func pairs(vars []*term.Term) (all [][]*term.Term) {
	if len(vars) == 1 {
		return [][]*term.Term{vars}
	}
	for i, y := range vars {
		for _, x := range vars[:i] {
			all = append(all, slices.SortedFunc(slices.Values([]*term.Term{x, y}), func(a, b *term.Term) int { return cmp.Compare(a.Value, b.Value) }))
		}
	}
	return all
}
