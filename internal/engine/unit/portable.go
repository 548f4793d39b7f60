package unit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Portability keeps one unit's test passing in any time zone, and under the next release of Go.
// Each kind of unit leaves unchecked what it can of an outcome that might not. Any other such case
// is refused.
type Portability struct {
	Unit      Unit
	Signature *value.Signature
	Traits    library.Trait
	Wording   *load.Wording

	// Refusals says why a catch at some site could not be asserted. Latest is the last such reason.
	Refusals map[border.ID]reason.Reason
	Latest   reason.Reason
}

func (p *Portability) has(trait library.Trait) bool { return p.Traits&trait != 0 }

// Restrict keeps the catches that a portable test would have, or says why there is no such test.
func (p *Portability) Restrict(c *Case) {
	if c.Strays {
		c.Unportable = reason.ShiftStrays
	} else if c.Unportable = cmp.Or(p.whyUnportableInput(c.Args), p.whyUnsettled(c)); c.Unportable == reason.None {
		p.Unit.restrict(p.Signature, c, p)
	}
}

// Admits reports whether a test with a restricted case passes wherever the package's own tests do.
// Stop says why the interpreter cannot follow the case to its end, if it cannot.
func (p *Portability) Admits(c *Case, stop func() reason.Reason) bool {
	if c.Unportable == reason.None && p.has(library.Encoded) {
		// Where the interpreter stops, the call may go on to an encoder.
		if stop := stop(); stop != reason.None && (!c.masksBinary || stopsAtEncoder(stop)) {
			c.Unportable = reason.EncoderBytes
		}
	}
	if c.Unportable != reason.None {
		p.refuse(c.Unportable, c.Caught...)
	}
	return c.Unportable == reason.None
}

func (p *Portability) refuse(why reason.Reason, lost ...fuzz.Catch) {
	if p.Latest = why; p.Refusals == nil {
		p.Refusals = map[border.ID]reason.Reason{}
	}
	for _, caught := range lost {
		p.Refusals[caught.Mutant.Site] = why
	}
}

func stopsAtEncoder(stop reason.Reason) bool {
	path := stop.Root().Subject()
	return stop.Root().Is(reason.UnknownPackage) && (library.Encoded.Covers(path, "NewWriter") || library.Encoded.Covers(path, "Encode"))
}

// place matches the name of a source file, or of a function that may call a test or a run.
var place = regexp.MustCompile(`\.(go|s)(\b|\d)|(?i:fencepost)|\b(reflect|runtime|testing)[./]|^(call|Call|func1|tRunner|goexit)$`)

func isBinary(text string) bool { return !utf8.ValidString(text) }

func (p *Portability) whyUnportableInput(args []value.Value) reason.Reason {
	switch {
	case p.has(library.Mended) && slices.ContainsFunc(texts(nil, args...), isBinary):
		return reason.InvalidUTF8
	case p.has(library.Classified) && holdsUnassigned(&value.Shape{Parts: p.Signature.Params}, value.Value{Elems: args}):
		return reason.UnassignedRune
	}
	return reason.None
}

func (p *Portability) whyUnreliable(all []string, args []value.Value) reason.Reason {
	given := texts(nil, args...)
	for _, text := range all {
		switch {
		case p.has(library.Mended) && library.IsMended(text):
			return reason.InvalidUTF8
		case p.has(library.Located) && place.MatchString(text):
			return reason.CallerPlace
		case p.Wording.QuotesLibrary(text, given):
			return reason.LibraryWording
		}
	}
	return reason.None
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
		if p.whyUnportableInput(args) != reason.None {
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
