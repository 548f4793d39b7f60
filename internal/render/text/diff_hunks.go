package text

import (
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
)

func hunkEffect(h report.HunkVerdict, code, prose func(string) string) string {
	switch h.Verdict {
	case report.Different:
		return "alters " + code(h.Function)
	case report.Same:
		return "alters nothing, " + prose(describeBounds(h.Bounds))
	}
	return "is not known: it " + prose(h.Reason.Text())
}

func masking(h report.HunkVerdict, code func(string) string) string {
	switch {
	case h.Hidden != nil && len(h.HiddenBy) > 0:
		return "The change at " + code(strings.Join(h.HiddenBy, ", ")) + " hides it here:"
	case h.Hidden != nil:
		return "The rest of the change hides it here:"
	case h.Independent != nil:
		return "No other hunk hides it, for any input."
	}
	return ""
}

func (d diff) writeHunks(p *printer) {
	plain := func(code string) string { return code }
	for i, h := range d.Hunks {
		if p.paragraph(); i == 0 {
			p.line("%s", bold.Render("Each hunk alone"))
		}
		p.line("%s: %s", h.Position, map[report.DiffVerdict]look{report.Different: bad, report.Same: good, report.Unproved: warning}[h.Verdict].Render(hunkEffect(h, plain, plain)))
		if p.edit(h.Edit); h.Alone != nil {
			p.contrast(*h.Alone, "old", "alone")
		}
		if text := masking(h, plain); text != "" {
			p.line("  %s", text)
		}
		if h.Hidden != nil {
			p.contrast(*h.Hidden, "old and new", "alone")
		}
	}
}
