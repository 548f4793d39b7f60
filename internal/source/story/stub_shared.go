package story

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// A stub that a facility calls shared is declared once for a package, with the types of the records that
// it gives. A function makes one, and it answers sensibly with no script, so a story scripts only what matters.

// IsShared reports whether the stub is declared apart from the tests that use it.
func (s *Stub) IsShared() bool { return s != nil && s.declared != nil && s.declared.Shared }

// Declared returns the facility's description of the stub, or nil.
func (s *Stub) Declared() *facility.Stub { return s.declared }

// Constructor returns the name of the function that makes a shared stub.
func (s *Stub) Constructor() string {
	if noun := s.declared.Noun; strings.HasPrefix(s.Name, noun) {
		return "new" + s.declared.Name + s.Name[len(noun):]
	}
	return "new" + literal.Capital(s.Name)
}

// Owned returns a shared stub under the name that it has in a file of the user's own.
func (s *Stub) Owned() *Stub {
	owned := *s
	owned.Name = "own" + strings.TrimPrefix(s.Constructor(), "new")
	return &owned
}

// RecordNames returns those of the types that are declared with the stub.
func (s *Stub) RecordNames() (names []string) {
	for _, record := range s.records {
		if named, ok := record.Type.(*types.Named); ok {
			names = append(names, named.Obj().Name())
		}
	}
	return names
}

func (c collector) sharedStub(declared *facility.Stub) *Stub {
	if at := slices.IndexFunc(c.Stubs, func(stub *Stub) bool { return stub.declared == declared }); at >= 0 {
		return c.Stubs[at]
	}
	stub := &Stub{declared: declared, goVersion: "go" + c.GoVersion}
	stub.Name = literal.Unused(declared.Noun+"Stub", func(name string) bool {
		return c.Taken(name) || c.Taken((&Stub{Name: name, declared: declared}).Constructor())
	})
	stub.named = types.NewNamed(types.NewTypeName(token.NoPos, c.Home, stub.Name, nil), types.NewStruct(nil, nil), nil)
	c.Stubs = append(c.Stubs, stub)
	return stub
}

// supplyShared makes a parameter take what a shared stub gives for its type.
func (c collector) supplyShared(p *param, declared *facility.Stub) {
	stub, selector := c.sharedStub(declared), declared.Selects(p.typ, c.Import)
	noun := declared.Noun
	if c.nounFor(noun) != noun {
		noun = "stub"
	}
	p.kind, stub.keys = c.addStub(stub, noun), append(stub.keys, selector)
	p.wrap = func(_ literal.Imports, variable string) string { return variable + selector }
}

// addSupplied lets a story put a shared stub in each package variable that the code reaches its facility through.
func (c collector) addSupplied() {
	c.needs.Settings = slices.DeleteFunc(c.needs.Settings, func(setting needs.Setting) bool {
		return setting.IsSupplied && !c.addSetting(setting)
	})
}

// scriptsOf returns those of a facility's stub.
func (c collector) scriptsOf(stub *Stub) []facility.Script {
	if stub.declared.Answers == nil {
		return stub.declared.Scripts
	}
	return stub.declared.Answers(c.needs, func(record needs.Record) types.Type { return c.declare(stub, record) })
}

// declare returns the type by which tests know a record. Only a struct needs a name.
func (c collector) declare(stub *Stub, record needs.Record) types.Type {
	_, isStruct := record.Type.(*types.Struct)
	at := slices.IndexFunc(stub.records, func(known facility.Record) bool {
		return types.Identical(known.Type.Underlying(), record.Type) && (!isStruct || strings.HasPrefix(NamedOf(known.Type).Obj().Name(), record.Name))
	})
	if at < 0 {
		declared := facility.Record{Type: record.Type}
		if isStruct {
			name := literal.Unused(record.Name, func(name string) bool { return c.Taken(name) || slices.Contains(stub.RecordNames(), name) })
			declared.Type = types.NewNamed(types.NewTypeName(token.NoPos, c.Home, name, nil), record.Type, nil)
		}
		at, stub.records = len(stub.records), append(stub.records, declared)
	}
	if known := &stub.records[at]; !slices.Contains(known.In, record.In) {
		known.In = append(known.In, record.In)
	}
	return stub.records[at].Type
}

// scripts returns the operations that script a stub, but for those that make it fail.
func (c *Operations) scripts(stub *Stub) (scripts []int) {
	for at, o := range c.ops {
		if stub != nil && o.answers(c, stub) && !o.fails {
			scripts = append(scripts, at)
		}
	}
	return scripts
}

// maxAlone bounds the scripts of a shared stub that a seed tries with no other.
const maxAlone = 3

// scripts returns those that a seed gives a stub. A shared one gets none, all, or one.
func (s *seeder) scripts(stub *Stub) []int {
	all := s.operations.scripts(stub)
	if !stub.IsShared() || len(all) == 0 {
		return all
	}
	// The last needs no record, so the rest are worth trying without it.
	sets := [][]int{nil, all[:len(all)-1], all[len(all)-1:]}
	for i := 0; len(all) > 2 && i < min(len(all)-1, maxAlone); i++ {
		sets = append(sets, all[i:i+1])
	}
	if len(all) == 1 {
		sets = sets[1:]
	}
	return sets[s.Choose(len(sets))]
}

// scripted returns a sequence that calls a shared stub with scripts that agree with those calls. If it fails, there
// follow the ones with further scripts that may let it succeed: one, one after an empty one, two, or all.
func (t *Sequence) scripted() []*Sequence {
	made := slices.IndexFunc(t.actions, func(s action) bool {
		return t.stubMade(&s).IsShared() && s.end() == played && len(output(s.entry, t.operations.ops[s.op].results[0].slot).Elems) > 0
	})
	if made < 0 {
		return nil
	}
	all := []*Sequence{t.agreeing(made)}
	if t.Succeeds() {
		return all
	}
	var full, empty []action
	scripts := t.operations.scripts(t.stubMade(&t.actions[made]))
	for _, at := range scripts[:max(len(scripts)-1, 0)] {
		p := t.operations.ops[at].params[1]
		script := func(v value.Value) action {
			return action{op: at, args: []value.Value{{}, v}, from: [][]int{{made}, nil}}
		}
		full, empty = append(full, script(p.input.Seed(t.shapeOf(p), &seeder{Sequence: t, size: 1}))), append(empty, script(value.Zero(t.shapeOf(p))))
	}
	add := func(scripts ...action) {
		longer := *t
		longer.actions = slices.Concat(t.actions, scripts)
		all = append(all, longer.agreeing(made).Tidied())
	}
	for _, script := range full {
		add(script)
	}
	for i, script := range full[:min(len(full), maxAlone)] {
		add(empty[i], script)
		for _, next := range full[:min(len(full), maxAlone)] {
			add(script, next)
		}
	}
	if len(full) > 2 {
		add(full...)
	}
	return all
}

// withoutAnswered returns the sequence without an earlier call that makes nothing, and without the first few
// scripts of a shared stub. A call takes its answers from the queue, so neither could go alone.
func (t *Sequence) withoutAnswered() (all []*Sequence) {
	isScript := func(s action) bool {
		o := t.operations.ops[s.op]
		return o.form == calling && t.operations.stubOf(o).IsShared()
	}
	for gone, s := range t.actions[:max(len(t.actions)-1, 0)] {
		if isScript(s) || t.operations.ops[s.op].form != calling || t.made(&s) >= 0 || !slices.ContainsFunc(t.actions[:gone], isScript) {
			continue
		}
		shorter := t.without(gone, -1)
		for range maxAlone {
			if first := slices.IndexFunc(shorter.actions, isScript); first >= 0 {
				shorter = shorter.without(first, -1)
				all = append(all, shorter)
			}
		}
	}
	return all
}

// agreeing returns the sequence with the scripts of the stub that an action makes fitted to its calls.
func (t *Sequence) agreeing(made int) *Sequence {
	s, agreeing := &t.actions[made], *t
	calls := strings.Split(textOf(output(s.entry, t.operations.ops[s.op].results[0].slot)), "\n")
	agreeing.actions = slices.Clone(t.actions)
	for at, script := range t.actions {
		if o := t.operations.ops[script.op]; o.answers(t.operations, t.stubMade(s)) {
			if answer, ok := o.params[1].input.(facility.Answer); ok {
				agreeing.actions[at].args = []value.Value{{}, answer.Agreeing(script.args[1], calls)}
			}
		}
	}
	return &agreeing
}

// wasStubbed reports whether a type is an interface that has a stub of its own in the tests on disk. It keeps that,
// or they could not be read.
func (s *Planner) wasStubbed(t types.Type) bool {
	return types.IsInterface(t) && NamedOf(t) != nil && s.Generated(StubMark+" "+NamedOf(t).Obj().Name()+".")
}

// holdsShared reports whether a field of a struct takes what a shared stub gives.
func (s *Planner) holdsShared(t types.Type) bool {
	return slices.ContainsFunc(fieldsOf(t), func(field *types.Var) bool {
		f := s.facilityFor(field.Type())
		return f != nil && f.Stub.Shared
	})
}

// handingOut returns the methods by which the stores of another package make values of a type that keeps
// the store, such as the builder of a query. No literal could make one.
func (s *Planner) handingOut(t *types.Named) (methods []*types.Func) {
	if t.Obj().Pkg() == s.Home || t.Obj().Pkg() == nil || !s.Needs.IsOwn(t.Obj().Pkg()) {
		return nil
	}
	for _, field := range fieldsOf(t) {
		if store := NamedOf(field.Type()); store != nil && store != t && store.Obj().Pkg() == t.Obj().Pkg() && s.holdsShared(store) {
			methods = append(methods, slices.DeleteFunc(slices.Clone(s.methods(store)), func(fn *types.Func) bool {
				return fn.Signature().Results().Len() == 0 || NamedOf(fn.Signature().Results().At(0).Type()) != t
			})...)
		}
	}
	return methods
}
