package fuzz

import (
	"runtime"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
	"github.com/fencepost-go/fencepost/internal/inject/probe"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// first is the key of a function's first site.
const first border.Key = 1000

var (
	intShape   = value.Shape{Kind: value.Int, Bits: 64}
	floatShape = value.Shape{Kind: value.Float, Bits: 64}
	textShape  = value.Shape{Kind: value.String}
	intsShape  = value.Shape{Kind: value.Slice, Parts: []value.Shape{intShape}}
)

// function is a Subject whose probes are written out. It returns one int.
type function struct {
	params []value.Shape
	// ops are those of its sites, which all compare one kind of operands.
	ops      []border.Op
	operands border.Operands
	body     func(f *function, args []value.Value) int64

	runs int
	last value.Outcome
}

func (f *function) holds(site border.ID, x, y int64) bool {
	return f.ops[site].Holds(probe.CompareSigned(first+border.Key(site), f.ops[site], x, y))
}

func (f *function) holdsFloat(site border.ID, x, y float64) bool {
	return f.ops[site].Holds(probe.CompareFloat64(first+border.Key(site), f.ops[site], x, y))
}

func (f *function) Run(args []value.Value, mutant border.Mutant, fuel int) Run {
	f.runs++
	monitor.Start(mutant, fuel)
	f.last = f.call(args)
	report := monitor.Stop()
	return Run{End: f.last.End, Steps: report.Steps, Reached: report.Reached}
}

func (f *function) call(args []value.Value) (outcome value.Outcome) {
	defer func() {
		if panicked := recover(); panicked == monitor.OutOfFuel {
			outcome = value.Outcome{End: value.Hung}
		} else if panicked != nil {
			outcome = value.Outcome{End: value.Faulted, Message: panicked.(runtime.Error).Error()}
		}
	}()
	return value.Outcome{Results: numbers(f.body(f, args)), Args: args}
}

func (f *function) Outcome() value.Outcome { return f.last }

// target returns the function with the smallest shifts of all its sites.
func (f *function) target() (*Target, []border.Mutant) {
	monitor.Watch(border.Numbering{{First: first, Sites: len(f.ops)}})
	t := &Target{Subject: f, Signature: &value.Signature{Params: f.params, Results: []value.Shape{intShape}}}
	var mutants []border.Mutant
	for i, op := range f.ops {
		site := border.Site{ID: border.ID(i), Op: op, Operands: max(f.operands, border.Signed)}
		site.Mutants = border.Smallest(site.ID, op, site.Operands)
		t.Sites, mutants = append(t.Sites, site), append(mutants, site.Mutants...)
	}
	return t, mutants
}

// predicate returns a function that reports one comparison of integers.
func predicate(op border.Op, operands func(args []value.Value) (x, y int64), params ...value.Shape) *function {
	return &function{params: params, ops: []border.Op{op}, body: func(f *function, args []value.Value) int64 {
		x, y := operands(args)
		return truth(f.holds(0, x, y))
	}}
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func integer(v value.Value) int64 { return int64(v.Bits) }

func numbers(ns ...int64) []value.Value {
	var values []value.Value
	for _, n := range ns {
		values = append(values, value.Value{Bits: uint64(n)})
	}
	return values
}

func texts(ss ...string) []value.Value {
	var values []value.Value
	for _, s := range ss {
		values = append(values, value.Value{Text: s})
	}
	return values
}
