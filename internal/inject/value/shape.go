package value

// Kind says how a Value is to be read.
type Kind uint8

// The kinds of shape.
const (
	Bool Kind = iota
	Int
	Uint
	Float
	Complex
	String
	Bytes // a slice whose element type is exactly byte
	Slice
	Array
	Struct
	Pointer
	Map   // keys are booleans, integers, strings, or arrays and structs of those
	Error // a result of type error
	// Opaque is what a test in the package can neither write nor look into: a
	// channel, an interface with nothing to put in it, or another package's
	// private type. As an input it is always zero.
	Opaque
	// Cut stands where a recursive type is unrolled no further. As an input it
	// is always zero, and an outcome that has a non-zero one is TooLarge.
	Cut
)

// Shape is the structure of a Go type: a finite tree.
type Shape struct {
	Kind Kind
	Form Form
	// Bits is the width of an Int, Uint or Float.
	Bits uint8
	// Char marks an Int or Uint that is declared as a rune or byte.
	Char bool
	// Mask marks a Uint that is a set of bits.
	Mask bool
	// NonNil marks a Pointer input that is never nil, such as a receiver.
	NonNil bool
	// Frozen marks a result that no test looks at, or an argument after the call.
	Frozen bool
	// Sought marks a Struct input that calls look for by the name in its first field, as they do a file.
	Sought bool
	// Nillable marks an Opaque that can be compared with nil.
	Nillable bool
	// Limited marks an Int or Uint that as an input lies from Min to Max.
	Limited  bool
	Min, Max int64
	// Symbol names the type, or the sentinel, of an alternative.
	Symbol *Symbol
	// Stock names the type of an AsLogger that the library table makes.
	Stock string
	// Detail names a getter of an AsText whose number the text may hide. Len is then the index of its field.
	Detail string
	// Uses is set on a step of a story. It lists the fields that each operation reads.
	Uses [][]int
	// Detours marks the operations that a story had better do without.
	Detours []bool
	// Links says how each operation hangs together with the others.
	Links []Link
	// Len is the number of Elems in a Complex, Array or Struct.
	Len int
	// Parts has a Struct's fields, a Map's key and value, or else the one
	// shape of all the Elems.
	Parts []Shape
}

// Link relates an operation of a story to the variables that others make.
type Link struct {
	// These have a bit for each kind of variable: the one that it acts on, the others that it
	// takes, and those that it makes.
	On, Takes, Makes uint16
	// Tells says that it has a result which a test can check.
	Tells bool
}

// At returns the shape of a value's Elems[i].
func (s *Shape) At(i int) *Shape {
	// Division is slow, and the fuzzer asks for every part of every input.
	if i < len(s.Parts) {
		return &s.Parts[i]
	}
	return &s.Parts[i%len(s.Parts)]
}

// Has reports whether the shape or any part of it is of one of the kinds.
// Whatever can hold code counts as Opaque too.
func (s *Shape) Has(kinds ...Kind) bool {
	for _, kind := range kinds {
		if s.Kind == kind || kind == Opaque && (s.Described() && s.Form >= AsBuffer || s.Form == AsCollected) {
			return true
		}
	}
	for i := range s.Parts {
		if s.Parts[i].Has(kinds...) {
			return true
		}
	}
	return false
}

// Mutable reports whether a test can see a callee change an argument of this shape.
func (s *Shape) Mutable() bool {
	switch {
	case s.Frozen:
		return false
	case s.Symbol != nil && s.Symbol.IsPointer():
		return true
	case s.Blind(), s.Form == AsTime, s.Form == AsError:
		return false
	case s.Kind == Bytes, s.Kind == Slice, s.Kind == Map, s.Kind == Pointer && s.Form != AsInterface:
		return true
	}
	for i := range s.Parts {
		if s.Parts[i].Mutable() {
			return true
		}
	}
	return false
}

// Signature describes a function to those who call it and compare outcomes.
type Signature struct {
	// Params begins with a method's receiver. A variadic parameter is a slice.
	Params  []Shape
	Results []Shape
	// Sentinels are the package-level error variables that a test may name,
	// and ErrorTypes the error types.
	Sentinels  []Symbol
	ErrorTypes []Symbol
	// Choices gives the types that each interface may hold, by the interface's name.
	Choices map[string][]Symbol
	// Tolerance is the relative error allowed in floats. It is 0 unless the
	// function's last digits can vary between processors.
	Tolerance float64
	// Zoned says that the function may read the time zone, and LoadsZones the rules of others.
	Zoned, LoadsZones bool
	// Memos are the package variables that a call may fill.
	Memos []Memo
	// World is what a story's test supplies, and 0 for any other function.
	World World
	// Scheduled says that the story may start goroutines, which then take turns.
	Scheduled bool
}

// Symbol is a package-level variable or type.
type Symbol struct {
	// Package is an import path, and empty for the package under test.
	Package string
	Ident   string
	// Pointer stands for a pointer to the type.
	Pointer bool
	// Within is "[]" or "map[string]" for a collection of the type or pointer.
	Within string
}

// IsPointer reports whether the symbol as a whole stands for a pointer.
func (s Symbol) IsPointer() bool { return s.Pointer && s.Within == "" }

// Name identifies the symbol in an ErrorClass.
func (s Symbol) Name() string {
	name := s.Ident
	if s.Package != "" {
		name = s.Package + "." + name
	}
	if s.Pointer {
		name = "*" + name
	}
	return s.Within + name
}
