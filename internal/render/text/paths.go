package text

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// maxPoints is how many of a border's ON or OFF points are shown without -v.
const maxPoints = 8

type paths struct{ *report.Paths }

func (r paths) packages() []string { return packagesOf(r.Entries()) }

func isUnexplained(f report.Explained) bool {
	return f.IsUnfinished() || f.Status == report.Skipped || f.Status == report.Error || f.Status == report.Partial && len(f.Paths) == 0
}

// news is never brief, since a line for each function is what paths is run for.
func (r paths) news(p *printer, pkg string) {
	for _, f := range r.Functions {
		switch {
		case f.Package != pkg:
			continue
		case isUnexplained(f):
		case p.Detailed:
			p.decisionTable(f, r.Strategy)
		default:
			p.overview(f)
		}
		if len(f.Strategies) > 0 {
			p.strategies(f)
		}
	}
}

func (r paths) unexplained() (entries []report.Entry) {
	for _, f := range r.Functions {
		if isUnexplained(f) {
			entries = append(entries, f.Entry)
		}
	}
	return entries
}

func (r paths) details(p *printer) { p.groups(r.unexplained()) }

func (r paths) summary(p *printer) {
	if len(r.Functions) == 0 && isWhole(r.Made()) {
		p.line("No function to explain.")
	} else if !p.Detailed && len(r.unexplained()) < len(r.Functions) {
		p.paragraph()
		p.line("%s", faint.Render("For a function's paths and points, add --func NAME."))
	}
}

func countPinned(f report.Explained) (count int) {
	for _, b := range f.Comparisons {
		if b.Verdict == report.Pinned {
			count++
		}
	}
	return count
}

func (p *printer) overview(f report.Explained) {
	parts := []string{reason.Count(len(f.Paths), "path")}
	if len(f.Comparisons) > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s pinned", countPinned(f), reason.Count(len(f.Comparisons), "border")))
	}
	if len(f.Constants) > 0 {
		parts = append(parts, warning.Render(reason.Count(len(f.Constants), "comparison")+" that no input can turn"))
	}
	if f.Status == report.Partial {
		parts = append(parts, faint.Render("partial: "+f.Reason.Text()))
	}
	p.line("%s: %s: %s", f.Position, bold.Render(f.Name), strings.Join(parts, ", "))
}

func (p *printer) decisionTable(f report.Explained, strategy string) {
	p.paragraph()
	if p.overview(f); f.Caveat != (reason.Message{}) && !slices.ContainsFunc(f.Paths, func(path report.ExplainedPath) bool { return path.Folded }) {
		p.line("%s", faint.Render("It "+f.Caveat.String()+"."))
	}
	if len(f.Paths) > 0 && f.Paths[0].AsWritten {
		p.quotedTable(f, strategy)
		return
	}
	for i, path := range f.Paths {
		p.paragraph()
		when, gives := path.Domain, path.Computation
		if path.OnlyNaN {
			when += faint.Render("  (only with NaN)")
		}
		if path.Folded {
			gives += faint.Render("  (for any number of rounds, barring overflow)")
		}
		p.line("%3d  when   %s", i+1, bold.Render(when))
		p.line("     gives  %s", gives)
		p.line("     as in  %s", faint.Render(Witness(path.Example)))
	}
	p.constants(f)
	p.edges(f, strategy)
}

func (p *printer) constants(f report.Explained) {
	for _, c := range f.Constants {
		p.paragraph()
		if c.Always == nil {
			p.line("%s: %s %s", c.Position, bold.Render(c.Text), warning.Render("is unreachable"))
		} else {
			p.line("%s: %s %s", c.Position, bold.Render(c.Text), warning.Render(fmt.Sprintf("is always %t, so its %t branch is unreachable", *c.Always, !*c.Always)))
		}
	}
}

func (p *printer) bordersHeading(f report.Explained, strategy string) {
	p.paragraph()
	p.line("%s by %s: %s, as (%s)", bold.Render("Borders"), strategy, reason.Count(f.Points, "point"), strings.Join(f.Parameters, ", "))
}

func (p *printer) edges(f report.Explained, strategy string) {
	if slices.ContainsFunc(f.Paths, func(path report.ExplainedPath) bool { return len(path.Borders)+len(path.Inside) > 0 }) {
		p.bordersHeading(f, strategy)
	}
	for i, path := range f.Paths {
		for _, b := range path.Borders {
			p.edge(f, i+1, b)
		}
		if len(path.Inside) > 0 {
			p.paragraph()
			p.line("%3d  inside %s", i+1, p.points(f, path.Inside))
		}
	}
	for _, c := range f.Comparisons {
		if c.Verdict == report.Unpinned && !slices.ContainsFunc(f.Paths, func(path report.ExplainedPath) bool {
			return slices.ContainsFunc(path.Borders, func(b report.PathBorder) bool { return b.Position == c.Position })
		}) {
			p.paragraph()
			p.line("     %s  bounds none of these paths, %s  %s", bold.Render(c.Text), warning.Render("not pinned"), faint.Render(c.Position))
		}
	}
}

func (p *printer) edge(f report.Explained, path int, b report.PathBorder) {
	kind, pinned := "open, so tested from its other side", warning.Render("not pinned")
	if b.Closed {
		kind = "closed"
	}
	if b.Pinned {
		pinned = good.Render("pinned")
	} else if !slices.ContainsFunc(f.Comparisons, func(c report.Border) bool { return c.Position == b.Position }) {
		pinned = "not counted here"
	}
	p.paragraph()
	p.line("%3d  %s  %s, %s  %s", path, bold.Render(b.Text), kind, pinned, faint.Render(b.Position))
	if !b.Closed && !p.Verbose && isShownByClosed(f, b) {
		return
	}
	if len(b.On)+len(b.Off)+len(b.Notes) == 0 {
		p.line("     %s", faint.Render("It has no point on this path."))
		return
	}
	p.line("     on     %s", p.points(f, b.On))
	p.line("     off    %s", p.points(f, b.Off))
	if len(b.Extra) > 0 {
		p.line("     also   %s", p.points(f, b.Extra))
	}
	if b.Volume != nil {
		p.line("     error  %s", ShiftError(b.ShiftError))
	}
	for _, note := range b.Notes {
		p.line("     %s", faint.Render("It "+note+"."))
	}
}

// isShownByClosed reports whether closed borders show every point of an open one.
func isShownByClosed(f report.Explained, open report.PathBorder) bool {
	unshown := slices.Concat(open.On, open.Off)
	for _, path := range f.Paths {
		for _, b := range path.Borders {
			if b.Closed && b.Position == open.Position {
				shown := slices.Concat(b.On, b.Off)
				unshown = slices.DeleteFunc(unshown, func(point report.Point) bool { return slices.ContainsFunc(shown, point.Equal) })
			}
		}
	}
	return len(unshown) == 0
}

// ShiftError gives a shift error, which must be defined, as a number and in words.
func ShiftError(e report.ShiftError) string {
	if e.Exact || math.IsInf(float64(*e.Volume), 1) {
		return fmt.Sprintf("%v: it %s", e.Volume, e.Words)
	}
	return fmt.Sprintf("at most %v: it %s", e.Volume, e.Words)
}

func (p *printer) points(f report.Explained, points []report.Point) string {
	if len(points) == 0 {
		return faint.Render("none on this path")
	}
	var texts []string
	for i, point := range points {
		if i == maxPoints && !p.Verbose {
			texts = append(texts, fmt.Sprintf("and %d more", len(points)-i))
			break
		}
		values := make([]string, len(f.Parameters))
		for at, name := range f.Parameters {
			values[at] = string(point[name])
			if source, err := strconv.Unquote(values[at]); err == nil && at < len(f.Sources) && f.Sources[at] {
				values[at] = source
			}
		}
		texts = append(texts, "("+strings.Join(values, ", ")+")")
	}
	return strings.Join(texts, " ")
}

func (p *printer) strategies(f report.Explained) {
	p.paragraph()
	rows := [][]string{{"strategy", "points", "pinned", "worst shift error", "time to choose"}}
	for _, s := range f.Strategies {
		worst := report.Size(s.Worst).String()
		switch {
		case s.Infinite > 0:
			worst = fmt.Sprintf("infinite on %d of %d", s.Infinite, s.Infinite+s.Finite)
		case s.Finite == 0:
			worst = "not defined"
		}
		took := time.Duration(s.Seconds * float64(time.Second)).Round(100 * time.Microsecond)
		rows = append(rows, []string{s.Strategy, fmt.Sprint(s.Points), fmt.Sprintf("%d of %d", s.Pinned, len(f.Comparisons)), worst, took.String()})
	}
	if p.table(rows); !p.Detailed {
		p.line("")
	}
}
