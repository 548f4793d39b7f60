package check

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// choice is what a run checks in one package.
type choice struct {
	*scope.Scope
	pkg *load.Package
	// singled holds the functions that --func or a file's name singles out. A fault in one
	// may show only under a caller, so their callers are explored too.
	singled map[string]bool
}

func newChoice(s *scope.Scope, pkg *load.Package) choice {
	c := choice{s, pkg, map[string]bool{}}
	for _, fn := range pkg.Funcs {
		if (s.Func != nil || fn.File.Named) && s.Covers(fn.Name, fn.File) {
			c.singled[fn.Name] = true
		}
	}
	return c
}

func (c choice) targets() (targets []*pin.Target) {
	for _, u := range c.Units(c.pkg, c.wantsStory) {
		parts := u.Members()
		if slices.ContainsFunc(parts, func(fn *load.Func) bool { return c.isChecked(u, fn) }) {
			targets = append(targets, pin.NewEnsuredTarget(c.Scope, c.pkg, u))
		} else if len(c.singled) > 0 && slices.ContainsFunc(parts, func(fn *load.Func) bool { return c.isInWholeRun(u, fn) }) {
			if t := pin.NewEnsuredTarget(c.Scope, c.pkg, u); t.Runnable() && t.CallsAny(c.singled) {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

// wantsStory reports whether to check a story. No finding can follow a call of a stub, so a
// function is better given callbacks that are plain values.
func (c choice) wantsStory(s *load.Story) bool {
	return !c.Blind && s.Operations.Purpose() != story.ForCallbacks
}

// isChecked reports whether one part of a unit was asked for.
func (c choice) isChecked(u unit.Unit, fn *load.Func) bool {
	// A change to one method reaches the others through the state that it leaves.
	if c.Base != "" && c.NamesUnit(u) && c.Owns(fn.File) && c.Names(fn.Name) && c.isInWholeRun(u, fn) {
		return true
	}
	if c.Func != nil {
		return c.Covers(fn.Name, fn.File) || c.Covers(u.Func().Name, fn.File)
	}
	return c.Covers(fn.Name, fn.File) && c.isEntry(u, fn)
}

// isInWholeRun is isChecked for a run that names the package and nothing more.
func (c choice) isInWholeRun(u unit.Unit, fn *load.Func) bool {
	return c.Config.Includes(fn.File.Path) && !ast.IsGenerated(fn.File.Syntax) && !fn.Ignored && c.isEntry(u, fn)
}

// isEntry reports whether a function must cope with any input. One that is not
// exported may rely on its callers, unless it promises something with an ensure.
func (c choice) isEntry(u unit.Unit, fn *load.Func) bool {
	return u.Exposes(fn) || c.pkg.Name == "main" || len(fn.Ensures) > 0
}
