package pin

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// A row must pass in any time zone, and under the next release of Go. A story leaves unchecked
// what might not, and a table's row leaves out an error's message. Any other such row is refused.

// The reasons to refuse a row, besides stdlib.TimeZone.
const (
	byWording = "shows the wording of a standard package's message, which another release of Go may change"
	byEncoder = "shows the bytes that a standard encoder writes, which another release of Go may change"
	byMending = "writes text that is not UTF-8 as JSON, which releases of Go do differently"
	byUnicode = "classifies a rune that another edition of Unicode may assign"
)

func (j *Job) has(latitude library.Latitude) bool { return j.summary.Latitude&latitude != 0 }

// restrict keeps the catches that a portable test would have, or says why there is no such test.
func (j *Job) restrict(r *Row) {
	if r.unportable = j.whyUnportableInput(r.Args); r.unportable != "" {
		return
	}
	if j.Operations != nil {
		j.restrictStory(r)
		return
	}
	asserted, messages := j.textsOf(&r.Outcome)
	if r.unportable = j.whyUnreliable(asserted, r.Args); len(r.Elsewhere) > 0 {
		r.unportable = library.TimeZone
	}
	if r.reworded = j.whyUnreliable(messages, r.Args) != ""; !r.reworded {
		return
	}
	// The row can still rule out one message of the package's own.
	ruledOut := ""
	r.Caught = slices.DeleteFunc(slices.Clone(r.Caught), func(c fuzz.Catch) bool {
		if c.How != value.ByText {
			return false
		}
		_, rival := j.textsOf(&c.Outcome)
		if ruledOut == "" && len(rival) == 1 && j.whyUnreliable(rival, r.Args) == "" {
			ruledOut = rival[0]
		}
		return ruledOut == "" || rival[0] != ruledOut
	})
}

func (j *Job) restrictStory(r *Row) {
	if r.Outcome.End != value.Returned {
		return
	}
	var why string
	mask, ok := j.Operations.Mask(r.Args, &r.Outcome, r.Elsewhere, func(v value.Value) bool {
		all := texts(nil, v)
		reason := j.whyUnreliable(all, r.Args)
		if j.has(library.Encoded) && slices.ContainsFunc(all, isBinary) {
			reason = byEncoder
		}
		if reason != "" {
			why = reason
		}
		return reason != ""
	})
	if len(r.Elsewhere) > 0 {
		why = library.TimeZone
	}
	if r.mask = mask; !ok {
		r.unportable = why
		return
	}
	var seen []fuzz.Catch
	for _, c := range r.Caught {
		c.Outcome = mask.Hide(r.Outcome, c.Outcome)
		if c.How = j.Signature.Compare(&r.Outcome, &c.Outcome); c.How != value.Same {
			seen = append(seen, c)
		} else {
			j.refusals[c.Shift.Site], j.refusals[anySite] = why, why
		}
	}
	if r.Caught = seen; len(mask) > 0 && len(seen) == 0 && !j.sequence(r).Checks() {
		r.unportable = why
	}
}

// Unportable says why a row that is not trusted might fail elsewhere, if that is the cause.
func (r *Row) Unportable() string { return r.unportable }

// IsRestricted reports whether a row's test leaves out checks that might fail elsewhere.
func (r *Row) IsRestricted() bool { return len(r.mask) > 0 || r.reworded }

// isPortable reports whether a test with the row passes wherever the package's own tests do.
func (j *Job) isPortable(r *Row) bool {
	if r.unportable == "" && j.has(library.Encoded) {
		// Where the interpreter stops, the call may go on to an encoder. A story often stops
		// for other reasons, and its binary texts are masked.
		if stop := j.executor.subject.Trace(r.Args, border.Shift{}, false).Stop; stop != "" && (j.Operations == nil || stopsAtEncoder(stop)) {
			r.unportable = byEncoder
		}
	}
	if r.unportable == "" {
		j.measureWidth(r.Args)
		return true
	}
	j.refusals[anySite] = r.unportable
	for _, c := range r.Caught {
		j.refusals[c.Shift.Site] = r.unportable
	}
	return false
}

// RowFor returns a row that expects some outcome, which may be another version's, and tells it from
// some rivals. Where no portable test could, it says why.
func (j *Job) RowFor(name string, args []value.Value, want value.Outcome, rivals []value.Outcome) (r *Row, unportable string) {
	r = &Row{Verdict: fuzz.Verdict{Args: args, Outcome: want, Elsewhere: j.executor.judge(args, nil).Elsewhere}, name: name, catches: map[need]*fuzz.Catch{}}
	for _, rival := range rivals {
		if how := j.Signature.Compare(&want, &rival); how != value.Same {
			r.Caught = append(r.Caught, fuzz.Catch{How: how, Outcome: rival})
		}
	}
	told := len(r.Caught)
	if j.restrict(r); !j.isPortable(r) || len(r.Caught) < told {
		return nil, cmp.Or(r.unportable, j.refusals[anySite], byWording)
	}
	for i := range r.Caught {
		r.catches[need{way: int32(i)}] = &r.Caught[i]
	}
	return r, ""
}

// anySite is the key of the latest of a target's refusals.
const anySite border.ID = -1

func stopsAtEncoder(stop string) bool {
	path := stop[strings.LastIndex(stop, " ")+1:]
	return (library.LatitudeOf(path, "NewWriter")|library.LatitudeOf(path, "Encode"))&library.Encoded != 0
}

func isBinary(text string) bool { return !utf8.ValidString(text) }

func (j *Job) whyUnportableInput(args []value.Value) string {
	switch {
	case j.has(library.Mended) && slices.ContainsFunc(texts(nil, args...), isBinary):
		return byMending
	case j.has(library.Classified) && holdsUnassigned(&value.Shape{Parts: j.Signature.Params}, value.Value{Elems: args}):
		return byUnicode
	}
	return ""
}

func (j *Job) whyUnreliable(all []string, args []value.Value) string {
	given := texts(nil, args...)
	for _, text := range all {
		switch {
		case j.has(library.Mended) && library.IsMended(text):
			return byMending
		case j.shared.Prog.Wording(j.shared.pkg).QuotesLibrary(text, given):
			return byWording
		}
	}
	return ""
}

func texts(all []string, values ...value.Value) []string {
	for _, v := range values {
		if v.Text != "" {
			all = append(all, v.Text)
		}
		all = texts(all, v.Elems...)
	}
	return all
}

// textsOf returns the texts that a table's row always asserts, and the messages of its errors.
func (j *Job) textsOf(o *value.Outcome) (asserted, messages []string) {
	var walk func(shape *value.Shape, v value.Value)
	walk = func(shape *value.Shape, v value.Value) {
		if shape.Kind == value.Error {
			messages = append(messages, v.Text)
		} else if shape.Form != value.AsError {
			asserted = append(asserted, v.Text)
			for i, elem := range v.Elems {
				walk(shape.At(i), elem)
			}
		}
	}
	walk(&value.Shape{Parts: j.Signature.Results}, value.Value{Text: o.Message, Elems: o.Results})
	walk(&value.Shape{Parts: j.Signature.Params}, value.Value{Elems: o.Args})
	return asserted, messages
}

func holdsUnassigned(shape *value.Shape, v value.Value) bool {
	for i, elem := range v.Elems {
		if holdsUnassigned(shape.At(i), elem) {
			return true
		}
	}
	return shape.Char && library.MayBeAssigned(rune(v.Bits)) || strings.ContainsFunc(v.Text, library.MayBeAssigned)
}

// withPlainTexts adds, for each input whose text rules it out, one with letters in place of the odd
// bytes. A search often leaves such bytes where only the length matters.
func (j *Job) withPlainTexts(inputs [][]value.Value) [][]value.Value {
	all := slices.Clip(inputs)
	for _, args := range inputs {
		if j.whyUnportableInput(args) != "" {
			all = append(all, plainTexts(args))
		}
	}
	return all
}

func plainTexts(values []value.Value) []value.Value {
	values = slices.Clone(values)
	for i, v := range values {
		text := []byte(v.Text)
		for at, r := range v.Text {
			if _, size := utf8.DecodeRuneInString(v.Text[at:]); r == utf8.RuneError || library.MayBeAssigned(r) {
				copy(text[at:], strings.Repeat("a", size))
			}
		}
		values[i].Text, values[i].Elems = string(text), plainTexts(v.Elems)
	}
	return values
}
