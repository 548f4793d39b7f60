package pin

import (
	"go/types"
	"slices"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/seeds"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// maxSeen bounds the calls of one helper that are kept, and maxObserved the inputs that are run to see them.
	maxSeen, maxObserved = 48, 96
	// A constant beyond maxHeldLength may be a limit on a text, which a person would test with a smaller one.
	maxHeldLength = 50_000
)

// Seen holds the arguments of some calls that were made, by the name of their function.
type Seen map[string][][]value.Value

// Observe returns the calls that some rows, and then the job's other inputs, make of some helpers.
func (j *Job) Observe(rows []*Row, helpers []*Target) Seen {
	call := interp.Call{Func: j.call.Entry, Signature: &j.Signature, Fuel: interp.MaxFuel, Observed: map[*ssa.Function][]value.Shape{}}
	helpers = slices.DeleteFunc(slices.Clone(helpers), func(t *Target) bool { return !t.Runnable() || !t.Unit.Geometric() })
	for _, t := range helpers {
		call.Observed[t.call.Body] = t.Signature.Params
	}
	var inputs [][]value.Value
	for _, r := range rows {
		inputs = append(inputs, r.Args)
	}
	inputs = slices.Concat(inputs, j.Explorer.search.Real, j.Explorer.result.Inputs)
	seen, isKnown := Seen{}, map[[2]string]bool{}
	for i := 0; i < min(len(inputs), maxObserved) && len(helpers) > 0; i++ {
		call.Args = inputs[i]
		trace := j.Executor.subject.Machine.Run(call)
		for _, t := range helpers {
			for _, args := range trace.Seen[t.call.Body] {
				if key := [2]string{t.Name, value.Key(args...)}; !isKnown[key] && len(seen[t.Name]) < maxSeen && isValidText(args) {
					isKnown[key], seen[t.Name] = true, append(seen[t.Name], args)
				}
			}
		}
	}
	return seen
}

// isValidText keeps out what nobody would write, and JSON could not hold.
func isValidText(values []value.Value) bool {
	return !slices.ContainsFunc(values, func(v value.Value) bool { return !utf8.ValidString(v.Text) || !isValidText(v.Elems) })
}

// CallAsCallersDo has a helper's search start from some calls that were seen, and keep to what its
// callers could pass: the constants that they all use, and the private state or lists of words that they have built.
// It reports whether the search would have to make up private state, since none was seen.
func (t *Target) CallAsCallersDo(seen [][]value.Value) (invents bool) {
	if !t.Runnable() || !t.Unit.Geometric() {
		return false
	}
	space := input.NewSpace(t.Signature.Params)
	plain, calls := space.Args(space.Complete(nil)), load.Remember(t.scope.Prog, callSitesKey{t.pkg}, func() *callSites { return callsIn(t.pkg) })
	t.seen, t.held = nil, fuzz.Held{}
	for _, args := range seen {
		t.seen = append(t.seen, slices.Clone(plain))
		for i := range args {
			if interp.IsObservable(&t.Signature.Params[i]) {
				t.seen[len(t.seen)-1][i] = args[i]
			}
		}
	}
	imports := map[string]string{}
	for _, imported := range t.pkg.Types.Imports() {
		imports[imported.Name()] = imported.Path()
	}
	parser := literal.NewParser(t.scope.Prog.Fset, t.pkg.Types, imports)
	hasLength := slices.ContainsFunc(t.Signature.Params, func(s value.Shape) bool { return s.Kind == value.String || s.Kind == value.Bytes })
	for i, param := range input.Params(t.Object) {
		shape := &t.Signature.Params[i]
		sources, isConstant := calls.sources(t.Origin, i, nil)
		isBuilt := hasPrivateState(param.Type()) || shape.Kind == value.Slice && shape.At(0).Kind == value.String
		if !interp.IsObservable(shape) || !isConstant && !isBuilt {
			continue
		}
		var values []value.Value
		for _, args := range t.seen {
			values = append(values, args[i])
		}
		for _, source := range sources {
			if v, err := parser.Value(source, param.Type(), shape); err == nil && isConstant {
				values = append(values, v)
			} else if len(t.seen) == 0 {
				values = nil
				break
			}
		}
		for _, v := range values {
			if !slices.ContainsFunc(t.held[i], func(known value.Value) bool { return value.Key(known) == value.Key(v) }) {
				t.held[i] = append(t.held[i], v)
			}
		}
		if hasLength && shape.Kind == value.Int && slices.ContainsFunc(values, func(v value.Value) bool { return int64(v.Bits) > maxHeldLength }) {
			delete(t.held, i)
		}
	}
	written := t.pkg.RealCalls().Calls(t.Object, t.Signature.Params)
	for i, param := range input.Params(t.Object) {
		isShown := t.held[i] != nil || slices.ContainsFunc(written, func(c seeds.Call) bool { return c.Known[i] })
		invents = invents || hasPrivateState(param.Type()) && !isShown && isSpeltOut(&t.Signature.Params[i])
	}
	return invents
}

// isSpeltOut reports whether a row sets the fields of a struct, or of those in a list, one by one.
func isSpeltOut(shape *value.Shape) bool {
	if shape.Kind == value.Pointer || shape.Kind == value.Slice {
		return shape.Form == value.AsItself && isSpeltOut(shape.At(0))
	}
	return shape.Kind == value.Struct && shape.Form == value.AsItself
}

// hasPrivateState reports whether a type is, points to or lists a struct that only its package can fill.
func hasPrivateState(t types.Type) bool {
	if list, ok := t.Underlying().(*types.Slice); ok {
		t = list.Elem()
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, isStruct := t.Underlying().(*types.Struct)
	return isStruct && slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return !f.Exported() })
}
