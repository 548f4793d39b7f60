package pin

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// alibi sorts the variables of a faulting input by whether a caller could fairly
// have chosen their values.
type alibi struct {
	// nilByCaller holds the terms of "is nil" for the pointers that no function is
	// expected to survive being nil.
	nilByCaller map[*term.Term]bool
	// absent holds those for interfaces and functions, which are decided on first use.
	absent map[*term.Term]bool
	home   *types.Package
	// hidden holds the variables of state that only a type's own code should set.
	hidden map[*term.Term]bool
	// forged says that such state is not simply that of a usable zero value.
	forged bool
}

func (j *Job) newAlibi() *alibi {
	return &alibi{nilByCaller: map[*term.Term]bool{}, absent: map[*term.Term]bool{}, hidden: map[*term.Term]bool{}, home: j.Object.Pkg()}
}

// excuses reports whether a fault comes from an input that real callers do not give.
func (j *Job) excuses(e explore.Evidence) bool {
	if j.Operations != nil && j.excusesStory(j.stepsToBlame(e), &e.Trace.Outcome) || j.breaksSortContract(e) {
		return true
	}
	a := j.newAlibi()
	for i, param := range input.Params(j.Object) {
		a.walk(param.Type(), e.Params[i], e.Args[i], true, false)
	}
	usedAbsent := slices.ContainsFunc(e.Decisions, func(d interp.Decision) bool { return a.absent[d.Cond] })
	if j.shared.Blind {
		a.forged = false
	}
	if a.nilByCaller[e.Trace.NilPointer] || usedAbsent && e.Trace.NilPointer == nil && slices.Contains([]string{"nil", "assertion"}, faultKind(e.Trace.Outcome.Message)) {
		return true
	}
	onHidden := a.forged && slices.ContainsFunc(e.Decisions, func(d interp.Decision) bool {
		return slices.ContainsFunc(term.Vars(d.Cond), func(v *term.Term) bool { return a.hidden[v] })
	})
	j.hidesFaults = j.hidesFaults || onHidden
	return onHidden
}

// breaksSortContract reports whether Less or Swap was given an index that package sort never gives.
func (j *Job) breaksSortContract(e explore.Evidence) bool {
	receiver := j.Object.Signature().Recv()
	if receiver == nil || len(e.Args) != 3 || j.Object.Name() != "Less" && j.Object.Name() != "Swap" {
		return false
	}
	methods, list := types.NewMethodSet(receiver.Type()), e.Args[0]
	if methods.Lookup(nil, "Len") == nil || methods.Lookup(nil, "Less") == nil || faultKind(e.Trace.Outcome.Message) != "index" {
		return false
	}
	// Only of a slice is it known what Len gives.
	return j.Signature.Params[0].Kind != value.Slice || max(e.Args[1].Bits, e.Args[2].Bits) >= uint64(len(list.Elems))
}

// excusesStory reports whether a story's fault may be its own doing.
func (j *Job) excusesStory(args []value.Value, outcome *value.Outcome) bool {
	return outcome.Message == story.Excused || j.Operations.Excuses(&j.Signature, args, faultKind(outcome.Message))
}

// stepsToBlame returns a story without the settings that have no part in the numbers at fault.
// A division by an argument is the code's fault, however the program is configured.
func (j *Job) stepsToBlame(e explore.Evidence) []value.Value {
	if e.Trace.Culprits == nil {
		return e.Args
	}
	culprits, blamed := term.Vars(e.Trace.Culprits...), slices.Clone(e.Args)
	blamed[0].Elems = nil
	for i, step := range e.Args[0].Elems {
		a := j.newAlibi()
		if a.walk(nil, e.Params[0].At(i), step, false, true); !j.Operations.IsSetting(step) || slices.ContainsFunc(culprits, func(v *term.Term) bool { return a.hidden[v] }) {
			blamed[0].Elems = append(blamed[0].Elems, step)
		}
	}
	return blamed
}

// walk visits one part of an argument. Required says that it should not be nil.
func (a *alibi) walk(t types.Type, node *input.Node, v value.Value, required, hidden bool) {
	if node == nil {
		return
	}
	if hidden {
		a.hidden[node.Var], a.hidden[node.Nil] = true, true
	}
	if required && node.Nil != nil {
		a.nilByCaller[node.Nil] = true
	}
	for i := range min(len(v.Text), input.MaxSymbolic) {
		a.walk(nil, node.At(i), value.Value{}, false, hidden)
	}
	if node.Shape.Described() && node.Shape.IsNil(v) {
		a.absent[node.Nil] = true
	}
	switch {
	case len(v.Elems) == 0:
		return
	case node.Shape.Form == value.AsInterface:
		choice := v.Elems[0]
		a.walk(nil, node.At(0).At(0), choice.Elems[0], false, hidden)
		chosen := node.At(0).At(choice.Chosen())
		a.walk(input.Content(*chosen.Shape.Symbol, a.home), chosen, choice.Elems[choice.Chosen()], true, hidden)
		return
	case t == nil || node.Shape.Described():
		for i, elem := range v.Elems {
			a.walk(nil, node.At(i), elem, true, hidden)
		}
		return
	}
	fields, isStruct := t.Underlying().(*types.Struct)
	constructed := isStruct && (hasConstructor(t) || strings.Contains(t.String(), "."+input.HarnessStem))
	for i, elem := range v.Elems {
		if !isStruct {
			a.walk(literal.PartType(t, i), node.At(i), elem, true, hidden)
			continue
		}
		field := fields.Field(i)
		private := !field.Exported() && (constructed || keepsState(t))
		a.forged = a.forged || private && (constructed || !literal.IsZero(node.Shape.At(i), elem))
		a.walk(field.Type(), node.At(i), elem, constructed || private || field.Embedded(), hidden || private)
	}
}

// keepsState reports whether a struct's unexported fields are its own business. In an
// unexported type with no methods that change it, they are plain data.
func keepsState(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && (named.Obj().Exported() || types.NewMethodSet(types.NewPointer(named)).Len() > types.NewMethodSet(named).Len())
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
