package literal

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// longZeros is the shortest run of zero elements that is not written out.
	longZeros = 9
	// wrapWidth is the most bytes of elements on a line, where lines are wrapped.
	wrapWidth = 90
	// fewFields is the most that get a line each.
	fewFields = 6
)

// helper is a local function that makes what no literal can.
type helper struct{ name, source string }

// Value writes an expression that can be assigned to a variable of type t.
// Opaque parts are written as zero. The expression may call Helpers.
func (s *Scope) Value(t types.Type, shape *value.Shape, v value.Value) string {
	return s.value(t, shape, v, false)
}

// Helpers returns the statements that must come before the values written
// since it was last called.
func (s *Scope) Helpers() []string {
	statements := []string{}
	for _, h := range s.helpers {
		statements = append(statements, h.name+" := "+h.source)
	}
	s.helpers = nil
	return statements
}

// IsZero reports whether a value is zero in all that can be written.
func IsZero(shape *value.Shape, v value.Value) bool {
	switch {
	case isLeftOut(shape, v):
		return true
	case shape.Kind == value.Struct, shape.Kind == value.Array, shape.Kind == value.Complex:
		for i, elem := range v.Elems {
			if !IsZero(shape.At(i), elem) {
				return false
			}
		}
		return true
	}
	return v.Nil || shape.Kind <= value.String && v.Bits == 0 && v.Text == ""
}

// isLeftOut reports whether a value is one that no test looks at, and none can write.
func isLeftOut(shape *value.Shape, v value.Value) bool {
	return shape.Kind == value.Opaque || shape.Kind == value.Pointer && shape.Blind() && v.Unknown()
}

// value leaves out the type of a composite literal if elide is set.
func (s *Scope) value(t types.Type, shape *value.Shape, v value.Value, elide bool) string {
	if v.Nil && shape.Form == value.AsTime {
		return s.composite(t, nil, elide)
	}
	if v.Nil || isLeftOut(shape, v) {
		return s.zero(t)
	}
	if shape.Described() {
		return s.described(t, shape, v)
	}
	if name := s.enumerator(t, shape, v); name != "" {
		return name
	}
	switch shape.Kind {
	case value.Bool:
		return s.Builtin(strconv.FormatBool(v.Bits != 0))
	case value.Int, value.Uint:
		return s.integer(t, shape, v.Bits)
	case value.Float:
		return s.float(t, int(shape.Bits), v.Float64())
	case value.Complex:
		return s.complex(t, int(shape.Parts[0].Bits), v.Elems[0].Float64(), v.Elems[1].Float64())
	case value.String:
		return s.text(t, v.Text)
	case value.Bytes:
		return s.bytes(t, v.Text, elide)
	case value.Pointer:
		return s.pointer(t, shape, v.Elems[0], elide)
	case value.Struct:
		return s.composite(t, s.fields(t, shape, v), elide)
	case value.Map:
		return s.composite(t, s.entries(t, shape, v), elide)
	default:
		return s.list(t, shape, v.Elems, elide)
	}
}

func (s *Scope) zero(t types.Type) string {
	basic, isBasic := t.Underlying().(*types.Basic)
	switch {
	case types.AssignableTo(types.Typ[types.UntypedNil], t):
		return s.Builtin("nil")
	case !isBasic:
		return s.Type(t) + "{}"
	case basic.Info()&types.IsBoolean != 0:
		return s.Builtin("false")
	case basic.Info()&types.IsString != 0:
		return `""`
	default:
		return "0"
	}
}

func (s *Scope) composite(t types.Type, elems []string, elide bool) string {
	body := "{" + strings.Join(elems, ", ") + "}"
	if s.Wrap && len(body) > wrapWidth {
		body = "{\n" + wrapped(elems) + ",\n}"
	}
	if elide {
		return body
	}
	return s.Type(t) + body
}

// simpleElement matches a number or a character, which may have an index.
var simpleElement = regexp.MustCompile(`^(\d+: )?('.+'|[-\w.]+)$`)

// wrapped gives each element a line, unless all are simple enough to share, or are many plain fields.
func wrapped(elems []string) string {
	isNested := slices.ContainsFunc(elems, func(elem string) bool { return !simpleElement.MatchString(elem) && strings.Contains(elem, "{") })
	if isNested || len(elems) <= fewFields && slices.ContainsFunc(elems, func(elem string) bool { return strings.Contains(elem, ": ") }) {
		return strings.Join(elems, ",\n")
	}
	lines := []string{elems[0]}
	for _, elem := range elems[1:] {
		if last := &lines[len(lines)-1]; len(*last)+len(elem) < wrapWidth {
			*last += ", " + elem
		} else {
			lines = append(lines, elem)
		}
	}
	return strings.Join(lines, ",\n")
}

func (s *Scope) fields(t types.Type, shape *value.Shape, v value.Value) (fields []string) {
	structure := t.Underlying().(*types.Struct)
	for i, elem := range v.Elems {
		if field := structure.Field(i); !IsZero(shape.At(i), elem) {
			fields = append(fields, field.Name()+": "+s.Value(field.Type(), shape.At(i), elem))
		}
	}
	return fields
}

func (s *Scope) entries(t types.Type, shape *value.Shape, v value.Value) (entries []string) {
	for i := 0; i < len(v.Elems); i += 2 {
		key := s.value(PartType(t, 0), shape.At(0), v.Elems[i], true)
		entries = append(entries, key+": "+s.value(PartType(t, 1), shape.At(1), v.Elems[i+1], true))
	}
	return entries
}

// list writes a slice or an array. An index jumps over a long run of zeros.
func (s *Scope) list(t types.Type, shape *value.Shape, elems []value.Value, elide bool) string {
	if compact := s.compactList(t, shape, elems); compact != "" {
		return compact
	}
	nonZero := func(v value.Value) bool { return !IsZero(shape.At(0), v) }
	var written []string
	for i := 0; i < len(elems); {
		zeros := slices.IndexFunc(elems[i:], nonZero)
		if zeros < 0 {
			if shape.Kind == value.Array && (i == 0 || len(elems)-i >= longZeros) {
				break
			}
			if i == 0 && len(elems) >= longZeros && !s.Declares("make") {
				return fmt.Sprintf("make(%s, %d)", s.Type(t), len(elems))
			}
			zeros = len(elems) - i - 1 // The last element gives the length.
		}
		index := ""
		if zeros >= longZeros {
			i += zeros
			index = strconv.Itoa(i) + ": "
		}
		written = append(written, index+s.value(PartType(t, 0), shape.At(0), elems[i], true))
		i++
	}
	return s.composite(t, written, elide)
}

func (s *Scope) pointer(t types.Type, shape *value.Shape, target value.Value, elide bool) string {
	elem, inner := PartType(t, 0), shape.At(0)
	isComposite := inner.Kind == value.Struct || inner.Kind == value.Array || inner.Kind == value.Map && !target.Nil
	_, isUnnamed := types.Unalias(t).(*types.Pointer)
	if isComposite && elide && isUnnamed {
		return s.value(elem, inner, target, true)
	}
	text := s.Value(elem, inner, target)
	if isComposite || s.informal || (inner.Kind == value.Slice || inner.Form == value.AsConstructed) && strings.HasSuffix(text, "}") {
		return "&" + text
	}
	return s.pointerHelper(elem) + "(" + text + ")"
}

func (s *Scope) pointerHelper(elem types.Type) string {
	return s.Declare(mapFirst(Noun(elem), unicode.ToLower)+"Ptr", fmt.Sprintf("func(v %s) *%[1]s { return &v }", s.Type(elem)))
}

// Declare returns the name of the helper with that source, which it adds if need be.
func (s *Scope) Declare(name, source string) string {
	for _, h := range s.helpers {
		if h.source == source {
			return h.name
		}
	}
	name = s.Local(Unused(name, func(name string) bool {
		return slices.ContainsFunc(s.helpers, func(h helper) bool { return h.name == s.locals[name] })
	}))
	s.helpers = append(s.helpers, helper{name, source})
	return name
}
