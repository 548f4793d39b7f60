package text

import (
	"io"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
)

// screen is the number of lines beyond which a run over several packages is told in brief. What
// comes package by package may take half of them.
const screen = 50

// A view is the result of one command, in the sections that a Stream puts together.
type view interface {
	// packages returns those of which it has something to say, with repeats.
	packages() []string
	// news writes what needs the user in one package.
	news(p *printer, pkg string)
	// details writes the rest, and summary the last few lines.
	details(p *printer)
	summary(p *printer)
}

func viewOf(result report.Analysis) view {
	switch r := result.(type) {
	case *report.Gen:
		return gen{r}
	case *report.Check:
		return check{r}
	case *report.Paths:
		return paths{r}
	case *report.Audit:
		return audit{r}
	}
	return diff{Diff: result.(*report.Diff)}
}

func packagesOf(entries []report.Entry) (packages []string) {
	for _, e := range entries {
		packages = append(packages, e.Package)
	}
	return packages
}

// ordered returns a view's packages once each. What belongs to none comes last, as it does in a run.
func ordered(v view) []string {
	packages := slices.Compact(slices.Sorted(slices.Values(v.packages())))
	if len(packages) > 0 && packages[0] == "" {
		packages = append(packages[1:], "")
	}
	return packages
}

// Stream writes the result of a run as its packages are done.
type Stream struct {
	w     io.Writer
	style Style
	// lines counts those written.
	lines int
	// isListing says that the last of them was brief.
	isListing bool
	// told holds the packages whose news has been written, and briefly those for which it was in brief.
	told, briefly map[string]bool
	// faults gives, for each that check has found, the first package that reaches it.
	faults map[fault]string
}

// NewStream returns a stream that has written nothing.
func NewStream(w io.Writer, style Style) *Stream {
	return &Stream{w: w, style: style, told: map[string]bool{}, briefly: map[string]bool{}, faults: map[fault]string{}}
}

// Write writes a whole result for people, in colour only where the writer is a terminal that wants it.
func Write(w io.Writer, result report.Analysis, style Style) error {
	return NewStream(w, style).End(result)
}

// Part writes what needs the user in the next packages of a run that has several.
func (s *Stream) Part(part report.Analysis) error {
	v := viewOf(part)
	for _, pkg := range ordered(v) {
		if s.told[pkg] {
			continue
		}
		s.told[pkg] = true
		// Once one package is brief so are the rest, since a mixture would seem to mean something.
		room := screen/2 - s.lines
		if len(s.briefly) > 0 {
			room = 0
		}
		p := s.fit(room, func(p *printer) { v.news(p, pkg) })
		if err := s.flush(p); err != nil {
			return err
		}
		if p.brief {
			s.briefly[pkg] = true
		}
	}
	return nil
}

// End writes what is left of the whole result.
func (s *Stream) End(whole report.Analysis) error {
	v := viewOf(whole)
	packages := ordered(v)
	if len(s.told) == 0 && len(slices.DeleteFunc(slices.Clone(packages), func(pkg string) bool { return pkg == "" })) <= 1 {
		return s.flush(s.alone(v, packages, whole))
	}
	if err := s.Part(whole); err != nil {
		return err
	}
	room := screen - min(s.lines, screen/2)
	if len(s.briefly) > 0 {
		room = 0
	}
	return s.flush(s.fit(room, func(p *printer) {
		v.details(p)
		p.omissions(whole)
		v.summary(p)
	}))
}

// alone tells of a lone package in full, with its news nearest the prompt.
func (s *Stream) alone(v view, packages []string, whole report.Analysis) *printer {
	p := s.printer(false)
	_, isTable := v.(paths)
	if !isTable {
		v.details(p)
	}
	for _, pkg := range packages {
		v.news(p, pkg)
	}
	if isTable {
		v.details(p)
	}
	p.omissions(whole)
	v.summary(p)
	return p
}

func (s *Stream) printer(brief bool) *printer {
	return &printer{Style: s.style, brief: brief, stream: s}
}

// fit writes something in full if there is room for that, or the user has asked for it, and
// otherwise in brief.
func (s *Stream) fit(room int, write func(*printer)) *printer {
	p := s.printer(false)
	if write(p); s.style.Verbose || s.style.Narrow || p.Len() == 0 || p.lines()-p.patches <= room {
		return p
	}
	short := s.printer(true)
	if write(short); short.String() == p.String() {
		return p
	}
	return short
}

func (p *printer) lines() int { return strings.Count(p.String(), "\n") }

func (s *Stream) flush(p *printer) error {
	if p.Len() == 0 {
		return nil
	}
	s.lines, s.isListing = s.lines+p.lines(), p.brief
	return p.flush(s.w)
}
