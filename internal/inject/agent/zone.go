package agent

import (
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// local is the system's zone, as it was before the user's code could assign to time.Local.
var local = time.Local

// setZone changes that zone in place, so that code which has kept time.Local sees it too.
func setZone(zone *time.Location) {
	if local != time.UTC {
		_ = local.String() // The first use loads the system's own.
		*local = *zone
	}
}

// homeZone is the zone of all runs but those of inOtherZones, whatever the machine's is.
var homeZone = time.FixedZone("UTC", 0)

// inOtherZones returns the outcomes that a call has in some other zone, and not at home.
func inOtherZones(target *fuzz.Target, verdict *fuzz.Verdict) (others []value.Outcome) {
	defer setZone(homeZone)
	for _, zone := range zones(verdict.Args) {
		setZone(zone)
		if outcome := target.Judge(verdict.Args, nil).Outcome; !reflect.DeepEqual(outcome, verdict.Outcome) {
			others = append(others, outcome)
		}
	}
	return others
}

// maxAbbreviations bounds those that are taken from the arguments.
const maxAbbreviations = 8

// zones returns one for each hour's offset, some in between, and two with summer time. A text
// that names a zone is read differently in that zone, so each such name gets one too.
func zones(args []value.Value) (all []*time.Location) {
	for hours := -12; hours <= 14; hours++ {
		all = append(all, time.FixedZone("odd", hours*3600))
	}
	all = append(all, time.FixedZone("odd", 5*3600+1800), time.FixedZone("odd", 5*3600+2700), time.FixedZone("odd", -3*3600-1800),
		value.RuledZone("odd", "EST5EDT,M3.2.0,M11.1.0"), value.RuledZone("odd", "AEST-10AEDT,M10.1.0,M4.1.0/3"))
	names := abbreviations(nil, args)
	for _, name := range append(names[:min(len(names), maxAbbreviations)], "GMT", "CET", "EST", "MST", "PST") {
		all = append(all, time.FixedZone(name, 3600))
	}
	return all
}

var abbreviation = regexp.MustCompile(`\b[A-Z]{3,5}\b|[-+]\d\d\b`)

func abbreviations(names []string, values []value.Value) []string {
	for _, v := range values {
		names = abbreviations(append(names, abbreviation.FindAllString(strings.ToUpper(v.Text), maxAbbreviations)...), v.Elems)
	}
	return names
}
