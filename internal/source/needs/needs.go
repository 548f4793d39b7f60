// Package needs reads from a function's syntax what a test would have to supply, besides
// its arguments: facilities, settings and dependencies. It knows no facility itself. Each has a
// [Sensor], and the keys that code looks up come from the library table.
//
// It runs before there is any SSA, since its answers decide what harness is written.
// It only suggests. If it misses something, a run stops there, by package effect's fences.
package needs

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// Needs is what some functions use, with all that they name.
type Needs struct {
	// World holds the facilities that they use, and Shared those whose shared variable they read.
	World, Shared value.World
	// Withheld holds those in which they look up a name that is not a constant. World has none of them.
	Withheld value.World
	// Effect is the first side effect that no test can stand in for.
	Effect reason.Reason
	// Waits says that they let time pass.
	Waits bool
	// Starts says that they start a goroutine.
	Starts bool
	// Varies says that they read a package variable which other code could set.
	Varies bool
	Keys   []Key
	// Passed are the keys that their own callers give them, each by the name of its parameter.
	Passed []Key
	// Documents are the types that they decode JSON into.
	Documents []types.Type
	// Carried are the values that they read from contexts, or put there. For is the package of their tests.
	Carried []Carried
	For     *types.Package
	// Configurations are the options that they read, and Incidental the parts of World that are no reason for a story.
	Configurations []*Configuration
	Incidental     value.World
	// Records are the rows that they scan.
	Records []Record
	// Name and Route are set in the needs of one function. The route is one that its own package gives it, if any.
	Name, Route string
	// Invoked names the methods of interfaces, and the fields, that they call.
	Invoked  map[string]bool
	Settings []Setting
	Funcs    map[*types.Func]bool
}

// Key is a constant by which code looks something up.
type Key struct {
	Kind library.Key
	Name string
}

// Names returns the keys of some kinds, each once.
func (n *Needs) Names(kinds ...library.Key) (names []string) {
	for _, key := range n.Keys {
		if slices.Contains(kinds, key.Kind) && !slices.Contains(names, key.Name) {
			names = append(names, key.Name)
		}
	}
	return names
}

// IsKey reports whether a parameter of that name is a key.
func (n *Needs) IsKey(param string) bool {
	return slices.ContainsFunc(n.Passed, func(key Key) bool { return key.Name == param })
}

// Setting is a package variable, or a part of one, that configures the package.
type Setting struct {
	// Text is the expression that names it.
	Text string
	Type types.Type
	// Outside says that its first value comes from the environment, a flag or the like.
	Outside bool
	// IsSupplied says that a facility gives it its value. It then counts as from outside.
	IsSupplied bool

	variable *types.Var
}

// Source is the code to read.
type Source struct {
	Home    *types.Package
	Sensors []*Sensor
	// Find returns a function's declaration or a variable's initialiser, or nil.
	Find func(types.Object) (ast.Node, *types.Info)
	// IsOwn reports whether a package is in the user's module.
	IsStandard, IsOwn func(*types.Package) bool
	// Files are the home package's, with any tests that help.
	Files []*ast.File
	Info  *types.Info
	// StartUp returns the init functions and the variables with initialisers, of all packages
	// but the standard ones, in groups. Tests returns the user's test files.
	StartUp func() [][]types.Object
	Tests   func() []*ast.File
	// Memo may be nil.
	Memo *Memo
}

// Memo holds what is the same to all the readers of one program, which take turns.
type Memo struct {
	// Deep holds the facts that goroutines are found by, and borrowed the needs of other modules.
	facts, deep map[types.Object]*facts
	borrowed    map[types.Object]*Needs
	// shared holds, for the first object of a package's start-up code, what its goroutines read.
	shared map[types.Object]value.World
}

// NewMemo returns an empty one.
func NewMemo() *Memo {
	return &Memo{map[types.Object]*facts{}, map[types.Object]*facts{}, map[types.Object]*Needs{}, map[types.Object]value.World{}}
}

// Reader answers for the functions of one package.
type Reader struct {
	Source
	// facts are those that it has read, and shared those of other packages that any reader has.
	facts, shared map[types.Object]*facts
	// ignoresKeys says that its keys are not used, and so may depend on the order of reading.
	ignoresKeys bool
	// setters gives the declarations that assign to each variable, or take its address.
	setters    map[*types.Var][]*ast.FuncDecl
	background func() *background
	routes     func() map[string]string
	// configurations has nil for each variable that is none.
	configurations map[*types.Var]*Configuration
}

// NewReader returns a reader.
func NewReader(source Source) *Reader {
	if source.Memo == nil {
		source.Memo = NewMemo()
	}
	r := &Reader{Source: source, facts: map[types.Object]*facts{}, shared: source.Memo.facts, setters: map[*types.Var][]*ast.FuncDecl{}}
	r.routes = sync.OnceValue(r.findRoutes)
	r.background, r.configurations = sync.OnceValue(r.findBackground), map[*types.Var]*Configuration{}
	for _, file := range source.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				for _, v := range written(fn, source.Info) {
					r.setters[v] = append(r.setters[v], fn)
				}
			}
		}
	}
	return r
}

// Of returns the needs of some functions together.
func (r *Reader) Of(funcs ...*types.Func) *Needs {
	var roots []*facts
	seen := map[types.Object]bool{}
	for _, fn := range funcs {
		if fn = fn.Origin(); !seen[fn] {
			seen[fn], roots = true, append(roots, r.factsOf(fn))
		}
	}
	n := r.gather(roots, seen, true)
	n.Settings = r.settings(n.Settings, seen)
	r.addConfigurations(n, roots, seen)
	if len(funcs) == 1 && funcs[0].Pkg() == r.Home {
		n.Name, n.Route = funcs[0].Name(), r.routes()[funcs[0].FullName()]
	}
	n.For, n.Carried = r.Home, r.withAccessors(n)
	for _, fn := range funcs {
		n.Passed = append(n.Passed, r.passedTo(fn.Origin())...)
	}
	return n
}

// gather adds up facts, and those of all that they name.
func (r *Reader) gather(queue []*facts, seen map[types.Object]bool, own bool) *Needs {
	n := &Needs{Invoked: map[string]bool{}, Funcs: map[*types.Func]bool{}}
	for _, sensor := range r.Sensors {
		for _, name := range sensor.Invokes {
			n.Invoked[name] = true
		}
	}
	for _, root := range queue {
		r.withhold(n, root.forwards...)
	}
	var dormant []*types.Func
	add := func(obj types.Object) {
		switch {
		case seen[obj]:
		case own && !r.IsOwn(obj.Pkg()):
			r.borrow(n, obj)
		default:
			queue = append(queue, r.factsOf(obj))
		}
		seen[obj] = true
	}
	for at := 0; at < len(queue) && (own || n.Effect == reason.None); at++ {
		f := queue[at]
		n.join(f)
		for _, obj := range f.named {
			add(obj)
		}
		for _, fn := range f.values {
			r.withhold(n, r.factsOf(fn).forwards...)
		}
		if dormant = append(dormant, f.methods...); at == len(queue)-1 {
			for _, method := range dormant {
				if n.Invoked[method.Name()] {
					if add(method); r.IsOwn(method.Pkg()) {
						r.withhold(n, r.factsOf(method).forwards...)
					}
				}
			}
		}
	}
	for obj := range seen {
		if fn, ok := obj.(*types.Func); ok {
			n.Funcs[fn] = true
		}
	}
	for _, sensor := range r.Sensors {
		if sensor.Within != nil && !n.World.Has(sensor.Within.Part) {
			n.World &^= sensor.Part
		}
		if sensor.Brings != nil && n.World.Has(sensor.Part) {
			n.World |= sensor.Brings.Part
		}
	}
	n.World &^= n.Withheld
	return n
}

func (n *Needs) join(f *facts) {
	n.Withheld |= f.Withheld
	n.World, n.Shared, n.Effect = n.World|f.World, n.Shared|f.Shared, cmp.Or(n.Effect, f.Effect)
	n.Waits, n.Starts, n.Varies = n.Waits || f.Waits, n.Starts || f.Starts, n.Varies || f.Varies
	n.Keys, n.Settings = append(n.Keys, f.Keys...), append(n.Settings, f.Settings...)
	n.Carried = append(n.Carried, f.Carried...)
	n.Records = append(n.Records, f.Records...)
	for _, t := range f.Documents {
		if !slices.ContainsFunc(n.Documents, func(known types.Type) bool { return types.Identical(known, t) }) {
			n.Documents = append(n.Documents, t)
		}
	}
	for name := range f.Invoked {
		n.Invoked[name] = true
	}
}

// borrow takes in the needs of something in another module. A test can supply its ambient
// facilities, if it has no other effect.
func (r *Reader) borrow(n *Needs, obj types.Object) {
	if r.Memo.borrowed[obj] == nil {
		r.Memo.borrowed[obj] = r.gather([]*facts{r.factsOf(obj)}, map[types.Object]bool{obj: true}, false)
	}
	other := r.Memo.borrowed[obj]
	for _, sensor := range r.Sensors {
		// The names that another module looks up are not gathered.
		if len(sensor.Constant) > 0 {
			n.Withheld |= (other.World | other.Withheld) & sensor.Part
		}
	}
	if n.Effect = cmp.Or(n.Effect, other.Effect); other.Effect != reason.None {
		return
	}
	n.Waits = n.Waits || other.Waits
	for _, sensor := range r.Sensors {
		if sensor.Ambient {
			n.World |= other.World & sensor.Part
		}
	}
}
