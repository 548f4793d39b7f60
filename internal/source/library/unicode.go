package library

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/rangetable"
)

// assigned holds the runes of the edition of Unicode that Go had from 1.21 to 1.26.
var assigned = rangetable.Assigned("15.0.0")

// MayBeAssigned reports whether a later edition of Unicode may give a rune a meaning. The planes
// from 4 up, and the few runes before the surrogates, have no plans for them.
func MayBeAssigned(r rune) bool {
	return 0 <= r && r < 0x40000 && (r < 0xd7fc || r >= 0xe000) && !unicode.In(r, assigned, unicode.Noncharacter_Code_Point)
}

// IsMended reports whether a text has a replacement character, as itself or as JSON escapes it.
func IsMended(text string) bool {
	return strings.Contains(text, `\ufffd`) || strings.Contains(text, "\ufffd")
}
