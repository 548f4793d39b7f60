package story

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Some libraries give an error a code, which is all that its callers go by, as gRPC does. Where the code
// under test makes such errors, the log has the code of each, and a test checks that and not just that there is one.

// classifier returns the library's function that gives the code of an error, or nil.
func (c collector) classifier() *types.Func {
	for _, name := range c.needs.Names(library.Classifier) {
		dot := strings.LastIndex(name, ".")
		if pkg := c.Import(name[:dot]); pkg != nil && !c.Exact {
			fn, _ := pkg.Scope().Lookup(name[dot+1:]).(*types.Func)
			return fn
		}
	}
	return nil
}

// answersByCode reports whether a function takes a message and may give an error with a code. A table would not check that.
func (c collector) answersByCode(fn *types.Func) bool {
	return c.classifier() != nil && slices.ContainsFunc(input.Types(fn.Signature().Params()), input.IsMessage)
}

// errorCode is that of one result, with its field in the log.
type errorCode struct {
	fn   *types.Func
	slot int
}

func (e *errorCode) typ() types.Type { return e.fn.Signature().Results().At(0).Type() }

func (e *errorCode) of(imports literal.Imports, err string) string {
	return imports(e.fn.Pkg().Path(), e.fn.Pkg().Name()) + "." + e.fn.Name() + "(" + err + ")"
}

// addCodes gives one to each error that an operation returns.
func (c collector) addCodes() {
	fn := c.classifier()
	for _, o := range c.ops {
		for i := range o.results {
			if r := &o.results[i]; fn != nil && r.role == failure && o.form <= invoking {
				r.code = &errorCode{fn: fn}
				r.code.slot = take(&c.outputs, &o.outputs, slot{typ: r.code.typ()})
			}
		}
	}
}

func (w *playerWriter) logCode(r result, name string) {
	if r.code != nil {
		w.line("if %s != nil {\n%s = %s\n}", name, w.out(r.code.slot), r.code.of(w.Imports, name))
	}
}

// codeChecks returns one for each error of an action that only its code tells from others.
func (t *Sequence) codeChecks(s *action) (checks Checks) {
	for _, r := range t.operations.ops[s.op].results {
		if r.code != nil && s.end() == played && output(s.entry, r.slot).Bits == otherError && t.isSimple(place{s.step, r.code.slot}) {
			checks = append(checks, check{place: place{s.step, r.code.slot}})
		}
	}
	return checks
}

// observeCode checks an error by its code, which nil does not have.
func (w *sequenceWriter) observeCode(s *action, r result, name string) observation {
	one := w.compare(r.code.of(w.scope.Import, name), r.code.typ(), w.outputShape(r.code.slot), output(s.entry, r.code.slot))
	one.name, one.verb, one.part = name, "%v", "error"
	return one
}

// readCode returns the checks that seeing the code of a variable's error would make, if an expression is that.
func (r *reader) readCode(expr, variable string, made int, result result) Checks {
	if result.code == nil || expr != result.code.of(r.Parser.Import, variable) {
		return nil
	}
	return Checks{{place: place{made, result.code.slot}}, {place: place{made, result.slot}, extent: atAll}}
}
