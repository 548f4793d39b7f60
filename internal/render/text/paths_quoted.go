package text

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// quotedTable shows paths that quote the source. Those that end at one statement stand together.
func (p *printer) quotedTable(f report.Explained, strategy string) {
	p.line("%s", faint.Render("The rows quote the source, and the first that holds applies."))
	for from, to := 0, 0; from < len(f.Paths); from = to {
		for to < len(f.Paths) && f.Paths[to].End == f.Paths[from].End {
			to++
		}
		p.paragraph()
		shared := sharedStart(f.Paths[from:to])
		if shared != "" && !p.Verbose {
			p.line("     given  %s", bold.Render(strings.TrimSuffix(shared, " && ")))
		}
		for i, path := range f.Paths[from:to] {
			if shared != "" {
				path.Brief = "... && " + strings.TrimPrefix(path.Brief, shared)
			}
			p.quotedRow(from+i+1, path, i == 0)
		}
	}
	if f.Status == report.Partial {
		p.paragraph()
		p.line("%s", warning.Render("Not every input was explored, so there may be other ways through these conditions, and other panics."))
	} else if len(f.Untaken) > 0 {
		p.paragraph()
	}
	for _, side := range f.Untaken {
		p.line("No input was found for %s  %s", bold.Render(side.Text), faint.Render(side.Position))
	}
	if p.constants(f); p.Verbose {
		p.edges(f, strategy)
	} else {
		p.briefEdges(f, strategy)
	}
}

// minShared is the length from which conditions that several rows begin with are written once.
const minShared = 40

// sharedStart returns those conditions, with the && that follows them.
func sharedStart(paths []report.ExplainedPath) (shared string) {
	end := 0
	for part := range strings.SplitAfterSeq(paths[0].Brief, " && ") {
		end += len(part)
		start := paths[0].Brief[:end]
		if slices.ContainsFunc(paths, func(path report.ExplainedPath) bool { return !strings.HasPrefix(path.Brief, start) }) {
			break
		}
		if len(paths) > 2 && len(start) >= minShared && strings.HasSuffix(start, " && ") && strings.Count(start, "(") == strings.Count(start, ")") {
			shared = start
		}
	}
	return shared
}

func (p *printer) quotedRow(number int, path report.ExplainedPath, isNewEnd bool) {
	when, gives, example := path.Brief, path.Computation, Witness(path.Example)
	switch {
	case p.Verbose:
		when = path.Domain
	case when == "true" && number > 1:
		when = "no row above holds"
	}
	if when = bold.Render(when); len(path.Ways) > 0 {
		when += faint.Render("  (by " + reason.Count(len(path.Ways), "way") + ")")
	}
	if isNewEnd {
		gives += "  " + faint.Render(path.End)
	}
	if path.Outcome == "" {
		example += "  (not confirmed by a native run)"
	} else {
		example += "  // " + path.Outcome
	}
	p.line("%3d  when   %s", number, when)
	for _, condition := range path.Either {
		p.line("     either %s %s", condition, faint.Render("or not"))
	}
	p.line("     gives  %s", gives)
	p.line("     as in  %s", faint.Render(example))
	for i := 0; p.Verbose && i < len(path.Ways); i++ {
		p.line("     way    %s  %s", path.Ways[i].Domain, faint.Render(Witness(path.Ways[i].Example)))
	}
}

// briefEdges gives a line to each of the function's own borders, with one pair of its points,
// and to each that is not pinned in what it calls.
func (p *printer) briefEdges(f report.Explained, strategy string) {
	var all []report.PathBorder
	for _, path := range f.Paths {
		all = append(all, path.Borders...)
	}
	var lines, unpinned []string
	for _, c := range f.Comparisons {
		at := slices.IndexFunc(all, func(b report.PathBorder) bool { return b.Position == c.Position })
		if at < 0 {
			if c.Verdict == report.Unpinned {
				unpinned = append(unpinned, c.Text+" "+faint.Render("("+c.Position+")"))
			}
			continue
		}
		b, pinned := all[at], warning.Render("not pinned")
		if b.Pinned {
			pinned = good.Render("pinned")
		}
		parts := []string{bold.Render(c.Text), pinned, faint.Render(c.Position)}
		if len(b.On) > 0 {
			parts = append(parts, "on "+p.points(f, b.On[:1]))
		}
		if len(b.Off) > 0 {
			parts = append(parts, "off "+p.points(f, b.Off[:1]))
		}
		lines = append(lines, strings.Join(parts, "  "))
	}
	if len(unpinned) > 0 {
		lines = append(lines, warning.Render("not pinned")+", and on no row: "+strings.Join(unpinned, ", "))
	}
	if len(lines) > 0 {
		p.bordersHeading(f, strategy)
	}
	for _, line := range lines {
		p.line("     %s", line)
	}
}
