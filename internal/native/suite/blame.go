package suite

import (
	"bytes"
	"regexp"
)

var (
	failLine  = regexp.MustCompile(`--- FAIL: ([^\s/]+) \(`)
	crashLine = regexp.MustCompile(`(?m)^(panic|fatal error): `)
	// The limits on memory are ours, and that on the stack may be.
	noMemory  = regexp.MustCompile(`(?m)^fatal error: .*(out of memory|cannot allocate memory)`)
	noStack   = regexp.MustCompile(`(?m)^fatal error: stack overflow`)
	exhausted = regexp.MustCompile(`(?m)^(fatal error: .*(stack overflow|deadlock)|panic: test timed out)`)
)

// blame finds the tests at fault in a run that did not pass.
func (s *suite) blame(out *outcome, limits limits) {
	// The state knows of failures whose line a long log has pushed out, and the
	// output of those in examples and of races.
	printed := map[string]bool{}
	for _, match := range failLine.FindAllSubmatch(out.output, -1) {
		printed[string(match[1])] = true
	}
	for _, t := range s.tests[1:] {
		if printed[t.name] || out.state.Spans[t.number-1].Failed.Load() {
			out.failed = append(out.failed, t)
		}
	}
	out.cutOff = out.late || out.state.Stopped.Load() || noMemory.Match(out.output) || limits.stack > 0 && noStack.Match(out.output)
	switch {
	case out.cutOff || exhausted.Match(out.output):
		out.cause = Hang
	case crashLine.Match(out.output) || len(out.failed) == 0 && !bytes.Contains(out.output, []byte("FAIL")):
		out.cause = Crash
	default:
		out.cause = Failure
	}
	if len(out.failed) > 0 {
		return
	}
	culprit := s.tests[out.state.Current.Load()]
	for _, t := range s.tests[1:] {
		if span := &out.state.Spans[t.number-1]; culprit.number == 0 && span.Begun.Load() > span.Ended.Load() {
			culprit = t
		}
	}
	out.failed = []*test{culprit}
}
