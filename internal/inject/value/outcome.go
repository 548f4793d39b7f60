package value

import (
	"math"
	"slices"
)

// End says how a call ended.
type End uint8

// The ways in which a call ends. Only the first two can be a test's row.
const (
	Returned End = iota
	Panicked     // by a deliberate panic
	Faulted      // by a run-time panic: an index, a nil pointer, a division
	TooLarge     // with an outcome that is past MaxSize or runs into a Cut
	Hung         // by running out of steps or memory
	Stopped      // before its end, with nothing known of the rest
)

// MaxSize bounds the elements and bytes in one outcome.
const MaxSize = 1 << 18

// Outcome is all that a caller can see of a call.
type Outcome struct {
	End End
	// Results and Args are set where the call Returned. Args holds each
	// Mutable argument as the call left it, and Value{} for the others.
	Results []Value
	Args    []Value
	// Message is fmt.Sprint of the value that was panicked with.
	Message string
	// Where is the file:line, in the package under test, at which a native run Faulted.
	Where string
	// Concurrent says that a native run started goroutines.
	Concurrent bool
}

// Assertable reports whether a passing row can expect the outcome.
func (o *Outcome) Assertable() bool {
	return o.End == Returned || o.End == Panicked && o.Message != "" && o.Message != "<nil>"
}

// Difference says how plainly a test would tell two outcomes apart.
type Difference uint8

// The differences, from none to the one that makes the best test.
const (
	Same   Difference = iota
	ByHang            // only by never finishing
	ByText            // only by the message of an error, or the Detail of a result
	Plain
)

// Compare says how a test that expects want would notice got.
func (sig *Signature) Compare(want, got *Outcome) Difference {
	switch {
	case got.End == Stopped:
		return Same
	case got.End == Hung:
		return ByHang
	case want.End == Returned && got.End == Returned:
		return sig.compareReturned(want, got)
	case want.Message != got.Message, want.End == Returned, got.End == Returned:
		return Plain
	default:
		return Same
	}
}

func (sig *Signature) compareReturned(want, got *Outcome) Difference {
	worst := Same
	for i := range sig.Results {
		shape, w, g := &sig.Results[i], want.Results[i], got.Results[i]
		switch {
		case shape.Frozen:
		case shape.Kind == Error:
			worst = max(worst, compareErrors(w, g))
		case shape.Nillable && w.Nil != g.Nil, !Equal(shape, w, g, sig.Tolerance):
			return Plain
		case shape.Detail != "" && w.Bits != g.Bits:
			worst = max(worst, ByText)
		}
	}
	for i := range sig.Params {
		if shape := &sig.Params[i]; shape.Mutable() && !Equal(shape, want.Args[i], got.Args[i], sig.Tolerance) {
			return Plain
		}
	}
	return worst
}

// compareErrors follows what a test asserts: the first sentinel that the
// wanted error matches, or failing that its first type.
func compareErrors(want, got Value) Difference {
	if want.Nil != got.Nil {
		return Plain
	}
	if w, g := want.Class, got.Class; w != nil && g != nil {
		if len(w.Is) > 0 && !slices.Contains(g.Is, w.Is[0]) ||
			len(w.Is) == 0 && len(w.As) > 0 && !slices.Contains(g.As, w.As[0]) {
			return Plain
		}
	}
	if want.Text != got.Text {
		return ByText
	}
	return Same
}

// Equal reports whether two values are the same to a test. Nil differs from
// empty and -0 from 0, NaN equals NaN, and Blind parts are passed over. Of an
// error, or where want is Unknown, all that counts is whether it is nil.
func Equal(s *Shape, want, got Value, tolerance float64) bool {
	switch {
	case s.Blind():
		return true
	case s.Form == AsError, s.Described() && want.Unknown():
		return want.Nil == got.Nil
	case s.Form == AsText:
		return want.Text == got.Text
	case s.Form == AsTime && !want.Nil && !got.Nil:
		return want.Time().Equal(got.Time())
	case s.Kind == Float:
		w, g := want.Float64(), got.Float64()
		return want.Bits == got.Bits || math.IsNaN(w) && math.IsNaN(g) ||
			tolerance > 0 && math.Abs(g/w-1) <= tolerance
	}
	if want.Bits != got.Bits || want.Text != got.Text || want.Nil != got.Nil || len(want.Elems) != len(got.Elems) {
		return false
	}
	for i := range want.Elems {
		if s.Counts(want, i) && !Equal(s.At(i), want.Elems[i], got.Elems[i], tolerance) {
			return false
		}
	}
	return true
}
