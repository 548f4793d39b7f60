package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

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

// ModelTest is the result of model test.
type ModelTest struct {
	Schema   int            `json:"schema"`
	Inputs   []model.Axis   `json:"inputs"`
	Expect   string         `json:"expect,omitempty"`
	Failures []ModelFailure `json:"failures"`
	// RealRuns counts all calls of the real system, and ComponentRuns the runs that they took.
	RealRuns      int `json:"real_runs"`
	ComponentRuns int `json:"component_runs"`
	// Subdomains is 0 for a system with too many to compose. Points counts the calls that
	// were judged on the tables, in so many Sequences where those were used.
	Subdomains int `json:"subdomains"`
	Points     int `json:"points"`
	Sequences  int `json:"sequences,omitempty"`
	// Suspects counts the subdomains that the tables did not clear, and Unrun those that
	// were left when the runs ran out.
	Suspects         int `json:"suspects"`
	Unrun            int `json:"unrun"`
	FalsePredictions int `json:"false_predictions"`
	// Corrections counts the real runs that the tables were made to pass through, and Updated
	// names the files that now hold them.
	Corrections int      `json:"corrections"`
	Updated     []string `json:"updated,omitempty"`
	// Stale lists the components whose code is no longer what their tables were measured on.
	Stale []ModelStale `json:"stale,omitempty"`
	// Problems are predicted, and not confirmed.
	Problems   []ModelProblem   `json:"problems,omitempty"`
	Usage      ModelUsage       `json:"prediction"`
	Uses       []ModelUse       `json:"uses"`
	Validation *ModelValidation `json:"validation,omitempty"`
}

// ModelStale is a component, with those of its files that have changed since it was measured.
type ModelStale struct {
	Name  string   `json:"name"`
	Path  string   `json:"path"`
	Files []string `json:"files"`
}

func (s ModelStale) String() string {
	return fmt.Sprintf("The code of %s has changed since it was measured (%s), so %s may be out of date: fit it again.", s.Name, strings.Join(s.Files, ", "), s.Path)
}

// ModelFailure is a sequence whose last call failed on the real components.
type ModelFailure struct {
	Inputs ModelInputs `json:"inputs"`
	// Output is nil where Reason says why there is none.
	Output    *float64 `json:"output"`
	Predicted *float64 `json:"predicted"`
	Seconds   float64  `json:"seconds"`
	Reason    string   `json:"reason,omitempty"`
}

// ModelInputs is a sequence of calls from reset.
type ModelInputs [][]float64

// MarshalJSON writes bare numbers where there is one input.
func (s ModelInputs) MarshalJSON() ([]byte, error) {
	if len(s) > 0 && len(s[0]) == 1 {
		return json.Marshal(slices.Concat(s...))
	}
	return json.Marshal([][]float64(s))
}

// ModelUsage is what the tables predict of a system in use.
type ModelUsage struct {
	// Profile is false where inputs were taken to be uniform.
	Profile            bool    `json:"profile"`
	Calls              int     `json:"calls"`
	MeanOutput         float64 `json:"mean_output"`
	MeanSeconds        float64 `json:"mean_seconds"`
	FailureProbability float64 `json:"failure_probability"`
	// Unpredicted is the share of calls that leave a measured range.
	Unpredicted float64 `json:"unpredicted"`
}

// ModelUse is what one use of a component meets within a system.
type ModelUse struct {
	Name       string       `json:"name"`
	Inputs     []model.Axis `json:"inputs"`
	State      []model.Axis `json:"state,omitempty"`
	Calls      int          `json:"calls"`
	Subdomains []ModelHits  `json:"subdomains"`
	// Unreached holds states that arose when it was measured alone, and not here.
	Unreached []model.Box `json:"unreached_states,omitempty"`
}

// ModelHits is how often a subdomain is used.
type ModelHits struct {
	Box  model.Box `json:"box"`
	Hits int       `json:"hits"`
	// Rate is its share of the use's calls, and Alone its share when the component was measured.
	Rate  float64 `json:"rate"`
	Alone float64 `json:"rate_alone"`
	Error float64 `json:"error"`
	Hot   bool    `json:"hot,omitempty"`
}

// ModelValidation compares the real system with the tables.
type ModelValidation struct {
	// Compared counts the Runs in which both had an output. Distances are in percent.
	Runs             int           `json:"runs"`
	Compared         int           `json:"compared"`
	OutputDistance   float64       `json:"output_distance"`
	StateDistance    float64       `json:"state_distance"`
	SecondsDistance  float64       `json:"seconds_distance"`
	RealSeconds      float64       `json:"real_seconds"`
	PredictedSeconds float64       `json:"predicted_seconds"`
	State            []model.Axis  `json:"state,omitempty"`
	Sequences        [][]ModelPair `json:"sequences"`
}

// ModelPair is a real call and its prediction, which is nil once the tables have lost the state.
type ModelPair struct {
	Real      ModelCall  `json:"real"`
	Predicted *ModelCall `json:"predicted"`
}
