package text

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// maxHunkLines is how many lines of each side of a hunk are shown without -v.
const maxHunkLines = 6

// maxSuspects is how many calls a brief result gives for the verdicts that are unknown.
const maxSuspects = 3

var kindWords = map[report.ErrorKind]string{
	report.ComputationError: "computes something else on the same inputs",
	report.DomainError:      "has a border that moved",
	report.SubcaseError:     "has gained or lost a case",
	report.MixedError:       "has both other borders and other results",
}

// diff has the methods that the text and the Markdown of a Diff share.
type diff struct {
	*report.Diff
	// isPart says that the run has several packages, whatever is here.
	isPart bool
}

func (d diff) packages() []string { return packagesOf(d.Entries()) }

// news has the calls that differ for a cause in the package. Another package may show the other
// differences better, so they are left to details, as are all those of a lone package.
func (d diff) news(p *printer, pkg string) {
	if p.stream.told[pkg] {
		part, causes := d.causedIn(pkg)
		for _, g := range causes {
			part.writeDifference(p, g)
		}
	}
}

func (d diff) causedIn(pkg string) (part diff, causes []*uniqueDifference) {
	part = diff{Diff: new(*d.Diff), isPart: true}
	part.Functions = slices.DeleteFunc(slices.Clone(d.Functions), func(f report.Compared) bool { return f.Package != pkg })
	folder := func(position string) string { return filepath.Dir(report.PlaceOf(position).File) }
	return part, slices.DeleteFunc(part.uniqueDifferences(), func(g *uniqueDifference) bool {
		return isValue(g.of, g.Difference) || !slices.ContainsFunc(part.Functions, func(f report.Compared) bool { return folder(f.Position) == folder(g.Position) })
	})
}

func (d diff) writeDifference(p *printer, g *uniqueDifference) {
	old, now := d.sides()
	p.paragraph()
	p.line("%s: %s (%s)", g.Position, bad.Render(g.name+" "+g.headline()), g.Kind)
	if g.Change != nil {
		p.edit(g.Change.Edit)
	}
	p.contrast(g.Contrast, old, now)
	plain := func(code string) string { return code }
	notes := g.notes(d, plain)
	if p.brief {
		notes = g.briefNotes(p, plain)
	}
	for _, note := range notes {
		p.line("  %s", note)
	}
}

func (d diff) details(p *printer) {
	told := map[string][]string{}
	for pkg := range p.stream.told {
		_, causes := d.causedIn(pkg)
		for _, g := range causes {
			told[g.Position] = slices.Concat(told[g.Position], g.also, []string{g.name})
		}
	}
	d.isPart = len(p.stream.told) > 0
	for _, g := range d.uniqueDifferences() {
		others := slices.DeleteFunc(append([]string{g.name}, g.also...), func(name string) bool { return slices.Contains(told[g.Position], name) })
		if told[g.Position] == nil {
			d.writeDifference(p, g)
		} else if len(others) > 0 {
			p.paragraph()
			p.line("%s: the same change alters %s", g.Position, p.list(slices.Compact(others)))
		}
	}
	d.writeUnknown(p)
	d.writeLists(p)
	d.writeLeftOut(p)
	d.writeHunks(p)
}

func (d diff) summary(p *printer) {
	p.paragraph()
	p.files(d.Files)
	if p.line("%s", d.conclusion()); p.brief {
		p.line("To see more of each, add -v or name one package.")
	}
}

// sides returns what to call the two versions.
func (d diff) sides() (old, now string) {
	if d.Reference {
		return "want", "got"
	}
	return "old", "new"
}

// printable keeps the user's source from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// editLines returns an edit as a patch has it, without the indentation that its lines share.
func editLines(e report.Edit, most int) (lines []string) {
	indent := math.MaxInt
	for line := range strings.Lines(e.Old + "\n" + e.New) {
		if strings.TrimSpace(line) != "" {
			indent = min(indent, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	for i, text := range []string{e.Old, e.New} {
		sign, all := "-+"[i:i+1]+" ", slices.Collect(strings.Lines(text))
		for _, line := range all[:min(len(all), most)] {
			line = strings.TrimSuffix(line, "\n")
			lines = append(lines, sign+printable(line[min(indent, len(line)):]))
		}
		if len(all) > most {
			lines = append(lines, sign+"… and "+reason.Count(len(all)-most, "more line"))
		}
	}
	return lines
}

func (p *printer) edit(e report.Edit) {
	most := maxHunkLines
	if p.Verbose {
		most = math.MaxInt
	}
	for _, line := range editLines(e, most) {
		p.line("  %s", map[byte]look{'-': bad, '+': good}[line[0]].Render(line))
	}
}

func (p *printer) contrast(c report.Contrast, old, now string) {
	p.witness(c.Witness)
	width := max(len(old), len(now)) + 1
	p.line("      %-*s %s", width, old+":", c.Old)
	p.line("      %-*s %s", width, now+":", c.New)
	for _, stub := range c.Stubs {
		p.line("    %s", faint.Render(describeStub(stub)))
	}
}

func (d diff) with(verdict report.DiffVerdict, signatures bool) []report.Compared {
	return slices.DeleteFunc(slices.Clone(d.Functions), func(f report.Compared) bool {
		return f.LeftOut || f.Verdict != verdict || (f.Signature != nil) != signatures
	})
}

func (d diff) writeUnknown(p *printer) {
	unknown := d.with(report.Unproved, false)
	if len(unknown) > 0 {
		p.paragraph()
		p.line("%s", warning.Render("Unknown"))
	}
	if p.brief {
		unknown = d.groupUnknown(p, unknown)
	}
	for _, f := range unknown {
		if p.line("  %s %s", d.nameOf(f), f.Reason.Text()); len(f.Tried) > 0 && !p.brief {
			p.line("    %s", faint.Render(describeTried(f)))
		}
		if old, now := d.sides(); f.Suspect != nil {
			p.contrast(*f.Suspect, old, now)
		}
	}
}

// groupUnknown gives a line to each kind of reason, and returns a few entries with a call to look at.
func (d diff) groupUnknown(p *printer, unknown []report.Compared) (suspects []report.Compared) {
	var entries []weighted
	for _, f := range unknown {
		if f.Suspect != nil && len(suspects) < maxSuspects {
			suspects = append(suspects, f)
		} else {
			f.Name = d.nameOf(f)
			entries = append(entries, weighted{f.Entry, 1})
		}
	}
	for _, o := range obstacles(entries, byCode) {
		var names []string
		for _, e := range o.entries {
			names = append(names, e.Name)
		}
		why := o.entries[0].Reason.Text()
		if len(obstacles(o.entries, byWords)) > 1 {
			why += ", or the like"
		}
		p.line("  %s: %s", why, faint.Render(p.list(names)))
	}
	return suspects
}

// join joins names, and cuts the list short in a brief result.
func (p *printer) join(names []string) string {
	if p.brief {
		return p.list(names)
	}
	return strings.Join(names, ", ")
}

func describeTried(f report.Compared) string {
	return "No difference in " + strings.Join(f.Tried, "; ") + "."
}

// describeBounds words the inputs for which something is the same.
func describeBounds(bounds []string) string {
	if len(bounds) == 0 {
		return "for every input"
	}
	return "given " + strings.Join(bounds, "; ")
}

// sameGroups returns the names of the functions that are the same, under their bounds.
func (d diff) sameGroups() (headings []string, names map[string][]string) {
	names = map[string][]string{}
	for _, f := range d.with(report.Same, false) {
		heading := describeBounds(f.Bounds)
		if names[heading] == nil {
			headings = append(headings, heading)
		}
		names[heading] = append(names[heading], d.nameOf(f))
	}
	return headings, names
}

func (d diff) names(verdict report.DiffVerdict) (names []string) {
	for _, f := range d.with(verdict, false) {
		names = append(names, d.nameOf(f))
	}
	return names
}

func (d diff) writeLists(p *printer) {
	headings, names := d.sameGroups()
	if len(headings) > 0 {
		p.paragraph()
		p.line("%s", good.Render("Same"))
	}
	for _, heading := range headings {
		p.line("  %s: %s", heading, p.join(names[heading]))
	}
	var retyped []string
	for _, f := range d.with(report.Unproved, true) {
		if p.brief {
			retyped = append(retyped, d.nameOf(f))
			continue
		}
		p.paragraph()
		p.line("%s: %s", f.Position, warning.Render(d.nameOf(f)+" "+f.Reason.Text()))
		p.edit(*f.Signature)
	}
	if len(d.names(report.OnlyNew))+len(d.names(report.OnlyOld))+len(retyped) > 0 {
		p.paragraph()
	}
	if len(retyped) > 0 {
		p.line("%s %s", warning.Render("Another signature:"), p.list(retyped))
	}
	for _, verdict := range []report.DiffVerdict{report.OnlyNew, report.OnlyOld} {
		if names := d.names(verdict); len(names) > 0 {
			p.line("%s %s", bold.Render(literal.Capital(string(verdict))+":"), p.join(names))
		}
	}
}

func (d diff) writeLeftOut(p *printer) {
	most := maxNames
	if p.Verbose {
		most = math.MaxInt
	}
	reasons, lists := d.leftOut(most)
	for i, why := range reasons {
		if i == 0 {
			p.paragraph()
			p.line("%s", bold.Render("Not examined"))
		}
		p.line("  %s: %s", why, faint.Render(lists[why]))
	}
}

func (d diff) conclusion() string {
	switch {
	case len(d.Functions) > 0:
	case !isWhole(d.Made()):
		return "What the change affects is not known."
	case d.Unasked > 0:
		return "Nothing that was asked for is affected, but the change reaches " + reason.Count(d.Unasked, "other") + "."
	case d.Shard.Count > 1:
		return "Nothing in this shard is affected."
	default:
		return "No function is affected."
	}
	var parts []string
	for _, verdict := range []report.DiffVerdict{report.Different, report.Same, report.Unproved, report.OnlyNew, report.OnlyOld} {
		if n := len(d.with(verdict, false)); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", verdict))
		}
	}
	if n := len(d.with(report.Unproved, true)); n > 0 {
		parts = append(parts, fmt.Sprint(n, " with another signature"))
	}
	if n := len(slices.DeleteFunc(slices.Clone(d.Functions), func(f report.Compared) bool { return !f.LeftOut })); n > 0 {
		parts = append(parts, fmt.Sprint(n, " not examined"))
	}
	text := d.countByKind() + ": " + strings.Join(parts, ", ") + "."
	if !isWhole(d.Made()) {
		text += " The change may affect more."
	}
	return text
}

func describeStub(s report.Stub) string {
	return s.Name + " is fencepost's stub for " + s.For + ": it notes its calls, and returns zero values unless scripted."
}

// countByKind counts the entries by kind, as in "3 functions and 1 type".
func (d diff) countByKind() string {
	var parts []string
	for _, kind := range []report.Kind{"", report.ConstantEntry, report.VariableEntry, report.TypeEntry, report.ModuleEntry, report.SettingEntry, report.FileEntry} {
		if n := len(slices.DeleteFunc(slices.Clone(d.Functions), func(f report.Compared) bool { return f.Kind != kind })); n > 0 {
			parts = append(parts, reason.Count(n, string(cmp.Or(kind, "function"))))
		}
	}
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// headline says what a difference does, after its name.
func (c *uniqueDifference) headline() string {
	switch {
	case c.of == report.TypeEntry:
		return "has other fields or tags"
	case c.of != "" && len(c.Arguments) == 0:
		return "has another value"
	}
	return kindWords[c.Kind]
}

// leftOut returns the names of the entries that the user's choices keep from being examined,
// under their reasons. Each list is cut to so many.
func (d diff) leftOut(most int) (reasons []string, lists map[string]string) {
	names, lists := map[string][]string{}, map[string]string{}
	for _, f := range d.Functions {
		if f.LeftOut {
			why := f.Reason.Text()
			if names[why] == nil {
				reasons = append(reasons, why)
			}
			names[why] = append(names[why], d.nameOf(f))
		}
	}
	for why, list := range names {
		if len(list) > most {
			list = append(list[:most], fmt.Sprintf("and %d more", len(list)-most))
		}
		lists[why] = strings.Join(list, ", ")
	}
	return reasons, lists
}
