package text

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
)

// maxComment keeps a comment within what GitHub accepts, which is 65,536 characters.
const maxComment = 60_000

// WriteMarkdown writes the result as a comment for a pull request. All that comes from the
// user's source stays text.
func WriteMarkdown(w io.Writer, result *report.Diff) error {
	d := diff{Diff: result}
	old, now := d.sides()
	sections := []string{"### fencepost diff\n\nCompared with " + codeSpan(d.Base) + ". " + d.conclusion() + "\n"}
	reasons, packages := notDoneGroups(d.Made())
	for _, why := range reasons {
		sections = append(sections, "**Not done:** "+codeSpan(new(printer).list(packages[why]))+" ("+escape(why)+").\n")
	}
	if d.Unfinished != nil {
		sections = append(sections, escape(new(printer).unfinished(result))+"\n")
	}
	for _, c := range d.uniqueDifferences() {
		text := fmt.Sprintf("#### %s %s\n\nA %s difference, at %s.\n\n", codeSpan(c.name), c.headline(), c.Kind, codeSpan(c.Position))
		if c.Change != nil {
			text += codeBlock("diff", editLines(c.Change.Edit, maxHunkLines)) + "\n"
		}
		text += contrastMarkdown(c.Contrast, old, now)
		if notes := c.notes(d, codeSpan); len(notes) > 0 {
			text += "\n- " + strings.Join(notes, "\n- ") + "\n"
		}
		sections = append(sections, text)
	}
	sections = append(sections, d.markdownTable()...)
	for i, h := range d.Hunks {
		text := hunkMarkdown(h)
		if i == 0 {
			text = "#### Each hunk alone\n\n" + text
		}
		sections = append(sections, text)
	}
	var out strings.Builder
	for _, section := range sections {
		if out.Len()+len(section) > maxComment {
			out.WriteString("\nThe rest is too long for a comment. Run `fencepost diff` to see it.\n")
			break
		}
		// The rows of a table follow one another.
		if out.Len() > 0 && !strings.HasPrefix(section, "| `") {
			out.WriteString("\n")
		}
		out.WriteString(section)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// markdownTable returns a head and a row for each function that has no section of its own.
func (d diff) markdownTable() (rows []string) {
	for _, verdict := range []report.DiffVerdict{report.Unproved, report.Same, report.OnlyNew, report.OnlyOld} {
		for _, f := range d.Functions {
			var note string
			switch {
			case f.Verdict != verdict || f.LeftOut:
				continue
			case f.Signature != nil:
				note = "was " + codeSpan(f.Signature.Old) + ", and is " + codeSpan(f.Signature.New)
			case verdict == report.Same:
				note = escape(describeBounds(f.Bounds))
			case verdict == report.Unproved && len(f.Tried) > 0:
				note = escape(f.Reason.Text() + ". " + describeTried(f))
			case verdict == report.Unproved, !f.Kind.IsDeclared():
				note = escape(f.Reason.Text())
			}
			if f.Suspect != nil {
				note += " See " + codeSpan(Witness(f.Suspect.Witness))
			}
			// Even within code, a bar ends a cell.
			rows = append(rows, fmt.Sprintf("| %s | %s | %s |\n", codeSpan(d.nameOf(f)), verdict, strings.ReplaceAll(note, "|", `\|`)))
		}
	}
	reasons, lists := d.leftOut(maxNames)
	for _, why := range reasons {
		rows = append(rows, fmt.Sprintf("| %s | not examined | %s |\n", codeSpan(lists[why]), escape(why)))
	}
	if len(rows) > 0 {
		rows = slices.Insert(rows, 0, "| Name | Verdict | Note |\n| --- | --- | --- |\n")
	}
	return rows
}

func hunkMarkdown(h report.HunkVerdict) string {
	text := codeSpan(h.Position) + " " + strings.TrimSuffix(hunkEffect(h, codeSpan, escape), ".") + ".\n\n" + codeBlock("diff", editLines(h.Edit, maxHunkLines))
	if h.Alone != nil {
		text += "\n" + contrastMarkdown(*h.Alone, "old", "alone")
	}
	if note := masking(h, codeSpan); note != "" {
		text += "\n" + note + "\n"
	}
	if h.Hidden != nil {
		text += "\n" + contrastMarkdown(*h.Hidden, "old and new", "alone")
	}
	return text
}

func contrastMarkdown(c report.Contrast, old, now string) string {
	lines := append(slices.Clip(c.Witness.Setup), c.Witness.Call, "// "+old+": "+c.Old, "// "+now+": "+c.New)
	for _, stub := range c.Stubs {
		lines = append(lines, "// "+describeStub(stub))
	}
	return codeBlock("go", lines)
}

var backticks = regexp.MustCompile("`+")

// fence returns more backticks than the text has in a row, and at least so many.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func codeBlock(language string, lines []string) string {
	text := strings.Join(lines, "\n")
	return fence(text, 3) + language + "\n" + text + "\n" + fence(text, 3) + "\n"
}

func codeSpan(text string) string {
	text = printable(strings.ReplaceAll(text, "\n", " "))
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

// escape keeps prose from becoming markup, a link or a mention. Bars are left to the table.
func escape(text string) string {
	var out strings.Builder
	for _, r := range printable(strings.ReplaceAll(text, "\n", " ")) {
		switch {
		case r == '@' || r == '#':
			out.WriteString(codeSpan(string(r)))
		case strings.ContainsRune("\\`*_[]<>&~$!", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
