package interp

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

const trials = 80

func mustLoad(t *testing.T, pattern string) (*load.Package, []*Subject) {
	t.Helper()
	prog, err := load.Packages(t.Context(), load.Config{Patterns: []string{pattern}, StandIns: StandIns, Scratch: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	pkg := prog.Packages[0]
	pkg.Funcs = slices.DeleteFunc(pkg.Funcs, func(fn *load.Func) bool { return !fn.Object.Exported() || fn.Object.Name() == "Format" })
	machine := New(prog, pkg, effect.Constants(pkg))
	var subjects []*Subject
	for _, fn := range pkg.Funcs {
		signature, _ := effect.Survey(prog, fn.Object, prog.SSA.FuncValue(fn.Object))
		subjects = append(subjects, &Subject{Machine: machine, Func: prog.SSA.FuncValue(fn.Object), Signature: &signature})
	}
	return pkg, subjects
}

var (
	oddInts   = []int64{-1, 127, 128, 255, -128, math.MinInt64, math.MaxInt64, math.MinInt32, 64, 0xD800, 0x10FFFF, 'é'}
	oddFloats = []float64{0, math.Copysign(0, -1), 1, -0.5, 255.5, 1e300, 5e-324, math.Inf(1), math.Inf(-1), math.NaN()}
	pieces    = []string{"a", "b", "A", "1", "-", ".", " ", "é", "\xff", "\xe2\x82", "€", "😀", "\xed\xa0\x80"}
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomValue(r *rand.Rand, shape *value.Shape) value.Value {
	var v value.Value
	count := shape.Len
	if shape.Limited {
		return value.Value{Bits: uint64(pick(r, 0, shape.Min, shape.Max, r.Int64N(min(shape.Max, 1e6)+1), shape.Min+r.Int64N(shape.Max-shape.Min+1)))}
	}
	switch shape.Kind {
	case value.Bool, value.Int, value.Uint:
		return value.Value{Bits: input.SortOf(shape).Wrap(pick(r, r.Uint64N(4), r.Uint64N(12), r.Uint64(), uint64(pick(r, oddInts...))))}
	case value.Float:
		return value.Value{Bits: input.SortOf(shape).Round(pick(r, pick(r, oddFloats...), r.NormFloat64()*50))}
	case value.String, value.Bytes:
		for range r.IntN(4) {
			v.Text += pick(r, pick(r, pieces[:4]...), pick(r, pieces...))
		}
		v.Nil = shape.Kind == value.Bytes && v.Text == "" && r.IntN(2) == 0
		return v
	case value.Opaque, value.Cut:
		return value.Zero(shape)
	case value.Slice, value.Map, value.Pointer:
		if !shape.NonNil && r.IntN(5) == 0 {
			return value.Zero(shape)
		}
		if count = len(shape.Parts) * r.IntN(4); shape.Kind == value.Pointer {
			count = 1
		}
	}
	for i := range count {
		v.Elems = append(v.Elems, randomValue(r, shape.At(i)))
	}
	return v
}

func randomArgs(r *rand.Rand, params []value.Shape) []value.Value {
	return input.Canonical(params, randomValue(r, &value.Shape{Kind: value.Struct, Len: len(params), Parts: params}).Elems)
}

func TestAgreesWithNative(t *testing.T) {
	pkg, subjects := mustLoad(t, "./testdata/samples")
	spec := runner.Spec{Dir: pkg.Dir, ImportPath: pkg.Path, Name: pkg.Name, Index: pkg.Sites}
	var mutants []border.Mutant
	for _, site := range pkg.Sites.Sites {
		mutants = append(mutants, slices.DeleteFunc(slices.Clone(site.Mutants), func(m border.Mutant) bool { return !m.Moves() && replacements[m.Operator] == nil })...)
		if site.Func == "Near" || site.Func == "Stairs" {
			mutants = slices.Concat(mutants, site.Wider(-1), site.Wider(1))
		}
	}
	for i, s := range subjects {
		// Some processors fuse the products in complex arithmetic.
		if pkg.Funcs[i].Name == "Complex" {
			s.Signature.Tolerance = 1e-6
		}
		spec.Funcs = append(spec.Funcs, runner.Func{Object: pkg.Funcs[i].Object, Signature: *s.Signature})
	}
	binary, err := runner.Build(t.Context(), t.TempDir(), spec)
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range subjects {
		t.Run(pkg.Funcs[i].Name, func(t *testing.T) {
			session, r, returned := binary.Session(i), rand.New(rand.NewPCG(1, uint64(i))), 0
			defer session.Close()
			target := fuzz.Target{Subject: s, Signature: s.Signature, Sites: pkg.Sites.Sites}
			for range trials {
				args := randomArgs(r, s.Signature.Params)
				if trace := s.Trace(args, border.Mutant{}, false); trace.Unsteady && s.Func.Name() == "Truncate" {
					continue
				} else if trace.Stop != reason.None {
					t.Fatalf("%+v: stopped: %s", args, trace.Stop.Text())
				}
				want, err := session.Judge(t.Context(), args, mutants, 0)
				if err != nil {
					t.Fatal(err)
				}
				compareVerdicts(t, s.Signature, want, target.Judge(args, mutants))
				if want.Outcome.End == value.Returned {
					returned++
				}
			}
			if returned == 0 {
				t.Error("no call returned")
			}
		})
	}
}

func compareVerdicts(t *testing.T, sig *value.Signature, want, got fuzz.Verdict) {
	t.Helper()
	if got.Outcome.End != want.Outcome.End || want.Outcome.End != value.Faulted && sig.Compare(&want.Outcome, &got.Outcome) != value.Same {
		t.Fatalf("%+v:\n%s", want.Args, cmp.Diff(want.Outcome, got.Outcome))
	}
	for _, caught := range want.Caught {
		if caught.How != value.ByHang && got.Catch(caught.Mutant) == nil {
			t.Fatalf("%+v: only the native run catches %+v", want.Args, caught.Mutant)
		}
	}
	for _, caught := range got.Caught {
		if want.Catch(caught.Mutant) == nil {
			t.Fatalf("%+v: only the interpreter catches %+v", want.Args, caught.Mutant)
		}
	}
}

// Every proof rests on this: an input that satisfies the decisions of an exact run
// takes the same path, and the terms of the outcome give its values.
func TestDecisionsForetellOtherRuns(t *testing.T) {
	pkg, subjects := mustLoad(t, "./testdata/samples")
	for i, s := range subjects {
		t.Run(pkg.Funcs[i].Name, func(t *testing.T) {
			space, r, foretold := input.NewSpace(s.Signature.Params), rand.New(rand.NewPCG(2, uint64(i))), 0
			mutants := []border.Mutant{{}}
			for _, site := range pkg.Sites.Sites {
				if site.Func == pkg.Funcs[i].Name && filepath.Base(site.File) == "borders.go" {
					mutants = slices.Concat(mutants, site.Shifts(), site.MutantsOf(border.Removal))
				}
			}
			var mutant border.Mutant
			run := func(args []value.Value) *Trace {
				return s.Machine.Run(Call{Func: s.Func, Signature: s.Signature, Args: args, Mutant: mutant, Space: space, Fuel: MaxFuel, Encoding: Encoding{Scope: AcrossRuns}})
			}
			for trial := range trials {
				args := randomArgs(r, s.Signature.Params)
				mutant = mutants[trial%len(mutants)]
				trace := run(args)
				if !satisfies(space.Model(args), trace) {
					t.Fatalf("%+v: a decision does not hold for its own input", args)
				}
				other, changed := slices.Clone(args), r.IntN(len(args))
				other[changed] = randomArgs(r, s.Signature.Params)[changed]
				if model := space.Model(other); trace.Inexact == reason.None && trace.Symbolic != nil && satisfies(model, trace) {
					checkForetold(t, space.Terms, trace, run(other), model)
					foretold++
				}
			}
			if foretold == 0 && s.Func.Name() != "Buffers" {
				t.Error("no two inputs shared an exact path")
			}
		})
	}
}

func allDecisions(trace *Trace) []Decision {
	if trace.Symbolic == nil {
		return trace.Decisions
	}
	return slices.Concat(trace.Decisions, trace.Symbolic.Pins)
}

func satisfies(model term.Model, trace *Trace) bool {
	return !slices.ContainsFunc(allDecisions(trace), func(d Decision) bool { return term.Eval(d.Cond, model) == 0 })
}

func checkForetold(t *testing.T, b *term.Builder, first, second *Trace, model term.Model) {
	t.Helper()
	if !slices.EqualFunc(allDecisions(first), allDecisions(second), func(a, b Decision) bool { return a.Cond == b.Cond && a.Edge == b.Edge && a.Kind == b.Kind }) {
		t.Fatalf("model %v satisfies the decisions, but takes another path", model)
	}
	if first.Outcome.End == value.Faulted || first.Symbolic.obstacle != reason.None {
		return
	}
	identical := func(x, y *term.Term) bool { return term.Eval(b.Identical(x, y), model) != 0 }
	if c := contrastTokens(b, first.Symbolic.tokens, withoutTerms(second.Symbolic.tokens), identical); !c.Differs.IsFalse() {
		t.Fatalf("model %v takes the path, but has another outcome: %+v", model, c)
	}
}

func withoutTerms(tokens []outcomeToken) (plain []outcomeToken) {
	for _, t := range tokens {
		t.sym, t.recipe = nil, withoutTerms(t.recipe)
		plain = append(plain, t)
	}
	return plain
}

func TestSaysWhatItCannotDo(t *testing.T) {
	type account struct {
		Stop           reason.Reason
		Unsteady       bool
		Inexact, Doubt bool
	}
	want := map[string]account{
		"Removes":         {Stop: reason.Folder, Unsteady: true},
		"Sleeps":          {Stop: reason.Clock, Unsteady: true},
		"Spawns":          {Stop: reason.Concurrency, Unsteady: true},
		"Counts":          {Stop: reason.SharedState, Unsteady: true, Doubt: true},
		"Overwrites":      {Stop: reason.SharedState, Unsteady: true, Doubt: true},
		"Environment":     {Stop: reason.Initialiser.Of("home").Because(reason.Environment), Unsteady: true},
		"Quits":           {Stop: reason.Exit, Unsteady: true},
		"String":          {Stop: reason.Folder, Unsteady: true},
		"Verbose":         {Stop: reason.Initialiser.Of("verbose").Because(reason.Environment), Unsteady: true},
		"Retries":         {},
		"LogsATrap":       {Stop: reason.Folder, Unsteady: true},
		"LogsToABuffer":   {Stop: reason.Clock, Unsteady: true},
		"LocalHour":       {Stop: reason.TimeZone, Unsteady: true},
		"UniversalHour":   {},
		"PrintsAnAddress": {Stop: reason.Address, Unsteady: true},
		"KeepsALock":      {Stop: reason.Deadlock, Unsteady: true, Doubt: true},
		"LocksTwice":      {Stop: reason.Deadlock, Unsteady: true},
		"FillsALazyCache": {Stop: reason.SharedState, Unsteady: true, Doubt: true},
		"Allocates":       {Stop: reason.TooMuchMemory},
		"Recurses":        {Stop: reason.Endless},
		"Spins":           {Stop: reason.Endless},
		"Configured":      {Doubt: true},
		"Measures":        {Inexact: true},
	}
	got := map[string]account{}
	_, subjects := mustLoad(t, "./testdata/stops")
	for _, s := range subjects {
		space := input.NewSpace(s.Signature.Params)
		trace := s.Machine.Run(Call{Func: s.Func, Signature: s.Signature, Args: space.Args(nil), Space: space, Fuel: MaxFuel})
		got[s.Func.Name()] = account{trace.Stop, trace.Unsteady, trace.Inexact != reason.None, trace.Doubt != reason.None}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
