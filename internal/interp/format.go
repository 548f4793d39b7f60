package interp

import (
	"errors"
	"fmt"
	"go/types"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/term"
)

// Formatting would branch on every digit, so the real fmt and strconv do it, on
// the concrete values. The text keeps a recipe in place of terms.

// printer is one of fmt's ways to print. The text comes as an error, which also
// holds what %w wrapped.
type printer struct {
	name  string
	print func(args []any) error
}

var (
	printPlain = printer{"Sprint", func(args []any) error { return errors.New(fmt.Sprint(args...)) }}
	printLine  = printer{"Sprintln", func(args []any) error { return errors.New(fmt.Sprintln(args...)) }}
	// printFormat takes the format first.
	printFormat = printer{"Sprintf", func(args []any) error { return fmt.Errorf(args[0].(string), args[1:]...) }}
)

func formatting(fn *ssa.Function, name string) native {
	switch strings.Replace(name, "fencepost/standin.s", "fmt.S", 1) {
	case "fmt.Sprint":
		return func(m *Machine, args []Value) Value { return m.sprint(m.variadic(args[0]), printPlain) }
	case "fmt.Sprintln":
		return func(m *Machine, args []Value) Value { return m.sprint(m.variadic(args[0]), printLine) }
	case "fmt.Sprintf":
		return func(m *Machine, args []Value) Value { return m.sprint(m.formatArguments(args), printFormat) }
	case "fmt.Errorf":
		return (*Machine).errorf
	case "fmt.Print", "fmt.Printf", "fmt.Println", "log.Print", "log.Printf", "log.Println":
		return swallow
	case "strconv.Itoa":
		return converting(fn, func(args []Value) string { return strconv.Itoa(args[0].int()) })
	case "strconv.Quote":
		return converting(fn, func(args []Value) string { return strconv.Quote(args[0].string()) })
	case "strconv.FormatInt", "strconv.FormatUint":
		return converting(fn, func(args []Value) string {
			base := args[1].int()
			switch {
			case base < 2 || base > 36:
				return ""
			case name == "strconv.FormatInt":
				return strconv.FormatInt(int64(args[0].Bits), base)
			}
			return strconv.FormatUint(args[0].Bits, base)
		})
	case "strconv.FormatFloat":
		return converting(fn, func(args []Value) string {
			if size := args[3].int(); size != 32 && size != 64 || args[2].int() > maxCells {
				return ""
			}
			return strconv.FormatFloat(args[0].float(), byte(args[1].Bits), args[2].int(), args[3].int())
		})
	}
	return nil
}

// converting returns a function of strconv, given a form of it that returns ""
// for a bad option.
func converting(fn *ssa.Function, convert func(args []Value) string) native {
	return func(m *Machine, args []Value) Value {
		ingredients := make([]Value, len(args))
		for i, arg := range args {
			if i > 0 {
				m.pin(arg)
			}
			ingredients[i] = box(m.typeOf(fn.Signature.Params().At(i).Type()), arg)
		}
		s := stringValue(convert(args))
		if s.int() == 0 {
			m.halt("gives strconv a bad option")
		}
		s.text().recipe = m.recipe(fn.Name(), ingredients...)
		return s
	}
}

func (m *Machine) variadic(slice Value) []Value { return m.cells(slice, m.pin(slice.length())) }

func (m *Machine) stringArgument(s Value) Value { return box(m.basicType(types.String), s) }

func (m *Machine) formatArguments(args []Value) []Value {
	return append([]Value{m.stringArgument(args[0])}, m.variadic(args[1])...)
}

func (m *Machine) sprint(args []Value, p printer) Value {
	s, _ := m.format(args, p)
	return s
}

func (m *Machine) errorf(args []Value) Value {
	message, wrapped := m.format(m.formatArguments(args), printFormat)
	list := m.allocate(len(wrapped))
	copy(list.cells, wrapped)
	count := intValue(len(wrapped))
	return m.call(m.standIn("NewError"), []Value{message, sliceValue(window{array: list, capacity: count}, count)}, nil)
}

// format prints interface values, and returns the errors that %w named. It prints
// twice: first to learn the verbs, which say whose methods to call, and then for
// the text. Package fmt would swallow a halt in a method that it called itself.
func (m *Machine) format(args []Value, p printer) (s Value, wrapped []Value) {
	natives, ingredients := make([]any, len(args)), append([]Value(nil), args...)
	for i, arg := range args {
		natives[i] = m.operand(m.settle(arg))
	}
	causes := unwrap(p.print(natives))
	for i, native := range natives {
		if o, ok := native.(*methodical); ok && o.wantsText {
			var said Value
			if m.catch(func() { said = m.call(o.method, []Value{o.receiver}, nil) }) != nil {
				m.halt("prints a value whose method panics")
			}
			o.text, ingredients = said.string(), append(ingredients, m.stringArgument(said))
			if slices.Contains(causes, error(o)) {
				wrapped = append(wrapped, args[i])
			}
		}
	}
	s = stringValue(p.print(natives).Error())
	m.spend(s.int() + 20)
	// The complaints of package fmt name types, which are not the real ones here.
	m.trace.Guessed = m.trace.Guessed || strings.Contains(s.string(), "%!") ||
		p.name == printFormat.name && namesTypes(natives[0].(string))
	s.text().recipe = m.recipe(p.name, ingredients...)
	return s, wrapped
}

func unwrap(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return several.Unwrap()
	}
	return []error{errors.Unwrap(err)}
}

func namesTypes(format string) bool {
	return strings.Contains(format, "%T") || strings.Contains(format, "%#v") || strings.Contains(format, "%p")
}

// methodical stands for a value with an Error or String method.
type methodical struct {
	method   *function
	receiver Value
	// plain is for the verbs that do not call the method.
	plain     any
	wantsText bool
	text      string
}

// Error lets %w take the value.
func (o *methodical) Error() string { return o.text }

// Format implements fmt.Formatter.
func (o *methodical) Format(state fmt.State, verb rune) {
	shown := o.plain
	if strings.ContainsRune("vsxXq", verb) {
		o.wantsText, shown = true, o.text
	}
	_, _ = io.WriteString(state, fmt.Sprintf(fmt.FormatString(state, verb), shown))
}

// operand returns a Go value that prints as an interface value does.
func (m *Machine) operand(v Value) any {
	b, ok := v.Ref.(*boxed)
	if !ok {
		return nil
	}
	if m.method(b.typ, nil, "Format") != nil {
		m.guess()
	}
	for _, name := range []string{"Error", "String"} {
		if method := m.method(b.typ, nil, name); method != nil && returnsString(method.ssa.Signature) {
			o := &methodical{method: method, receiver: b.value}
			if b.typ.kind == kindScalar {
				o.plain = m.printable(b.typ, b.value)
			}
			return o
		}
	}
	return m.printable(b.typ, b.value)
}

func returnsString(sig *types.Signature) bool {
	return sig.Params().Len() == 0 && sig.Results().Len() == 1 && types.Identical(sig.Results().At(0).Type(), types.Typ[types.String])
}

func (m *Machine) guess() {
	m.trace.Guessed = true
	m.lose("formats a value that only package reflect can read")
}

func (m *Machine) printable(t *rtype, v Value) any {
	switch {
	case t.kind == kindString:
		return v.string()
	case t.kind == kindSlice && m.elem(t).sort == term.Uint8:
		return []byte(m.stringOf(v).string())
	case t.kind == kindSlice:
		elem, w := m.elem(t), v.window()
		m.spend(v.int())
		elems := make([]any, v.int())
		for i := range elems {
			if m.prog.SSA.MethodSets.MethodSet(elem.goType).Len() > 0 {
				m.guess()
			}
			elems[i] = m.printable(elem, m.read(elem, w.array, w.offset+i*elem.size))
		}
		return elems
	case t.kind != kindScalar:
		m.guess()
		return typeName(t.goType)
	case t.sort == term.Bool:
		return v.Bits != 0
	case t.sort == term.Float32:
		return float32(v.float())
	case t.sort == term.Float64:
		return v.float()
	case t.sort.Kind == term.KindInt:
		return int64(v.Bits)
	}
	return v.Bits
}
