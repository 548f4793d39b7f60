package corpus

import (
	"cmp"
	"fmt"
	"io"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// An agreement is one line of the table of audit's results.
type agreement struct {
	harness.Cost
	mutants, agreed, gaps, equivalent, closable, offered int
}

// add counts a package's mutants, and returns a line on each shortfall.
func (g *agreement) add(a *checkedAudit) (notes []string) {
	g.Add(a.Cost)
	for _, t := range a.mutants {
		said := a.on(t.Shift)
		note := func(what string) { notes = append(notes, what+": "+describe(a.name, t.Shift)) }
		g.mutants++
		switch result := cmp.Or(said.result, "nothing"); {
		case t.byOwn && result == "caught", !t.byOwn && (result == "missed" || result == "equivalent"):
			g.agreed++
		case t.byOwn:
			note("caught, but audit says " + result)
		default:
			note("survived, but audit says " + result)
		}
		if t.byOwn {
			continue
		}
		g.gaps++
		closable := t.byGen || t.byOffer
		if closable {
			g.closable++
		}
		switch {
		case said.result == "equivalent" && closable:
			note("closable, but audit says equivalent")
		case said.result == "equivalent":
			g.equivalent++
		case said.offered && t.byOffer:
			g.offered++
		case said.offered:
			note("the offer does not catch it")
		case closable:
			note("closable, but no offer")
		}
	}
	return notes
}

func (g *agreement) write(w io.Writer, name string) {
	fmt.Fprintf(w, "%s\t%d\t%d\t%s\t%d\t%d\t%d\t%d\t%s\t%.1f\t%.1f\t\n", name, g.mutants, g.agreed, harness.Percent(g.agreed, g.mutants),
		g.gaps, g.equivalent, g.closable, g.offered, harness.Percent(g.offered, g.closable), g.Wall, g.CPU)
}

func reportAudits(w io.Writer, audits []*checkedAudit) error {
	table := harness.Table(w, "package\tmutants\tagreed\tshare\tsurvived\tequivalent\tclosable\toffered\tshare\twall s\tCPU s\t")
	var total agreement
	var notes []string
	for _, a := range audits {
		var one agreement
		one.add(a)
		one.write(table, a.name)
		notes = append(notes, total.add(a)...)
	}
	total.write(table, "total")
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintln(w, "\nA survivor is closable if the tests from gen or the rows from audit --write catch it.")
	fmt.Fprintln(w, "It is offered if audit gives it a witness and those rows catch it. Times are of audit --write.")
	for _, note := range notes {
		fmt.Fprintln(w, note)
	}
	return nil
}

func (e *workload) add(other workload) {
	e.Add(other.Cost)
	e.all, e.reached = e.all+other.all, e.reached+other.reached
}

func (e *workload) String() string {
	return fmt.Sprintf("%d\t%d\t%.1f\t%.1f", e.all, e.reached, e.Wall, e.CPU)
}

func (r *race) write(w io.Writer) {
	a, g := &r.audit, &r.gremlins
	times := func(theirs, ours float64, mutants, shifts int) float64 {
		return theirs / float64(mutants) / (ours / float64(shifts))
	}
	fmt.Fprintf(w, "%s\t%v\t%d\t%d\t%v\t%.1f\t%.1f\t%.1f\t\n", r.name, g, r.timedOut, r.doubted, a,
		times(g.Wall, a.Wall, g.all, a.all), times(g.Wall, a.Wall, g.reached, a.reached), times(g.CPU, a.CPU, g.reached, a.reached))
}

func reportRaces(w io.Writer, races []race) error {
	fmt.Fprintln(w, "\nGremlins, then audit --quick, on whole packages:")
	table := harness.Table(w, "package\tmutants\tcovered\twall s\tCPU s\ttimed out\tdoubted\tshifts\treached\twall s\tCPU s\tx all\tx reached\tx CPU\t")
	total := race{name: "total"}
	for _, r := range races {
		r.write(table)
		total.audit.add(r.audit)
		total.gremlins.add(r.gremlins)
		total.timedOut, total.doubted = total.timedOut+r.timedOut, total.doubted+r.doubted
	}
	total.write(table)
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintln(w, "\nEach x is gremlins' time a mutant over audit's time a shift: by the clock for all of them,")
	fmt.Fprintln(w, "by the clock for those that a test reaches, and in CPU time for those that a test reaches.")
	fmt.Fprintln(w, "A time-out is doubted if audit caught no shift on that line.")
	return nil
}
