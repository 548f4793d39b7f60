package unit

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// changeDays are those of 2024 on which the clocks changed, in Europe and then in America.
var changeDays = []time.Time{
	time.Date(2024, time.March, 31, 0, 0, 0, 0, time.UTC), time.Date(2024, time.October, 27, 0, 0, 0, 0, time.UTC),
	time.Date(2024, time.March, 10, 0, 0, 0, 0, time.UTC), time.Date(2024, time.November, 3, 0, 0, 0, 0, time.UTC),
}

// maxNames bounds the texts of one input that are tried as the name of a zone.
const maxNames = 4

// leaves are the parts of an input that could say when and where it is. Each points into its own copy.
type leaves struct {
	args               []value.Value
	times, texts, ints []*value.Value
	isZoned            bool
}

// leavesOf copies an input, and puts each time and location that can be in the zone with summer time.
func leavesOf(params []value.Shape, args []value.Value) *leaves {
	l, all := &leaves{}, value.Value{Elems: args}
	l.visit(tuple(params), &all)
	l.args = all.Elems
	return l
}

func (l *leaves) visit(shape *value.Shape, v *value.Value) {
	switch {
	case shape.Form == value.AsTime:
		parts := make([]value.Value, shape.At(0).Len)
		if !v.Nil {
			parts[0] = v.Elems[0].Elems[0]
		}
		if len(parts) > 3 {
			parts[3].Bits, l.isZoned = 1, true
		}
		*v, l.times = value.To(value.Value{Elems: parts}), append(l.times, &parts[0])
	case shape.Form == value.AsConstructed && loaderIn(shape) > 0:
		*v, l.isZoned = value.Choose(shape, loaderIn(shape), value.Value{Elems: []value.Value{{Text: value.SummerZone}}}), true
	case shape.Kind == value.String:
		l.texts = append(l.texts, v)
	case shape.Kind == value.Int && shape.Bits >= 32 && !shape.Limited:
		l.ints = append(l.ints, v)
	case shape.Kind != value.Map:
		v.Elems = slices.Clone(v.Elems)
		for i := range v.Elems {
			if shape.Counts(*v, i) && (shape.Uses == nil || slices.Contains(shape.Uses[v.Elems[0].Bits], i)) {
				l.visit(shape.At(i), &v.Elems[i])
			}
		}
	}
}

// loaderIn returns the alternative of a constructed value that loads a zone, or -1.
func loaderIn(shape *value.Shape) int {
	return slices.IndexFunc(shape.At(0).Parts, func(s value.Shape) bool {
		return s.IsCall() && library.LoadsZone.Covers(s.Symbol.Package, s.Symbol.Ident)
	})
}

// OnClockChanges returns inputs like a given one, on and beside the days when the clocks change.
// LoadsZone says that the code may take any text for the name of a zone.
func OnClockChanges(params []value.Shape, args []value.Value, loadsZone bool) (inputs [][]value.Value) {
	first, days := leavesOf(params, args), changeDays[:2]
	// The code may have a zone of its own, so the first try names none.
	names := 0
	if loadsZone {
		names, days = min(len(first.texts), maxNames), changeDays
	} else if !first.isZoned {
		return nil
	}
	seen := map[string]bool{}
	for name := -1; name < names; name++ {
		for _, day := range days {
			for _, hours := range []time.Duration{0, 12, -12, 22, 24} {
				for _, move := range moves {
					l := leavesOf(params, args)
					if move(l, day.Add(hours*time.Hour)); name >= 0 {
						l.texts[name].Text = value.SummerZone
					}
					if key := value.Key(l.args...); !seen[key] {
						seen[key], inputs = true, append(inputs, l.args)
					}
				}
			}
		}
		days = changeDays[:2]
	}
	return inputs
}

var dateInText = regexp.MustCompile(`\b\d{4}-\d\d-\d\d`)

// moves are the ways to bring an input to some time.
var moves = []func(l *leaves, to time.Time){
	(*leaves).moveAll,
	// An hour of 8 is after the change, and a count of 1 may get across it.
	func(l *leaves, to time.Time) { l.moveAll(to); l.raiseInts(8) },
	func(l *leaves, to time.Time) { l.moveAll(to); l.raiseInts(1) },
	func(l *leaves, to time.Time) {
		if len(l.times) > 0 {
			l.times[len(l.times)-1].Bits = uint64(to.Unix() - value.Epoch)
		} else if l.raiseInts(8); len(l.ints) >= 3 {
			l.ints[0].Bits, l.ints[1].Bits, l.ints[2].Bits = uint64(to.Year()), uint64(to.Month()), uint64(to.Day())
		}
	},
}

// moveAll keeps the gaps between its times.
func (l *leaves) moveAll(to time.Time) {
	for _, seconds := range slices.Backward(l.times) {
		seconds.Bits += uint64(to.Unix()-value.Epoch) - l.times[0].Bits
	}
	for _, text := range l.texts {
		text.Text = dateInText.ReplaceAllString(text.Text, to.Format(time.DateOnly))
	}
}

func (l *leaves) raiseInts(least int64) {
	for _, n := range l.ints {
		n.Bits = uint64(max(int64(n.Bits), least))
	}
}

// whyUnsettled says why a case could have another outcome with other zone data, if it could.
func (p *Portability) whyUnsettled(c *Case) reason.Reason {
	isRuled, isSettled := false, true
	var visit func(shape *value.Shape, v value.Value)
	visit = func(shape *value.Shape, v value.Value) {
		switch {
		case shape.Form == value.AsTime && !v.Nil:
			isRuled, isSettled = isRuled || v.HasSummerTime(), isSettled && value.IsSettled(v.Time())
		case shape.Kind == value.String && p.has(library.LoadsZone):
			isRuled = isRuled || value.NamesZone(v.Text)
		case shape.IsCall() && library.LoadsZone.Covers(shape.Symbol.Package, shape.Symbol.Ident):
			isRuled = isRuled || value.NamesZone(v.Elems[0].Text)
		default:
			for i, elem := range v.Elems {
				if shape.Counts(v, i) {
					visit(shape.At(i), elem)
				}
			}
		}
	}
	if !p.has(library.Calendar | library.LoadsZone | library.Zoned) {
		return reason.None
	}
	visit(tuple(p.Signature.Params), value.Value{Elems: c.Args})
	if isRuled {
		visit(tuple(p.Signature.Results), value.Value{Elems: c.Outcome.Results})
	}
	if isRuled && !isSettled || p.has(library.LoadsZone) && slices.ContainsFunc(texts(nil, c.Args...), hasOldZoneName) {
		return reason.ZoneRules
	}
	return reason.None
}

// oldZoneNames are the short ones that a search could hit upon. Some systems leave them out, and
// some take them in either case.
var oldZoneNames = strings.Fields("cet cuba eet egypt eire est gb gmt gmt0 hst iran japan met mst nz prc roc rok uct wet zulu")

func hasOldZoneName(text string) bool {
	return len(text) < 64 && slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '=' }), func(word string) bool {
		return slices.Contains(oldZoneNames, strings.ToLower(word)) || word != "UTC" && strings.EqualFold(word, "UTC")
	})
}
