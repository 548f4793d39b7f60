package story

import (
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Excused is the message of a fault that came after a stub was called. The stub may have
// given what the real thing never would.
const Excused = "fencepost: after a stub"

// Helpers returns the source that all players in a package share.
func Helpers(prefix string, imports literal.Imports, operationSets []*Operations) string {
	return worldHelpers(prefix, imports, operationSets) + strings.ReplaceAll(`
type PExcused struct{}

func (PExcused) Error() string { return "`+Excused+`" }
func (PExcused) RuntimeError() {}

type PSink struct{ written []byte }

func (s *PSink) Write(p []byte) (int, error) {
	s.written = append(s.written, p...)
	return len(p), nil
}

func PIs(err, target error) bool {
	return PAny(err, func(err error) bool {
		matcher, ok := err.(interface{ Is(error) bool })
		return err == target || ok && matcher.Is(target)
	})
}

func PAny(err error, test func(error) bool) bool {
	for err != nil {
		if test(err) {
			return true
		}
		switch wrapper := err.(type) {
		case interface{ Unwrap() error }:
			err = wrapper.Unwrap()
			continue
		case interface{ Unwrap() []error }:
			for _, cause := range wrapper.Unwrap() {
				if PAny(cause, test) {
					return true
				}
			}
		}
		break
	}
	return false
}

func PDigits(n int) (digits string) {
	for ; n > 0; n /= 10 {
		digits = string(rune('0'+n%10)) + digits
	}
	return digits
}

// PMix keeps small numbers apart, and large ones by their size.
func PMix(hash uint64, n int64) uint64 {
	size := uint64(0)
	for ; n > 8 || n < -8; n /= 4 {
		size++
	}
	if size > 0 {
		n = n>>63 + 16*int64(size)
	}
	return (hash ^ uint64(n) + 1) * 0x9e3779b97f4a7c15
}

// PFind returns the step whose variable a pick stands for, or -1.
func PFind(has []bool, steps int, pick int16) int {
	for i := 0; i < steps; i++ {
		if at := (2*steps - 1 - int(pick)%steps - i) % steps; has[at] {
			return at
		}
	}
	return -1
}
`, "P", prefix)
}

// find is the helper of that name.
func find(has func(step int) bool, steps, pick int) int {
	for i := range steps {
		if at := (2*steps - 1 - pick%steps - i) % steps; has(at) {
			return at
		}
	}
	return -1
}
