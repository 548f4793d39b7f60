package agent

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// tryInSubtest is try for a story that needs a test of its own. One that waits for ever, or
// whose test fails, is Stopped.
func (s *subject) tryInSubtest(f func()) (end value.End, panicked any) {
	s.stack = s.stack[:0]
	traced := func() {
		returned := false
		defer func() {
			if !returned {
				s.stack = make([]uintptr, 64)
				s.stack = s.stack[:runtime.Callers(0, s.stack)]
			}
		}()
		f()
		returned = true
	}
	end = value.Stopped
	outer, _ := protectApart(func() { s.pkg.Subtest(s.signature.World, func() { end, panicked = protectApart(traced) }) })
	if outer != value.Returned {
		return value.Stopped, nil
	}
	return end, panicked
}

// where returns the innermost place in the package's source that the last run panicked in.
func (s *subject) where() string {
	for frames := runtime.CallersFrames(s.stack); len(s.stack) > 0; {
		frame, more := frames.Next()
		if path.Dir(frame.File) == s.dir && !strings.HasSuffix(frame.File, "_test.go") {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
		if !more {
			break
		}
	}
	return ""
}
