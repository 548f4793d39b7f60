package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Mismatch is an input on which the versions have one outcome, though a caller could tell them
// apart: by what they lock, or the memory that they share.
type Mismatch struct {
	interp.Mismatch
	// Args are by impact.Side.
	Args [2][]value.Value
}

func (r *Mismatch) reason() reason.Reason {
	if side := slices.Index(r.Only[:], true); side >= 0 {
		return reason.OneHasTrait.Of(r.Text, sideNames[1-side])
	}
	return reason.OtherTrait.Of(r.Text)
}

// noteMismatch notes the mismatch, if any, on an input whose outcomes agree. The shortest input is kept.
func (c *comparison) noteMismatch(s *search, j *joint, contrast interp.Contrast, args []value.Value, model term.Model) {
	mismatch := contrast.Mismatch
	for i := 0; mismatch == nil && s.within == nil && i < len(contrast.Possible); i++ {
		if j.ask(contrast.Possible[i].Cond, model, true) {
			mismatch = &contrast.Possible[i].Mismatch
		}
	}
	if mismatch != nil && c.IgnoresNilPanics && faultsOnNil(j.runs[impact.Old].Outcome) && faultsOnNil(j.runs[impact.New].Outcome) {
		c.ignoredNil = true
	} else if mismatch != nil {
		c.keepMismatch(*mismatch, args)
	}
	for side, r := range j.runs {
		for i := 0; r.Symbolic != nil && i < len(r.Symbolic.Writers); i++ {
			if name := r.Symbolic.Writers[i]; s.writers[side][name] == nil {
				s.writers[side][name] = args
			}
		}
	}
}

func faultsOnNil(o value.Outcome) bool {
	return o.End == value.Faulted && (strings.HasSuffix(o.Message, "nil pointer dereference") || strings.HasSuffix(o.Message, "nil map"))
}

// noteWriters finds a mismatch in a function that used only to read, and so was safe beside other readers.
// It may put back what it found, so that no outcome shows the write.
func (c *comparison) noteWriters(s *search) {
	for _, name := range slices.Sorted(maps.Keys(s.writers[impact.New])) {
		if text := c.New.Unit.Writes(name); text != "" && s.writers[impact.Old][name] == nil {
			c.keepMismatch(interp.Mismatch{Text: text, In: name, Only: [2]bool{impact.New: true}}, s.writers[impact.New][name])
		}
	}
}

func (c *comparison) keepMismatch(mismatch interp.Mismatch, args []value.Value) {
	made := &Mismatch{Mismatch: mismatch}
	for side, v := range c.versions() {
		made.Args[side] = input.Canonical(v.Signature.Params, v.own(args))
	}
	if known := c.result.Mismatch; known == nil || len(value.Key(made.Args[0]...)) < len(value.Key(known.Args[0]...)) {
		c.result.Mismatch = made
	}
}
