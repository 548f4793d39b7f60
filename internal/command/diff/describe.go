package diff

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

func (r *session) describe(run *comparison, d *compare.Difference) report.Difference {
	described := report.Difference{
		Kind: d.Kind, Position: run.targets[impact.New].Entry.Position, Contrast: *run.contrast(d.Witness), PathTesting: d.Testing, Region: d.Region,
	}
	switch {
	case d.Testing == report.TestingUnknown:
	case d.Proved:
		described.Basis = report.ByProof
	default:
		described.Basis = report.BySampling
	}
	if d.At.IsValid() {
		described.Position = r.Short(d.At.String())
	}
	for i, h := range d.Hunks {
		hunk := r.hunk(h)
		if i > 0 {
			described.Others = append(described.Others, hunk)
			continue
		}
		if described.Change = &hunk; !h.Spans[impact.New].Holds(d.At) && h.Spans[impact.New].File != "" {
			described.Position = hunk.Position
		}
	}
	return described
}

func (r *session) hunk(h *impact.Hunk) report.Hunk {
	column := 1
	if lines := h.Text[impact.New]; len(lines) > 0 {
		column += len(lines[0]) - len(strings.TrimLeft(lines[0], " \t"))
	}
	return report.Hunk{
		Position: fmt.Sprintf("%s:%d:%d", r.Short(h.Place().File), h.Place().First, column),
		Edit:     report.Edit{Old: strings.Join(h.Text[impact.Old], "\n"), New: strings.Join(h.Text[impact.New], "\n")},
	}
}

// contrast writes a witness as source, with its two outcomes. It is nil for no witness.
func (run *comparison) contrast(w *compare.Witness) *report.Contrast {
	if w == nil {
		return nil
	}
	old, now := run.account(w, impact.Old), run.account(w, impact.New)
	c := &report.Contrast{Witness: run.witness(w, impact.New), Old: old.Ending, New: now.Ending, Arguments: now.Arguments}
	if showStubs(old.Stubs, now.Stubs, c); c.Old == c.New {
		showHiddenText(w, c)
	}
	return c
}

// mismatch writes the input of one, with what each version does there. It is nil for none.
func (run *comparison) mismatch(r *compare.Mismatch) *report.Contrast {
	if r == nil {
		return nil
	}
	notes := [2]string{"does not", "does not"}
	if r.Only[impact.Old] {
		notes[impact.Old] = r.Text
	} else {
		notes[impact.New] = r.Text
	}
	return &report.Contrast{Witness: run.jobs[impact.New].Executor.Witness(r.Args[impact.New]), Old: notes[impact.Old], New: notes[impact.New]}
}

func (run *comparison) witness(w *compare.Witness, side impact.Side) literal.Witness {
	return run.jobs[side].Executor.Witness(w.Args[side])
}

func (run *comparison) account(w *compare.Witness, side impact.Side) unit.Account {
	j := run.jobs[side]
	return j.Unit.Account(&j.Signature, w.Args[side], &w.Outcomes[side])
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

func words(w literal.Witness) []string {
	return identifier.FindAllString(strings.Join(w.Setup, " ")+" "+w.Call, -1)
}

// restsOn reports whether a witness owes its difference to constants that have new values:
// its source would pass another number to each version, or its results read alike.
func (run *comparison) restsOn(w *compare.Witness, constants []string) bool {
	isRevalued := func(word string) bool { return slices.Contains(constants, word) }
	old, now := run.account(w, impact.Old).Ending, run.account(w, impact.New).Ending
	return slices.ContainsFunc(words(run.witness(w, impact.New)), isRevalued) || slices.ContainsFunc(words(run.witness(w, impact.Old)), isRevalued) ||
		old == now && slices.ContainsFunc(identifier.FindAllString(now, -1), isRevalued)
}
