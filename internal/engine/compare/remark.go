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

// Remark is an input on which the versions have one outcome, though a caller could tell them
// apart: by what they lock, or the memory that they share.
type Remark struct {
	interp.Mismatch
	// Args are by change.Side.
	Args [2][]value.Value
}

func (r *Remark) reason() reason.Reason {
	if side := slices.Index(r.Only[:], true); side >= 0 {
		return reason.OneHasTrait.Of(r.Text, sideNames[1-side])
	}
	return reason.OtherTrait.Of(r.Text)
}

// heed notes the remark, if any, on an input whose outcomes agree. The shortest input is kept.
func (c *comparison) heed(s *survey, j *joint, contrast interp.Contrast, args []value.Value, model term.Model) {
	remark := contrast.Mismatch
	for i := 0; remark == nil && s.within == nil && i < len(contrast.Possible); i++ {
		if j.ask(contrast.Possible[i].Cond, model, true) {
			remark = &contrast.Possible[i].Mismatch
		}
	}
	if remark != nil && c.SparesNil && faultsOnNil(j.runs[impact.Old].Outcome) && faultsOnNil(j.runs[impact.New].Outcome) {
		c.spared = true
	} else if remark != nil {
		c.keepRemark(*remark, args)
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

// heedWriters remarks on a function that used only to read, and so was safe beside other readers.
// It may put back what it found, so that no outcome shows the write.
func (c *comparison) heedWriters(s *survey) {
	for _, name := range slices.Sorted(maps.Keys(s.writers[impact.New])) {
		if text := c.New.Unit.Writes(name); text != "" && s.writers[impact.Old][name] == nil {
			c.keepRemark(interp.Mismatch{Text: text, In: name, Only: [2]bool{impact.New: true}}, s.writers[impact.New][name])
		}
	}
}

func (c *comparison) keepRemark(remark interp.Mismatch, args []value.Value) {
	made := &Remark{Mismatch: remark}
	for side, v := range c.versions() {
		made.Args[side] = input.Canonical(v.Signature.Params, v.own(args))
	}
	if known := c.result.Remark; known == nil || len(value.Key(made.Args[0]...)) < len(value.Key(known.Args[0]...)) {
		c.result.Remark = made
	}
}
