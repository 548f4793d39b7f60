package unit

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/construct"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// valuesUnit is a table whose rows call constructors, for the types that are values. It serves to
// write tests. What seeks faults or proofs is better off with every state that calls can reach.
type valuesUnit struct {
	tableUnit
	// stored is the function's test, if it has one.
	stored *testfile.Stored
}

// WithValues returns a table with constructors in its rows, and any other unit as it is. Stored,
// which may be nil, is its test. If that sets the fields of values or passes over them, it stays so.
func WithValues(u Unit, stored *testfile.Stored) Unit {
	if table, ok := u.(tableUnit); ok {
		return valuesUnit{table, stored}
	}
	return u
}

// IsOfValues reports whether a story is there only to build values, so that such tables serve better.
func IsOfValues(prog *load.Program, pkg *load.Package, s *load.Story) bool {
	var needed []*types.Named
	var about *types.Func
	if s.IsType() {
		needed = append(needed, s.Operations.Subject())
	} else {
		about = s.Members[0].Object
	}
	if !s.Operations.OnlyBuilds(about) {
		return false
	}
	for _, fn := range s.Members {
		for _, param := range input.Params(fn.Origin) {
			t := param.Type()
			if list, ok := t.(*types.Slice); ok {
				t = list.Elem()
			}
			if named := story.NamedOf(t); slices.Contains(s.Operations.Holds(), named) {
				needed = append(needed, named)
			}
		}
	}
	constructions := construct.In(prog, pkg.Types)
	return len(needed) > 0 && !slices.ContainsFunc(needed, func(t *types.Named) bool { return constructions(t) == nil })
}

func (v valuesUnit) Open(ensure bool, entry *report.Entry) *Survey {
	if v.fn.Object == nil {
		return v.tableUnit.Open(ensure, entry)
	}
	s := v.survey(ensure)
	if v.stored == nil || !s.Signature.Constructs() && len(input.Called(v.fn.Object, &s.Signature)) == 0 {
		return s
	}
	literal := v.tableUnit.Open(ensure, entry)
	unread, setsFields := v.reading(&s.Signature)
	// A value that no row could expect would cost such a test the rows that hold without it.
	if otherwise, _ := v.reading(&literal.Signature); otherwise < unread ||
		otherwise == unread && (setsFields || v.stored.PassesOverValues(v.fn.Object, &s.Signature)) {
		return literal
	}
	return s
}

// survey goes by today's values, unless the stored rows were written when a type had other methods.
func (v valuesUnit) survey(ensure bool) *Survey {
	call, today := v.pkg.Callable(v.fn, ensure), construct.In(v.prog, v.pkg.Types)
	best := surveyWith(v.prog, v.fn, call, today)
	if v.stored == nil {
		return best
	}
	kept := construct.Kept(v.prog, v.pkg.Types, func(name string) bool { return v.stored.Uses(map[string]bool{name: true}) })
	least, _ := v.reading(&best.Signature)
	for _, constructions := range []input.Constructions{construct.WithoutText(today), kept, construct.WithoutText(kept)} {
		if least == 0 {
			break
		}
		other := surveyWith(v.prog, v.fn, call, constructions)
		if unread, _ := v.reading(&other.Signature); unread < least {
			best, least = other, unread
		}
	}
	return best
}

// reading counts the stored rows that a signature cannot read, and says whether a row that
// fencepost wrote sets the fields of a value.
func (v valuesUnit) reading(sig *value.Signature) (unread int, setsFields bool) {
	stored := v.Read(sig, v.stored, testfile.Today{})
	unread = len(stored.Labels)
	for i, row := range stored.Rows {
		if row.Err == nil {
			unread--
			setsFields = setsFields || stored.Labels[i].Author != testfile.User && isLiteral(&value.Shape{Parts: sig.Params}, value.Value{Elems: row.Args})
		}
	}
	return unread, setsFields
}

func isLiteral(shape *value.Shape, v value.Value) bool {
	if shape.Form == value.AsConstructed && !v.Nil {
		return !shape.At(0).At(v.Elems[0].Chosen()).IsCall()
	}
	for i, elem := range v.Elems {
		if isLiteral(shape.At(i), elem) {
			return true
		}
	}
	return false
}

// maxSamples bounds the texts that each parser is first tried with.
const maxSamples = 8

// Search adds inputs whose parsers are given likely texts, since chance would seldom make one.
func (v valuesUnit) Search(sig *value.Signature) Search {
	search, params := v.tableUnit.Search(sig), tuple(sig.Params)
	var texts []string
	params.Walk(func(shape *value.Shape) {
		if shape.Form != value.AsConstructed || !shape.At(0).At(1).IsParser() {
			return
		}
		norm, _ := v.pkg.Habits().Constructor(shape.At(0).At(1))
		for _, sample := range norm.Parts[0].Samples[:min(len(norm.Parts[0].Samples), maxSamples)] {
			texts = append(texts, sample.Text)
		}
		texts = append(texts, "1", "1.2.3")
	})
	slices.Sort(texts)
	for _, text := range slices.Compact(texts) {
		search.Real = append(search.Real, parsing(params, func() string { return text }).Elems)
	}
	if slices.ContainsFunc(sig.Results, func(result value.Shape) bool { return result.Detail != "" }) {
		// One number at two scales is a tie that only the detail shows.
		text := "1."
		search.Real = append(search.Real, parsing(params, func() string { text += "0"; return text }).Elems)
	}
	return search
}

// parsing returns a value that has one of each part that is constructed, from the next text if that is how.
func parsing(shape *value.Shape, text func() string) value.Value {
	v := value.Zero(shape)
	switch {
	case shape.Form == value.AsConstructed && shape.At(0).At(1).IsParser():
		return value.Choose(shape, 1, value.Value{Elems: []value.Value{{Text: text()}}})
	case shape.Described() || !shape.Constructs():
		if shape.NonNil {
			return value.To(value.Zero(shape.At(0)))
		}
	case shape.Kind == value.Pointer, shape.Kind == value.Slice:
		return value.To(parsing(shape.At(0), text))
	default:
		for i := range v.Elems {
			v.Elems[i] = parsing(shape.At(i), text)
		}
	}
	return v
}

func (v valuesUnit) WhyUntested(sig *value.Signature, why reason.Reason, explored *explore.Result) reason.Reason {
	if why.Is(reason.ConstructedInput) && explored.Stop != reason.None {
		why = explored.Stop
	}
	return v.tableUnit.WhyUntested(sig, why, explored)
}
