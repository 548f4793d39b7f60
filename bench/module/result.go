package module

import "github.com/fencepost-go/fencepost/bench/harness"

type summary struct {
	Machine string    `json:"machine"`
	GoCache goCache   `json:"go_cache"`
	Modules []*result `json:"modules"`
	Total   *result   `json:"total"`
}

// A result is the figures of one module, or of several. Those not asked for are nil.
type result struct {
	Name string      `json:"name"`
	Test tested      `json:"go_test"`
	Gen  *generation `json:"gen,omitempty"`
	// Edit is the one of the Edits whose ratio is the median.
	Edit    *edited   `json:"edit,omitempty"`
	Edits   []*edited `json:"edits,omitempty"`
	Check   *checked  `json:"check,omitempty"`
	Audit   *audited  `json:"audit,omitempty"`
	Commits []*commit `json:"commits,omitempty"`
	// Verdicts and Reverts sum up the commits.
	Verdicts counts   `json:"verdicts,omitempty"`
	Reverts  counts   `json:"reverts,omitempty"`
	Problems []string `json:"problems,omitempty"`
}

type timing struct {
	harness.Cost
	// Unfinished says that it was interrupted at the limit.
	Unfinished bool `json:"unfinished,omitempty"`
}

type tested struct {
	timing
	Failing []string `json:"failing,omitempty"`
}

type generation struct {
	timing
	// Unchanged is a later run, if edits are measured.
	Unchanged timing          `json:"unchanged,omitzero"`
	Borders   harness.Borders `json:"borders"`
	// Causes divides the borders by why their function is not complete, and Packages by import path.
	Causes   map[string]harness.Borders `json:"causes"`
	Packages map[string]harness.Borders `json:"packages"`
	Rows     int                        `json:"rows"`
	Lines    int                        `json:"lines"`
	// Tested counts the functions with a test, and Idle those whose test pins no border.
	Tested   int               `json:"tested"`
	Idle     int               `json:"idle"`
	Findings []harness.Finding `json:"findings,omitempty"`
	// Failing is what fails once the generated tests stand beside the module's own.
	Failing []string `json:"failing,omitempty"`
}

type edited struct {
	Function string `json:"function,omitempty"`
	Test     timing `json:"go_test"`
	Gen      timing `json:"gen"`
}

type checked struct {
	timing
	Findings []harness.Finding `json:"findings,omitempty"`
}

type audited struct {
	Cold      timing `json:"cold"`
	Unchanged timing `json:"unchanged"`
	// These count by result. Mutants are the edits other than shifts.
	Shifts  counts `json:"shifts"`
	Mutants counts `json:"mutants"`
}

type counts map[string]int

func (c *counts) add(other counts) {
	if *c == nil {
		*c = counts{}
	}
	for key, n := range other {
		(*c)[key] += n
	}
}

func (c counts) total() (sum int) {
	for _, n := range c {
		sum += n
	}
	return sum
}

func (t *timing) add(other timing) {
	t.Add(other.Cost)
	t.Unfinished = t.Unfinished || other.Unfinished
}

func addBorders(to, from map[string]harness.Borders) map[string]harness.Borders {
	if to == nil {
		to = map[string]harness.Borders{}
	}
	for key, borders := range from {
		to[key] = to[key].Plus(borders)
	}
	return to
}

func (g *generation) add(h *generation) {
	g.timing.add(h.timing)
	g.Unchanged.add(h.Unchanged)
	g.Borders, g.Causes, g.Packages = g.Borders.Plus(h.Borders), addBorders(g.Causes, h.Causes), addBorders(g.Packages, h.Packages)
	g.Rows, g.Lines, g.Tested, g.Idle = g.Rows+h.Rows, g.Lines+h.Lines, g.Tested+h.Tested, g.Idle+h.Idle
	g.Findings, g.Failing = append(g.Findings, h.Findings...), append(g.Failing, h.Failing...)
}

// made returns a part of a total, which starts at zero.
func made[T any](part **T) *T {
	if *part == nil {
		*part = new(T)
	}
	return *part
}

// add adds a module to a total. The commits themselves stay with their module.
func (r *result) add(m *result) {
	r.Test.add(m.Test.timing)
	r.Test.Failing, r.Problems = append(r.Test.Failing, m.Test.Failing...), append(r.Problems, m.Problems...)
	r.Verdicts.add(m.Verdicts)
	r.Reverts.add(m.Reverts)
	if m.Gen != nil {
		made(&r.Gen).add(m.Gen)
	}
	if m.Edit != nil {
		made(&r.Edit).Test.add(m.Edit.Test)
		r.Edit.Gen.add(m.Edit.Gen)
	}
	if m.Check != nil {
		made(&r.Check).add(m.Check.timing)
		r.Check.Findings = append(r.Check.Findings, m.Check.Findings...)
	}
	if m.Audit != nil {
		made(&r.Audit).Cold.add(m.Audit.Cold)
		r.Audit.Unchanged.add(m.Audit.Unchanged)
		r.Audit.Shifts.add(m.Audit.Shifts)
		r.Audit.Mutants.add(m.Audit.Mutants)
	}
}
