package literal

import (
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Document writes a text that may be JSON. A last newline is set apart, so that the rest can be
// a raw string.
func (s *Scope) Document(text string) string {
	if line, ends := strings.CutSuffix(text, "\n"); ends && strings.Contains(line, `"`) {
		return s.Document(line) + ` + "\n"`
	}
	return s.Value(types.Typ[types.String], &value.Shape{Kind: value.String}, value.Value{Text: text})
}
