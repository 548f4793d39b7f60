package system

import (
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/fencepost-go/fencepost/internal/model"
)

// Expect is the condition that every call of a system must meet. It is not safe for concurrent use.
type Expect struct {
	Text string

	program *vm.Program
	machine vm.VM
	inputs  []model.Axis
	values  map[string]float64
	// landmarks are the numbers in the text, where its truth is likeliest to change.
	landmarks            []float64
	usesTime, usesInputs bool
}

// NewExpect compiles a condition on the inputs, output and seconds.
func NewExpect(text string, inputs []model.Axis) (*Expect, error) {
	e := &Expect{Text: text, inputs: inputs, values: map[string]float64{"output": 0, "seconds": 0}}
	for _, axis := range inputs {
		e.values[axis.Name] = 0
	}
	var err error
	if e.program, err = expr.Compile(text, expr.Env(e.values), expr.AsBool()); err != nil {
		if located, ok := errors.AsType[*file.Error](err); ok {
			err = errors.New(located.Message)
		}
		return nil, fmt.Errorf("expect must be a condition on %s, output and seconds: %w", names(inputs), err)
	}
	root := e.program.Node()
	ast.Walk(&root, (*landmarks)(e))
	return e, nil
}

type landmarks Expect

func (l *landmarks) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IntegerNode:
		l.landmarks = append(l.landmarks, float64(n.Value), -float64(n.Value))
	case *ast.FloatNode:
		l.landmarks = append(l.landmarks, n.Value, -n.Value)
	case *ast.IdentifierNode:
		l.usesTime = l.usesTime || n.Value == "seconds"
		l.usesInputs = l.usesInputs || n.Value != "seconds" && n.Value != "output"
	}
}

// UsesTime reports whether the condition is about the run time.
func (e *Expect) UsesTime() bool { return e != nil && e.usesTime }

// UsesInputs reports whether the condition names an input.
func (e *Expect) UsesInputs() bool { return e != nil && e.usesInputs }

// Holds reports whether a call meets the condition. No condition is always met, and one that
// cannot be evaluated is not.
func (e *Expect) Holds(inputs []float64, output, seconds float64) bool {
	if e == nil {
		return true
	}
	for i, axis := range e.inputs {
		e.values[axis.Name] = inputs[i]
	}
	e.values["output"], e.values["seconds"] = output, seconds
	result, err := e.machine.Run(e.program, e.values)
	return err == nil && result == true
}

// HoldsThroughout tries the condition at points across an outcome.
func (e *Expect) HoldsThroughout(inputs []float64, o Outcome) bool {
	if e == nil {
		return true
	}
	times := []float64{o.Seconds.Low}
	if e.usesTime {
		times = e.Across(o.Seconds)
	}
	return !slices.ContainsFunc(e.Across(o.Output), func(output float64) bool {
		return slices.ContainsFunc(times, func(seconds float64) bool { return !e.Holds(inputs, output, seconds) })
	})
}

// Across returns the ends of a range, the condition's own numbers in it, and then a point between each two.
func (e *Expect) Across(r Range) []float64 {
	points := []float64{r.Low, r.High}
	if e == nil {
		return points
	}
	for _, x := range e.landmarks {
		if r.Low < x && x < r.High {
			points = append(points, x)
		}
	}
	slices.Sort(points)
	points = slices.Compact(points)
	for i := range len(points) - 1 {
		points = append(points, (points[i]+points[i+1])/2)
	}
	return points
}
