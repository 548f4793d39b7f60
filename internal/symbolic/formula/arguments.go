package formula

import (
	"encoding/json"
	"go/types"
	"strconv"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Arguments returns a call's arguments as JSON, by the names that formulas give them. A number,
// a boolean or text is itself, and anything else is Go source.
func Arguments(fn *types.Func, shapes []value.Shape, args []value.Value) map[string]json.RawMessage {
	named := map[string]json.RawMessage{}
	for i, param := range input.Params(fn) {
		text := asJSON(&shapes[i], args[i])
		if text == nil {
			text, _ = json.Marshal(literal.Describe(fn.Pkg(), param.Type(), &shapes[i], args[i]))
		}
		named[ParamName(fn, i)] = text
	}
	return named
}

// asJSON returns nil where JSON has no such value, as for NaN.
func asJSON(shape *value.Shape, v value.Value) (text json.RawMessage) {
	switch {
	case shape.Kind == value.Bool:
		return strconv.AppendBool(nil, v.Bits != 0)
	case shape.Kind == value.Int:
		return strconv.AppendInt(nil, int64(v.Bits), 10)
	case shape.Kind == value.Uint:
		return strconv.AppendUint(nil, v.Bits, 10)
	case shape.Kind == value.Float && shape.Bits == 32:
		text, _ = json.Marshal(float32(v.Float64()))
	case shape.Kind == value.Float:
		text, _ = json.Marshal(v.Float64())
	case shape.Kind == value.String && utf8.ValidString(v.Text):
		text, _ = json.Marshal(v.Text)
	}
	return text
}
