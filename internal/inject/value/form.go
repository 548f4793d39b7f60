package value

import "time"

// Form says which Go type a shape describes, where that type is not plain data.
// The search and the solver see only the plain shape.
type Form uint8

// The forms up to AsReader are those of a Pointer. It is Nil for the type's zero
// value, and otherwise its target is the description given here. In an outcome it
// may also be Unknown.
const (
	AsItself      Form = iota
	AsTime             // a Struct of AsSeconds and AsNanoseconds, and in some inputs an AsOffset, or that and an AsSummerTime
	AsBigInt           // an Int; in an outcome, one that is too large is in Text
	AsBuffer           // its content in Text: a String, or an empty Struct if it starts empty
	AsInterface        // an AsChoice
	AsError            // an AsChoice, whose first alternative is AsMessage
	AsConstructed      // an AsChoice of the ways to make it
	AsFunc             // a Struct of the results that it always gives
	AsSeq              // a Slice of what it yields, which for pairs are Structs
	AsContext          // a Bool that says whether it is cancelled
	AsLogger           // an empty Struct for a logger that discards, or for another Stock value
	AsReader           // a String

	AsSeconds     // an Int that counts from Epoch
	AsNanoseconds // a Uint
	AsChoice      // a Struct of a selector and alternatives, of which only the Chosen counts
	AsMessage     // a String for errors.New
	AsSentinel    // an empty Struct for the variable that Symbol names
	AsCollected   // a Slice of all that an iter.Seq result yields
	AsIdle        // an Opaque whose zero value is the usual one, such as a lock
	AsCall        // a Struct of the arguments for the constructor that Symbol names
	AsParsed      // an AsCall with one String, which the value's String method gives back
	AsText        // a String that a result's String method gives, or empty if the call Fails; any Detail is in Bits
	AsOffset      // an Int of seconds east of UTC
	AsSummerTime  // a Uint that is 1 for the SummerZone, which no search tries by itself
)

const (
	// Epoch is the Unix time of 1 January 2024, near which plain times lie.
	Epoch = 1_704_067_200
	// ZeroTime is the Unix time of time.Time{}.
	ZeroTime = -62_135_596_800
	// MaxCollected is the length from which a sequence is taken to be endless.
	MaxCollected = 1000
)

// Described reports whether the shape is a Pointer that stands for another type.
func (s *Shape) Described() bool { return s.Form != AsItself && s.Form <= AsReader }

// Blind reports whether a test passes over the shape when it compares outcomes.
func (s *Shape) Blind() bool {
	switch {
	case s.Kind == Opaque:
		return true
	case s.Form == AsConstructed:
		return s.Shown() == 0
	case s.Described():
		return s.Form >= AsFunc
	case s.Kind == Pointer, s.Kind == Slice, s.Kind == Array, s.Kind == Map:
		return s.Parts[len(s.Parts)-1].Blind()
	}
	return false
}

// Walk visits the shape and all its parts.
func (s *Shape) Walk(visit func(*Shape)) {
	visit(s)
	for i := range s.Parts {
		s.Parts[i].Walk(visit)
	}
}

// Unknown reports whether a Described value is not nil, but has no description.
func (v Value) Unknown() bool { return !v.Nil && len(v.Elems) == 0 }

// To returns a Pointer to a value.
func To(target Value) Value { return Value{Elems: []Value{target}} }

// Chosen returns the index in Elems of an AsChoice's alternative.
func (v Value) Chosen() int { return int(v.Elems[0].Bits) + 1 }

// Choose returns the AsInterface or AsError that holds v as the alternative with
// that index.
func Choose(s *Shape, index int, v Value) Value {
	choice := Zero(s.At(0))
	choice.Elems[0].Bits, choice.Elems[index] = uint64(index-1), v
	return To(choice)
}

// Counts reports whether Elems[i] is a part of what a value stands for.
func (s *Shape) Counts(v Value, i int) bool { return s.Form != AsChoice || i == 0 || i == v.Chosen() }

// Time returns the instant that an AsTime holds, in its zone.
func (v Value) Time() time.Time {
	if v.Nil {
		return time.Time{}
	}
	parts := v.Elems[0].Elems
	instant := time.Unix(Epoch+int64(parts[0].Bits), int64(parts[1].Bits))
	if v.HasSummerTime() {
		return InSummerZone(instant)
	} else if v.Offset() == 0 {
		return instant.UTC()
	}
	return instant.In(time.FixedZone("", v.Offset()))
}

// Offset returns the seconds by which the zone of an AsTime is east of UTC.
func (v Value) Offset() int {
	if v.Nil || len(v.Elems[0].Elems) < 3 {
		return 0
	}
	return int(int64(v.Elems[0].Elems[2].Bits))
}

// OfTime returns the AsTime of a Unix time, and whether a date can express it.
func OfTime(seconds int64, nanoseconds int) (v Value, ok bool) {
	if seconds == ZeroTime && nanoseconds == 0 {
		return Value{Nil: true}, true
	}
	const farthest = 1 << 55
	return To(Value{Elems: []Value{{Bits: uint64(seconds - Epoch)}, {Bits: uint64(nanoseconds)}}}), -farthest < seconds && seconds < farthest
}

// IsNil reports whether a value is a nil pointer, interface or function.
func (s *Shape) IsNil(v Value) bool {
	return v.Nil && (s.Kind == Pointer && s.Form != AsTime && s.Form != AsConstructed || s.Kind == Error || s.Nillable)
}
