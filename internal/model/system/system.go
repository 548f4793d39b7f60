// Package system joins the models of components by sequence, conditional and loop.
//
// One number flows through a system. It starts as the first input, each component
// replaces it, and a gate looks at it and passes it on. Each use of a component has its
// own part of the system's state.
//
// The same structure is read in three ways. A [Run] follows one point, through the tables
// or through the real components. [System.Compose] follows whole regions, cutting them
// wherever they meet the side of a piece. [System.Spread] follows a point together with
// the tables' errors, to see where else the real system might go.
package system

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
)

// DefaultRounds is how often a loop may go round before it is taken not to end.
const DefaultRounds = 1000

// System is a structure of components.
type System struct {
	Inputs     []model.Axis
	Components []*Component
	Steps      []Step
	// Uses are the places where components appear, in the order of the file.
	Uses []*Use
	// State is the product of the uses' states.
	State []model.Axis
	// Expect and Profile may be nil.
	Expect  *Expect
	Profile []Usage
}

// Component is a named model.
type Component struct {
	Name, Path string
	*model.Table
}

// Use is one appearance of a component.
type Use struct {
	*Component
	// Label is the component's name, numbered if it appears more than once.
	Label string
	// From gives the system input that each of the component's inputs takes. The first
	// stands for the value that flows.
	From []int
	// Offset is where its state begins in the system's.
	Offset int
}

// Form is the kind of a step.
type Form int

// The forms.
const (
	Call Form = iota
	If
	While
)

// Step is a call of Use, or a choice or a loop with Use as its gate.
type Step struct {
	Form Form
	Use  *Use
	// Then is also the body of a loop, which may go round Rounds times.
	Then, Else []Step
	Rounds     int
}

// Usage gives a weight to a box of inputs.
type Usage struct {
	Box    model.Box `json:"box"`
	Weight float64   `json:"weight"`
}

// Of returns the system that is just one component.
func Of(c *Component) *System {
	use := &Use{Component: c, Label: c.Name}
	for i := range c.Inputs {
		use.From = append(use.From, i)
	}
	return &System{Inputs: c.Inputs, State: c.State, Components: []*Component{c}, Steps: []Step{{Use: use}}, Uses: []*Use{use}}
}

// Add returns a new use of a component, with its own state.
func (s *System) Add(c *Component) (*Use, error) {
	from, err := s.bind(c)
	if err != nil {
		return nil, err
	}
	use := &Use{Component: c, Label: c.Name, From: from, Offset: len(s.State)}
	if !slices.Contains(s.Components, c) {
		s.Components = append(s.Components, c)
	}
	s.Uses, s.State = append(s.Uses, use), append(s.State, c.State...)
	namesakes := slices.DeleteFunc(slices.Clone(s.Uses), func(other *Use) bool { return other.Component != c })
	for i, u := range namesakes {
		if len(namesakes) > 1 {
			u.Label = fmt.Sprint(c.Name, "#", i+1)
		}
		for j, axis := range c.State {
			s.State[u.Offset+j].Name = u.Label + "." + axis.Name
		}
	}
	return use, nil
}

// bind matches a component's inputs to the system's: by name where it can, or else in order.
func (s *System) bind(c *Component) (from []int, err error) {
	for _, axis := range c.Inputs {
		from = append(from, slices.IndexFunc(s.Inputs, func(input model.Axis) bool { return input.Name == axis.Name }))
	}
	unknown := slices.Index(from, -1)
	switch {
	case len(from) == 1:
		return []int{0}, nil
	case unknown < 0:
	case !slices.Contains(from[unknown+1:], -1) && !slices.Contains(from, 0):
		from[unknown] = 0
	case len(from) == len(s.Inputs):
		for i := range from {
			from[i] = i
		}
	default:
		return nil, fmt.Errorf("%s takes %s, but the system's inputs are %s: name all but one of them alike", c.Name, names(c.Inputs), names(s.Inputs))
	}
	return from, nil
}

func names(axes []model.Axis) string {
	var list []string
	for _, axis := range axes {
		list = append(list, axis.Name)
	}
	return strings.Join(list, ", ")
}

// Axes returns the inputs and then the state.
func (s *System) Axes() []model.Axis { return slices.Concat(s.Inputs, s.State) }

// Ranges returns the box of the inputs that the system takes, give or take a rounding error.
func (s *System) Ranges() model.Box { return model.Loosened(s.Inputs) }

// zero returns the size below which a gate's output is only the rounding error of a 0.
func (c *Component) zero() float64 { return 1e-9 * c.Scale }
