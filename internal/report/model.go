package report

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// Model is the result of model fit, show and compose.
type Model struct {
	Schema int `json:"schema"`
	// Path is the model's file, if it has one.
	Path string `json:"path,omitempty"`
	// Subdomains leaves out those that NeverArose, and OverTolerance counts those with too much error.
	Subdomains    int            `json:"subdomains"`
	NeverArose    int            `json:"never_arose"`
	OverTolerance int            `json:"over_tolerance"`
	Runs          int            `json:"runs"`
	Error         ModelError     `json:"error"`
	Problems      []ModelProblem `json:"problems"`
	// Fit is set by the command that measured the model.
	Fit   *ModelFit    `json:"fit,omitempty"`
	Model *model.Model `json:"model"`

	// Table asks for every subdomain in the text, and Wrote says that Path is new.
	Table bool `json:"-"`
	Wrote bool `json:"-"`
}

// ModelError sums up the subdomains' errors, in percent.
type ModelError struct {
	Mean float64 `json:"mean"`
	Max  float64 `json:"max"`
}

// ModelFit is what a fit found besides the model.
type ModelFit struct {
	// Resumed counts the runs that were taken from an earlier fit.
	Resumed int `json:"resumed"`
	// Capped says that the runs ran out first.
	Capped bool `json:"capped"`
	// Flaky counts the runs that failed, and then did not when repeated.
	Flaky int `json:"flaky"`
	// Growing names the state numbers that had not stopped at any limit.
	Growing []string    `json:"growing,omitempty"`
	Blind   *ModelWaste `json:"blind,omitempty"`
}

// ModelWaste is how much of a blind sample went on states that no sequence reached, in percent.
type ModelWaste struct {
	OfRange float64 `json:"unreached_of_range"`
	OfRuns  float64 `json:"unreached_of_runs"`
}

// ModelProblem is a region with no output, and a point in it.
type ModelProblem struct {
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
	r.Error = ModelError{model.Rounded(mean, 4), worst}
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
func Problems(m *model.Model) []ModelProblem {
	problems, axes := []ModelProblem{}, m.Axes()
	for _, p := range m.Pieces {
		if p.Witness == nil {
			continue
		}
		problem := ModelProblem{p.Status, describeRegion(axes, &p), model.DescribePoint(axes, p.Witness), p.Witness, p.Reason}
		if m.Source != nil {
			problem.Message = "the component " + p.Reason
		}
		problems = append(problems, problem)
	}
	return problems
}

// ModelCall is one call of a system, predicted or real.
type ModelCall struct {
	Inputs []float64 `json:"inputs"`
	// Output is nil where there is a Problem.
	Output  *float64 `json:"output"`
	Problem string   `json:"problem,omitempty"`
	// State is that after the call.
	State   []float64 `json:"state,omitempty"`
	Seconds float64   `json:"seconds"`
}

// NewModelCall describes a call, with a copy of its state.
func NewModelCall(inputs []float64, output float64, state []float64, seconds float64, problem error) ModelCall {
	if problem != nil {
		return ModelCall{Inputs: inputs, Problem: problem.Error()}
	}
	return ModelCall{Inputs: inputs, Output: &output, State: slices.Clone(state), Seconds: seconds}
}

// ModelEval is the result of model eval. Its text is written as each line is read.
type ModelEval struct {
	Schema int          `json:"schema"`
	Inputs []model.Axis `json:"inputs"`
	State  []model.Axis `json:"state,omitempty"`
	// Sequences each begin at reset.
	Sequences [][]ModelCall `json:"sequences"`
}

func (*ModelEval) write(*page) {}
