package story

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Stub is a type that stands in for a dependency: it gives the results that a story scripts,
// and notes the calls that it gets. Each test file has its own.
type Stub struct {
	Name string
	// of is an interface or a function. It is nil for a stub that a facility has declared.
	of       types.Type
	declared *facility.Stub
	stem     string
	// goVersion is the oldest Go that its source must compile with.
	goVersion string
	// named stands for the type until the package declares it.
	named *types.Named
	// methods are those that it implements, and keys those that a declared one notes.
	methods []*types.Func
	keys    []string
	// isGuarded says that goroutines may call it.
	isGuarded bool
	// records are those that a shared one gives.
	records []facility.Record
}

// stubCall is the method of a stub that stands for a function.
const stubCall = "call"

// smallInterface is the number of methods up to which a stub implements them all.
const smallInterface = 3

// supply makes a parameter take a stub, or what a provider makes, if it should.
func (c collector) supply(p *param) bool {
	switch t := p.typ; {
	case c.provider(t) != nil:
		p.kind = c.addProvided(c.provider(t))
		if p.kind >= 0 && types.IsInterface(t) {
			p.typ = c.provider(t).Signature().Results().At(0).Type()
		}
		return true
	case c.facilityFor(t) != nil && c.facilityFor(t).Stub.Shared:
		c.supplyShared(p, c.facilityFor(t).Stub)
	case c.facilityFor(t) != nil:
		declared := c.facilityFor(t).Stub
		if p.kind = c.addDeclaredStub(declared); input.LibraryName(t) != declared.Implements.Name() {
			p.wrap = declared.Wrap
		}
	case c.isStubbed(t):
		name := NamedOf(t).Obj().Name()
		p.kind = c.addStub(c.stubFor(t, nil, name), name)
	case c.isCallback(t) && !c.isOption(t):
		name := strings.Trim(p.name, "_")
		if name == "" {
			name = "callback"
		}
		p.kind, p.asFunc = c.addStub(c.stubFor(t, nil, name), name), true
		p.wrap = func(_ literal.Imports, variable string) string { return variable + "." + stubCall }
	default:
		return false
	}
	if p.kind >= 0 {
		p.typ = c.kinds[p.kind].held()
	}
	return true
}

func (c collector) addProvided(provider *types.Func) int {
	made := provider.Signature().Results().At(0).Type()
	if at := c.kindOf(made); at >= 0 || len(c.kinds) == maxKinds {
		return at
	}
	at, k := len(c.kinds), kind{typ: made, noun: c.nounFor(strings.TrimPrefix(provider.Name(), "fencepost"))}
	if named := NamedOf(made); named != nil && fieldsOf(named) != nil {
		k.typ = named
	}
	c.kinds, c.trusting = append(c.kinds, k), true
	for _, fn := range c.Providers {
		if types.Identical(fn.Signature().Results().At(0).Type(), made) {
			c.add(&op{form: calling, fn: fn, trusted: true}, nil, fn.Signature())
		}
	}
	return at
}

// nounFor returns a name for a variable that hides nothing which a test may need.
func (c collector) nounFor(name string) string {
	rest := strings.TrimLeftFunc(name, unicode.IsUpper)
	capitals := name[:len(name)-len(rest)]
	if len(capitals) > 1 && rest != "" {
		capitals = capitals[:len(capitals)-1]
	}
	noun := strings.ToLower(capitals) + name[len(capitals):]
	if !token.IsIdentifier(noun) || types.Universe.Lookup(noun) != nil || c.Home.Scope().Lookup(noun) != nil ||
		slices.ContainsFunc(c.Home.Imports(), func(pkg *types.Package) bool { return pkg.Name() == noun }) {
		return "the" + literal.Capital(name)
	}
	return noun
}

func (c collector) addDeclaredStub(declared *facility.Stub) int {
	return c.addStub(c.stubFor(nil, declared, declared.Name), declared.Noun)
}

// addStub returns the kind of a stub.
func (c collector) addStub(stub *Stub, noun string) int {
	if at := c.kindOf(stub.named); at >= 0 || len(c.kinds) == maxKinds {
		return at
	}
	c.kinds = append(c.kinds, kind{typ: stub.named, noun: c.nounFor(noun), stub: stub})
	c.add(&op{form: building}, nil, signature(nil, tuple(types.NewPointer(stub.named))))
	return len(c.kinds) - 1
}

// stubFor returns a file's stub. The name holds the file's, so that no two files declare the same.
func (c collector) stubFor(of types.Type, declared *facility.Stub, name string) *Stub {
	for _, stub := range c.Stubs {
		if stub.stem == c.stem && stub.declared == declared && (of == nil || types.Identical(stub.of, of)) {
			return stub
		}
	}
	if name = literal.Capital(name); strings.EqualFold(name, c.stem) {
		name = ""
	}
	stub := &Stub{of: of, declared: declared, stem: c.stem, goVersion: "go" + c.GoVersion, Name: literal.Unused(c.stem+name+"Stub", func(name string) bool {
		return c.Taken(name) || slices.ContainsFunc(c.Stubs, func(other *Stub) bool { return other.Name == name })
	})}
	stub.named = types.NewNamed(types.NewTypeName(token.NoPos, c.Home, stub.Name, nil), types.NewStruct(nil, nil), nil)
	c.Stubs = append(c.Stubs, stub)
	return stub
}

// stubOf returns the stub that an operation makes or scripts, or nil.
func (c *Operations) stubOf(o *op) *Stub {
	switch {
	case o.form == building && o.results[0].kind >= 0:
		return c.kinds[o.results[0].kind].stub
	case o.isMethod() && o.params[0].role == handle:
		return c.kinds[o.params[0].kind].stub
	}
	return nil
}

// addScript adds a call of one of a stub's own methods.
func (c collector) addScript(stub *Stub, name string, params *types.Tuple) *op {
	receiver := types.NewParam(token.NoPos, nil, "", types.NewPointer(stub.named))
	o := &op{form: calling, fn: types.NewFunc(token.NoPos, c.Home, name, types.NewSignatureType(receiver, nil, nil, params, nil, false))}
	c.add(o, receiver, o.fn.Signature())
	return o
}

// addInstalling lets a story put a facility's stub in its shared variable.
func (c collector) addInstalling(declared *facility.Stub) {
	if at := c.addDeclaredStub(declared); at >= 0 {
		o := c.addScript(c.kinds[at].stub, declared.Install, nil)
		o.installs = true
		o.params, o.repeats = append(o.params, param{role: tester, typ: types.Typ[types.Invalid], slot: -1, echo: -1}), false
	}
}

// addScripts adds the operations that say what each stub returns. Those may call for more stubs.
func (c collector) addScripts() {
	for at := 0; at < len(c.kinds); at++ {
		stub := c.kinds[at].stub
		switch {
		case stub == nil:
			continue
		case stub.declared != nil:
			for _, script := range c.scriptsOf(stub) {
				o := c.addScript(stub, script.Name, nil)
				if o.fails, o.reads = script.Fails, script.Reads; script.Input != nil {
					o.params = append(o.params, param{role: derived, supplier: &facility.Param{Input: script.Input}, spreads: true, typ: types.Typ[types.Invalid], slot: -1, echo: -1})
				}
			}
			stub.keys = slices.Compact(slices.Sorted(slices.Values(append(stub.keys, c.needs.Names(stub.declared.Notes)...))))
		default:
			for _, method := range c.invoked(stub) {
				if !slices.ContainsFunc(stub.methods, func(known *types.Func) bool { return known.Name() == method.Name() }) {
					stub.methods = append(stub.methods, method)
				}
				if results := method.Signature().Results(); results.Len() > 0 {
					c.addScript(stub, scriptName(method), tuple(input.Types(results)...))
				}
			}
		}
		for _, o := range c.ops {
			if o.form == building && c.stubOf(o) == stub {
				o.results[0].slot = take(&c.outputs, &o.outputs, slot{typ: types.NewSlice(types.Typ[types.String])})
				c.addTexts(o, stub)
			}
		}
	}
}

func scriptName(method *types.Func) string { return "on" + literal.Capital(method.Name()) }

// invoked returns the methods of a stub that the operations may call. The standard library
// may call any of its own interfaces' methods.
func (c collector) invoked(stub *Stub) []*types.Func {
	methods, ok := stub.of.Underlying().(*types.Interface)
	if !ok {
		return []*types.Func{types.NewFunc(token.NoPos, c.Home, stubCall, stub.of.Underlying().(*types.Signature))}
	}
	all, named := slices.Collect(methods.Methods()), NamedOf(stub.of).Obj()
	// A method with the interface's name would clash with the embedded field.
	if len(all) <= smallInterface || c.Needs.IsStandard(named.Pkg()) || slices.ContainsFunc(all, func(fn *types.Func) bool { return fn.Name() == named.Name() }) {
		return all
	}
	return slices.DeleteFunc(all, func(fn *types.Func) bool { return !c.needs.Invoked[fn.Name()] })
}

// isPartial reports whether the stub leaves out some of its interface's methods.
func (s *Stub) isPartial() bool {
	return s.of != nil && types.IsInterface(s.of) && len(s.methods) < s.of.Underlying().(*types.Interface).NumMethods()
}

// isLogger reports whether the stub's calls are too incidental to note.
func (s *Stub) isLogger() bool {
	return s.of != nil && types.IsInterface(s.of) && strings.HasSuffix(strings.ToLower(NamedOf(s.of).Obj().Name()), "logger")
}

// isCommand reports whether a noted call is made for its effect, and so is an outcome.
func (s *Stub) isCommand(call string) bool {
	if s.IsShared() {
		// Its calls say no more than the code does, unless they have arguments.
		return !strings.HasSuffix(call, "()")
	}
	return s.declared != nil || slices.ContainsFunc(s.methods, func(method *types.Func) bool {
		return strings.HasPrefix(call, method.Name()+"(") &&
			!slices.ContainsFunc(input.Types(method.Signature().Results()), func(t types.Type) bool { return !types.Identical(t, errorType) })
	})
}

// Uses reports whether the stories can make a stub.
func (c *Operations) Uses(stub *Stub) bool {
	return slices.ContainsFunc(c.kinds, func(k kind) bool { return k.stub == stub })
}

// StubsUsed returns the stubs that the stories can make.
func (c *Operations) StubsUsed() (stubs []*Stub) {
	for _, o := range c.ops {
		if stub := c.stubOf(o); stub != nil && !slices.Contains(stubs, stub) {
			stubs = append(stubs, stub)
		}
	}
	return stubs
}

// OwnName begins the stub's name in a file of the user's own.
func (s *Stub) OwnName() string { return "own" + literal.Capital(s.Name) }
