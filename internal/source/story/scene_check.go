package story

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
)

func (t *Sequence) placedBy(s *action, i int) facility.Placed {
	p := t.operations.ops[s.op].params[i]
	placed := facility.Placed{Input: p.input, Plain: s.args[i]}
	for _, slot := range p.notes {
		placed.Notes = append(placed.Notes, output(s.entry, slot).Text)
	}
	return placed
}

func (t *Sequence) placed() (all []facility.Placed) {
	for at := range t.actions {
		for i, p := range t.operations.ops[t.actions[at].op].params {
			if p.isSupplied() && p.supplier.IsPlaced {
				all = append(all, t.placedBy(&t.actions[at], i))
			}
		}
	}
	return all
}

func (c *Operations) viewsIn(entry value.Value) (views []value.Value) {
	for _, slot := range c.scene.views {
		views = append(views, output(entry, slot))
	}
	return views
}

func (t *Sequence) lookChecks(step int, looks ...facility.Look) (checks Checks) {
	for _, look := range looks {
		if at := (place{step, t.operations.scene.views[look.View]}); t.mask[at] == nil {
			checks = append(checks, check{place: at, extent: byLook, text: look.Text, late: true})
		}
	}
	return checks
}

func (t *Sequence) lookOf(c check) facility.Look {
	return facility.Look{View: slices.Index(t.operations.scene.views, c.slot), Text: c.text}
}

// usualLooks returns the checks of what the calls have done to the scene.
func (t *Sequence) usualLooks() Checks {
	c := t.operations
	if !c.world.Has(facilities.All.Scenes()) || !t.endsWell() || c.isPutting(c.ops[t.last().op]) {
		return nil
	}
	return t.lookChecks(t.last().step, c.scene.Usual(t.placed(), c.viewsIn(t.last().entry))...)
}

// lookOptions returns those that could tell a rival.
func (t *Sequence) lookOptions(r rival) Checks {
	c := t.operations
	if !c.world.Has(facilities.All.Scenes()) || !t.endsWell() || !r.shows(check{late: true}) || t.last().step >= len(r.Results[0].Elems) {
		return nil
	}
	return t.lookChecks(t.last().step, c.scene.Options(c.viewsIn(t.last().entry), c.viewsIn(r.Results[0].Elems[t.last().step]))...)
}

func (t *Sequence) looksDiffer(c check, want, got value.Value) bool {
	return t.operations.scene.See(t.lookOf(c), want) != t.operations.scene.See(t.lookOf(c), got)
}

// changes says for people what a sequence has done to the scene.
func (t *Sequence) changes() (changes []string) {
	for _, c := range t.usualLooks() {
		changes = append(changes, "leaves "+t.operations.scene.See(t.lookOf(c), t.at(c.place)))
	}
	return changes
}
