package story

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Planner works out the Operations of the types and functions in one package.
type Planner struct {
	Home  *types.Package
	Sizes types.Sizes
	// Funcs are its functions, with an instance for each generic one.
	Funcs []*types.Func
	// Instance returns an instance of a generic method, or nil if none is known.
	Instance func(*types.Func) *types.Func
	// Ready reports whether a type's documentation says that its zero value can be used.
	Ready func(*types.Named) bool
	// Changed holds the fields that its methods assign to, or take the address of.
	Changed map[*types.Var]bool
	// Given holds the fields that functions fill from their arguments.
	Given map[*types.Var]bool
	// Ignores reports whether the user has asked for a function to be left out.
	Ignores func(*types.Func) bool

	Needs *needs.Reader
	// Import returns a package that is loaded, or nil.
	Import func(path string) *types.Package
	// Taken reports whether a name is declared in the package or its tests.
	Taken func(name string) bool
	// Generated reports whether the package's generated files have some text.
	Generated func(text string) bool
	// Providers are the user's functions that make values for tests, and Setup says that
	// there is one to run before each story.
	Providers []*types.Func
	Setup     bool
	// GoVersion is the module's, and Lacking are the facilities that its tests cannot supply.
	GoVersion string
	Lacking   value.World
	// Exact makes the log hold more than a test asserts, so that two versions can be compared.
	// Unshared names what only one of them has, which is then no kind of error to the log.
	Exact    bool
	Unshared []string
	// Stubs are those that the stories so far need.
	Stubs []*Stub

	// implemented says of each interface whether plain values can stand behind it.
	implemented map[*types.Named]bool
	// A large package asks the same of a type for each of its functions.
	shapes     typeutil.Map
	makersOf   map[*types.Named][]*types.Func
	methodsOf  map[*types.Named][]*types.Func
	typesNeeds map[*types.Named]*needs.Needs
	services   map[*types.Named]bool
}

func remember[T any](known *map[*types.Named]T, t *types.Named, find func(*types.Named) T) T {
	if *known == nil {
		*known = map[*types.Named]T{}
	}
	if _, ok := (*known)[t]; !ok {
		(*known)[t] = find(t)
	}
	return (*known)[t]
}

func (s *Planner) shapeOf(t types.Type) *value.Shape {
	shape, known := s.shapes.At(t).(*value.Shape)
	if !known {
		shape = new(input.ShapeOf(t, s.Home, s.Sizes, nil))
		s.shapes.Set(t, shape)
	}
	return shape
}

// NamedOf returns T, given T or *T, or nil.
func NamedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// HasState reports whether a type keeps unexported fields behind exported methods, and
// whether callers can come by one.
func (s *Planner) HasState(t *types.Named) bool {
	if t == nil || !HidesFields(t) || t.Obj().Pkg() != s.Home && (s.Needs.IsStandard(t.Obj().Pkg()) && !library.Stateful.Covers(library.Symbol(t.Obj())) || !input.Nameable(t, s.Home)) {
		return false
	}
	return len(s.methods(t)) > 0 && (len(s.makers(t)) > 0 || t.Obj().Exported() && s.startsFromZero(t))
}

// startsFromZero reports whether a type's methods change its state, and set whatever
// would be nil in it. If not, only its own package can make a useful one.
func (s *Planner) startsFromZero(t *types.Named) bool {
	changes := false
	for field := range t.Origin().Underlying().(*types.Struct).Fields() {
		if field.Exported() {
			continue
		}
		set := field.Pkg() != s.Home || s.Changed[field]
		_, isSlice := field.Type().Underlying().(*types.Slice)
		if !set && !isSlice && types.AssignableTo(types.Typ[types.UntypedNil], field.Type()) {
			return false
		}
		changes = changes || set
	}
	return changes && hasPointerMethod(t)
}

// HasMaker reports whether some function makes values of a type.
func (s *Planner) HasMaker(t *types.Named) bool { return len(s.makers(t)) > 0 }

// HidesFields reports whether a type is a struct with state that only its package can set.
func HidesFields(t *types.Named) bool {
	fields, ok := t.Underlying().(*types.Struct)
	return ok && !input.IsMessage(t) && slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool {
		return !f.Exported() && f.Name() != "_" && !strings.HasPrefix(input.LibraryName(f.Type()), "sync.")
	})
}

func hasPointerMethod(t *types.Named) bool {
	return types.NewMethodSet(types.NewPointer(t)).Len() > types.NewMethodSet(t).Len()
}

// methods returns the exported methods that a type's own package gave it.
func (s *Planner) methods(t *types.Named) []*types.Func {
	return remember(&s.methodsOf, t, s.findMethods)
}

func (s *Planner) findMethods(t *types.Named) (methods []*types.Func) {
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		fn := selection.Obj().(*types.Func)
		if !fn.Exported() || fn.Pkg() != t.Obj().Pkg() || s.Ignores(fn) {
			continue
		}
		if fn.Signature().TypeParams().Len() > 0 {
			fn = s.Instance(fn)
		}
		if fn != nil {
			methods = append(methods, fn)
		}
	}
	return plainestFirst(methods)
}

// plainestFirst puts the shortest name first among methods that have one signature. A story is
// shrunk towards its first operations, and should say Get sooner than Connect.
func plainestFirst(methods []*types.Func) []*types.Func {
	for i := range methods {
		for j := i + 1; j < len(methods); j++ {
			if len(methods[j].Name()) < len(methods[i].Name()) && types.Identical(methods[i].Signature(), methods[j].Signature()) {
				methods[i], methods[j] = methods[j], methods[i]
			}
		}
	}
	return methods
}

// makers returns the functions that make a value of a type without taking one. Those
// that are not exported count only where no other does.
func (s *Planner) makers(t *types.Named) []*types.Func { return remember(&s.makersOf, t, s.findMakers) }

func (s *Planner) findMakers(t *types.Named) []*types.Func {
	funcs := s.Funcs
	if pkg := t.Obj().Pkg(); pkg != s.Home {
		funcs = nil
		for _, name := range pkg.Scope().Names() {
			if fn, ok := pkg.Scope().Lookup(name).(*types.Func); ok && fn.Exported() && fn.Signature().TypeParams().Len() == 0 {
				funcs = append(funcs, fn)
			}
		}
	}
	if t.Obj().Pkg() != s.Home {
		funcs = append(funcs, s.handingOut(t)...)
	}
	isT := func(other types.Type) bool { return NamedOf(other) != nil && types.Identical(NamedOf(other), t) }
	makers := slices.DeleteFunc(slices.Clone(funcs), func(fn *types.Func) bool {
		sig := fn.Signature()
		return s.Ignores(fn) || sig.Results().Len() == 0 || !isT(sig.Results().At(0).Type()) || slices.ContainsFunc(input.Types(sig.Params()), isT)
	})
	if slices.ContainsFunc(makers, (*types.Func).Exported) {
		return slices.DeleteFunc(makers, func(fn *types.Func) bool { return !fn.Exported() })
	}
	return makers
}

// IsData reports whether a struct is plain data but for a few unexported numbers or
// strings that never change, so that a literal is a fair way to make one.
func (s *Planner) IsData(t *types.Named) bool {
	fields, ok := t.Origin().Underlying().(*types.Struct)
	if !ok || s.HasMaker(t) {
		return false
	}
	balance := 0
	for field := range fields.Fields() {
		switch {
		case field.Exported():
			balance++
		case !isFlat(field.Type()) || s.Changed[field]:
			return false
		default:
			balance--
		}
	}
	return balance > 0
}
