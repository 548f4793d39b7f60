package runner

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// frameMark begins each of package testing's own lines under -test.v=test2json.
const frameMark = 0x16

// From Go 1.27 it also puts marks round what T.Error says, and escapes any mark that a test prints.
const errorStart, errorEnd, escapeMark = 0x0f, 0x0e, 0x1b

var frameLine = regexp.MustCompile(`^\s*(?:===|---) ([A-Z]+):? *(\S*)`)

// transcript follows the output of a test binary as it is written.
type transcript struct {
	// tests are in the order in which they began.
	tests []*testRun
	// current is the test that output belongs to, and otherwise it goes outside.
	current *testRun
	outside tail
	// frame is the unfinished line of package testing's, and nil outside one.
	frame []byte
	// escaped says that the last byte was the escape mark.
	escaped bool
	// complete says that the binary gave its own verdict.
	complete bool
}

// testRun is a test or subtest.
type testRun struct {
	name   string
	output tail
	failed bool
	// settled says that a run after a crash leaves it out.
	settled bool
}

// unmark leaves out all marks but those that begin a line of package testing's.
func (t *transcript) unmark(p []byte) (plain []byte) {
	for _, c := range p {
		wasEscaped := t.escaped
		t.escaped = c == escapeMark && !wasEscaped
		switch {
		case t.escaped, c == errorStart, c == errorEnd, wasEscaped && c == frameMark:
		case wasEscaped && c != escapeMark:
			plain = append(plain, escapeMark, c)
		default:
			plain = append(plain, c)
		}
	}
	return plain
}

func (t *transcript) Write(p []byte) (int, error) {
	for rest, found := t.unmark(p), true; found; {
		var part []byte
		if t.frame == nil {
			part, rest, found = bytes.Cut(rest, []byte{frameMark})
			_, _ = t.output().Write(part)
			if found {
				t.frame = []byte{}
			}
			continue
		}
		part, rest, found = bytes.Cut(rest, []byte{'\n'})
		if t.frame = append(t.frame, part...); found {
			t.follow(string(t.frame[bytes.LastIndexByte(t.frame, frameMark)+1:]))
			t.frame = nil
		}
	}
	return len(p), nil
}

func (t *transcript) output() *tail {
	if t.current == nil {
		return &t.outside
	}
	return &t.current.output
}

func (t *transcript) follow(line string) {
	match := frameLine.FindStringSubmatch(line)
	if match == nil {
		if line == "PASS" || line == "FAIL" {
			t.current, t.complete = nil, true
		} else {
			_, _ = t.output().Write([]byte(line + "\n"))
		}
		return
	}
	event, test := match[1], t.find(match[2])
	switch {
	case event == "RUN":
		t.current = &testRun{name: match[2]}
		t.tests = append(t.tests, t.current)
	case event == "NAME" || event == "CONT":
		t.current = test
	case test != nil && (event == "FAIL" || event == "PASS" || event == "SKIP"):
		test.failed = event == "FAIL"
		test.settled = test.failed || !strings.Contains(test.name, "/")
	}
}

func (t *transcript) find(name string) *testRun {
	for _, test := range slices.Backward(t.tests) {
		if test.name == name {
			return test
		}
	}
	return nil
}

// blameLast puts the death of the process down to the test that began last.
func (t *transcript) blameLast(ended error) {
	last := t.tests[len(t.tests)-1]
	if t.output() != &last.output {
		_, _ = last.output.Write(t.output().text)
	}
	if !crashLine.Match(last.output.text) {
		_, _ = last.output.Write([]byte(whyEnded(ended, nil)))
	}
	last.failed, last.settled = true, true
	for _, test := range t.tests {
		if strings.HasPrefix(last.name, test.name+"/") {
			// Every other row of a function that hangs might wait as long.
			test.settled = errors.Is(ended, errTimeLimit)
		}
	}
}

func (t *transcript) settled() []string {
	var names []string
	for _, test := range t.tests {
		if test.settled {
			names = append(names, test.name)
		}
	}
	return names
}

// failures leaves out the tests that failed because a subtest did.
func (t *transcript) failures() []Failure {
	var failures []Failure
	for _, test := range t.tests {
		isCause := func(sub *testRun) bool { return sub.failed && strings.HasPrefix(sub.name, test.name+"/") }
		if test.failed && !slices.ContainsFunc(t.tests, isCause) {
			name, subtest, _ := strings.Cut(test.name, "/")
			failures = append(failures, Failure{Test: name, Subtest: subtest, Output: strings.TrimSpace(string(test.output.text))})
		}
	}
	return failures
}
