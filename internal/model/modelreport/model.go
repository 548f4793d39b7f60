// Package modelreport holds what the model commands find, as plain data. Its JSON is a
// promise to users' scripts: fields are added, and never renamed or removed.
package modelreport

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
)

// Schema is the version of the JSON.
const Schema = 1

// Result is a *Model, an *Eval or a *Test.
type Result interface{ isResult() }

func (*Model) isResult() {}
func (*Eval) isResult()  {}
func (*Test) isResult()  {}

// Model is the result of model fit, show and compose.
type Model struct {
	Schema int `json:"schema"`
	// Path is the model's file, if it has one.
	Path string `json:"path,omitempty"`
	// Subdomains leaves out those that NeverArose, and OverTolerance counts those with too much error.
	Subdomains    int       `json:"subdomains"`
	NeverArose    int       `json:"never_arose"`
	OverTolerance int       `json:"over_tolerance"`
	Runs          int       `json:"runs"`
	Error         Error     `json:"error"`
	Problems      []Problem `json:"problems"`
	// Fit is set by the command that measured the model.
	Fit   *Fit         `json:"fit,omitempty"`
	Model *model.Model `json:"model"`

	// Table asks for every subdomain in the text, and Wrote says that Path is new.
	Table bool `json:"-"`
	Wrote bool `json:"-"`
}

// Error sums up the subdomains' errors, in percent.
type Error struct {
	Mean float64 `json:"mean"`
	Max  float64 `json:"max"`
}

// Fit is what a fit found besides the model.
type Fit struct {
	// Resumed counts the runs that were taken from an earlier fit.
	Resumed int `json:"resumed"`
	// Capped says that the runs ran out first.
	Capped bool `json:"capped"`
	// Flaky counts the runs that failed, and then did not when repeated.
	Flaky int `json:"flaky"`
	// Growing names the state numbers that had not stopped at any limit.
	Growing []string `json:"growing,omitempty"`
	Blind   *Waste   `json:"blind,omitempty"`
}

// Waste is how much of a blind sample went on states that no sequence reached, in percent.
type Waste struct {
	OfRange float64 `json:"unreached_of_range"`
	OfRuns  float64 `json:"unreached_of_runs"`
}

// Problem is a region with no output, and a point in it.
type Problem struct {
	Status  model.Status `json:"status"`
	Region  string       `json:"region"`
	Input   string       `json:"input"`
	At      []float64    `json:"at"`
	Message string       `json:"message"`
}

// NewModel describes a model.
func NewModel(m *model.Model, path string) *Model {
	r := &Model{Schema: Schema, Path: path, Subdomains: CountPossible(m), Runs: m.Runs, Problems: Problems(m), Model: m}
	r.NeverArose = len(m.Pieces) - r.Subdomains
	mean, worst := m.Errors()
	r.Error = Error{model.Rounded(mean, 4), worst}
	for _, p := range m.Pieces {
		if max(p.Error, p.StateError) > m.Tolerance {
			r.OverTolerance++
		}
	}
	return r
}

// CountPossible counts the subdomains but for those that never arose.
func CountPossible(m *model.Model) (count int) {
	for i := range m.Pieces {
		if m.Pieces[i].Status != model.NeverArose {
			count++
		}
	}
	return count
}

// Problems lists the regions of a model where something goes wrong.
func Problems(m *model.Model) []Problem {
	problems, axes := []Problem{}, m.Axes()
	for _, p := range m.Pieces {
		if p.Witness == nil {
			continue
		}
		problem := Problem{p.Status, DescribeRegion(axes, &p), model.DescribePoint(axes, p.Witness), p.Witness, p.Reason}
		if m.Source != nil {
			problem.Message = "the component " + p.Reason
		}
		problems = append(problems, problem)
	}
	return problems
}

// Call is one call of a system, predicted or real.
type Call struct {
	Inputs []float64 `json:"inputs"`
	// Output is nil where there is a Problem.
	Output  *float64 `json:"output"`
	Problem string   `json:"problem,omitempty"`
	// State is that after the call.
	State   []float64 `json:"state,omitempty"`
	Seconds float64   `json:"seconds"`
}

// NewCall describes a call, with a copy of its state.
func NewCall(inputs []float64, output float64, state []float64, seconds float64, problem error) Call {
	if problem != nil {
		return Call{Inputs: inputs, Problem: problem.Error()}
	}
	return Call{Inputs: inputs, Output: &output, State: slices.Clone(state), Seconds: seconds}
}

// Eval is the result of model eval. Its text is written as each line is read.
type Eval struct {
	Schema int          `json:"schema"`
	Inputs []model.Axis `json:"inputs"`
	State  []model.Axis `json:"state,omitempty"`
	// Sequences each begin at reset.
	Sequences [][]Call `json:"sequences"`
}

// DescribeRegion writes the conditions that hold on a piece.
func DescribeRegion(axes []model.Axis, piece *model.Piece) string {
	parts := []string{model.DescribeBox(axes, piece.Box)}
	for _, cut := range piece.Cuts {
		if cut.Below {
			parts = append(parts, cut.Describe(axes)+" < 0")
		} else {
			parts = append(parts, cut.Describe(axes)+" >= 0")
		}
	}
	return strings.Join(parts, ", ")
}
