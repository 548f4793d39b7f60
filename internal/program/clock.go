package program

import "go/version"

// ClockHint says what would let the package's tests use testing/synctest, and is "" if they can.
func (pkg *Package) ClockHint() string {
	if version.Compare("go"+pkg.GoVersion, "go1.25") < 0 {
		return "With go 1.25 or later in go.mod, it would run on a fake clock."
	}
	return ""
}
