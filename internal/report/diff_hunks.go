package report

import (
	"strings"

	"charm.land/lipgloss/v2"
)

func (h HunkVerdict) effect(code func(string) string) string {
	switch h.Verdict {
	case Different:
		return "alters " + code(h.Function)
	case Same:
		return "alters nothing, " + within(h.Bounds)
	}
	return "is not known: it " + h.Reason
}

func (h HunkVerdict) masking(code func(string) string) string {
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

func (d *Diff) writeHunks(p *page) {
	plain := func(code string) string { return code }
	for i, h := range d.Hunks {
		if p.paragraph(); i == 0 {
			p.line("%s", bold.Render("Each hunk alone"))
		}
		p.line("%s: %s", h.Position, map[Likeness]lipgloss.Style{Different: bad, Same: good, Unproved: warning}[h.Verdict].Render(h.effect(plain)))
		if p.edit(h.Edit); h.Alone != nil {
			p.contrast(*h.Alone, "old", "alone")
		}
		if text := h.masking(plain); text != "" {
			p.line("  %s", text)
		}
		if h.Hidden != nil {
			p.contrast(*h.Hidden, "old and new", "alone")
		}
	}
}
