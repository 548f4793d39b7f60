// Package gocode makes a component of a Go function, or of a type with one method.
//
// It builds a driver into the package through an overlay, so that unexported code works and
// the user's tree is left alone. The driver is an executable like any other component: a
// panic or a hang costs one run, and a type's fields are its state file.
//
// Unlike an executable, Go code can be read. [Code.Knowledge] runs it on the interpreter
// and asks the solver for each other path, which finds borders too close together for any
// sample to fall between.
package gocode

import (
	"context"
	_ "embed"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

//go:embed driver.go.txt
var driver string

// Code is a Go component, ready to run.
type Code struct {
	Command *component.Command
	// Name is Func or Type.Method.
	Name string
	// Fields names the numbers of a type's state.
	Fields []string

	prog *load.Program
	pkg  *load.Package
	fn   *load.Func
	// inputOf gives each parameter's input, and ways each state number's way down from the receiver.
	inputOf []int
	ways    [][]int
}

// Open builds source.Func of the package that a pattern names, from source.Dir. The
// command's inputs are the given ones, marked as whole where their parameters are.
func Open(ctx context.Context, source model.Source, pattern string, inputs []model.Axis, scratch string) (*Code, error) {
	prog, err := load.Packages(ctx, load.Config{Dir: source.Dir, Patterns: []string{pattern}, Tags: source.Tags, StandIns: interp.StandIns, Scratch: scratch})
	if err != nil {
		return nil, err
	}
	c := &Code{prog: prog}
	if err := c.find(source.Func); err != nil {
		return nil, fmt.Errorf("--func %s: %w", source.Func, err)
	}
	c.Command = &component.Command{Dir: c.pkg.Dir, Inputs: slices.Clone(inputs), Scratch: scratch, SelfTimed: true}
	subject, err := c.subject()
	if err == nil {
		err = c.bind()
	}
	if err != nil {
		return nil, fmt.Errorf("--func %s: %w", c.Name, err)
	}
	// The package's own tests have no part in this, and may not even build.
	clause := "package " + c.pkg.Name + "\n"
	files := map[string][]byte{}
	for _, path := range c.pkg.TestFiles {
		files[path] = []byte(clause)
	}
	files[filepath.Join(c.pkg.Dir, "fencepost_model_test.go")] = []byte(clause + strings.Replace(driver, "SUBJECT", subject, 1))
	flags := []string{"-vet=off"}
	if source.Tags != "" {
		flags = append(flags, "-tags", source.Tags)
	}
	binary, err := runner.Compile(ctx, scratch, c.pkg.Dir, files, flags)
	if c.Command.Args = []string{binary, ""}; c.Fields != nil {
		c.Command.Args[1] = component.StatePlace
	}
	for _, input := range c.inputOf {
		c.Command.Args = append(c.Command.Args, "{"+inputs[input].Name+"}")
	}
	return c, err
}

// Files names the source of the package and of what it imports from its module, from the
// package's folder.
func (c *Code) Files() (names []string) {
	packages := []*types.Package{c.pkg.Types}
	for i := 0; i < len(packages); i++ {
		within, ok := strings.CutPrefix(packages[i].Path()+"/", c.pkg.ModulePath+"/")
		dir := filepath.Join(c.pkg.ModuleDir, within)
		if i == 0 {
			dir = c.pkg.Dir
		} else if !ok {
			continue
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name, err := filepath.Rel(c.pkg.Dir, filepath.Join(dir, entry.Name()))
			if err == nil && filepath.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
				names = append(names, "./"+filepath.ToSlash(name))
			}
		}
		for _, imported := range packages[i].Imports() {
			if !slices.Contains(packages, imported) {
				packages = append(packages, imported)
			}
		}
	}
	return names
}
