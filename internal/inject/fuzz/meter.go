package fuzz

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// work is the unit of every budget. It is counted, not timed, but the prices
// below make it about a nanosecond of native running.
type work int64

const (
	perRun       work = 900
	perStep      work = 25
	perSite      work = 40
	perElem      work = 60
	perByte      work = 1
	perOutcome   work = 300
	bytesPerWork      = 4
	// perSubtest is the price of starting a test for a story.
	perSubtest work = 20_000
	// perPanic is the price of unwinding a run that did not return.
	perPanic work = 1_500
	// perOutOfMemory is the price of a run that was Hung with fuel to spare.
	perOutOfMemory work = 20_000
)

// meter runs a target and adds up the work.
type meter struct {
	*Target
	spent work
	// last is the latest run, and ranged says that the order of a map could show in it.
	last   call
	ranged bool
	// plain is the latest outcome with no mutant.
	plain value.Outcome
}

func (m *meter) run(args []value.Value, mutant border.Mutant, fuel int) Run {
	return m.runIn(call{args, mutant, fuel}, 1)
}

func (m *meter) runIn(c call, direction int) (run Run) {
	m.last = c
	run, m.ranged = m.runOrdered(c, direction)
	m.spent += perRun + perStep*work(run.Steps) + perSite*work(len(run.Reached)) + handling(c.args) + work(run.Allocated/bytesPerWork)
	if m.Signature.World != 0 {
		m.spent += perSubtest + work(run.Reruns)*(perSubtest+perStep*work(run.Steps))
	}
	if run.End != value.Returned {
		m.spent += perPanic
	}
	if run.End == value.Hung && run.Steps < c.fuel {
		m.spent += perOutOfMemory
	}
	return run
}

func (m *meter) fetch() value.Outcome {
	outcome := m.Subject.Outcome()
	m.spent += perOutcome + handling(outcome.Results) + handling(outcome.Args)
	if outcome.End == value.TooLarge {
		m.spent += value.MaxSize * perByte
	}
	return outcome
}

// handling is the work of copying values in or out.
func handling(values []value.Value) work {
	elems, bytes := inputSize(values)
	return perElem*work(elems) + perByte*work(bytes)
}

// shortFuel is enough for a run that does little more than one of so many
// steps. It keeps endless loops cheap.
func shortFuel(steps int) int { return 500 + 4*steps }

// outcomeSize counts the elements and bytes that a row has to expect.
func outcomeSize(o *value.Outcome) int {
	resultElems, resultBytes := inputSize(o.Results)
	argElems, argBytes := inputSize(o.Args)
	return resultElems + resultBytes + argElems + argBytes + len(o.Message)
}
