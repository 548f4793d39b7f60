// Package model holds a piecewise model of a component or a system, as plain data.
//
// A model's axes are its inputs and then its state numbers. Its pieces divide that space
// into boxes, and each gives the output, the next state and the run time as formulas that
// are constant or linear. Linear is the highest degree that composition keeps, which is
// why a system's model has the same form as a component's.
//
// Every state begins with a tally of the numbers that are stored. Reset is therefore the
// state of all zeros, and needs no table of its own.
//
// The sub-packages do the work: component runs real code, gocode prepares Go code for
// that, fit measures a model, system evaluates and composes models, and trial tests a
// system on them.
package model

import (
	"math"
	"slices"
)

// The limits on a component.
const (
	MaxInputs = 8
	MaxState  = 8
)

// Kind is the form of a model's formulas.
type Kind string

// The kinds.
const (
	Step   Kind = "step"
	Linear Kind = "linear"
)

// Model is a table of pieces that cover its axes.
type Model struct {
	Version int `json:"version"`
	// Source is nil in a model that was composed.
	Source *Source `json:"source,omitempty"`
	Kind   Kind    `json:"piece"`
	Inputs []Axis  `json:"inputs"`
	State  []Axis  `json:"state,omitempty"`
	// Scale is the mean absolute output, of which errors are percentages.
	Scale     float64 `json:"scale"`
	Tolerance float64 `json:"tolerance"`
	Runs      int     `json:"runs"`
	// Timed says that the run time was seen to depend on the input or the state.
	Timed bool `json:"timed,omitempty"`
	// Reached holds the groups of states that arose from reset, as boxes over State.
	Reached []Box    `json:"reached,omitempty"`
	Borders []Border `json:"borders,omitempty"`
	Pieces  []Piece  `json:"subdomains"`
	// Samples are some of the runs, spread over the pieces.
	Samples []Sample `json:"samples,omitempty"`
}

// Axis is an input or a state number, with its range. Both ends belong to the range.
type Axis struct {
	Name    string  `json:"name"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	Integer bool    `json:"integer,omitempty"`
	// Tally marks the count of the state numbers that follow, which is 0 at reset.
	Tally bool `json:"tally,omitempty"`
}

// Span returns the interval that pieces cover.
func (a Axis) Span() Interval { return a.Around(a.Min, a.Max) }

// Around returns the interval that just holds the axis's values from low to high. A whole
// number stands for all that round to it.
func (a Axis) Around(low, high float64) Interval {
	if a.Integer {
		return Interval{low - 0.5, high + 0.5}
	}
	return Interval{low, Above(high)}
}

// Ends returns the least and the greatest of the axis's values in an interval.
func (a Axis) Ends(in Interval) (low, high float64) {
	if a.Integer {
		// Adding zero drops the sign of a negative zero.
		return math.Ceil(in.From) + 0, math.Ceil(in.To) - 1
	}
	return in.From, Below(in.To)
}

// Width returns the length of the range, and 1 where that is a point.
func (a Axis) Width() float64 {
	if a.Max == a.Min {
		return 1
	}
	return a.Max - a.Min
}

// Status says why a piece has no formulas. It is empty for one that has.
type Status string

// The statuses.
const (
	Measured   Status = ""
	NeverArose Status = "never-arose" // no sequence from reset reached these states
	Failed     Status = "failed"      // a component gave no number
	Outside    Status = "outside"     // a value left a component's measured range
	Endless    Status = "endless"     // a loop did not end
)

// Piece is one subdomain.
type Piece struct {
	Box Box `json:"box"`
	// Cuts trim the box where composition made a slanted side.
	Cuts   []Cut  `json:"cuts,omitempty"`
	Status Status `json:"status,omitempty"`
	// Reason says what goes wrong at the point Witness.
	Reason  string    `json:"reason,omitempty"`
	Witness []float64 `json:"witness,omitempty"`

	Output  *Formula  `json:"output,omitempty"`
	Next    []Formula `json:"next,omitempty"`
	Seconds *Formula  `json:"seconds,omitempty"`

	// Error is the root-mean-square error of the output on fresh points, StateError that of
	// the worst state number, and Noise the part that no table could remove. All are percentages.
	Error      float64 `json:"error,omitempty"`
	StateError float64 `json:"state_error,omitempty"`
	Noise      float64 `json:"noise,omitempty"`
	// Worst and WorstSeconds are the largest errors seen, in the units of the output and in seconds.
	Worst        float64 `json:"worst,omitempty"`
	WorstSeconds float64 `json:"worst_seconds,omitempty"`
	// Weight is the share of runs that fall here when inputs are uniform.
	Weight float64 `json:"weight,omitempty"`
	// Forced marks states that were set directly, and that no sequence reached.
	Forced bool `json:"forced,omitempty"`
	// Refined marks a piece that a test corrected. Its errors are those from before.
	Refined bool `json:"refined,omitempty"`
	// Margin is how far out a test takes the output to be, at most. It is no measurement, so is not stored.
	Margin float64 `json:"-"`
}

// BorderKind says what changes at a border.
type BorderKind string

// The kinds of border.
const (
	OutputJump BorderKind = "output"
	StateJump  BorderKind = "state"
	FaultEdge  BorderKind = "failure" // the component fails on one side
	ZeroEdge   BorderKind = "zero"    // the output is 0 on one side, which matters in a gate
	Branch     BorderKind = "branch"  // the source decides here, with no jump
)

// Border is a place where behaviour changes, between two points that differ on one axis.
type Border struct {
	Axis int        `json:"axis"`
	Kind BorderKind `json:"kind"`
	// On is the point with the rounder value, which is taken to lie on the border.
	On  Sample `json:"on"`
	Off Sample `json:"off"`
	// Slanted says that the border moves with another axis, so that boxes only approach it.
	Slanted bool `json:"slanted,omitempty"`
	// Text and Position are those of the comparison in Go source.
	Text     string `json:"text,omitempty"`
	Position string `json:"position,omitempty"`
}

// At returns where the border crosses its axis.
func (b Border) At() float64 { return b.On.At[b.Axis] }

// Sample is a run at a point, or in a composed model a prediction.
type Sample struct {
	At      []float64 `json:"at"`
	Output  float64   `json:"output"`
	Next    []float64 `json:"next,omitempty"`
	Seconds float64   `json:"seconds,omitempty"`
	// Fault says why there is no output.
	Fault string `json:"fault,omitempty"`
}

// Axes returns the inputs and then the state.
func (m *Model) Axes() []Axis { return slices.Concat(m.Inputs, m.State) }

// Errors returns the weighted mean and the greatest of the pieces' errors.
func (m *Model) Errors() (mean, worst float64) {
	var weight float64
	for i := range m.Pieces {
		if p := &m.Pieces[i]; p.Status == Measured {
			mean, weight, worst = mean+p.Weight*p.Error, weight+p.Weight, max(worst, p.Error)
		}
	}
	if weight == 0 {
		return 0, worst
	}
	return mean / weight, worst
}

// Slowest returns the longest that a run is predicted to take, in seconds.
func (m *Model) Slowest() (seconds float64) {
	for i := range m.Pieces {
		if p := &m.Pieces[i]; p.Status == Measured {
			_, high := p.Seconds.Over(p.Box)
			seconds = max(seconds, high)
		}
	}
	return seconds
}
