package pin

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// helpers returns the function and those of its package that it can call, nearest first.
func (j *Job) helpers() []*load.Func {
	var helpers []*load.Func
	for _, name := range j.summary.Helpers {
		if at := slices.IndexFunc(j.shared.pkg.Funcs, func(fn *load.Func) bool { return fn.Name == name }); at >= 0 {
			helpers = append(helpers, j.shared.pkg.Funcs[at])
		}
	}
	return helpers
}

func (j *Job) reaches(site *border.Site, rows []*Row) bool {
	return j.explored.Reached[site.ID] || slices.ContainsFunc(rows, func(r *Row) bool { return r.Reach(site.ID) != nil })
}

// provable reports whether exploring the function says all about a site. It does
// not where code that the function returns can go on to visit it, or where other
// type arguments or other callers could.
func (j *Job) provable(site *border.Site) bool {
	if j.Object != j.Origin || j.Operations != nil || !j.isOnlyCaller(site.Func, nil) {
		return false
	}
	if !slices.ContainsFunc(j.Signature.Results, func(s value.Shape) bool { return s.Has(value.Opaque, value.Error) }) &&
		!slices.ContainsFunc(j.Signature.Params, func(s value.Shape) bool { return s.Has(value.Opaque) }) {
		return true
	}
	for node := range ast.Preorder(j.Decl) {
		if _, ok := node.(*ast.FuncLit); ok {
			return false
		}
	}
	return site.Func == j.Name
}

// isOnlyCaller reports whether a function of the package can run only under the job's own.
// Those in assumed are being asked about already.
func (j *Job) isOnlyCaller(name string, assumed []string) bool {
	if name == j.Name || slices.Contains(assumed, name) {
		return true
	}
	// Any code can call what is exported, and a method through an interface.
	pkg := j.shared.pkg
	helper := pkg.Types.Scope().Lookup(name)
	if helper == nil || helper.Exported() {
		return false
	}
	for use, used := range pkg.Info.Uses {
		if used != helper {
			continue
		}
		isWritten := slices.ContainsFunc(pkg.Files, func(f *load.File) bool { return f.Syntax.FileStart <= use.Pos() && use.Pos() < f.Syntax.FileEnd })
		if isWritten && !j.isOnlyCaller(j.holder(use.Pos()), append(assumed, name)) {
			return false
		}
	}
	return true
}

// Equivalent reports whether a shift is proved to change no outcome of the function.
func (j *Job) Equivalent(shift border.Shift) bool { return j.equivalent[shift] }

// Unreachable reports whether it is proved that no call of the function visits a site.
func (j *Job) Unreachable(site *border.Site) bool {
	return j.explored.Exhaustive && site.Form != border.Condition && !j.reaches(site, j.rows) && j.provable(site)
}

// Border says how some rows hold a site, and whether it counts. A border that the
// function adopted does not if it never gets there.
func (j *Job) Border(site *border.Site, rows []*Row) (report.Border, bool) {
	return j.describe(site, rows), site.IsBorder() && (j.Owns(site) || j.reaches(site, rows))
}

func (j *Job) describe(site *border.Site, rows []*Row) report.Border {
	b := report.Border{Position: j.shared.SitePosition(site), Text: site.Text, Verdict: report.Pinned, UnreachedState: j.isOnlyBlind(site, rows)}
	for _, shift := range site.Shifts {
		result := report.Unknown
		switch {
		case Catcher(rows, shift) != nil:
			result = report.Caught
		case j.equivalent[shift]:
			result = report.Equivalent
		default:
			b.Verdict = report.Unpinned
		}
		b.Shifts = append(b.Shifts, report.Shift{To: site.Moved(shift.By), Result: result})
		if result == report.Caught && j.shared.Pictures {
			b.Shifts[len(b.Shifts)-1].Call = j.Call(Catcher(rows, shift))
		}
	}
	if j.Unreachable(site) {
		b.Verdict = report.Unreachable
	} else if !j.reaches(site, rows) {
		b.Verdict = report.Unpinned
	}
	return b
}

// Unexamined describes the borders among the sites of a function that was not run.
func Unexamined(s *scope.Scope, sites []*border.Site) []report.Border {
	borders := []report.Border{}
	for _, site := range sites {
		b := report.Border{Position: s.SitePosition(site), Text: site.Text, Verdict: report.Unpinned}
		for _, shift := range site.Shifts {
			b.Shifts = append(b.Shifts, report.Shift{To: site.Moved(shift.By), Result: report.Unknown})
		}
		if site.IsBorder() {
			borders = append(borders, b)
		}
	}
	return borders
}

// Catcher returns the first of the rows that catches a shift, or nil.
func Catcher(rows []*Row, shift border.Shift) *Row {
	if at := slices.IndexFunc(rows, func(r *Row) bool { return r.Catch(shift) != nil }); at >= 0 {
		return rows[at]
	}
	return nil
}
