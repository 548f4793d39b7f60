package library

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/rangetable"
)

// Latitude is a set of ways in which a call may give something else in another place, or under
// another release of Go, with no promise broken.
type Latitude uint8

// The kinds of latitude.
const (
	Zoned      Latitude = 1 << iota // it may read the time zone
	Encoded                         // the bytes that an encoder writes are its own choice
	Mended                          // so is how it writes text that is not UTF-8
	Classified                      // a new edition of Unicode gives more runes a class and a case
)

var latitudes = []struct {
	packages, names string
	latitude        Latitude
}{
	{"compress/*", "NewWriter* Writer.*", Encoded},
	{"image/gif image/jpeg image/png", "Encode*", Encoded},
	{"encoding/json* html/template", "*", Mended},
	{"unicode", "*", Classified},
	{"bytes strings", "ToUpper* ToLower* ToTitle* Title EqualFold", Classified},
	{"strconv", "Quote QuoteRune QuoteToGraphic QuoteRuneToGraphic AppendQuote* IsPrint IsGraphic", Classified},
	{"time", "*", Zoned},
}

// LatitudeOf returns that of a standard function or variable. Any package whose source is not
// followed is taken to read the time zone, but for fmt, which does so only through a time's methods.
func LatitudeOf(path, name string) (all Latitude) {
	for _, l := range latitudes {
		if listed(l.packages, path) && listed(l.names, name) {
			all |= l.latitude
		}
	}
	if !Followed(path) && path != "fmt" {
		all |= Zoned
	}
	return all
}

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
