package unit

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

type tableUnit struct {
	prog *load.Program
	pkg  *load.Package
	fn   *load.Func
}

// Table returns the unit that tests a function by one call in each row.
func Table(prog *load.Program, pkg *load.Package, fn *load.Func) Unit {
	return tableUnit{prog, pkg, fn}
}

func (t tableUnit) Func() *load.Func      { return t.fn }
func (t tableUnit) Members() []*load.Func { return []*load.Func{t.fn} }
func (tableUnit) Geometric() bool         { return true }

func (tableUnit) Exposes(member *load.Func) bool {
	receiver, method, isMethod := strings.Cut(member.Name, ".")
	return token.IsExported(receiver) && (!isMethod || token.IsExported(method))
}

func (t tableUnit) Open(ensure bool, entry *report.Entry) *Survey {
	if t.fn.Object == nil {
		entry.Stop(report.Skipped, reason.NoTypeArguments)
		return nil
	}
	return survey(t.prog, t.fn, t.pkg.Callable(t.fn, ensure))
}

func (t tableUnit) Search(sig *value.Signature) Search {
	calls := t.pkg.RealCalls().Calls(t.fn.Object, sig.Params)
	search := Search{Norm: t.pkg.Habits().Norm(t.fn.Object, sig.Params, calls), Size: 1}
	for _, call := range calls {
		search.Real = append(search.Real, call.Args)
	}
	return search
}

func (tableUnit) Shrink(_ *value.Signature, c *Case, goal Goal) *Case {
	if plainer := goal.Shrink(c, true); plainer != c {
		return plainer
	}
	// It may have been judged before all the shifts were known, unlike in the next run.
	if again := goal.Try(c.Args, c); again != nil {
		again.Width = c.Width
		return again
	}
	return c
}

func (tableUnit) Shorten(_ *value.Signature, c *Case, _ Goal) *Case { return c }

func (tableUnit) Unguard(_ *value.Signature, c *Case, _ Goal) *Case { return c }

func (tableUnit) Liken(_ *value.Signature, c, _ *Case, _ Goal) *Case { return c }

func (tableUnit) ShrinkLoops(_ *value.Signature, args []value.Value, _ Run, _ func([]value.Value) []value.Value) []value.Value {
	return args
}

// Excuses reports whether Less or Swap was given an index that package sort never gives.
func (t tableUnit) Excuses(sig *value.Signature, fault Fault) bool {
	receiver, name := t.fn.Object.Signature().Recv(), t.fn.Object.Name()
	if receiver == nil || len(fault.Args) != 3 || name != "Less" && name != "Swap" {
		return false
	}
	methods, list := types.NewMethodSet(receiver.Type()), fault.Args[0]
	if methods.Lookup(nil, "Len") == nil || methods.Lookup(nil, "Less") == nil || fault.Kind != "index" {
		return false
	}
	// Only of a slice is it known what Len gives.
	return sig.Params[0].Kind != value.Slice || max(fault.Args[1].Bits, fault.Args[2].Bits) >= uint64(len(list.Elems))
}

func (t tableUnit) Witness(sig *value.Signature, args []value.Value, _ value.World, _ Run) literal.Witness {
	return literal.Call(t.fn.Object, sig, args)
}

func (t tableUnit) LastCalled(*value.Signature, []value.Value, Run) *types.Func { return t.fn.Origin }

func (t tableUnit) Outcome(sig *value.Signature, args []value.Value, o *value.Outcome) string {
	return literal.Outcome(t.fn.Object, sig, args, o)
}

func (tableUnit) WhyUnproved(*value.Signature) reason.Reason                { return reason.None }
func (tableUnit) WhyUnpinned(why reason.Reason, _ *load.Func) reason.Reason { return why }

func (tableUnit) WhyUntested(_ *value.Signature, why reason.Reason, explored *explore.Result) reason.Reason {
	return whyUntested(why, explored)
}

func (t tableUnit) Test(sig *value.Signature, cases []*Case) *testfile.Test {
	test := &testfile.Test{Name: t.fn.Name, Source: t.fn.File, Func: t.fn.Object, Signature: sig, Layout: testfile.Table{}}
	for _, c := range cases {
		test.Rows = append(test.Rows, c.row())
	}
	return test
}

// Contrasts takes a row's word for it, since one line is cheap to read.
func (tableUnit) Contrasts(*value.Signature, *Case) bool { return true }

func (tableUnit) IsVacuous(sig *value.Signature, c *Case) bool {
	for i, result := range c.Outcome.Results {
		if shape := &sig.Results[i]; result.Nil || shape.Kind != value.Opaque && (!shape.Described() || !result.Unknown()) {
			return false
		}
	}
	for i, left := range c.Outcome.Args {
		differs := func(o value.Outcome) bool {
			return o.End == value.Returned && !value.Equal(&sig.Params[i], left, o.Args[i], 0)
		}
		if sig.Params[i].Mutable() && (!value.Equal(&sig.Params[i], c.Args[i], left, 0) || slices.ContainsFunc(c.Rivals, differs)) {
			return false
		}
	}
	return c.Outcome.End == value.Returned
}

func (t tableUnit) Fuzz(sig *value.Signature) (*testfile.Fuzz, error) {
	// The fuzzer runs unconfined, and on inputs that nothing has vetted.
	if effects := survey(t.prog, t.fn, t.pkg.Callable(t.fn, false)).Effects; effects.Effect != reason.None || effects.Traits&library.Metered != 0 {
		return nil, reason.Error{Reason: reason.FuzzEffect}
	}
	return testfile.NewFuzz(t.pkg, t.fn, sig)
}

func (tableUnit) Reads(test *testfile.Stored) bool { return !test.IsStory() }

func (t tableUnit) Read(sig *value.Signature, test *testfile.Stored, _ testfile.Today) Stored {
	stored := Stored{Labels: test.Labels(), ChecksRead: true}
	rows, err := test.Rows(t.fn.Object, sig)
	if rows == nil {
		stored.Err = err
	}
	for _, row := range rows {
		stored.Rows = append(stored.Rows, StoredRow{row.Args, row.Err, row})
	}
	return stored
}

// Failure blames the user's code, since Read has already shown which rows no longer hold.
func (tableUnit) Failure(string) Failure { return Failure{IsAdded: true} }

// restrict leaves out an error's message, which is all that a row can leave out.
func (tableUnit) restrict(sig *value.Signature, c *Case, p *Portability) {
	asserted, messages := textsOf(sig, &c.Outcome)
	if c.Unportable = p.whyUnreliable(asserted, c.Args); len(c.Elsewhere) > 0 {
		c.Unportable = reason.TimeZone
	}
	if c.reworded = p.whyUnreliable(messages, c.Args) != reason.None; !c.reworded {
		return
	}
	// The row can still rule out one message of the package's own.
	ruledOut := ""
	c.Caught = slices.DeleteFunc(slices.Clone(c.Caught), func(caught fuzz.Catch) bool {
		if caught.How != value.ByText {
			return false
		}
		_, rival := textsOf(sig, &caught.Outcome)
		if ruledOut == "" && len(rival) == 1 && p.whyUnreliable(rival, c.Args) == reason.None {
			ruledOut = rival[0]
		}
		return ruledOut == "" || rival[0] != ruledOut
	})
}

// textsOf returns the texts that a row always asserts, and the messages of its errors.
func textsOf(sig *value.Signature, o *value.Outcome) (asserted, messages []string) {
	var walk func(shape *value.Shape, v value.Value)
	walk = func(shape *value.Shape, v value.Value) {
		if shape.Kind == value.Error {
			messages = append(messages, v.Text)
		} else if shape.Form != value.AsError && (shape.Form != value.AsText || !library.IsValueText(v.Text)) {
			asserted = append(asserted, v.Text)
			for i, elem := range v.Elems {
				walk(shape.At(i), elem)
			}
		}
	}
	walk(&value.Shape{Parts: sig.Results}, value.Value{Text: o.Message, Elems: o.Results})
	walk(&value.Shape{Parts: sig.Params}, value.Value{Elems: o.Args})
	return asserted, messages
}
