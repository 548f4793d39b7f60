package gen

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/value"
)

// helpers returns the function and those of its package that it can call, nearest first.
func (j *job) helpers() []*program.Func {
	var helpers []*program.Func
	for _, name := range j.summary.Helpers {
		if at := slices.IndexFunc(j.shop.pkg.Funcs, func(fn *program.Func) bool { return fn.Name == name }); at >= 0 {
			helpers = append(helpers, j.shop.pkg.Funcs[at])
		}
	}
	return helpers
}

func (j *job) reaches(site *border.Site) bool {
	return j.explored.Reached[site.ID] || slices.ContainsFunc(j.rows, func(r *row) bool { return r.Reach(site.ID) != nil })
}

// provable reports whether exploring the function says all about a site. It does
// not where code that the function returns can go on to visit it.
func (j *job) provable(site *border.Site) bool {
	if !slices.ContainsFunc(j.signature.Results, func(s value.Shape) bool { return s.Has(value.Opaque, value.Error) }) &&
		!slices.ContainsFunc(j.signature.Params, func(s value.Shape) bool { return s.Has(value.Opaque) }) {
		return true
	}
	for node := range ast.Preorder(j.Decl) {
		if _, ok := node.(*ast.FuncLit); ok {
			return false
		}
	}
	return site.Func == j.Name
}

// describe says how the rows hold a border.
func (j *job) describe(site *border.Site) report.Border {
	b := report.Border{
		Position: fmt.Sprintf("%s:%d:%d", j.shop.short(site.File), site.Line, site.Column),
		Text:     site.Text, Verdict: report.Pinned,
	}
	for _, shift := range site.Shifts {
		result := report.Unknown
		switch {
		case slices.ContainsFunc(j.rows, func(r *row) bool { return r.Catch(shift) != nil }):
			result = report.Caught
		case j.equivalent[shift]:
			result = report.Equivalent
		default:
			b.Verdict = report.Unpinned
		}
		b.Shifts = append(b.Shifts, report.Shift{To: shiftedText(site, shift.By), Result: result})
	}
	if !j.reaches(site) {
		if b.Verdict = report.Unpinned; j.explored.Exhaustive && j.provable(site) {
			b.Verdict = report.Unreachable
		}
	}
	return b
}

// reopened gives each ordering with its border opened or closed.
var reopened = map[border.Op]border.Op{border.Lt: border.Le, border.Le: border.Lt, border.Gt: border.Ge, border.Ge: border.Gt}

// shiftedText writes a comparison under one of its smallest shifts.
func shiftedText(site *border.Site, by int32) string {
	text := fmt.Sprintf("%s %v %s%+d", site.Left, site.Op, site.Right, by)
	if site.Op.Orders() && site.Flips(0, by) {
		text = fmt.Sprintf("%s %v %s", site.Left, reopened[site.Op], site.Right)
	} else if site.ConstLeft {
		text = fmt.Sprintf("%s%+d %v %s", site.Left, -by, site.Op, site.Right)
	}
	if site.Form == border.Min || site.Form == border.Max {
		return "a choice by " + text
	}
	return text
}
