package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// cause is a difference, with the functions that show the same one.
type cause struct {
	Difference
	name string
	of   Kind
	also []string
}

// causes lists each difference once. A changed line that alters several functions is shown for
// the one that holds it, or else for the first. A call says more than a value, so functions come first.
func (d *Diff) causes() (causes []*cause) {
	byPlace := map[string]*cause{}
	rank := func(f Compared, difference Difference) int {
		switch {
		case f.Kind != "" && len(difference.Arguments) == 0:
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
				byPlace[difference.Position] = &cause{Difference: difference, name: d.nameOf(f), of: f.Kind}
				causes = append(causes, byPlace[difference.Position])
			}
		}
	}
	return causes
}

// holds reports whether a function is the last to begin before a position.
func (d *Diff) holds(f Compared, position string) bool {
	file, line := splitPosition(position)
	ownFile, first := splitPosition(f.Position)
	return file == ownFile && first <= line && !slices.ContainsFunc(d.Functions, func(other Compared) bool {
		otherFile, next := splitPosition(other.Position)
		return other.Verdict != Gone && otherFile == file && first < next && next <= line
	})
}

func splitPosition(position string) (file string, line int) {
	file = position[:max(strings.LastIndex(position, ":"), 0)]
	at := strings.LastIndex(file, ":")
	line, _ = strconv.Atoi(file[at+1:]) // A position with no line sorts first.
	return file[:max(at, 0)], line
}

// nameOf adds the package to a name where the report has several.
func (d *Diff) nameOf(e Compared) string {
	if e.Kind.isDeclared() && slices.ContainsFunc(d.Functions, func(f Compared) bool { return f.Kind.isDeclared() && f.Package != e.Package }) {
		return e.qualifiedName()
	}
	return e.Name
}

// notes returns the sentences that follow a witness. Code marks up source.
func (c *cause) notes(d *Diff, code func(string) string) (notes []string) {
	if text := c.describe(code); text != "" {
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
	if text := c.testing(d.Reference); text != "" {
		notes = append(notes, text)
	}
	if len(c.also) > 0 {
		notes = append(notes, "It also alters "+code(strings.Join(c.also, ", "))+".")
	}
	return notes
}

func (r Region) describe(code func(string) string) string {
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

func (d Difference) testing(reference bool) string {
	subject := "One test for each path of the old code"
	if reference {
		subject = "One test for each path"
	}
	text := map[PathTesting]string{
		Reliable:       " is sure to catch this, since one path differs on all its inputs",
		AlmostReliable: " is almost sure to catch this, since one path differs on all but a few special inputs",
		Unreliable:     " could miss this, since every path has inputs that agree",
	}[d.PathTesting]
	if text == "" {
		return ""
	}
	if d.Basis == BySampling {
		text += " (from sampling, not proved)"
	}
	return subject + text + "."
}
