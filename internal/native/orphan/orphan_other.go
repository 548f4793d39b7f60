//go:build !linux

package orphan

// Adopt does nothing here, where the compilers are left to end by themselves.
func Adopt() (kill func()) { return func() {} }
