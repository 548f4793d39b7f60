package main

import (
	"context"
	"encoding/json"
	"errors"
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

	"github.com/fencepost-go/fencepost/bench/mutant"
	"github.com/fencepost-go/fencepost/bench/native"
)

// An audit is the cost and the outcome of running fencepost audit.
type audit struct {
	cost
	shifts map[move]audited
}

// A move names a shift in a way that does not depend on who spelled it.
type move struct{ position, to string }

// audited is what fencepost audit says of one shift.
type audited struct {
	result           string
	reached, offered bool
}

// An audition is audit's word on one package, beside the compiler's.
type audition struct {
	target
	audit
	mutants []trial
}

// A trial is one native mutant that compiles.
type trial struct {
	*mutant.Shift
	// Each says that some tests catch it: the package's own, those that gen writes,
	// and the rows that audit offers. The last two are tried only on survivors.
	byOwn, byGen, byOffer bool
}

// runAudit measures fencepost audit on the packages that have tests of their own.
func runAudit(ctx context.Context, w workspace, opts options, targets []target) error {
	targets = slices.DeleteFunc(targets, func(t target) bool {
		_, err := os.Stat(filepath.Join(w.upstream(), t.name))
		return err != nil
	})
	g, err := findGenerator(ctx, w, opts.binary)
	if err != nil {
		return err
	}
	var auditions []*audition
	for _, t := range targets {
		a := &audition{target: t}
		if err := a.hold(ctx, w, g); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		auditions = append(auditions, a)
	}
	if err := reportAuditions(os.Stdout, auditions); err != nil {
		return err
	}
	if opts.gremlins != "none" {
		if opts.gremlins != "" {
			if targets, err = w.targets(opts.gremlins); err != nil {
				return err
			}
		}
		races, err := raceAll(ctx, w, g, targets)
		if err != nil {
			return err
		}
		if err := reportRaces(os.Stdout, races); err != nil {
			return err
		}
	}
	fmt.Println(machine())
	return nil
}

func (a *audition) hold(ctx context.Context, w workspace, g generator) error {
	start := time.Now()
	module, err := w.withTests("given", w.upstream(), []target{a.target})
	if err != nil {
		return err
	}
	dir := filepath.Join(module, a.name)
	if err := a.judgeOwn(ctx, w, dir); err != nil {
		return err
	}
	progress(a.name, "judged its own tests", start)

	own, err := readTests(dir)
	if err != nil {
		return err
	}
	if a.audit, err = g.audit(ctx, module, a.name, "--write", "--func", a.match.String()); err != nil {
		return err
	}
	for name := range own {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	if err := errors.Join(err, a.judgeSurvivors(ctx, dir, func(t *trial) { t.byOffer = true })); err != nil {
		return fmt.Errorf("the offered rows: %w", err)
	}

	if _, err := w.freshCopy("given"); err != nil {
		return err
	}
	if _, err := g.generate(ctx, module, a.target); err != nil {
		return err
	}
	defer progress(a.name, "audited and judged", start)
	return a.judgeSurvivors(ctx, dir, func(t *trial) { t.byGen = true })
}

// judgeOwn lists the mutants, with the verdicts of the package's own tests. These
// are slow to get and owe nothing to fencepost, so they are kept with the corpus.
func (a *audition) judgeOwn(ctx context.Context, w workspace, dir string) error {
	funcs, err := mutant.Load(dir, a.match)
	if err != nil {
		return err
	}
	var shifts []*mutant.Shift
	for _, fn := range funcs {
		shifts = append(shifts, fn.Shifts...)
	}
	file, kept := filepath.Join(w.upstream(), a.name+".verdicts"), map[string]native.Verdict{}
	if text, err := os.ReadFile(file); err == nil {
		_ = json.Unmarshal(text, &kept) // What cannot be read is judged again.
	}
	fresh := slices.DeleteFunc(slices.Clone(shifts), func(s *mutant.Shift) bool {
		_, ok := kept[describe(a.name, s)]
		return ok
	})
	if len(fresh) > 0 {
		verdicts, err := native.Judge(ctx, dir, fresh, false)
		if err != nil {
			return err
		}
		for i, s := range fresh {
			kept[describe(a.name, s)] = verdicts[i]
		}
	}
	for _, s := range shifts {
		if verdict := kept[describe(a.name, s)]; verdict != native.Unbuilt {
			a.mutants = append(a.mutants, trial{Shift: s, byOwn: verdict != native.Survived})
		}
	}
	text, err := json.Marshal(kept)
	return errors.Join(err, os.WriteFile(file, text, 0o644))
}

// judgeSurvivors tries the tests that are now in dir on the mutants that the
// package's own tests miss.
func (a *audition) judgeSurvivors(ctx context.Context, dir string, caught func(*trial)) error {
	var survivors []*trial
	var shifts []*mutant.Shift
	for i := range a.mutants {
		if t := &a.mutants[i]; !t.byOwn {
			survivors, shifts = append(survivors, t), append(shifts, t.Shift)
		}
	}
	verdicts, err := native.Judge(ctx, dir, shifts, false)
	for i, verdict := range verdicts {
		if verdict.IsCatch() {
			caught(survivors[i])
		}
	}
	return err
}

func (g generator) audit(ctx context.Context, module, name string, flags ...string) (audit, error) {
	out, spent, err := timed(ctx, module, string(g), slices.Concat([]string{"audit", "--json", "--no-cache"}, flags, []string{"./" + name})...)
	if err != nil {
		return audit{}, err
	}
	var output struct {
		Functions []struct {
			Comparisons []struct {
				Position, Verdict string
				Shifts            []struct {
					To, Result string
					Witness    json.RawMessage
				}
			}
		}
	}
	if err := json.Unmarshal(out, &output); err != nil {
		return audit{}, fmt.Errorf("read the JSON of fencepost audit: %w", err)
	}
	a := audit{cost: spent, shifts: map[move]audited{}}
	for _, fn := range output.Functions {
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
