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
	"errors"
	"fmt"
	"go/types"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/interp"
	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/replay"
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

	prog *program.Program
	pkg  *program.Package
	fn   *program.Func
	// inputOf gives each parameter's input, and ways each state number's way down from the receiver.
	inputOf []int
	ways    [][]int
}

// Open builds source.Func of the package that a pattern names, from source.Dir. The
// command's inputs are the given ones, marked as whole where their parameters are.
func Open(ctx context.Context, source model.Source, pattern string, inputs []model.Axis, scratch string) (*Code, error) {
	prog, err := program.Load(ctx, program.Config{Dir: source.Dir, Patterns: []string{pattern}, Tags: source.Tags, StandIns: interp.StandIns, Scratch: scratch})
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
	binary, err := replay.Compile(ctx, scratch, c.pkg.Dir, files, flags)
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

// find takes the function with that very name, or the one method of a type with that name
// that could be a component, or the one such function that matches it as a pattern.
func (c *Code) find(name string) error {
	pattern, err := regexp.Compile(name)
	if err != nil {
		return err
	}
	for _, matches := range []func(*program.Func) bool{
		func(fn *program.Func) bool { return fn.Name == name },
		func(fn *program.Func) bool { return strings.HasPrefix(fn.Name, name+".") && unfit(fn) == nil },
		func(fn *program.Func) bool { return pattern.MatchString(fn.Name) && unfit(fn) == nil },
	} {
		var names []string
		for _, pkg := range c.prog.Packages {
			for _, fn := range pkg.Funcs {
				if matches(fn) {
					c.pkg, c.fn, c.Name, names = pkg, fn, fn.Name, append(names, pkg.Name+"."+fn.Name)
				}
			}
		}
		if len(names) == 1 {
			return unfit(c.fn)
		} else if len(names) > 1 {
			return fmt.Errorf("could be any of %s: name one package, and one function or method", strings.Join(names, ", "))
		}
	}
	return errors.New("no function or method of that name takes numbers and returns one")
}

func basic(t types.Type) *types.Basic {
	if b, ok := t.Underlying().(*types.Basic); ok && b.Info()&(types.IsInteger|types.IsFloat|types.IsBoolean) != 0 {
		return b
	}
	return nil
}

// unfit says why a function cannot be a component.
func unfit(fn *program.Func) error {
	if fn.Origin == nil {
		return errors.New("its package uses cgo: build a command round it, and fit that")
	}
	signature := fn.Origin.Signature()
	if signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0 {
		return errors.New("it has type parameters: fit a function that calls it")
	}
	for param := range signature.Params().Variables() {
		if basic(param.Type()) == nil {
			return fmt.Errorf("its parameter %s is not a number or a bool: fit a function that calls it", param.Name())
		}
	}
	results := signature.Results()
	if signature.Params().Len() == 0 || results.Len() == 0 || results.Len() > 2 || basic(results.At(0).Type()) == nil ||
		results.Len() == 2 && !types.Identical(results.At(1).Type(), types.Universe.Lookup("error").Type()) {
		return errors.New("it must take numbers, and return a number or a bool, perhaps with an error")
	}
	return nil
}

// bind matches parameters to inputs, by name where they all have one and otherwise in order.
func (c *Code) bind() error {
	params, inputs := slices.Collect(c.fn.Origin.Signature().Params().Variables()), c.Command.Inputs
	var names []string
	for _, param := range params {
		names = append(names, param.Name())
		c.inputOf = append(c.inputOf, slices.IndexFunc(inputs, func(axis model.Axis) bool { return axis.Name == param.Name() }))
	}
	if len(params) != len(inputs) {
		return fmt.Errorf("it needs an --input for each parameter: %s", strings.Join(names, ", "))
	}
	inOrder := slices.Contains(c.inputOf, -1)
	for i, param := range params {
		if inOrder {
			c.inputOf[i] = i
		}
		axis, b := &inputs[c.inputOf[i]], basic(param.Type())
		if b.Info()&types.IsFloat != 0 {
			continue
		}
		low, high := 0.0, math.Ldexp(1, 8*int(c.prog.Sizes.Sizeof(b)))
		if b.Info()&types.IsBoolean != 0 {
			high = 2
		} else if b.Info()&types.IsUnsigned == 0 {
			low, high = -high/2, high/2
		}
		if axis.Integer = true; axis.Min < low || axis.Max >= high {
			return fmt.Errorf("%s has type %s, which holds only %s to %s", axis.Name, b, model.Exact(low), model.Exact(high-1))
		} else if err := axis.Check(); err != nil {
			return err
		}
	}
	return nil
}
