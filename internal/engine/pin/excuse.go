package pin

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// provenance sorts the variables of a faulting input by whether a caller could fairly
// have chosen their values.
type provenance struct {
	// nilByCaller holds the terms of "is nil" for the pointers that no function is
	// expected to survive being nil.
	nilByCaller map[*term.Term]bool
	// absent holds those for interfaces and functions, which are decided on first use.
	absent  map[*term.Term]bool
	home    *types.Package
	methods *typeutil.MethodSetCache
	// hidden holds the variables of state that only a type's own code should set.
	hidden map[*term.Term]bool
	// forged says that such state is not simply that of a usable zero value.
	forged bool
}

func (j *FaultJudge) newProvenance() *provenance {
	return &provenance{nilByCaller: map[*term.Term]bool{}, absent: map[*term.Term]bool{}, hidden: map[*term.Term]bool{}, home: j.Object.Pkg(), methods: &j.methods}
}

// excuses reports whether a fault comes from an input that real callers do not give.
func (j *FaultJudge) excuses(e explore.Evidence) bool {
	message := e.Trace.Outcome.Message
	if j.Unit.Excuses(&j.Signature, unit.Fault{Args: e.Args, Kind: faultKind(message), Message: message, RestsOn: j.restsOn(e)}) {
		return true
	}
	p := j.newProvenance()
	for i, param := range input.Params(j.Object) {
		p.walk(param.Type(), e.Params[i], e.Args[i], true, false)
	}
	usedAbsent := slices.ContainsFunc(e.Decisions, func(d interp.Decision) bool { return p.absent[d.Cond] })
	if j.scope.Blind {
		p.forged = false
	}
	if p.nilByCaller[e.Trace.NilPointer] || usedAbsent && e.Trace.NilPointer == nil && slices.Contains([]string{"nil", "assertion"}, faultKind(message)) {
		return true
	}
	onHidden := p.forged && slices.ContainsFunc(e.Decisions, func(d interp.Decision) bool {
		return slices.ContainsFunc(term.Vars(d.Cond), func(v *term.Term) bool { return p.hidden[v] })
	})
	j.hidesFaults = j.hidesFaults || onHidden
	return onHidden
}

// restsOn returns unit.Fault.RestsOn for some evidence.
func (j *FaultJudge) restsOn(e explore.Evidence) func(arg, element int) bool {
	return func(arg, element int) bool {
		if e.Trace.Culprits == nil {
			return true
		}
		p := j.newProvenance()
		p.walk(nil, e.Params[arg].At(element), e.Args[arg].Elems[element], false, true)
		return slices.ContainsFunc(term.Vars(e.Trace.Culprits...), func(v *term.Term) bool { return p.hidden[v] })
	}
}

// walk visits one part of an argument. Required says that it should not be nil.
func (p *provenance) walk(t types.Type, node *input.Node, v value.Value, required, hidden bool) {
	if node == nil {
		return
	}
	if hidden {
		p.hidden[node.Var], p.hidden[node.Nil] = true, true
	}
	if required && node.Nil != nil {
		p.nilByCaller[node.Nil] = true
	}
	for i := range min(len(v.Text), input.MaxSymbolic) {
		p.walk(nil, node.At(i), value.Value{}, false, hidden)
	}
	if node.Shape.Described() && node.Shape.IsNil(v) {
		p.absent[node.Nil] = true
	}
	switch {
	case len(v.Elems) == 0:
		return
	case node.Shape.Form == value.AsInterface:
		choice := v.Elems[0]
		p.walk(nil, node.At(0).At(0), choice.Elems[0], false, hidden)
		chosen := node.At(0).At(choice.Chosen())
		p.walk(input.Content(*chosen.Shape.Symbol, p.home), chosen, choice.Elems[choice.Chosen()], true, hidden)
		return
	case t == nil || node.Shape.Described():
		for i, elem := range v.Elems {
			p.walk(nil, node.At(i), elem, true, hidden)
		}
		return
	}
	fields, isStruct := t.Underlying().(*types.Struct)
	constructed := isStruct && (hasConstructor(t) || strings.Contains(t.String(), "."+input.HarnessStem))
	for i, elem := range v.Elems {
		if !isStruct {
			p.walk(literal.PartType(t, i), node.At(i), elem, true, hidden)
			continue
		}
		field := fields.Field(i)
		private := !field.Exported() && (constructed || p.keepsState(t))
		p.forged = p.forged || private && (constructed || !literal.IsZero(node.Shape.At(i), elem))
		p.walk(field.Type(), node.At(i), elem, constructed || private || field.Embedded(), hidden || private)
	}
}

// keepsState reports whether a struct's unexported fields are its own business. In an
// unexported type with no methods that change it, they are plain data.
func (p *provenance) keepsState(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && (named.Obj().Exported() || p.methods.MethodSet(types.NewPointer(named)).Len() > p.methods.MethodSet(named).Len())
}

var constructorName = regexp.MustCompile(`^(?i:new|make|open|create|build|parse|load|must)`)

// hasConstructor reports whether a type's package has a function that makes one.
func hasConstructor(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	scope := named.Obj().Pkg().Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		fn, ok := scope.Lookup(name).(*types.Func)
		if !ok || fn.Signature().Results().Len() == 0 || !constructorName.MatchString(name) {
			return false
		}
		made := types.Unalias(fn.Signature().Results().At(0).Type())
		if pointer, ok := made.(*types.Pointer); ok {
			made = types.Unalias(pointer.Elem())
		}
		result, ok := made.(*types.Named)
		return ok && result.Origin() == named.Origin()
	})
}
