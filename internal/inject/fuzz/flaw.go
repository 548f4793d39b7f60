package fuzz

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// A flaw is something that a row should have only if its border is about that. The weights make a
// call that fails worse than one odd argument, since shrinking can mend an argument more easily.
const (
	oddResult, oddArgument, failure, accident = 1, 2, 3, 10
	// usualOutcome is the cost up to which that of a real call is not held against it.
	usualOutcome = 6 * letterCost
	// flawCost puts a flaw on the scale of letterCost, where one number must do for both.
	flawCost = 1000 * letterCost
)

// flawsOf weighs those of one place, without its parts.
func flawsOf(s *value.Shape, n *Norm, v value.Value) int {
	var isOdd bool
	switch {
	case s.Limited, s.Form == value.AsSeconds:
	case n.Flags != 0:
		isOdd = v.Bits&^n.Flags != 0
	case n.Closed:
		isOdd = (n.Filled || v.Bits != 0 || v.Text != "") && !slices.ContainsFunc(n.Samples, func(valid value.Value) bool { return identical(valid, v) })
	case s.Kind == value.Int:
		isOdd = int64(v.Bits) < 0 && !n.Negative
	case s.Kind == value.Float:
		f := v.Float64()
		isOdd = math.Signbit(f) || math.IsNaN(f) || math.IsInf(f, 0)
	case s.Kind == value.String:
		isOdd = strings.ContainsFunc(v.Text, isGarbled)
	case s.Kind == value.Pointer:
		isOdd = v.Nil && n.Filled
	}
	if isOdd {
		return oddArgument
	}
	return 0
}

// HasNegativeCount reports whether an input has a negative number in a place that Counts.
func HasNegativeCount(sig *value.Signature, n *Norm, args []value.Value) bool {
	return n.hasNegativeCount(argsShape(sig.Params), value.Value{Elems: args})
}

func (n *Norm) hasNegativeCount(s *value.Shape, v value.Value) bool {
	for i, elem := range v.Elems {
		if s.Counts(v, i) && n.part(s, v, i).hasNegativeCount(s.At(i), elem) {
			return true
		}
	}
	return n.Counts && int64(v.Bits) < 0
}

// disorder weighs the Ordered pairs that a struct has the wrong way round.
func (n *Norm) disorder(s *value.Shape, v value.Value) (flaws int) {
	for _, pair := range n.Ordered {
		low, high := v.Elems[pair[0]], v.Elems[pair[1]]
		if kind := s.At(pair[0]).Kind; kind == value.Int && int64(low.Bits) > int64(high.Bits) ||
			kind == value.Uint && low.Bits > high.Bits || kind == value.Float && low.Float64() > high.Float64() {
			flaws += oddArgument
		}
	}
	return flaws
}

func isGarbled(r rune) bool {
	return r == utf8.RuneError || unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t'
}

func outcomeScore(sig *value.Signature, n *Norm, args []value.Value, o *value.Outcome) score {
	total := score{flaws: n.outcomeFlaws(sig, o) + n.failedSteps(sig, args, o), odd: max(outcomeCost(o)-usualOutcome, 0) / 3}
	for i, result := range o.Results {
		if s := &sig.Results[i]; s.Kind == value.Float {
			total.odd += floatCost(s, result.Float64()) / 4
		} else if (isText(s) || isList(s)) && result.Text == "" && len(result.Elems) == 0 {
			// It is also what a call that does nothing would give.
			total.odd += emptyCost
		}
	}
	return total
}

// failedSteps weighs the steps of a script whose calls fail. Its first result has an entry for each.
func (n *Norm) failedSteps(sig *value.Signature, args []value.Value, o *value.Outcome) (flaws int) {
	if len(n.Parts) == 0 || !isScript(&sig.Params[0]) || len(o.Results) == 0 {
		return 0
	}
	script, steps, log := &sig.Params[0], args[0], o.Results[0].Elems
	for i, step := range steps.Elems[:min(len(steps.Elems), len(log))] {
		for _, field := range n.Parts[0].part(script, steps, i).of(script.At(0), step).Failures {
			if field < len(log[i].Elems) && log[i].Elems[field].Bits != 0 {
				flaws += failure
			}
		}
	}
	return flaws
}

// Fails reports whether a call panicked, gave an error, or ended several results with false.
func (n *Norm) Fails(sig *value.Signature, o *value.Outcome) bool {
	for i, result := range o.Results {
		kind := sig.Results[i].Kind
		if (kind == value.Error || slices.Contains(n.Errors, i)) && !result.Nil || kind == value.Bool && i > 0 && i == len(o.Results)-1 && result.Bits == 0 {
			return true
		}
	}
	return o.End != value.Returned
}

func (n *Norm) outcomeFlaws(sig *value.Signature, o *value.Outcome) (flaws int) {
	for i, result := range o.Results {
		switch kind := sig.Results[i].Kind; {
		case kind == value.Float && (math.IsNaN(result.Float64()) || math.IsInf(result.Float64(), 0)):
			flaws += oddArgument
		case kind == value.Struct && hasNegativeField(&sig.Results[i], result):
			flaws += oddResult
		}
	}
	if n.Fails(sig, o) {
		flaws += failure
	}
	if IsAccident(o.Message) || showsAccident(o.Results) || showsAccident(o.Args) {
		flaws += accident
	}
	return flaws
}

func hasNegativeField(s *value.Shape, v value.Value) bool {
	for i, field := range v.Elems {
		if s.At(i).Kind == value.Int && int64(field.Bits) < 0 {
			return true
		}
	}
	return false
}

func showsAccident(values []value.Value) bool {
	return slices.ContainsFunc(values, func(v value.Value) bool { return IsAccident(v.Text) || showsAccident(v.Elems) })
}

// IsAccident reports whether a text has what package fmt prints for a bad verb or operand, as in
// "%!d(MISSING)" or "%!(EXTRA int=1)".
func IsAccident(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "%!")
		if !found {
			return false
		}
		if _, verb := utf8.DecodeRuneInString(rest); strings.HasPrefix(rest, "(") || strings.HasPrefix(rest[verb:], "(") {
			return true
		}
		text = rest
	}
}
