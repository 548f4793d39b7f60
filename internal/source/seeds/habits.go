package seeds

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

const (
	// maxFilled is the most fields of a struct, or elements of an array, that a row fills for no
	// better reason than that they are read.
	maxFilled = 4
	// maxSampleList is the longest list that is a sample as a whole.
	maxSampleList = 10
	// enoughSamples show which marks may meet in a text.
	enoughSamples = 4
)

// Habits knows what a package's own code and tests put in each parameter and field.
type Habits struct {
	home   *types.Package
	reads  reads
	named  named
	corpus *Corpus
	// constructors holds the norm of each whose arguments are plain, since many functions share it.
	constructors sync.Map
}

// NewHabits reads a package's source and tests.
func NewHabits(source Source, corpus *Corpus) *Habits {
	return &Habits{home: source.Types, reads: findReads(source), named: findNamed(source), corpus: corpus}
}

// Norm says what a maintainer would pass to a function, given its real calls and the shapes that
// they were read in. That is what the calls pass, or else what the package gives to that name.
func (h *Habits) Norm(fn *types.Func, params []value.Shape, calls []Call) fuzz.Norm {
	w := normWriter{Habits: h, read: h.reads.from(fn)}
	// Tests tend to begin with the usual case.
	calls = slices.SortedFunc(slices.Values(calls), func(a, b Call) int { return a.order - b.order })
	n := fuzz.Norm{Ordered: ordered(input.Params(fn), params)}
	for i, param := range input.Params(fn) {
		at := place{name: param.Name(), typ: param.Type(), shape: &params[i], filled: w.read == nil || w.read[param.Pos()]}
		for _, call := range calls {
			if call.Known[i] {
				at.passed = append(at.passed, call.Args[i])
			}
		}
		n.Parts = append(n.Parts, w.norm(at))
	}
	for _, call := range calls {
		if call.isTest && !slices.Contains(call.Known, false) {
			n.Tested = append(n.Tested, call.Args)
		}
	}
	for i, result := range input.Types(fn.Signature().Results()) {
		if name := input.LibraryName(result); strings.HasPrefix(name, "*") && strings.Contains(name[strings.LastIndex(name, "."):], "Error") {
			n.Errors = append(n.Errors, i)
		}
	}
	return n
}

// Field is Norm for a field or variable that a test sets only where it must.
func (h *Habits) Field(name string, t types.Type, shape *value.Shape) fuzz.Norm {
	return normWriter{Habits: h}.norm(place{name: name, typ: t, shape: shape})
}

// place is a parameter, or a part of one.
type place struct {
	name string
	// typ is nil within a value that is described by another.
	typ   types.Type
	shape *value.Shape
	// passed holds what the real calls have here.
	passed []value.Value
	filled bool
	// pointed says that it is the target of a pointer, and depth counts the structs and lists round it.
	pointed bool
	depth   int
}

type normWriter struct {
	*Habits
	// read is nil for a function of another package.
	read map[token.Pos]bool
}

func (w normWriter) norm(at place) fuzz.Norm {
	const maxDepth = 3
	switch s := at.shape; {
	case at.depth > maxDepth, s.Limited, s.Char, s.Kind >= value.Error:
		return fuzz.Norm{}
	case slices.Contains([]value.Form{value.AsTime, value.AsBuffer, value.AsError, value.AsFunc, value.AsContext, value.AsLogger}, s.Form):
		return fuzz.Norm{}
	case s.Kind == value.Bool:
		// Only behind a pointer is false likely to be written over false.
		return fuzz.Norm{Filled: at.pointed}
	case s.IsCall():
		if n, ok := w.Constructor(s); ok {
			return n
		}
	case len(s.Parts) == 0:
		return w.leaf(at)
	}
	n := fuzz.Norm{Filled: at.filled}
	for i := range at.shape.Parts {
		n.Parts = append(n.Parts, w.norm(w.part(at, i)))
	}
	if at.shape.Kind == value.Struct && at.typ != nil {
		n.Ordered = ordered(slices.Collect(at.typ.Underlying().(*types.Struct).Fields()), at.shape.Parts)
	}
	if at.shape.Kind == value.Slice && len(at.shape.At(0).Parts) == 0 || at.shape.Form == value.AsConstructed {
		n.Samples = byFrequency(slices.DeleteFunc(at.passed, func(v value.Value) bool { return len(v.Elems) > maxSampleList }))
	}
	if at.shape.Form == value.AsConstructed {
		n.Samples = withCallVariants(n.Samples)
	}
	return n
}

// Constructor returns the norm of a call that makes a value from plain arguments, by all the real
// calls of that function and by what the library table offers it.
func (h *Habits) Constructor(call *value.Shape) (n fuzz.Norm, ok bool) {
	params := call.Parts
	fn, ok := input.Lookup(*call.Symbol, h.home).(*types.Func)
	if !ok || slices.ContainsFunc(params, func(s value.Shape) bool { return len(s.Parts) > 0 }) {
		return n, false
	}
	if params[len(params)-1].Form == value.AsOffset {
		// A zone needs no name.
		return n, true
	}
	known, ok := h.constructors.Load(fn)
	if !ok {
		calls := h.corpus.Calls(fn, params)
		for _, text := range library.Samples(library.Symbol(fn)) {
			if call.IsParser() {
				calls = append(calls, Call{Args: []value.Value{{Text: text}}, Known: []bool{true}})
			}
		}
		known, _ = h.constructors.LoadOrStore(fn, h.Norm(fn, params, calls))
	}
	return known.(fuzz.Norm), true
}

// part returns the place of a shape's Parts[i].
func (w normWriter) part(of place, i int) place {
	s := of.shape
	at := place{name: of.name, shape: &s.Parts[i], filled: true, depth: of.depth + 1}
	if of.typ != nil && s.Form == value.AsItself {
		at.typ = literal.PartType(of.typ, i)
	}
	for _, v := range of.passed {
		for j := i; j < len(v.Elems); j += len(s.Parts) {
			at.passed = append(at.passed, v.Elems[j])
		}
	}
	switch s.Kind {
	case value.Pointer:
		at.pointed, at.depth = s.Form == value.AsItself, of.depth
	case value.Struct:
		if at.filled = of.filled && len(s.Parts) <= maxFilled || s.Form == value.AsChoice; at.typ != nil {
			fields := of.typ.Underlying().(*types.Struct)
			at.name, at.filled = fields.Field(i).Name(), of.filled && w.fills(fields, s, i)
		}
	case value.Array:
		at.name, at.filled = singular(of.name), of.filled && s.Len <= maxFilled
	case value.Map:
		at.name = [...]string{"key", "value"}[i]
	default:
		at.name = singular(of.name)
	}
	return at
}

// fills reports whether a field is a number or text that is read, and one of only a few that are.
func (w normWriter) fills(fields *types.Struct, shape *value.Shape, i int) bool {
	read := 0
	for field := range fields.Fields() {
		if w.read[field.Pos()] {
			read++
		}
	}
	return read <= maxFilled && w.read[fields.Field(i).Pos()] && (shape.At(i).Kind <= value.String || shape.At(i).Kind == value.Struct)
}

// singular returns the name for an element of a list, or "" if there is none.
func singular(name string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"tuses", "tus"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"s", ""}} {
		if stem, isPlural := strings.CutSuffix(name, ending[0]); isPlural {
			return stem + ending[1]
		}
	}
	return ""
}

func (w normWriter) leaf(at place) fuzz.Norm {
	// An index that the call never uses would be out of range.
	n := fuzz.Norm{Filled: at.filled && (at.shape.Kind > value.Uint || !slices.Contains(indexes, LastWord(at.name))), Samples: byFrequency(at.passed)}
	n.Negative = at.shape.Kind == value.Int && len(at.passed) > 0 && !isUsual(at.passed, func(v value.Value) bool { return int64(v.Bits) >= 0 })
	n.Counts = at.shape.Kind == value.Int && !n.Negative && slices.Contains(counts, LastWord(at.name))
	if at.shape.Kind == value.String && isUsual(at.passed, func(v value.Value) bool { return v.Text == "" }) {
		// It is an option that most callers do without.
		n.Filled = false
	}
	if at.shape.Kind == value.String && len(n.Samples) >= enoughSamples {
		n.Pairs = fuzz.PairsOf(n.Samples)
	}
	var constants []value.Value
	if at.typ != nil {
		constants, n.Flags = literal.Enumeration(at.typ, w.home)
	}
	switch kind := at.shape.Kind; {
	case len(constants) > 0:
		n.Closed = n.Flags == 0
		n.Samples = append(n.Samples, slices.DeleteFunc(constants, func(c value.Value) bool { return slices.ContainsFunc(n.Samples, is(c)) })...)
	case at.typ != nil && input.LibraryName(at.typ) == "time.Duration":
		for _, d := range []time.Duration{time.Second, time.Minute, time.Hour, 2 * time.Second, 24 * time.Hour} {
			n.Samples = append(n.Samples, value.Value{Bits: uint64(d)})
		}
	case (kind == value.String || kind == value.Bytes) && !slices.ContainsFunc(n.Samples, func(v value.Value) bool { return len(v.Text) <= fuzz.MaxSample }):
		for _, text := range slices.Concat(w.named.texts(at.name), placeholders(at.name)) {
			n.Samples = append(n.Samples, value.Value{Text: text})
		}
		n.Samples = withVariants(n.Samples, 0)
	case kind == value.String || kind == value.Bytes:
		n.Samples = withVariants(n.Samples, maxVaried)
	case kind == value.Float && at.shape.Bits == 64:
		n.Samples = withDigitVariants(n.Samples)
	case (kind == value.Int || kind == value.Uint) && at.shape.Bits > 8 && len(n.Samples) == 0:
		n.Samples = usualNumber(at.name)
	}
	return n
}

// isUsual reports whether at least half of some values, and at least one, have a trait.
func isUsual(values []value.Value, has func(value.Value) bool) bool {
	others := slices.DeleteFunc(slices.Clone(values), has)
	return len(values) > 0 && 2*len(others) <= len(values)
}

// placeholders are what a person writes where any text will do.
func placeholders(name string) []string {
	const shortest, longest = 3, 12
	if word := LastWord(name); shortest <= len(word) && len(word) <= longest && !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		return []string{word, word + "2", word + "3", "abc"}
	}
	return []string{"abc", "def", "xyz"}
}

func is(v value.Value) func(value.Value) bool {
	return func(other value.Value) bool { return value.Key(v) == value.Key(other) }
}

// byFrequency returns the distinct values that are not empty or blank, the commonest first.
func byFrequency(values []value.Value) (distinct []value.Value) {
	counts := map[string]int{}
	for _, v := range values {
		if key := value.Key(v); v.Bits != 0 || len(v.Elems) > 0 || strings.TrimSpace(v.Text) != "" {
			if counts[key]++; counts[key] == 1 {
				distinct = append(distinct, v)
			}
		}
	}
	slices.SortStableFunc(distinct, func(a, b value.Value) int { return cmp.Compare(counts[value.Key(b)], counts[value.Key(a)]) })
	return distinct[:min(len(distinct), maxInputs)]
}
