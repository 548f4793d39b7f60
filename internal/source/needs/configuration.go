package needs

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// Configuration is a package variable that points to a program's options, and that is nil or
// comes from outside until a test loads it.
type Configuration struct {
	Variable *types.Var
	// Default gives the options from nothing, and Load from the environment. Either may be empty.
	Default, Load Chain
	// Loaded are the variables of the environment that Load is seen to read.
	Loaded []string
	// readsMore says that it may read others.
	readsMore bool
}

// String spells out all of it.
func (c *Configuration) String() string {
	return fmt.Sprintln(nameOf(c.Variable), c.Default, c.Load, c.Loaded)
}

// sealed returns it without any load that could see the real environment, or nil if nothing is left.
// A test empties what is Loaded only where there is no Default.
func (c *Configuration) sealed() *Configuration {
	switch {
	case c.Default != nil:
		return &Configuration{Variable: c.Variable, Default: c.Default}
	case c.readsMore:
		return nil
	}
	return c
}

// Chain is a function and then any methods, none of which takes an argument. The last may also return an error.
type Chain []*types.Func

// Fails reports whether the last of the calls returns an error.
func (c Chain) Fails() bool { return c[len(c)-1].Signature().Results().Len() > 1 }

var configurationName = regexp.MustCompile(`(?i)conf|cfg|opt|setting`)

// addConfigurations notes those among all that some functions name. They are incidental unless the
// functions name one themselves.
func (r *Reader) addConfigurations(n *Needs, roots []*facts, named map[types.Object]bool) {
	sensor := slices.IndexFunc(r.Sensors, func(s *Sensor) bool { return s.Loads })
	isDirect := false
	for obj := range named {
		v, ok := obj.(*types.Var)
		if !ok || sensor < 0 || r.configurationOf(v) == nil ||
			slices.ContainsFunc(r.setters[v], func(fn *ast.FuncDecl) bool { return named[r.Info.Defs[fn.Name]] }) {
			continue
		}
		// A loader that fails would cost every story, so only code that is sure to need it takes that risk.
		c, names := r.configurationOf(v), slices.ContainsFunc(roots, func(f *facts) bool { return slices.Contains(f.named, obj) })
		if slices.ContainsFunc(r.Sensors, func(s *Sensor) bool { return s.Writes && n.World.Has(s.Part) }) {
			c = c.sealed()
		}
		if c != nil && (names || c.Default != nil) {
			n.Configurations, isDirect = append(n.Configurations, c), isDirect || names
		}
	}
	slices.SortFunc(n.Configurations, func(a, b *Configuration) int { return cmp.Compare(nameOf(a.Variable), nameOf(b.Variable)) })
	if len(n.Configurations) > 0 {
		if n.World |= r.Sensors[sensor].Part; !isDirect {
			n.Incidental |= r.Sensors[sensor].Part
		}
	}
}

func (r *Reader) configurationOf(v *types.Var) *Configuration {
	if _, known := r.configurations[v]; !known {
		r.configurations[v] = r.findConfiguration(v)
	}
	return r.configurations[v]
}

func (r *Reader) findConfiguration(v *types.Var) *Configuration {
	pointer, ok := v.Type().(*types.Pointer)
	if !ok || !r.IsOwn(v.Pkg()) || !r.canName(v) || r.IsSetUp(v) || !configurationName.MatchString(v.Pkg().Name()+" "+v.Name()) {
		return nil
	}
	if named, ok := pointer.Elem().(*types.Named); !ok || named.Obj().Pkg() != v.Pkg() {
		return nil
	}
	if start, _ := r.Find(v); start != nil && !r.isOutside(v) || r.background().named[v.Name()] || r.background().objects[v] {
		return nil
	}
	c := &Configuration{Variable: v}
	for _, chain := range r.chainsTo(v.Type(), v.Pkg()) {
		var roots []*facts
		for _, fn := range chain {
			roots = append(roots, r.factsOf(fn))
		}
		switch n := r.gather(roots, map[types.Object]bool{}, true); {
		case n.World == 0 && n.Effect == reason.None:
			if c.Default == nil && !chain.Fails() {
				c.Default = chain
			}
		// In the test's own package, a fence would stop it.
		case n.Starts || v.Pkg() == r.Home:
		case c.Load == nil || !namesEnvironment(c.Load) && namesEnvironment(chain):
			c.Load, c.Loaded = chain, n.Names(library.Variable, library.OptionalVariable)
			c.readsMore = n.Effect != reason.None || n.Withheld != 0
		}
	}
	if c.Default == nil && c.Load == nil {
		return nil
	}
	return c
}

func namesEnvironment(chain Chain) bool { return strings.Contains(chain[len(chain)-1].Name(), "Env") }

// canName reports whether a test in the home package can.
func (r *Reader) canName(obj types.Object) bool {
	if r.Home == nil || obj.Pkg() == r.Home {
		return r.Home != nil
	}
	path := obj.Pkg().Path() + "/"
	inner := strings.LastIndex(path, "/internal/")
	return obj.Exported() && strings.HasPrefix(r.Home.Path()+"/", path[:inner+1])
}

// chainsTo returns the ways to make a type, the shortest first.
func (r *Reader) chainsTo(t types.Type, pkg *types.Package) (chains []Chain) {
	made := func(fn *types.Func) types.Type {
		sig := fn.Signature()
		if results := sig.Results(); r.canName(fn) && sig.Params().Len()+sig.TypeParams().Len() == 0 &&
			(results.Len() == 1 || results.Len() == 2 && types.Identical(results.At(1).Type(), errorType)) {
			return results.At(0).Type()
		}
		return types.Typ[types.Invalid]
	}
	for _, name := range pkg.Scope().Names() {
		fn, ok := pkg.Scope().Lookup(name).(*types.Func)
		switch {
		case !ok || strings.HasPrefix(name, "fencepost"):
		case types.Identical(made(fn), t):
			chains = append(chains, Chain{fn})
		case strings.HasPrefix(name, "New") && !(Chain{fn}).Fails():
			for method := range types.NewMethodSet(made(fn)).Methods() {
				if next := method.Obj().(*types.Func); types.Identical(made(next), t) {
					chains = append(chains, Chain{fn, next})
				}
			}
		}
	}
	// A getter would only hand back the variable.
	chains = slices.DeleteFunc(chains, func(chain Chain) bool {
		return slices.ContainsFunc(r.factsOf(chain[0]).named, func(obj types.Object) bool { return types.Identical(obj.Type(), t) })
	})
	slices.SortStableFunc(chains, func(a, b Chain) int { return len(a) - len(b) })
	return chains
}
