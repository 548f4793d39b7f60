package modelreport

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
)

// Test is the result of model test.
type Test struct {
	Schema   int          `json:"schema"`
	Inputs   []model.Axis `json:"inputs"`
	Expect   string       `json:"expect,omitempty"`
	Failures []Failure    `json:"failures"`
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
	Stale []Stale `json:"stale,omitempty"`
	// Problems are predicted, and not confirmed.
	Problems   []Problem   `json:"problems,omitempty"`
	Usage      Usage       `json:"prediction"`
	Uses       []Use       `json:"uses"`
	Validation *Validation `json:"validation,omitempty"`
}

// Stale is a component, with those of its files that have changed since it was measured.
type Stale struct {
	Name  string   `json:"name"`
	Path  string   `json:"path"`
	Files []string `json:"files"`
}

func (s Stale) String() string {
	return fmt.Sprintf("The code of %s has changed since it was measured (%s), so %s may be out of date: fit it again.", s.Name, strings.Join(s.Files, ", "), s.Path)
}

// Failure is a sequence whose last call failed on the real components.
type Failure struct {
	Inputs Inputs `json:"inputs"`
	// Output is nil where Reason says why there is none.
	Output    *float64 `json:"output"`
	Predicted *float64 `json:"predicted"`
	Seconds   float64  `json:"seconds"`
	Reason    string   `json:"reason,omitempty"`
}

// Inputs is a sequence of calls from reset.
type Inputs [][]float64

// MarshalJSON writes bare numbers where there is one input.
func (s Inputs) MarshalJSON() ([]byte, error) {
	if len(s) > 0 && len(s[0]) == 1 {
		return json.Marshal(slices.Concat(s...))
	}
	return json.Marshal([][]float64(s))
}

// Usage is what the tables predict of a system in use.
type Usage struct {
	// Profile is false where inputs were taken to be uniform.
	Profile            bool    `json:"profile"`
	Calls              int     `json:"calls"`
	MeanOutput         float64 `json:"mean_output"`
	MeanSeconds        float64 `json:"mean_seconds"`
	FailureProbability float64 `json:"failure_probability"`
	// Unpredicted is the share of calls that leave a measured range.
	Unpredicted float64 `json:"unpredicted"`
}

// Use is what one use of a component meets within a system.
type Use struct {
	Name       string       `json:"name"`
	Inputs     []model.Axis `json:"inputs"`
	State      []model.Axis `json:"state,omitempty"`
	Calls      int          `json:"calls"`
	Subdomains []Hits       `json:"subdomains"`
	// Unreached holds states that arose when it was measured alone, and not here.
	Unreached []model.Box `json:"unreached_states,omitempty"`
}

// Hits is how often a subdomain is used.
type Hits struct {
	Box  model.Box `json:"box"`
	Hits int       `json:"hits"`
	// Rate is its share of the use's calls, and Alone its share when the component was measured.
	Rate  float64 `json:"rate"`
	Alone float64 `json:"rate_alone"`
	Error float64 `json:"error"`
	Hot   bool    `json:"hot,omitempty"`
}

// Validation compares the real system with the tables.
type Validation struct {
	// Compared counts the Runs in which both had an output. Distances are in percent.
	Runs             int          `json:"runs"`
	Compared         int          `json:"compared"`
	OutputDistance   float64      `json:"output_distance"`
	StateDistance    float64      `json:"state_distance"`
	SecondsDistance  float64      `json:"seconds_distance"`
	RealSeconds      float64      `json:"real_seconds"`
	PredictedSeconds float64      `json:"predicted_seconds"`
	State            []model.Axis `json:"state,omitempty"`
	Sequences        [][]Pair     `json:"sequences"`
}

// Pair is a real call and its prediction, which is nil once the tables have lost the state.
type Pair struct {
	Real      Call  `json:"real"`
	Predicted *Call `json:"predicted"`
}
