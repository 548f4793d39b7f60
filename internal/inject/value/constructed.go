package value

// An AsConstructed is a value whose fields only its own package's functions should set, such as a
// decimal or a version. It is Nillable if its type is a pointer. Its description is an AsChoice of
// those functions. A search keeps to the first, and the others serve the calls that people wrote.
//
// An outcome cannot tell which call would make a value, so it uses one alternative, the Shown: the
// fields themselves inside the type's own package, and elsewhere an AsParsed. An argument that a
// call leaves as it was is described as it was given.

// Shown returns the index of the alternative by which an outcome describes an AsConstructed, or 0
// if a test cannot look at one.
func (s *Shape) Shown() int {
	alternatives := s.Parts[0].Parts
	for i := len(alternatives) - 1; i > 0; i-- {
		if alternatives[i].Form != AsCall {
			return i
		}
	}
	return 0
}

// IsCall reports whether an alternative of an AsConstructed stands for what its Symbol gives.
func (s *Shape) IsCall() bool { return s.Form == AsCall || s.Form == AsParsed }

// IsParser reports whether such an alternative is a call with one String.
func (s *Shape) IsParser() bool { return s.IsCall() && s.Len == 1 && s.Parts[0].Kind == String }

// Constructs reports whether the shape or any part of it is an AsConstructed.
func (s *Shape) Constructs() bool {
	for i := range s.Parts {
		if s.Parts[i].Constructs() {
			return true
		}
	}
	return s.Form == AsConstructed
}

// Constructs reports whether any argument has a part that is an AsConstructed.
func (sig *Signature) Constructs() bool { return (&Shape{Parts: sig.Params}).Constructs() }

// Parsed returns the AsConstructed whose Shown parses a text.
func Parsed(s *Shape, text string) Value {
	return Choose(s, s.Shown(), Value{Elems: []Value{{Text: text}}})
}

// NilText is the AsText of a nil pointer whose String method panics, as package fmt prints it.
const NilText = "<nil>"

// Fails reports whether the last of some results is an error that is not nil.
func (sig *Signature) Fails(results []Value) bool {
	last := len(sig.Results) - 1
	return last >= 0 && sig.Results[last].Kind == Error && !results[last].Nil
}
