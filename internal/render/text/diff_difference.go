package text

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
)

// uniqueDifference is a difference, with the functions that show the same one.
type uniqueDifference struct {
	report.Difference
	name string
	of   report.Kind
	also []string
}

// uniqueDifferences lists each difference once. A changed line that alters several functions is
// shown for the one that holds it, or else for the first. A call says more than a value, so
// functions come first.
func (d diff) uniqueDifferences() (causes []*uniqueDifference) {
	byPlace := map[string]*uniqueDifference{}
	rank := func(f report.Compared, difference report.Difference) int {
		switch {
		case isValue(f.Kind, difference):
			return 2
		case d.holds(f, difference.Position):
			return 0
		}
		return 1
	}
	for turn := range 3 {
		for _, f := range d.Functions {
			for _, difference := range f.Differences {
				if rank(f, difference) != turn {
					continue
				}
				if known := byPlace[difference.Position]; known != nil && difference.Change != nil {
					known.also = append(known.also, d.nameOf(f))
					continue
				}
				byPlace[difference.Position] = &uniqueDifference{Difference: difference, name: d.nameOf(f), of: f.Kind}
				causes = append(causes, byPlace[difference.Position])
			}
		}
	}
	return causes
}

// isValue reports whether a difference shows a value, and no call.
func isValue(of report.Kind, difference report.Difference) bool {
	return of != "" && len(difference.Arguments) == 0
}

// holds reports whether a function is the last to begin before a position.
func (d diff) holds(f report.Compared, position string) bool {
	at, own := report.PlaceOf(position), report.PlaceOf(f.Position)
	return at.File == own.File && own.Line <= at.Line && !slices.ContainsFunc(d.Functions, func(other report.Compared) bool {
		next := report.PlaceOf(other.Position)
		return other.Verdict != report.OnlyOld && next.File == at.File && own.Line < next.Line && next.Line <= at.Line
	})
}

// nameOf adds the package to a name where the report has several.
func (d diff) nameOf(e report.Compared) string {
	if e.Kind.IsDeclared() && (d.isPart || slices.ContainsFunc(d.Functions, func(f report.Compared) bool { return f.Kind.IsDeclared() && f.Package != e.Package })) {
		return qualifiedName(e.Entry)
	}
	return e.Name
}

// notes returns the sentences that follow a witness. Code marks up source.
func (c *uniqueDifference) notes(d diff, code func(string) string) (notes []string) {
	if text := describeRegion(c.Region, code); text != "" {
		notes = append(notes, text)
	}
	switch distance := c.Distance; {
	case distance == nil:
	case *distance == 0:
		notes = append(notes, "The border has not moved, but its own points have changed sides.")
	case math.IsInf(float64(*distance), 0):
		notes = append(notes, "The border has tilted, and the two draw apart without limit.")
	default:
		notes = append(notes, fmt.Sprintf("The old and the new border are up to %v apart.", *distance))
	}
	if len(c.Others) > 0 {
		var places []string
		for _, h := range c.Others[:min(len(c.Others), maxNames)] {
			places = append(places, code(h.Position))
		}
		notes = append(notes, "The call also runs the changes at "+strings.Join(places, ", ")+".")
	}
	if text := describeTesting(c.Difference, d.Reference); text != "" {
		notes = append(notes, text)
	}
	if len(c.also) > 0 {
		notes = append(notes, "It also alters "+code(strings.Join(c.also, ", "))+".")
	}
	return notes
}

// briefNotes keeps those notes that say how far a difference reaches.
func (c *uniqueDifference) briefNotes(p *printer, code func(string) string) (notes []string) {
	if c.Exact && c.Condition != "" {
		notes = append(notes, describeRegion(c.Region, code))
	}
	if len(c.also) > 0 {
		notes = append(notes, "It also alters "+p.list(c.also)+".")
	}
	return notes
}

func describeRegion(r report.Region, code func(string) string) string {
	switch {
	case r.Condition == "":
		return ""
	case r.Condition == "true":
		return "They differ for every input."
	case !r.Exact:
		return "They differ when " + code(r.Condition) + ", and perhaps elsewhere."
	}
	text, over := "They differ only when "+code(r.Condition), code(strings.Join(r.Over, ", "))
	if len(r.Over) > 1 {
		over = "(" + over + ")"
	}
	switch {
	case r.Count == "1":
		text += ": 1 value of " + over
	case r.Count != "":
		text += fmt.Sprintf(": %s values of %s", r.Count, over)
	case r.Volume != nil && math.IsInf(float64(*r.Volume), 0):
		text += ": an unbounded range of " + over
	case r.Volume != nil:
		text += fmt.Sprintf(": a volume of %v in %s", *r.Volume, over)
	}
	return text + "."
}

func describeTesting(d report.Difference, reference bool) string {
	subject := "One test for each path of the old code"
	if reference {
		subject = "One test for each path"
	}
	text := map[report.PathTesting]string{
		report.Reliable:       " is sure to catch this, since one path differs on all its inputs",
		report.AlmostReliable: " is almost sure to catch this, since one path differs on all but a few special inputs",
		report.Unreliable:     " could miss this, since every path has inputs that agree",
	}[d.PathTesting]
	if text == "" {
		return ""
	}
	if d.Basis == report.BySampling {
		text += " (from sampling, not proved)"
	}
	return subject + text + "."
}
