package diff

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

var kinds = map[token.Token]report.Kind{token.CONST: report.ConstantEntry, token.VAR: report.VariableEntry, token.TYPE: report.TypeEntry}

// isReported reports whether a declaration gets an entry. What is unexported and no function
// can be seen only through those that do.
func (r *session) isReported(d impact.Declared) bool {
	return slices.Contains(d.Kind[:], token.FUNC) && r.change.Affects(d.Key) || ast.IsExported(d.Name) && r.hasChanged(d) || r.change.Edits(d.Key) && r.change.RunsForEffect(d.Key)
}

// hasChanged reports whether there is anything to say of a constant, a variable or a type.
func (r *session) hasChanged(d impact.Declared) bool {
	switch {
	case d.Kind[impact.Old] != d.Kind[impact.New] || r.change.Edits(d.Key):
		return true
	case d.Kind[impact.New] == token.VAR:
		return r.change.Revalues(d.Key) || r.holdsReshaped(d)
	case d.Object[impact.Old] == nil || d.Object[impact.New] == nil:
		return r.change.Affects(d.Key)
	case d.Kind[impact.New] == token.TYPE:
		return len(r.change.Reshaped(d)) > 0
	}
	return d.Respelt || r.change.Revalues(d.Key) && len(r.change.Bounds(d.Key)) > 0
}

// holdsReshaped reports whether a variable's value has other methods, of a type that has no entry.
func (r *session) holdsReshaped(d impact.Declared) bool {
	return !slices.Contains(d.Object[:], nil) && slices.ContainsFunc(r.change.Exposed(d.Key, d.Object), func(m impact.Mismatch) bool {
		return m.Type != nil && !m.Type.Obj().Exported()
	})
}

// differs gives a declaration a difference that no input bears on. Its cause is the change to
// its own line, or else the first that it reaches.
func (r *session) differs(sub *subject, shown report.Contrast) {
	difference := report.Difference{Kind: report.ComputationError, Position: sub.Position, Contrast: shown, PathTesting: report.TestingUnknown}
	hunks := r.change.OwnHunks(sub.key)
	if len(hunks) == 0 {
		hunks = r.change.Hunks(sub.key)
	}
	if len(hunks) > 0 {
		at := r.change.Lookup(sub.key).Position[impact.New]
		own := slices.IndexFunc(hunks, func(h *impact.Hunk) bool {
			return h.Spans[impact.New].Holds(at) || sub.Kind == report.TypeEntry && strings.Contains(strings.Join(h.Text[impact.New], ""), shown.New)
		})
		hunk := r.hunk(hunks[max(own, 0)])
		difference.Change, difference.Position = &hunk, hunk.Position
	}
	sub.Verdict, sub.Status, sub.Differences = report.Different, report.Complete, []report.Difference{difference}
}

// showVariable writes the witnesses of a variable's reader in terms of the variable.
func (sub *subject) showVariable() {
	reader := sub.funcs[impact.New]
	if !isReader(reader) {
		return
	}
	_, isFunc := reader.Variable.Type().Underlying().(*types.Signature)
	call := reader.Origin.Name()
	if !isFunc {
		call += "()"
	}
	show := func(c *report.Contrast) { c.Witness.Call = strings.Replace(c.Witness.Call, call, sub.Name, 1) }
	for i := range sub.Differences {
		if show(&sub.Differences[i].Contrast); !isFunc {
			sub.Differences[i].PathTesting, sub.Differences[i].Basis, sub.Differences[i].Region = report.TestingUnknown, "", report.Region{}
		}
	}
	if sub.Suspect != nil {
		show(sub.Suspect)
	}
	if sub.Verdict == report.Same && !isFunc {
		sub.Proof = "it starts with the same value"
	}
}

// isReader reports whether a function stands for a variable.
func isReader(fn *load.Func) bool { return fn != nil && fn.Variable != nil }
