package diff

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// first returns nil if nothing in a list fits.
func first[T any](list []*T, fits func(*T) bool) *T {
	if at := slices.IndexFunc(list, fits); at >= 0 {
		return list[at]
	}
	return nil
}

func (r *session) subjectOf(key impact.Key) *subject {
	return first(r.subjects, func(sub *subject) bool { return sub.key == key })
}

// packageIn returns an empty package for one that a scope lacks, or if there is no scope.
func packageIn(s *scope.Scope, dir string) *load.Package {
	if s == nil {
		return &load.Package{}
	}
	return cmp.Or(first(s.Prog.Packages, func(pkg *load.Package) bool { return pkg.Dir == dir }), &load.Package{})
}

func named(funcs []*load.Func, name string) *load.Func {
	return first(funcs, func(fn *load.Func) bool { return fn.Name == name })
}

// instanceOf returns one of a generic function's other instances, or nil.
func instanceOf(fn *load.Func, instance string) *load.Func {
	if fn == nil {
		return nil
	}
	return first(fn.Instances, func(other *load.Func) bool { return other.Instance() == instance })
}

func storyNamed(pkg *load.Package, name string) *load.Story {
	return first(pkg.Stories, func(s *load.Story) bool { return s.Name == name })
}

func storyOf(pkg *load.Package, fn *load.Func) *load.Story {
	return first(pkg.Stories, func(s *load.Story) bool { return slices.Contains(s.Members, fn) })
}
