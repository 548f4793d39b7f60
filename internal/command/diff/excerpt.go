package diff

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// excerptLead and excerptLength are the bytes of a long text that are shown before, and from, a difference.
const excerptLead, excerptLength = 30, 60

// showStubs names the stubs of a witness, and adds to its outcomes the first call of each that differs.
func showStubs(before, after []story.Noted, c *report.Contrast) {
	for _, stub := range slices.Concat(after, before) {
		if named := (report.Stub{Name: stub.Stub, For: stub.Of}); slices.Contains(words(c.Witness), stub.Stub) && !slices.Contains(c.Stubs, named) {
			c.Stubs = append(c.Stubs, named)
		}
	}
	for i := range min(len(before), len(after)) {
		old, now := before[i], after[i]
		if at := sharedPrefix(old.Calls, now.Calls); at < max(len(old.Calls), len(now.Calls)) {
			c.Old, c.New = c.Old+"; "+describeCall(old, now, at), c.New+"; "+describeCall(now, old, at)
		}
	}
}

func describeCall(stub, other story.Noted, at int) string {
	if at == len(stub.Calls) {
		return fmt.Sprintf("the %s stub gets no call %d", stub.Of, at+1)
	}
	from := 0
	if at < len(other.Calls) {
		from = sharedPrefix([]byte(stub.Calls[at]), []byte(other.Calls[at]))
	}
	return fmt.Sprintf("call %d of the %s stub is %s", at+1, stub.Of, excerpt(stub.Calls[at], from))
}

// showHiddenText tells apart two outcomes that read alike, as where long texts are cut short.
func showHiddenText(w *compare.Witness, c *report.Contrast) {
	whole := func(o value.Outcome) value.Value {
		return value.Value{Text: o.Message, Elems: []value.Value{{Elems: o.Results}, {Elems: o.Args}}}
	}
	old, now := differingTexts(whole(w.Outcomes[impact.Old]), whole(w.Outcomes[impact.New]))
	if old == now {
		c.New += " (they differ in a part that is not shown)"
		return
	}
	at := sharedPrefix([]byte(old), []byte(now))
	c.Old += fmt.Sprintf(" (with %q around byte %d)", excerpt(old, at), at)
	c.New += fmt.Sprintf(" (with %q around byte %d)", excerpt(now, at), at)
}

// differingTexts returns the first texts that differ at the same place in two values.
func differingTexts(a, b value.Value) (x, y string) {
	x, y = a.Text, b.Text
	for i := 0; x == y && len(a.Elems) == len(b.Elems) && i < len(a.Elems); i++ {
		x, y = differingTexts(a.Elems[i], b.Elems[i])
	}
	return x, y
}

func sharedPrefix[T comparable](a, b []T) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// excerpt cuts a long text down to what lies round one byte.
func excerpt(text string, at int) string {
	if len(text) <= excerptLead+excerptLength {
		return text
	}
	from, to := max(at-excerptLead, 0), min(at+excerptLength, len(text))
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	part := text[from:to]
	if from > 0 {
		part = "…" + part
	}
	if to < len(text) {
		part += "…"
	}
	return part
}
