package module

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// ownTests times the yardstick. Tests that fail already are the module's affair, and no problem.
func (m *module) ownTests(ctx context.Context) error {
	args := []string{"test", "-count=1", "./..."}
	f, err := m.coldFolder(ctx, "test", m.copySource, "go", args...)
	if err != nil {
		return err
	}
	run, err := f.run(ctx, "go", args...)
	m.Test = tested{timing{run.Cost, errors.Is(err, errLimit)}, failures(run, err)}
	if run.Exit < 0 {
		return err
	}
	return nil
}

func (m *module) gen(ctx context.Context) error {
	f, a, failure := m.askCold(ctx, "gen", m.copySource, wholeModule("gen"))
	if f == nil {
		return failure
	}
	m.Gen = &generation{timing: a.timing}
	for _, fn := range a.Functions {
		m.Gen.add(generationOf(fn))
	}
	files, err := generatedFiles(f.dir)
	for _, content := range files {
		m.Gen.Lines += bytes.Count(content, []byte("\n"))
	}
	if m.Gen.Failing = failures(f.run(ctx, "go", "test", "-count=1", "./...")); err == nil {
		if broken := without(m.Gen.Failing, m.Test.Failing); len(broken) > 0 {
			err = fmt.Errorf("with the generated tests, these fail that did not: %s", strings.Join(broken, ", "))
		}
	}
	if slices.Contains(m.opts.measures, "edit") && !a.Unfinished {
		err = errors.Join(err, f.afterEdits(ctx, a.Functions))
	}
	return errors.Join(failure, err)
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
}

func generationOf(fn harness.Function) *generation {
	cause := cmp.Or(fn.Code, fn.GeneralReason(), fn.Status)
	g := &generation{
		Borders: fn.Borders, Rows: fn.Rows, Findings: fn.Findings,
		Causes: map[string]harness.Borders{cause: fn.Borders}, Packages: map[string]harness.Borders{fn.Package: fn.Borders},
	}
	if fn.Rows > 0 {
		if g.Tested = 1; fn.Borders.Pinned == 0 {
			g.Idle = 1
		}
	}
	return g
}

func (m *module) check(ctx context.Context) error {
	_, a, err := m.askCold(ctx, "check", m.copySource, wholeModule("check"))
	m.Check = &checked{timing: a.timing}
	for _, fn := range a.Functions {
		m.Check.Findings = append(m.Check.Findings, fn.Findings...)
	}
	return err
}

func (m *module) audit(ctx context.Context) error {
	f, a, err := m.askCold(ctx, "audit", m.copySource, wholeModule("audit"))
	m.Audit = &audited{Cold: a.timing, Shifts: counts{}, Mutants: counts{}}
	for _, fn := range a.Functions {
		for _, c := range fn.Comparisons {
			for _, s := range c.Shifts {
				m.Audit.Shifts[s.Result]++
			}
		}
		for _, mutant := range fn.Mutants {
			m.Audit.Mutants[mutant.Result]++
		}
	}
	if err == nil {
		a, err = f.ask(ctx, wholeModule("audit"))
		m.Audit.Unchanged = a.timing
	}
	return err
}
