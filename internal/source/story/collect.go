package story

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// collector gathers the operations of one type or function.
type collector struct {
	*Planner
	*Operations
	// stem begins the names of its stubs.
	stem string
	// isForType says that its first kind is what it is about.
	isForType bool
	// trusting says that the operation being added may take the test's *testing.T.
	trusting bool
}

func (s *Planner) newCollector(stem string, n *needs.Needs) collector {
	return collector{Planner: s, Operations: &Operations{home: s.Home, needs: n}, stem: stem}
}

// ForType returns the operations of a type that HasState, or nil if no story can begin. Stem
// names the file that it is in.
func (s *Planner) ForType(t *types.Named, stem string) *Operations {
	c := s.newCollector(stem, s.needsOfType(t))
	c.purpose, c.isForType = ForValues, true
	c.addKind(t, true)
	for method := range t.Methods() {
		// A router calls these, so they are as good as exported.
		if !method.Exported() && method.Signature().TypeParams().Len() == 0 && facilities.All.IsHandler(method.Type()) && !s.Ignores(method) {
			c.add(&op{form: calling, fn: method, forges: true}, types.NewParam(0, nil, "", types.NewPointer(t)), method.Signature())
		}
	}
	return c.finish(func(o *op) bool {
		return slices.ContainsFunc(o.results, func(r result) bool { return r.role == handle && r.kind == 0 })
	})
}

// Closures are the function literals that a function hands back.
type Closures struct {
	// Returned says that its first result is one, and Fields are those of that result which hold one.
	Returned bool
	Fields   []*types.Var
}

// ForFunc returns the operations of a function that takes a value with state, has a dependency or
// returns a closure. It is nil for any other, and where no story can call it.
func (s *Planner) ForFunc(fn *types.Func, stem string, closures Closures) *Operations {
	c := s.newCollector(stem, s.Needs.Of(fn))
	if c.purpose = c.purposeOf(fn, closures); c.purpose == 0 {
		return nil
	}
	own := &op{form: calling, fn: fn}
	if !c.addClosures(fn, closures) || !c.add(own, fn.Signature().Recv(), fn.Signature()) {
		return nil
	}
	return c.finish(func(o *op) bool { return o == own })
}

func (c collector) purposeOf(fn *types.Func, closures Closures) (purpose Purpose) {
	results := input.Types(fn.Signature().Results())
	if closures.Returned || len(closures.Fields) > 0 || len(results) > 0 && c.router(results[0]) != nil ||
		len(c.needs.Settings) > 0 || c.hasChannel(fn.Signature()) || c.Setup && c.needs.Varies || c.answersByCode(fn) {
		return ForValues
	}
	if c.needs.World&^c.needs.Incidental&^c.Lacking != 0 {
		purpose = ForAmbience
	}
	for _, v := range input.Params(fn) {
		switch t := v.Type(); {
		case c.needsCalls(t), c.provider(t) != nil, c.facilityFor(t) != nil, c.isStubbed(t), c.supplierOf(t) != nil:
			return ForValues
		case c.isCallback(t) && !c.isOption(t) && v != fn.Signature().Recv():
			purpose = ForCallbacks
		}
	}
	return purpose
}

// addClosures lets a story call the closures that a function hands back, and reports
// whether it can.
func (c collector) addClosures(fn *types.Func, closures Closures) bool {
	if !closures.Returned && len(closures.Fields) == 0 {
		return true
	}
	t := fn.Signature().Results().At(0).Type()
	if closures.Returned {
		c.kinds = append(c.kinds, kind{typ: t, noun: "f"})
		return c.add(&op{form: invoking}, types.NewParam(0, nil, "", t), t.Underlying().(*types.Signature))
	}
	holder := types.NewParam(0, nil, "", types.NewPointer(NamedOf(t)))
	c.kinds = append(c.kinds, kind{typ: NamedOf(t), noun: nounOf(NamedOf(t))})
	for _, field := range closures.Fields {
		c.add(&op{form: invoking, field: field}, holder, field.Type().Underlying().(*types.Signature))
	}
	c.addControls(holder)
	return true
}

// needsCalls reports whether a parameter is one that only calls should build.
func (c collector) needsCalls(t types.Type) bool {
	named := NamedOf(t)
	return named != nil && (c.HasState(named) || c.holdsDependency(named, c.needs, 0)) && c.shapeOf(t).Form == value.AsItself
}

// finish drops the operations that need a value which none can make. It returns nil
// unless one of those left is essential.
func (c collector) finish(essential func(*op) bool) *Operations {
	c.addWorld()
	// To ask later would keep the reader, and with it the types of every expression in the program.
	for _, o := range c.ops {
		if o.form == calling && o.fn.Pos().IsValid() {
			o.needs = c.Needs.Of(o.fn)
		}
	}
	made := make([]bool, len(c.kinds))
	possible := func(o *op) bool {
		return !slices.ContainsFunc(o.params, func(p param) bool { return p.isRequired() && !made[p.kind] })
	}
	for range c.kinds {
		for _, o := range c.ops {
			for _, r := range o.results {
				if r.role == handle && possible(o) {
					made[r.kind] = true
				}
			}
		}
	}
	if c.ops = slices.DeleteFunc(c.ops, func(o *op) bool { return !possible(o) }); !slices.ContainsFunc(c.ops, essential) {
		return nil
	}
	for i := range c.kinds {
		c.addMatching(i)
	}
	c.addConcurrency()
	c.addLate()
	c.addCodes()
	c.findSentinels()
	c.addClosings()
	c.finishScene()
	c.addMessage()
	return c.Operations
}

// addMatching lets a story tell apart the pointers that methods hand back.
func (c collector) addMatching(at int) {
	handedBack, byValue := false, false
	for _, o := range c.ops {
		for _, r := range o.results {
			if r.role == handle && r.kind == at {
				handedBack, byValue = handedBack || o.isMethod(), byValue || !isPointer(r.typ)
			}
		}
	}
	if handedBack && !byValue && !facilities.All.IsHandler(c.kinds[at].held()) {
		one := types.NewParam(0, nil, "", c.kinds[at].held())
		same := types.NewParam(0, nil, "", types.Typ[types.Bool])
		c.add(&op{form: matching}, one, types.NewSignatureType(nil, nil, nil, types.NewTuple(one), types.NewTuple(same), false))
	}
}

func isPointer(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Pointer)
	return ok
}

func (c collector) findSentinels() {
	packages := []*types.Package{c.Home}
	for _, imported := range c.Home.Imports() {
		if imported.Path() == "io" || slices.ContainsFunc(c.Holds(), func(t *types.Named) bool { return t.Obj().Pkg() == imported }) {
			packages = append(packages, imported)
		}
	}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if pkg == c.Home && slices.Contains(c.Unshared, name) {
				continue
			}
			if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok && v.Exported() && types.Identical(v.Type(), errorType) {
				c.sentinels = append(c.sentinels, v)
			}
			if declared, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && declared.Exported() && pkg == c.Home {
				c.addErrorType(declared.Type())
			}
		}
	}
}

func (c collector) addErrorType(t types.Type) {
	if named, ok := t.(*types.Named); !ok || named.TypeParams().Len() > 0 || types.IsInterface(t) {
		return
	}
	for _, candidate := range []types.Type{t, types.NewPointer(t)} {
		if types.AssignableTo(candidate, errorType) {
			c.errorTypes = append(c.errorTypes, candidate)
			return
		}
	}
}
