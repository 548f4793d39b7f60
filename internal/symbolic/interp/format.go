package interp

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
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
	// These take the format first. They share a name, since they give the same text unless one complains.
	printFormat = printer{"Sprintf", func(args []any) error { return errors.New(fmt.Sprintf(args[0].(string), args[1:]...)) }} //nolint:staticcheck // Errorf would accept %w.
	printError  = printer{"Sprintf", func(args []any) error { return fmt.Errorf(args[0].(string), args[1:]...) }}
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
	case "fmt.Sscan":
		return scanning(1, func(texts []Value, into []any) (int, error) { return fmt.Sscan(texts[0].string(), into...) })
	case "fmt.Sscanf":
		return scanning(2, func(texts []Value, into []any) (int, error) {
			return fmt.Sscanf(texts[0].string(), texts[1].string(), into...)
		})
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
			m.halt(reason.BadStrconvOption)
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
	message, printed := m.format(m.formatArguments(args), printError)
	maker, causes := "NewError", []error(nil)
	switch printed := printed.(type) { //nolint:errorlint // The kind of this very error is wanted.
	case interface{ Unwrap() error }:
		causes = []error{printed.Unwrap()}
	case interface{ Unwrap() []error }:
		maker, causes = "NewJoinedError", printed.Unwrap()
	}
	list, count := m.allocate(len(causes)), intValue(len(causes))
	for i, cause := range causes {
		if cause, ok := cause.(failure); ok { //nolint:errorlint // The operand itself is wanted.
			list.cells[i] = box(cause.t, cause.v)
		}
	}
	return m.call(m.standIn(maker), []Value{message, sliceValue(window{array: list, capacity: count, null: causes == nil, loose: true}, count)}, nil)
}

// format prints interface values, and also returns the printer's own result.
func (m *Machine) format(args []Value, p printer) (s Value, printed error) {
	job := &printing{Machine: m, ingredients: slices.Clone(args)}
	natives := make([]any, len(args))
	wrapAll := false
	for i, arg := range args {
		if natives[i] = job.operand(m.settle(arg), wrapAll); i == 0 && p.name == printFormat.name {
			natives[0], wrapAll = ownVerbs(natives[0].(string))
		}
	}
	if p.name == printPlain.name {
		job.spellOut(natives)
	}
	// The verbs say which methods run, and what is wrapped.
	if p.name == printFormat.name && !args[0].Ref.(*boxed).value.isPlainString() && slices.ContainsFunc(natives, isFormatterOperand) {
		m.lose(reason.FormatFromInput)
	}
	printed = p.print(natives)
	if job.stop != nil {
		panic(job.stop)
	}
	s = stringValue(printed.Error())
	m.spend(s.int() + 20)
	// The complaints of package fmt name types, which are not the real ones here.
	m.trace.Guessed = m.trace.Guessed || strings.Contains(s.string(), "%!")
	s.text().recipe = m.recipe(p.name, job.ingredients...)
	return s, printed
}

// spellOut prints the operands that are strings, beside which Sprint puts no space.
func (p *printing) spellOut(natives []any) {
	for i, native := range natives {
		if b, ok := p.ingredients[i].Ref.(*boxed); ok && b.typ.kind == kindString {
			natives[i] = fmt.Sprint(native)
		}
	}
}

func isFormatterOperand(operand any) bool {
	_, ok := operand.(fmt.Formatter)
	return ok
}

// Package fmt handles %T and %p without asking the operand, so they are renamed.
const typeVerb, pointerVerb = 'Ŧ', 'Ƥ'

// ownVerbs renames those verbs in a format, and reports whether there were any.
func ownVerbs(format string) (string, bool) {
	inDirective := false
	renamed := strings.Map(func(r rune) rune {
		if !inDirective {
			inDirective = r == '%'
			return r
		}
		inDirective = strings.ContainsRune("+-# 0123456789.*[]", r)
		switch r {
		case 'T':
			return typeVerb
		case 'p':
			return pointerVerb
		}
		return r
	}, format)
	// Mapping would mend a format that is not UTF-8.
	if renamed == format || !utf8.ValidString(format) {
		return format, false
	}
	return renamed, true
}
