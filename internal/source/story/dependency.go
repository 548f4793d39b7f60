package story

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// provider returns the user's function that makes values of a type, or nil.
func (s *Planner) provider(t types.Type) *types.Func {
	for _, fn := range s.Providers {
		made := fn.Signature().Results().At(0).Type()
		if types.Identical(made, t) || NamedOf(made) != nil && NamedOf(made) == NamedOf(t) ||
			types.IsInterface(t) && !isAny(t) && types.AssignableTo(made, t) && s.isLibraryless(t) {
			return fn
		}
	}
	return nil
}

// isLibraryless reports whether an interface is none of those that have values of their own,
// such as error, context.Context and io.Reader.
func (s *Planner) isLibraryless(t types.Type) bool {
	form := s.shapeOf(t).Form
	return (form == value.AsItself || form == value.AsInterface) && !types.Identical(t, errorType)
}

// facilityFor returns the facility whose stub can stand behind a type, or nil.
func (s *Planner) facilityFor(t types.Type) *facility.Facility {
	if f := facilities.All.Stubbing(t, s.Import); f != nil && !s.Lacking.Has(f.Part) && (!f.Stub.Shared || !s.wasStubbed(t)) {
		return f
	}
	return nil
}

// isStubbed reports whether a type is an interface that only a stub can stand behind.
func (s *Planner) isStubbed(t types.Type) bool {
	named, _ := types.Unalias(t).(*types.Named)
	methods, ok := t.Underlying().(*types.Interface)
	if named == nil || !ok || methods.Empty() || !methods.IsMethodSet() || !input.Nameable(t, s.Home) || named.Obj().Pkg() == nil {
		return false
	}
	if _, known := s.implemented[named]; !known {
		if s.implemented == nil {
			s.implemented = map[*types.Named]bool{}
		}
		s.implemented[named] = true
		s.implemented[named] = !s.isLibraryless(t) || s.isSealed(methods) || !facilities.All.IsHandler(t) && s.hasPureImplementation(named, methods)
	}
	return !s.implemented[named]
}

// isSealed reports whether a test could not write all of an interface's methods.
func (s *Planner) isSealed(methods *types.Interface) bool {
	return slices.ContainsFunc(slices.Collect(methods.Methods()), func(fn *types.Func) bool {
		return !fn.Exported() && fn.Pkg() != s.Home || !input.Spellable(fn.Signature(), s.Home)
	})
}

func (s *Planner) hasPureImplementation(named *types.Named, methods *types.Interface) bool {
	packages := slices.DeleteFunc(slices.Clone(s.Home.Imports()), func(pkg *types.Package) bool { return !s.Needs.IsOwn(pkg) })
	for _, pkg := range append(packages, s.Home, named.Obj().Pkg()) {
		for _, name := range pkg.Scope().Names() {
			candidate, ok := pkg.Scope().Lookup(name).Type().(*types.Named)
			if ok && candidate.Obj().Name() == name && candidate.TypeParams().Len() == 0 && !types.IsInterface(candidate) &&
				input.Nameable(candidate, s.Home) && types.Implements(types.NewPointer(candidate), methods) && s.isPure(candidate, methods) {
				return true
			}
		}
	}
	return false
}

// isPure reports whether a type's methods only compute, from a value that they leave alone.
func (s *Planner) isPure(t *types.Named, methods *types.Interface) bool {
	if pkg := t.Obj().Pkg(); s.Needs.IsStandard(pkg) {
		return library.Interpreted(pkg.Path()) && !library.Stream.Covers(library.Symbol(t.Obj()))
	}
	var own []*types.Func
	for method := range methods.Methods() {
		own = append(own, types.NewMethodSet(types.NewPointer(t)).Lookup(method.Pkg(), method.Name()).Obj().(*types.Func))
	}
	if n := s.Needs.Of(own...); n.Effect != reason.None || n.World&^n.Incidental != 0 {
		return false
	}
	return !slices.ContainsFunc(fieldsOf(t), func(field *types.Var) bool {
		_, isMap := field.Type().Underlying().(*types.Map)
		_, isFunc := field.Type().Underlying().(*types.Signature)
		changes := hasPointerMethod(t) && (isMap || s.Changed[field] || !field.Exported() && field.Pkg() != s.Home)
		return changes || isFunc || types.IsInterface(field.Type()) && types.Implements(field.Type(), methods) || s.isStubbed(field.Type())
	})
}

func fieldsOf(t types.Type) []*types.Var {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return slices.Collect(fields.Fields())
	}
	return nil
}

// isCallback reports whether a type is a function that is called for its effect, or that
// can fail, or that tells the time. Any other is taken to compute.
func (s *Planner) isCallback(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || !input.Spellable(signature, s.Home) || strings.HasPrefix(input.LibraryName(t), "iter.") {
		return false
	}
	results := input.Types(signature.Results())
	return len(results) == 0 || types.Identical(results[len(results)-1], errorType) || signature.Params().Len() == 0 && isTime(results[0])
}

// dependsOn reports whether code with those needs calls what a field holds.
func (s *Planner) dependsOn(field *types.Var, n *needs.Needs, depth int) bool {
	switch t := field.Type(); {
	case s.provider(t) != nil:
		return true
	case s.facilityFor(t) != nil:
		return n.World.Has(s.facilityFor(t).Part) || types.IsInterface(t) && invokes(n, t)
	case s.isCallback(t):
		return n.Invoked[field.Name()]
	case s.isStubbed(t):
		return invokes(n, t)
	default:
		return depth < maxNesting && s.holdsDependency(NamedOf(t), n, depth+1)
	}
}

// maxNesting is how deep in a struct a dependency may lie.
const maxNesting = 3

func invokes(n *needs.Needs, t types.Type) bool {
	return slices.ContainsFunc(slices.Collect(t.Underlying().(*types.Interface).Methods()), func(fn *types.Func) bool { return n.Invoked[fn.Name()] })
}

func (s *Planner) holdsDependency(t *types.Named, n *needs.Needs, depth int) bool {
	return t != nil && t.Obj().Pkg() != nil && !s.Needs.IsStandard(t.Obj().Pkg()) && input.Nameable(t, s.Home) &&
		slices.ContainsFunc(fieldsOf(t), func(field *types.Var) bool { return s.dependsOn(field, n, depth) })
}

// IsService reports whether a type holds dependencies and settings, but no state. Each of
// its methods is then tested alone.
func (s *Planner) IsService(t *types.Named) bool {
	return remember(&s.services, t, func(t *types.Named) bool { return s.isService(t, 0) })
}

func (s *Planner) isService(t *types.Named, depth int) bool {
	return t != nil && len(s.handingOut(t)) == 0 && s.holdsDependency(t, s.needsOfType(t), 0) && !slices.ContainsFunc(fieldsOf(t), func(field *types.Var) bool {
		_, isMap := field.Type().Underlying().(*types.Map)
		inner := NamedOf(field.Type())
		return isMap || s.Changed[field.Origin()] || s.HasState(inner) && (depth == maxNesting || !s.isService(inner, depth+1))
	})
}

func (s *Planner) needsOfType(t *types.Named) *needs.Needs {
	return remember(&s.typesNeeds, t, func(t *types.Named) *needs.Needs {
		return s.Needs.Of(slices.Concat(slices.Collect(t.Methods()), s.makers(t))...)
	})
}
