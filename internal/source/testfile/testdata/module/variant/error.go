package variant

// Error is the predeclared type, for a package that hides its name.
type Error = error
