package value

import (
	"regexp"
	"strings"
	"sync"
	"time"
)

// SummerZone is the one zone with summer time that a search makes up.
const SummerZone = "Europe/Berlin"

// summerZone has its rule since 1996, whatever zone data the machine has.
var summerZone = sync.OnceValue(func() *time.Location { return RuledZone(SummerZone, "CET-1CEST,M3.5.0,M10.5.0/3") })

// InSummerZone returns a time in that zone.
func InSummerZone(t time.Time) time.Time { return t.In(summerZone()) }

// HasSummerTime reports whether an AsTime is in the SummerZone.
func (v Value) HasSummerTime() bool {
	return !v.Nil && len(v.Elems[0].Elems) > 3 && v.Elems[0].Elems[3].Bits != 0
}

// IsSettled reports whether the rules of every zone at some time are past, and recent enough to be
// the same in every edition of the zone data.
func IsSettled(t time.Time) bool { return 2000 <= t.UTC().Year() && t.UTC().Year() <= 2025 }

var zoneName = regexp.MustCompile(`\b(Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/[A-Z][a-z]`)

// NamesZone reports whether a text holds the name of a zone in the form Area/City.
func NamesZone(text string) bool { return strings.Contains(text, "/") && zoneName.MatchString(text) }

// RuledZone returns the zone of a POSIX rule, by way of the least TZif file (RFC 8536) that holds one.
func RuledZone(name, rule string) *time.Location {
	header := "TZif2" + strings.Repeat("\x00", 15+4*4)
	empty, oneType := header+strings.Repeat("\x00", 2*4), header+"\x00\x00\x00\x01\x00\x00\x00\x01"+strings.Repeat("\x00", 6+1)
	zone, err := time.LoadLocationFromTZData(name, []byte(empty+oneType+"\n"+rule+"\n"))
	if err != nil {
		panic(err)
	}
	return zone
}
