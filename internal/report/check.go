package report

import "slices"

// Check is the result of the check command.
type Check struct {
	Schema int `json:"schema"`
	Origin
	Functions []Checked `json:"functions"`
	// Accepted counts the findings that the configuration accepts.
	Accepted int `json:"accepted"`
}

// NewCheck returns a check of nothing.
func NewCheck() *Check { return &Check{Schema: Schema, Functions: []Checked{}} }

// Checked is the result of check for one function.
type Checked struct {
	Entry
	Findings []Finding `json:"findings"`
	// Dropped counts the findings that the compiled code did not confirm.
	Dropped int `json:"dropped"`
}

// Found reports whether there is any finding.
func (c *Check) Found() bool {
	return slices.ContainsFunc(c.Functions, func(f Checked) bool { return len(f.Findings) > 0 })
}
