package report

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// Unfinished says that --budget or a signal cut a run short.
type Unfinished struct {
	reason.Reason
	// Packages were not done, or only in part. There are none if the run ended before it had listed them.
	Packages []string `json:"packages"`
}

// IsUnfinished reports whether the run was cut short before the function was done.
func (e Entry) IsUnfinished() bool { return e.Reason.Is(reason.OutOfBudget, reason.Interrupted) }

// Unstarted is a function of a package that the run did not get to.
type Unstarted struct {
	Entry
	// Borders are its own, with every shift unknown.
	Borders []Border
	// Kind is set by diff, for what is not a function.
	Kind Kind
}

// CutShort marks a result as that of a run which did not finish some packages. It adds those
// of their functions that the command would have reported on.
func CutShort(result Analysis, why reason.Reason, packages []string, functions []Unstarted) {
	for _, f := range functions {
		f.Stop(Partial, why)
		result.addUnstarted(f)
	}
	result.Made().absorbUnfinished(&Unfinished{why, packages})
	result.sort()
}

// absorbUnfinished joins what two parts of a run left. An interrupt outranks a budget, as its exit code does.
func (o *Origin) absorbUnfinished(other *Unfinished) {
	if other == nil {
		return
	}
	joined := Unfinished{other.Reason, append([]string{}, other.Packages...)}
	if own := o.Unfinished; own != nil {
		if joined.Packages = append(joined.Packages, own.Packages...); own.Is(reason.Interrupted) {
			joined.Reason = own.Reason
		}
	}
	slices.Sort(joined.Packages)
	joined.Packages = slices.Compact(joined.Packages)
	o.Unfinished = &joined
}

// IsGate reports whether exit code 0 would say of a result that the code has passed.
func IsGate(result Analysis) bool {
	switch r := result.(type) {
	case *Gen:
		return r.Style.Check
	case *Audit:
		return r.Min > 0
	case *Paths:
		return false
	}
	return true
}

func (g *Gen) addUnstarted(f Unstarted) {
	if len(f.Borders) > 0 {
		generated := Generated{Entry: f.Entry, Findings: []Finding{}, Changes: []Change{}}
		generated.SetBorders(f.Borders)
		g.Functions = append(g.Functions, generated)
	}
}

func (c *Check) addUnstarted(f Unstarted) {
	c.Functions = append(c.Functions, Checked{Entry: f.Entry, Findings: []Finding{}})
}

func (r *Paths) addUnstarted(f Unstarted) {
	r.Functions = append(r.Functions, NewExplained(f.Entry))
}

func (a *Audit) addUnstarted(f Unstarted) {
	audited := Audited{Entry: f.Entry, Unentered: []Path{}}
	for _, b := range f.Borders {
		b.Verdict, b.Shifts = Undecided, slices.Clone(b.Shifts)
		for i := range b.Shifts {
			b.Shifts[i].Reason = f.Reason
		}
		audited.Comparisons = append(audited.Comparisons, b)
	}
	if len(f.Borders) > 0 {
		a.Add(audited)
	}
}

func (d *Diff) addUnstarted(f Unstarted) {
	d.Functions = append(d.Functions, Compared{Entry: f.Entry, Kind: f.Kind, Verdict: Unproved, Differences: []Difference{}})
}
