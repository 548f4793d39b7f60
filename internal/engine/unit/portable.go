package unit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// The reasons to refuse a case, besides library.TimeZone.
const (
	ByWording = "shows the wording of a standard package's message, which another release of Go may change"
	byEncoder = "shows the bytes that a standard encoder writes, which another release of Go may change"
	byMending = "writes text that is not UTF-8 as JSON, which releases of Go do differently"
	byUnicode = "classifies a rune that another edition of Unicode may assign"
)

// Portability keeps one unit's test passing in any time zone, and under the next release of Go.
// Each kind of unit leaves unchecked what it can of an outcome that might not. Any other such case
// is refused.
type Portability struct {
	Unit      Unit
	Signature *value.Signature
	Latitude  library.Latitude
	Wording   *load.Wording

	// Refusals says why a catch at some site could not be asserted. Latest is the last such reason.
	Refusals map[border.ID]string
	Latest   string
}

func (p *Portability) has(latitude library.Latitude) bool { return p.Latitude&latitude != 0 }

// Restrict keeps the catches that a portable test would have, or says why there is no such test.
func (p *Portability) Restrict(c *Case) {
	if c.Unportable = p.whyUnportableInput(c.Args); c.Unportable == "" {
		p.Unit.restrict(p.Signature, c, p)
	}
}

// Admits reports whether a test with a restricted case passes wherever the package's own tests do.
// Stop says why the interpreter cannot follow the case to its end, or is "".
func (p *Portability) Admits(c *Case, stop func() string) bool {
	if c.Unportable == "" && p.has(library.Encoded) {
		// Where the interpreter stops, the call may go on to an encoder.
		if stop := stop(); stop != "" && (!c.masksBinary || stopsAtEncoder(stop)) {
			c.Unportable = byEncoder
		}
	}
	if c.Unportable != "" {
		p.refuse(c.Unportable, c.Caught...)
	}
	return c.Unportable == ""
}

func (p *Portability) refuse(why string, lost ...fuzz.Catch) {
	if p.Latest = why; p.Refusals == nil {
		p.Refusals = map[border.ID]string{}
	}
	for _, caught := range lost {
		p.Refusals[caught.Shift.Site] = why
	}
}

func stopsAtEncoder(stop string) bool {
	path := stop[strings.LastIndex(stop, " ")+1:]
	return (library.LatitudeOf(path, "NewWriter")|library.LatitudeOf(path, "Encode"))&library.Encoded != 0
}

func isBinary(text string) bool { return !utf8.ValidString(text) }

func (p *Portability) whyUnportableInput(args []value.Value) string {
	switch {
	case p.has(library.Mended) && slices.ContainsFunc(texts(nil, args...), isBinary):
		return byMending
	case p.has(library.Classified) && holdsUnassigned(&value.Shape{Parts: p.Signature.Params}, value.Value{Elems: args}):
		return byUnicode
	}
	return ""
}

func (p *Portability) whyUnreliable(all []string, args []value.Value) string {
	given := texts(nil, args...)
	for _, text := range all {
		switch {
		case p.has(library.Mended) && library.IsMended(text):
			return byMending
		case p.Wording.QuotesLibrary(text, given):
			return ByWording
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

func holdsUnassigned(shape *value.Shape, v value.Value) bool {
	for i, elem := range v.Elems {
		if holdsUnassigned(shape.At(i), elem) {
			return true
		}
	}
	return shape.Char && library.MayBeAssigned(rune(v.Bits)) || strings.ContainsFunc(v.Text, library.MayBeAssigned)
}

// WithPlainTexts adds, for each input whose text rules it out, one with letters in place of the odd
// bytes. A search often leaves such bytes where only the length matters.
func (p *Portability) WithPlainTexts(inputs [][]value.Value) [][]value.Value {
	all := slices.Clip(inputs)
	for _, args := range inputs {
		if p.whyUnportableInput(args) != "" {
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
