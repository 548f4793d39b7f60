package literal

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// maxShown is the most characters of one value that people are shown.
const maxShown = 300

// Outcome describes on one line how a call ended: its results, and the
// arguments that it changed.
func Outcome(fn *types.Func, sig *value.Signature, args []value.Value, o *value.Outcome) string {
	switch o.End {
	case value.Panicked, value.Faulted:
		return Panic(o.Message)
	case value.TooLarge:
		return "returns more than can be shown"
	case value.Hung:
		return "does not finish"
	case value.Stopped:
		return "stops before its end"
	}
	var results, changes []string
	for i, result := range o.Results {
		if shape := &sig.Results[i]; shape.Kind == value.Error {
			results = append(results, describeError(fn.Pkg(), sig, result))
		} else {
			results = append(results, Describe(fn.Pkg(), input.ResultType(fn.Signature(), sig, i), shape, result))
		}
	}
	for i := range sig.Params {
		if shape := &sig.Params[i]; shape.Mutable() && !value.Equal(shape, args[i], o.Args[i], 0) {
			changes = append(changes, Change(fn, sig, i, o.Args[i]))
		}
	}
	return Return(results, changes)
}

// RowSize returns about how many bytes a call's arguments and outcome take in a test.
func RowSize(fn *types.Func, sig *value.Signature, args []value.Value, o *value.Outcome) (size int) {
	s := NewScope(fn.Pkg(), nil)
	s.informal = true
	for i, param := range input.Params(fn) {
		shape := &sig.Params[i]
		if size += len(s.Value(param.Type(), shape, args[i])); o.End == value.Returned && shape.Mutable() && !value.Equal(shape, args[i], o.Args[i], 0) {
			size += len(s.Value(param.Type(), shape, o.Args[i]))
		}
	}
	for i, result := range o.Results {
		if shape := &sig.Results[i]; shape.Kind != value.Error && shape.Kind != value.Opaque {
			size += len(s.Value(input.ResultType(fn.Signature(), sig, i), shape, result))
		}
	}
	return size
}

// Return joins the descriptions of a call's results and of its changes.
func Return(results, changes []string) string {
	if len(results) > 0 {
		changes = append([]string{strings.Join(results, ", ")}, changes...)
	}
	if len(changes) == 0 {
		return "returns"
	}
	return strings.Join(changes, "; ")
}

// Panic describes a panic.
func Panic(message string) string {
	if message == "" || strings.ContainsFunc(message, unprintable) {
		message = strconv.Quote(message)
	}
	return "panics: " + shorten(message)
}

// Change describes what a call leaves in an argument.
func Change(fn *types.Func, sig *value.Signature, param int, after value.Value) string {
	variable := input.Params(fn)[param]
	name := variable.Name()
	if name == "" || name == "_" {
		name = "the " + types.TypeString(variable.Type(), types.RelativeTo(fn.Pkg()))
	}
	return name + " becomes " + Describe(fn.Pkg(), variable.Type(), &sig.Params[param], after)
}

// Describe writes a value for people, on one line. It need not compile.
func Describe(pkg *types.Package, t types.Type, shape *value.Shape, v value.Value) string {
	switch {
	case shape.Kind == value.Opaque && !shape.Nillable:
		return "_"
	case shape.Kind == value.Opaque && !v.Nil:
		return "non-nil"
	}
	s := NewScope(pkg, nil)
	s.informal = true
	return shorten(s.Value(t, shape, v))
}

func describeError(pkg *types.Package, sig *value.Signature, err value.Value) string {
	if err.Nil {
		return "nil"
	}
	kind := "error"
	if symbol, ok := Classify(sig, err); ok {
		kind = NewScope(pkg, nil).Symbol(symbol)
	}
	return kind + " " + shorten(strconv.Quote(err.Text))
}

// Classify returns the first sentinel that an error matches, or failing that
// its first type: what a test asserts of it.
func Classify(sig *value.Signature, err value.Value) (symbol value.Symbol, ok bool) {
	if err.Class == nil {
		return symbol, false
	}
	names, symbols := err.Class.Is, sig.Sentinels
	if len(names) == 0 {
		names, symbols = err.Class.As, sig.ErrorTypes
	}
	at := slices.IndexFunc(symbols, func(s value.Symbol) bool { return len(names) > 0 && s.Name() == names[0] })
	if at < 0 {
		return symbol, false
	}
	return symbols[at], true
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxShown {
		return string(runes[:maxShown]) + "…"
	}
	return text
}
