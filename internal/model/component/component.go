// Package component runs real components.
//
// A [Component] is a function from inputs and a state to a [Result]. The state is handed
// in and out as the text of its file, so a run can start from any state that arose before
// without replaying the sequence that led there, and runs need not wait for each other.
//
// What the component does wrong is a Result with a Fault. An error means that it cannot
// be run at all, or that the context ended.
package component

import (
	"context"
	"regexp"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
)

// Component is real code. It is safe for concurrent use.
type Component interface {
	Run(ctx context.Context, inputs []float64, state State) (Result, error)
}

// Result is what one run did.
type Result struct {
	Output  float64 `json:"output"`
	State   State   `json:"next,omitempty"`
	Seconds float64 `json:"seconds"`
	// Fault completes the sentence "The component ..." where there is no output.
	Fault string `json:"fault,omitempty"`
	Hung  bool   `json:"hung,omitempty"`
}

// State is the text of a state file. It is empty at reset.
type State string

// word matches a number, or a name so that the digits in one are not taken for a number.
var word = regexp.MustCompile(`[\pL_][\pL\d_]*|` + model.Numeral)

// Numbers returns the numbers in the text, whatever stands between them.
func (s State) Numbers() (numbers []float64) {
	for _, text := range word.FindAllString(string(s), -1) {
		if x, ok := model.ParseNumber(text); ok {
			numbers = append(numbers, x)
		}
	}
	return numbers
}

// Point returns the state as so many axes of a model: the tally, and then the numbers.
func (s State) Point(axes int) []float64 {
	point, numbers := make([]float64, axes), s.Numbers()
	if axes > 0 {
		point[0] = float64(len(numbers))
		copy(point[1:], numbers)
	}
	return point
}

// With returns the same text with other numbers in it.
func (s State) With(numbers []float64) State {
	return State(word.ReplaceAllStringFunc(string(s), func(text string) string {
		if _, ok := model.ParseNumber(text); ok && len(numbers) > 0 {
			text, numbers = model.Exact(numbers[0]), numbers[1:]
		}
		return text
	}))
}

func isNotFinite(text string) bool {
	text = strings.ToLower(strings.TrimLeft(text, "+-"))
	return text == "nan" || text == "inf" || text == "infinity"
}
