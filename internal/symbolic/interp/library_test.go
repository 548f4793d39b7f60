package interp

import (
	"cmp"
	"go/build"
	"go/types"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp/testdata/models"
)

const modelTrials = 300

func TestModelsAgreeWithTheLibrary(t *testing.T) {
	pkg, subjects := mustLoad(t, "./testdata/models")
	stageWorld(t)
	for i, s := range subjects {
		name, isCase := strings.CutPrefix(pkg.Funcs[i].Name, "Case.")
		if !isCase {
			continue
		}
		s.Signature.World = value.Anywhere
		r, compared := rand.New(rand.NewPCG(3, uint64(i))), 0
		for range modelTrials {
			args := randomArgs(r, s.Signature.Params)
			trace := s.Trace(args, border.Mutant{}, false)
			// A guess at the message of a run-time panic is not printed by any case.
			if cmp.Or(trace.Stop, trace.Inexact) != reason.None || trace.Guessed && trace.Doubt == reason.None {
				continue
			}
			compared++
			c := caseOf(args[0].Elems)
			if want := callCase(t, c, name); trace.Outcome.End != value.Returned || trace.Outcome.Results[0].Text != want {
				t.Errorf("%#v.%s() is\n%s\nbut is interpreted as\n%v", c, name, want, trace.Outcome)
				break
			}
		}
		if unproved := strings.HasPrefix(name, "Unproved"); unproved && compared > 0 || !unproved && compared < modelTrials/10 && !t.Failed() {
			t.Errorf("%s is exact for %d inputs of %d", name, compared, modelTrials)
		}
	}
	checkAllModelsRan(t, subjects[0].Machine)
}

// stageWorld gives the compiled cases the zone of a story's test, and hides what they print.
func stageWorld(t *testing.T) {
	t.Helper()
	sink, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	stdout, stderr, zone := os.Stdout, os.Stderr, time.Local
	os.Stdout, os.Stderr, time.Local = sink, sink, time.UTC
	log.SetOutput(sink)
	t.Cleanup(func() {
		os.Stdout, os.Stderr, time.Local = stdout, stderr, zone
		log.SetOutput(stderr)
		_ = sink.Close()
	})
}

func caseOf(v []value.Value) models.Case {
	return models.Case{A: int64(v[0].Bits), B: int64(v[1].Bits), X: math.Float64frombits(v[2].Bits), Y: math.Float64frombits(v[3].Bits), S: v[4].Text, T: v[5].Text}
}

func callCase(t *testing.T, c models.Case, name string) (said string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		models.T = t
		said = reflect.ValueOf(c).MethodByName(name).Call(nil)[0].String()
	})
	return said
}

// modelName matches the name of a standard function in the interpreter's source.
var modelName = regexp.MustCompile(`"([a-z][a-z0-9/]*)\.[A-Za-z][\w.]*"`)

func checkAllModelsRan(t *testing.T, m *Machine) {
	t.Helper()
	ran := map[string]bool{}
	for fn, compiled := range m.functions {
		if owner := load.Owner(fn); compiled.ready && owner != nil {
			ran[owner.Path()+"."+load.NameOf(fn)] = true
		}
	}
	loaded := map[string]bool{}
	for _, pkg := range m.prog.SSA.AllPackages() {
		path := pkg.Pkg.Path()
		loaded[path] = true
		for _, fn := range declaredIn(pkg) {
			name := load.NameOf(fn)
			// Package math calls its assembly only on the processors that have any.
			idle := strings.HasPrefix(name, "arch") && runtime.GOARCH != "amd64"
			if m.prog.IsStandard(pkg.Pkg) && m.model(fn, path, name) != nil && !ran[path+"."+name] && !idle {
				t.Errorf("no case in testdata/models runs the model of %s.%s", path, name)
			}
		}
	}
	files, _ := filepath.Glob("*.go") // The pattern is well formed.
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range modelName.FindAllStringSubmatch(string(source), -1) {
			if found, err := build.Import(match[1], "", build.FindOnly|build.IgnoreVendor); !loaded[match[1]] && err == nil && found.Goroot {
				t.Errorf("%s names %s, whose package no case in testdata/models uses", file, match[0])
			}
		}
	}
}

func declaredIn(pkg *ssa.Package) (funcs []*ssa.Function) {
	for _, member := range pkg.Members {
		if fn, ok := member.(*ssa.Function); ok {
			funcs = append(funcs, fn)
		} else if named, ok := member.Type().(*types.Named); ok && member.Object() == named.Obj() {
			for method := range named.Methods() {
				if fn := pkg.Prog.FuncValue(method); fn != nil {
					funcs = append(funcs, fn)
				}
			}
		}
	}
	return funcs
}
