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
	// function, channel, interface, or another package's private type. As an
	// input it is always zero.
	Opaque
	// Cut stands where a recursive type is unrolled no further. As an input it
	// is always zero, and an outcome that has a non-zero one is TooLarge.
	Cut
)

// Shape is the structure of a Go type: a finite tree, with no names in it.
type Shape struct {
	Kind Kind
	// Bits is the width of an Int, Uint or Float.
	Bits uint8
	// Char marks an Int or Uint that is declared as a rune or byte.
	Char bool
	// NonNil marks a Pointer input that is never nil: a receiver.
	NonNil bool
	// Nillable marks an Opaque that can be compared with nil.
	Nillable bool
	// Len is the number of Elems in a Complex, Array or Struct.
	Len int
	// Parts has a Struct's fields, a Map's key and value, or else the one
	// shape of all the Elems.
	Parts []Shape
}

// At returns the shape of a value's Elems[i].
func (s *Shape) At(i int) *Shape { return &s.Parts[i%len(s.Parts)] }

// Has reports whether the shape or any part of it is of one of the kinds.
func (s *Shape) Has(kinds ...Kind) bool {
	for _, kind := range kinds {
		if s.Kind == kind {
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

// Mutable reports whether a callee can change an argument of this shape.
func (s *Shape) Mutable() bool { return s.Has(Bytes, Slice, Pointer, Map) }

// Signature describes a function to those who call it and compare outcomes.
type Signature struct {
	// Params begins with a method's receiver. A variadic parameter is a slice.
	Params  []Shape
	Results []Shape
	// Sentinels are the package-level error variables that a test may name,
	// and ErrorTypes the error types.
	Sentinels  []Symbol
	ErrorTypes []Symbol
	// Tolerance is the relative error allowed in floats. It is 0 unless the
	// function's last digits can vary between processors.
	Tolerance float64
}

// Symbol is a package-level variable or type.
type Symbol struct {
	// Package is an import path, and empty for the package under test.
	Package string
	Ident   string
	// Pointer stands for a pointer to the type.
	Pointer bool
}

// Name identifies the symbol in an ErrorClass.
func (s Symbol) Name() string {
	name := s.Ident
	if s.Package != "" {
		name = s.Package + "." + name
	}
	if s.Pointer {
		return "*" + name
	}
	return name
}
