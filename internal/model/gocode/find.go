package gocode

import (
	_ "embed"
	"errors"
	"fmt"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// find takes the function with that very name, or the one method of a type with that name
// that could be a component, or the one such function that matches it as a pattern.
func (c *Code) find(name string) error {
	pattern, err := regexp.Compile(name)
	if err != nil {
		return err
	}
	for _, matches := range []func(*load.Func) bool{
		func(fn *load.Func) bool { return fn.Name == name },
		func(fn *load.Func) bool { return strings.HasPrefix(fn.Name, name+".") && unfit(fn) == nil },
		func(fn *load.Func) bool { return pattern.MatchString(fn.Name) && unfit(fn) == nil },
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
func unfit(fn *load.Func) error {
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
