package story

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/seeds"
)

// Norm says what a maintainer would pass to each operation of a story.
func (c *Operations) Norm(sig *value.Signature, corpus *seeds.Corpus, habits *seeds.Habits) fuzz.Norm {
	sequence := &Sequence{operations: c, sig: sig}
	var step fuzz.Norm
	for _, o := range c.ops {
		shapes := slices.Repeat([]value.Shape{{Kind: value.Opaque}}, len(o.params))
		for i, p := range o.params {
			if p.role == plain {
				shapes[i] = *sequence.shapeOf(p)
			}
		}
		var params fuzz.Norm
		if o.form == calling && len(input.Params(o.fn)) == len(shapes) {
			params = habits.Norm(o.fn, shapes, corpus.Calls(o.fn, shapes))
		} else {
			for i, p := range o.params {
				params.Parts = append(params.Parts, habits.Field(p.name, p.typ, &shapes[i]))
			}
		}
		for i, p := range o.params {
			if normed, ok := p.input.(facility.Normed); ok {
				params.Parts[i] = normed.Norm(sequence.shapeOf(p), habits.Field)
			}
			params.Parts[i] = p.withNames(params.Parts[i])
		}
		step.Parts = append(step.Parts, o.inSlots(params))
	}
	script := fuzz.Norm{Parts: []fuzz.Norm{step}}
	return fuzz.Norm{Parts: []fuzz.Norm{script}}
}

// inSlots moves the norm of each plain parameter and input to its field in a step, and adds where the log
// shows a failure.
func (o *op) inSlots(params fuzz.Norm) (fields fuzz.Norm) {
	field := func(param int) int { return stepFields + o.params[param].slot }
	for i, p := range o.params {
		if p.role == plain || p.input != nil {
			fields.Parts = append(fields.Parts, make([]fuzz.Norm, max(field(i)+1-len(fields.Parts), 0))...)
			fields.Parts[field(i)] = params.Parts[i]
		}
	}
	for _, r := range o.results {
		if r.role == failure {
			fields.Failures = append(fields.Failures, entryFields+r.slot)
		}
	}
	for _, p := range o.params {
		for i, slot := range p.shown {
			if p.recorder.Fields[i].Fails {
				fields.Failures = append(fields.Failures, entryFields+slot)
			}
		}
	}
	for _, pair := range params.Ordered {
		fields.Ordered = append(fields.Ordered, [2]int{field(pair[0]), field(pair[1])})
	}
	return fields
}
