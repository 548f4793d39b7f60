package diff

import (
	"cmp"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// qualify holds a verdict of same to what equal outcomes do not show: the types of what is
// handed out, the settings that the interpreter cannot see, and the other builds.
func (r *session) qualify(sub *subject) {
	if r.change != nil && sub.Verdict == report.Unproved && sub.Status == report.Partial {
		// More effort would not help.
		sub.Reason = cmp.Or(r.change.Doubt(sub.key), sub.Reason)
	}
	if r.change == nil || sub.Verdict != report.Same {
		return
	}
	if why, bounds := r.reservations(sub); why != reason.None {
		sub.withdraw(why)
	} else {
		// Callers may still rely on it. Each finds the same bounds for itself.
		sub.bound(bounds)
	}
}

// reservations returns why no proof is enough for a subject, or else the bounds that any has.
func (r *session) reservations(sub *subject) (why reason.Reason, bounds []string) {
	if why := r.change.Doubt(sub.key); why != reason.None {
		return why, nil
	}
	d := r.change.Lookup(sub.key)
	if d.Object[impact.Old] == nil || d.Object[impact.New] == nil {
		return reason.None, r.change.Bounds(sub.key)
	}
	through := reason.HandsOut
	if sub.Kind == report.VariableEntry {
		if through, why = reason.Holds, r.change.Unsettled(d); why != reason.None {
			return why, nil
		}
	}
	for _, m := range r.change.Exposed(sub.key, d.Object) {
		name := typeName(m.Type, d.Object[impact.New].Pkg())
		if !m.Order {
			return through.Of(name).Because(m.Reason), nil
		}
		bounds = append(bounds, "no encoding or printing of "+name+", whose fields are in another order")
	}
	return reason.None, append(bounds, r.change.Bounds(sub.key)...)
}

func typeName(t *types.Named, home *types.Package) string {
	if t == nil {
		return "a struct"
	}
	return impact.Spell(t, home)
}
