// Package models measures fencepost model on the components of examples/components, as real
// executables.
//
// Errors are judged by formulas that the fit never sees, on points that it never ran.
package models

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/fit"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/model/modeltest"
	"github.com/fencepost-go/fencepost/internal/model/system"
	"github.com/fencepost-go/fencepost/internal/model/trial"
)

// Benchmark is the subcommand.
var Benchmark = harness.Benchmark{Name: "models", Summary: "Measure the errors and the speed of models of components", InProcess: true, Setup: harness.NoFlags(run)}

// bench is a copy of the example, with its executable and the models made so far.
type bench struct {
	ctx      context.Context
	dir      string
	commands map[string]*component.Command
}

func run(ctx context.Context, env *harness.Env) error {
	dir, err := env.Copy("components", filepath.Join(env.Project, "examples", "components"))
	if err == nil {
		_, err = harness.Output(ctx, dir, "go", "build", "-o", "part.exe", ".")
	}
	if err != nil {
		return err
	}
	b := &bench{ctx, dir, map[string]*component.Command{}}
	for _, measure := range []func() error{b.shape, b.twice, b.editor, b.desk, b.loop, b.lookUp, b.growth} {
		if err := measure(); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

// fit measures one part, and saves its model under its name.
func (b *bench) fit(name string, opts fit.Options) (*fit.Result, error) {
	scratch, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	command := &component.Command{Args: []string{"./part.exe", name, "{x}"}, Dir: b.dir, Inputs: opts.Inputs, Scratch: scratch}
	if opts.Stateful = name == "editor" || name == "front"; opts.Stateful {
		command.Args = append(command.Args, component.StatePlace)
	}
	result, err := modeltest.Fit(b.ctx, command, opts)
	if err != nil {
		return nil, err
	}
	b.commands[name] = command
	return result, result.Model.Save(filepath.Join(b.dir, name+".json"))
}

// system fits some parts with the defaults, and loads one of the example's systems.
func (b *bench) system(file string, low float64, parts ...string) (*system.System, error) {
	for _, name := range parts {
		if _, err := b.fit(name, modeltest.Options(low, 100)); err != nil {
			return nil, err
		}
	}
	return system.Load(filepath.Join(b.dir, file))
}

func (b *bench) test(s *system.System, validate int) (*modelreport.Test, error) {
	result, _, err := trial.Run(b.ctx, s, trial.Options{
		MaxRuns: 300, Validate: validate, Sequences: 400, Length: 30, Seed: 1, Jobs: 2, OnRun: func() {},
		Real: func(c *system.Component) (component.Component, error) { return b.commands[c.Name], nil },
	})
	return result, err
}

func alone(m *model.Model) *system.System {
	return system.Of(&system.Component{Name: "it", Table: model.NewTable(m)})
}
