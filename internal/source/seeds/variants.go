package seeds

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// maxVaried bounds the samples of one place that get variants.
const maxVaried = 16

// words has one of each length, so that a row at a limit need not cut a word short.
var words = []string{"red", "blue", "apple", "orange", "morning", "mountain", "pineapple", "watermelon", "go", "a"}

var (
	// plainWord matches a text that is a single word, such as a name or a password.
	plainWord = regexp.MustCompile(`^[A-Za-z]+\d?$`)
	// lastNumber finds the last digit that can go up by one.
	lastNumber = regexp.MustCompile(`(?s)^.*([1-8])(?:[^%\d].*)?$`)
)

// withVariants adds texts that are as natural as the samples, for a row that would otherwise repeat a
// test or cut a word short: the first few with one digit changed, and other words where a word will do.
func withVariants(samples []value.Value, few int) []value.Value {
	var texts []string
	for _, sample := range samples[:min(len(samples), few)] {
		if len(sample.Text) <= fuzz.MaxSample {
			texts = append(texts, nextDigit(sample.Text))
		}
	}
	// Tests that keep to one or two words may have no choice.
	if len(samples) > 2 && plainWord.MatchString(samples[0].Text) {
		texts = append(texts, words...)
	}
	all := slices.Clip(samples)
	for _, text := range texts {
		if v := (value.Value{Text: text}); !slices.ContainsFunc(all, is(v)) {
			all = append(all, v)
		}
	}
	return all
}

// withDigitVariants is withVariants for floats.
func withDigitVariants(samples []value.Value) []value.Value {
	all := slices.Clip(samples)
	for _, sample := range samples[:min(len(samples), maxVaried)] {
		next, err := strconv.ParseFloat(nextDigit(strconv.FormatFloat(sample.Float64(), 'g', -1, 64)), 64)
		if v := value.OfFloat(next); err == nil && !slices.ContainsFunc(all, is(v)) {
			all = append(all, v)
		}
	}
	return all
}

// withCallVariants puts after each call of a constructor that call with one digit changed.
func withCallVariants(samples []value.Value) (all []value.Value) {
	for i, sample := range samples {
		all = append(all, sample)
		if v := withNextDigits(sample); i < maxVaried && !slices.ContainsFunc(samples, is(v)) {
			all = append(all, v)
		}
	}
	return all
}

func withNextDigits(v value.Value) value.Value {
	v.Text, v.Elems = nextDigit(v.Text), slices.Clone(v.Elems)
	for i, elem := range v.Elems {
		v.Elems[i] = withNextDigits(elem)
	}
	return v
}

// nextDigit returns a text with one digit higher, if it has such a one.
func nextDigit(text string) string {
	if at := lastNumber.FindStringSubmatchIndex(text); at != nil {
		return text[:at[2]] + string(text[at[2]]+1) + text[at[3]:]
	}
	return text
}
