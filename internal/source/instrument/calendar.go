package instrument

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// ClockChange names the operator that has calendar arithmetic overlook summer time. No comparison
// asks for a row on a day of 23 or 25 hours, and yet that is where such code goes wrong.
const ClockChange border.Operator = "overlooked-clock-change"

// Which change it overlooks, as a mutant's By.
const (
	forward = 1
	back    = -1
)

var clockChange = &operator{
	name: ClockChange,
	find: func(f *finder, n ast.Node, stack []ast.Node) {
		call, ok := n.(*ast.CallExpr)
		if !ok || f.function == "" || f.siteOf(n) != nil {
			return
		}
		switch step := f.calendarStep(call); {
		case step == "", step == "Read" && !f.movesToUTC(stack[0]):
			return
		case step == "Read":
			f.mutate(n, forward)
		default:
			f.mutate(n, forward, back)
		}
		f.siteOf(n).Text = f.text(call.Fun)
	},
	infection: byFlag,
	rewrite: func(r *rewriter, site *located, mutants []border.Mutant) {
		flags := map[int32]border.Flags{}
		for _, m := range mutants {
			flags[m.By] = m.Flag
		}
		call := site.node.(*ast.CallExpr)
		step, operand := r.calendarStep(call), ast.Expr(call)
		if step == "From" || step == "Read" {
			operand = ast.Unparen(call.Fun).(*ast.SelectorExpr).X
		}
		r.wrap(operand, r.code("$.OnCalendar(%s, %d, %d).%s(", r.at(site), flags[forward], flags[back], step), ")")
	},
	describe: func(site *border.Site, m border.Mutant) string {
		return site.Text + " as if the clocks did not go " + direction(m)
	},
	edit:  func(*file, *located, border.Mutant) string { return "" },
	shows: func(m border.Mutant) string { return "clocks go " + direction(m) },
}

// OnCalendar reports whether a site is a step of calendar arithmetic. Like a border, it earns a test.
func OnCalendar(site *border.Site) bool { return len(site.MutantsOf(ClockChange)) > 0 }

func direction(m border.Mutant) string {
	if m.By == forward {
		return "forward"
	}
	return "back"
}

// calendarStep names the method of probe.Calendar that fits a call, if one does.
func (f *file) calendarStep(call *ast.CallExpr) string {
	if f.isDate(call) {
		switch {
		case f.isNamed(call.Args[7], "UTC"), f.isNamed(call.Args[7], "Local"):
			return ""
		case slices.ContainsFunc(call.Args[3:6], func(e ast.Expr) bool { return f.constant(e) == nil || constant.Sign(f.constant(e)) != 0 }):
			return "Clock"
		}
		return "Midnight"
	}
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok || f.info.Types[method.X].IsType() || types.TypeString(types.Unalias(f.info.TypeOf(method.X)), nil) != "time.Time" {
		return ""
	}
	return map[string]string{"AddDate": "From", "Date": "Read", "Day": "Read"}[method.Sel.Name]
}

func (f *file) isNamed(e ast.Expr, name string) bool {
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	obj := f.object(e)
	return obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "time" && obj.Pkg().Scope().Lookup(name) == obj
}

// isDate reports whether a call is of time.Date, for a day that is not constant.
func (f *file) isDate(call *ast.CallExpr) bool {
	return len(call.Args) == 8 && f.isNamed(call.Fun, "Date") && slices.ContainsFunc(call.Args[:3], func(e ast.Expr) bool { return f.constant(e) == nil })
}

// movesToUTC reports whether a declaration makes a date in UTC, as one does to count days.
func (f *file) movesToUTC(decl ast.Node) bool {
	for node := range ast.Preorder(decl) {
		if call, ok := node.(*ast.CallExpr); ok && f.isDate(call) && f.isNamed(call.Args[7], "UTC") {
			return true
		}
	}
	return false
}
