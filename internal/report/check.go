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

func (c *Check) write(p *page) {
	statuses := map[Status]int{}
	for _, f := range c.Functions {
		statuses[f.Status]++
	}
	p.groups(c.Entries())
	// A fault in a helper is shown once, though each caller may reach it.
	shown := map[[2]string]bool{}
	for _, f := range c.Functions {
		p.findings(f.Name, slices.DeleteFunc(slices.Clone(f.Findings), func(finding Finding) bool {
			key := [2]string{finding.Position, finding.Kind}
			known := shown[key]
			shown[key] = true
			return known
		}))
	}
	p.paragraph()
	verdict := good.Render("No finding")
	if len(shown) > 0 {
		verdict = bad.Render(Count(len(shown), "finding"))
	}
	p.line("%s in %s: %d explored in full, %d in part, %d not at all.", verdict, Count(len(c.Functions), "function"),
		statuses[Complete], statuses[Partial], statuses[Skipped]+statuses[Error])
	if c.Accepted > 0 {
		p.line("Left out %s that the configuration accepts.", Count(c.Accepted, "finding"))
	}
}
