package report

import (
	"bytes"
	"encoding/json"
	"maps"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Paths is the result of the paths command.
type Paths struct {
	Schema int `json:"schema"`
	Origin
	Strategy  string      `json:"strategy"`
	Functions []Explained `json:"functions"`
}

// NewPaths returns the paths of nothing.
func NewPaths(strategy string) *Paths {
	return &Paths{Schema: Schema, Strategy: strategy, Functions: []Explained{}}
}

// Explained is the result of paths for one function.
type Explained struct {
	Entry
	Parameters []string `json:"parameters"`
	// Sources marks the parameters whose values, in a Point, are Go source.
	Sources []bool          `json:"source_parameters"`
	Paths   []ExplainedPath `json:"paths"`
	// Rounds, unless 0, is the number beyond which paths through loops are left out.
	Rounds int `json:"rounds,omitempty"`
	// Caveat says why there could be other paths, outside the input bounds.
	Caveat reason.Message `json:"caveat,omitzero"`
	// Untaken are the sides of its conditions for which no input is known, where its paths quote the source.
	Untaken []Side `json:"untaken,omitempty"`
	// Points counts the strategy's points that a test can assert, and Comparisons says what those pin.
	Points      int      `json:"points"`
	Comparisons []Border `json:"comparisons"`
	// Constants are proved.
	Constants []Constant `json:"constants"`
	// Strategies is set by --compare.
	Strategies []StrategyScore `json:"strategies,omitempty"`
}

// NewExplained returns the result for a function of which no path is known.
func NewExplained(e Entry) Explained {
	return Explained{Entry: e, Parameters: []string{}, Sources: []bool{}, Paths: []ExplainedPath{}, Comparisons: []Border{}, Constants: []Constant{}}
}

// ExplainedPath is one path.
type ExplainedPath struct {
	Domain      string          `json:"domain"`
	Computation string          `json:"computation"`
	Example     literal.Witness `json:"example"`
	// Folded marks a path that stands for any number of rounds of a loop, and OnlyNaN one that needs a NaN.
	Folded  bool `json:"folded,omitempty"`
	OnlyNaN bool `json:"only_nan,omitempty"`
	// AsWritten marks one that quotes the source, and so may name its local variables.
	AsWritten bool `json:"as_written,omitempty"`
	// Brief is then the domain without what the paths before it take, and End where the function is left.
	Brief string `json:"brief_domain,omitempty"`
	End   string `json:"end,omitempty"`
	// Outcome is what the example gave natively. It is empty if no such run bore out the path.
	Outcome string `json:"outcome,omitempty"`
	// Ways are those that share the path, if several do, and Either the conditions that they differ in.
	Ways    []Way        `json:"ways,omitempty"`
	Either  []string     `json:"either,omitempty"`
	Borders []PathBorder `json:"borders"`
	// Inside are the points that are there for no border.
	Inside []Point `json:"inside"`
}

// Side is a condition as it reads when it goes one way.
type Side struct {
	Position string `json:"position"`
	Text     string `json:"text"`
}

// Way is one way through a function's conditions.
type Way struct {
	Domain  string          `json:"domain"`
	Example literal.Witness `json:"example"`
}

// PathBorder is a border of one path.
type PathBorder struct {
	Position string `json:"position"`
	Text     string `json:"text"`
	Closed   bool   `json:"closed"`
	// On and Off are, for an open border, those of its neighbour's closed one. Extra are
	// there since two paths agree at one of them.
	On    []Point `json:"on"`
	Off   []Point `json:"off"`
	Extra []Point `json:"extra"`
	ShiftError
	// Pinned is said of the comparison as a whole, on whichever path.
	Pinned bool     `json:"pinned"`
	Notes  []string `json:"notes"`
}

// ShiftError is the border shift error that some points leave.
type ShiftError struct {
	// Volume is nil where it is not defined. Unless Exact it is an upper bound.
	Volume *Size `json:"shift_error"`
	Exact  bool  `json:"shift_error_exact"`
	// Slide is how far the border could move without turning.
	Slide *Size  `json:"slide"`
	Words string `json:"shift_error_text,omitempty"`
}

// Point has each parameter's value: a number, a boolean, a string, or for any other type its Go source.
type Point map[string]json.RawMessage

// Constant is a comparison that no input reaches, or that every input decides one way.
type Constant struct {
	Position string `json:"position"`
	Text     string `json:"text"`
	// Always is nil where it is unreachable.
	Always *bool `json:"always"`
}

// StrategyScore is how one strategy does on a function.
type StrategyScore struct {
	Strategy string `json:"strategy"`
	Points   int    `json:"points"`
	// Pinned counts comparisons.
	Pinned int `json:"pinned"`
	// Infinite and Finite count the closed straight borders by their shift error, and Worst is the
	// largest that is finite.
	Infinite int     `json:"infinite"`
	Finite   int     `json:"finite"`
	Worst    float64 `json:"worst_finite"`
	Seconds  float64 `json:"seconds"`
}

// Equal reports whether two points have the same values.
func (p Point) Equal(other Point) bool {
	return maps.EqualFunc(p, other, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
}
