package corpus

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/bench/judge"
	"github.com/fencepost-go/fencepost/bench/mutant"
)

// Audit sets audit's results beside the compiler's, and its speed beside that of gremlins.
var Audit = harness.Benchmark{
	Name: "audit", Summary: "Check audit's results on a corpus, and time it beside gremlins",
	Setup: func(flags *flag.FlagSet) harness.Func {
		gremlins := flags.String("gremlins", "", "run gremlins on only these comma-separated `names`, or on \"none\"")
		return onCorpus(flags, func(ctx context.Context, w workspace, targets []target) error {
			return runAudit(ctx, w, *gremlins, targets)
		})
	},
}

// An audit is the cost and the outcome of running fencepost audit.
type audit struct {
	harness.Cost
	shifts map[move]audited
}

// A move names a shift in a way that does not depend on who spelled it.
type move struct{ position, to string }

// audited is what fencepost audit says of one shift.
type audited struct {
	result           string
	reached, offered bool
}

// A checkedAudit is audit's word on one package, beside the compiler's.
type checkedAudit struct {
	target
	audit
	mutants []judged
}

// A judged mutant is one that compiles.
type judged struct {
	*mutant.Shift
	// Each says that some tests catch it: the package's own, those that gen writes,
	// and the rows that audit offers. The last two are tried only on survivors.
	byOwn, byGen, byOffer bool
}

// runAudit measures fencepost audit on the packages that have tests of their own.
func runAudit(ctx context.Context, w workspace, gremlins string, targets []target) (err error) {
	targets = slices.DeleteFunc(targets, func(t target) bool {
		_, err := os.Stat(filepath.Join(w.upstream(), t.name))
		return err != nil
	})
	var audits []*checkedAudit
	for _, t := range targets {
		a := &checkedAudit{target: t}
		if err := a.measure(ctx, w); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		audits = append(audits, a)
	}
	if err := reportAudits(os.Stdout, audits); err != nil {
		return err
	}
	if gremlins != "none" {
		if gremlins != "" {
			if targets, err = w.targets(gremlins); err != nil {
				return err
			}
		}
		races, err := raceAll(ctx, w, targets)
		if err != nil {
			return err
		}
		if err := reportRaces(os.Stdout, races); err != nil {
			return err
		}
	}
	fmt.Println(harness.Machine())
	return nil
}

func (a *checkedAudit) measure(ctx context.Context, w workspace) error {
	start := time.Now()
	module, err := w.withTests("given", w.upstream(), []target{a.target})
	if err != nil {
		return err
	}
	dir := filepath.Join(module, a.name)
	if err := a.judgeOwn(ctx, w, dir); err != nil {
		return err
	}
	harness.Progress(a.name, "judged its own tests", start)

	own, err := readTests(dir)
	if err != nil {
		return err
	}
	if a.audit, err = w.audit(ctx, module, a.name, "--write", "--func", a.match.String()); err != nil {
		return err
	}
	for name := range own {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	if err := errors.Join(err, a.judgeSurvivors(ctx, dir, func(t *judged) { t.byOffer = true })); err != nil {
		return fmt.Errorf("the offered rows: %w", err)
	}

	if _, err := w.freshCopy("given"); err != nil {
		return err
	}
	if _, err := w.generate(ctx, module, a.target); err != nil {
		return err
	}
	defer harness.Progress(a.name, "audited and judged", start)
	return a.judgeSurvivors(ctx, dir, func(t *judged) { t.byGen = true })
}

// judgeOwn lists the mutants, with the verdicts of the package's own tests. These
// are slow to get and owe nothing to fencepost, so they are kept with the corpus.
func (a *checkedAudit) judgeOwn(ctx context.Context, w workspace, dir string) error {
	funcs, err := mutant.Load(dir, a.match)
	if err != nil {
		return err
	}
	var shifts []*mutant.Shift
	for _, fn := range funcs {
		shifts = append(shifts, fn.Shifts...)
	}
	file, kept := filepath.Join(w.upstream(), a.name+".verdicts"), map[string]judge.Verdict{}
	if text, err := os.ReadFile(file); err == nil {
		_ = json.Unmarshal(text, &kept) // What cannot be read is judged again.
	}
	fresh := slices.DeleteFunc(slices.Clone(shifts), func(s *mutant.Shift) bool {
		_, ok := kept[describe(a.name, s)]
		return ok
	})
	if len(fresh) > 0 {
		verdicts, err := judge.Run(ctx, dir, fresh, false)
		if err != nil {
			return err
		}
		for i, s := range fresh {
			kept[describe(a.name, s)] = verdicts[i]
		}
	}
	for _, s := range shifts {
		if verdict := kept[describe(a.name, s)]; verdict != judge.Unbuilt {
			a.mutants = append(a.mutants, judged{Shift: s, byOwn: verdict != judge.Survived})
		}
	}
	text, err := json.Marshal(kept)
	return errors.Join(err, os.WriteFile(file, text, 0o644))
}

// judgeSurvivors tries the tests that are now in dir on the mutants that the
// package's own tests miss.
func (a *checkedAudit) judgeSurvivors(ctx context.Context, dir string, caught func(*judged)) error {
	var survivors []*judged
	var shifts []*mutant.Shift
	for i := range a.mutants {
		if t := &a.mutants[i]; !t.byOwn {
			survivors, shifts = append(survivors, t), append(shifts, t.Shift)
		}
	}
	verdicts, err := judge.Run(ctx, dir, shifts, false)
	for i, verdict := range verdicts {
		if verdict.IsCatch() {
			caught(survivors[i])
		}
	}
	return err
}

func (w workspace) audit(ctx context.Context, module, name string, flags ...string) (audit, error) {
	report, cost, err := w.Report(ctx, module, "audit", append(flags, "./"+name)...)
	if err != nil {
		return audit{}, err
	}
	a := audit{Cost: cost, shifts: map[move]audited{}}
	for _, fn := range report.Functions {
		for _, c := range fn.Comparisons {
			for _, s := range c.Shifts {
				a.shifts[move{filepath.Base(c.Position), canonical(s.To)}] = audited{s.Result, c.Verdict != "unreached", s.Witness != nil}
			}
		}
	}
	return a, nil
}

// on returns audit's word on a mutant. Its result is empty if it has no such shift.
func (a audit) on(s *mutant.Shift) audited {
	return a.shifts[move{filepath.Base(s.Start.String()), canonical(s.To)}]
}

// canonical spells a comparison without spaces, and with sums of literals done.
func canonical(text string) string {
	expr, _ := parser.ParseExpr(text)
	comparison, ok := expr.(*ast.BinaryExpr)
	if !ok {
		return text
	}
	operand := func(e ast.Expr) string {
		text := types.ExprString(ast.Unparen(e))
		if constant, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text); err == nil && constant.Value != nil {
			return constant.Value.ExactString()
		}
		return strings.ReplaceAll(text, " ", "")
	}
	return operand(comparison.X) + comparison.Op.String() + operand(comparison.Y)
}
