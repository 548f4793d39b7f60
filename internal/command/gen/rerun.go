package gen

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// rerun is a stored test to run, with its results.
type rerun struct {
	*target
	test *testfile.Stored
	// compileOnly marks a test that is not known to be safe to run.
	compileOnly bool

	failures []runner.Failure
	// unbuilt is the compiler's message, if it refused the test.
	unbuilt string
}

func isSkip(f runner.Failure) bool { return strings.Contains(f.Output, testfile.SkipMark) }

// subtestName is what package testing makes of the name of a row.
func subtestName(row string) string {
	var name strings.Builder
	for _, c := range row {
		if quoted := strconv.QuoteRune(c); unicode.IsSpace(c) {
			name.WriteByte('_')
		} else if !strconv.IsPrint(c) {
			name.WriteString(quoted[1 : len(quoted)-1])
		} else {
			name.WriteRune(c)
		}
	}
	return name.String()
}

// errUsersTests marks a run that the user's own test files kept from compiling.
var errUsersTests = errors.New("the package's other tests do not compile")

// runStored runs some stored tests with the user's extras, confined, and returns the failures of the
// extras. It sets aside each test or extra that does not compile, and goes on with the rest.
func (p *plan) runStored(ctx context.Context, reruns []*rerun) (others []runner.Failure, err error) {
	for {
		spec, names, err := p.rerunSpec(reruns)
		if err != nil || len(spec.Files) == 0 {
			return nil, err
		}
		p.ranStored = true
		failures, err := runner.RunTests(ctx, p.Scratch, spec)
		if refused, ok := errors.AsType[*runner.BuildError](err); ok {
			if p.blame(refused, spec.Files, reruns) {
				continue
			} else if strings.Contains(refused.FirstProblem(), "_test.go:") {
				return nil, errors.Join(errUsersTests, errors.New(refused.FirstProblem()))
			}
		}
		for _, failure := range failures {
			if e := names[failure.Test]; e != nil {
				e.failures = append(e.failures, failure)
			} else {
				others = append(others, failure)
			}
		}
		if len(failures) > 0 || err != nil || p.hasExtraCode() || slices.ContainsFunc(reruns, func(e *rerun) bool { return e.test.HasAddedCode() }) {
			// The user's code may read anything, such as a file of test data.
			transient.Note(ctx)
		}
		return others, err
	}
}

// rerunSpec also returns the rerun that has each function to run, which is nil for an extra.
func (p *plan) rerunSpec(reruns []*rerun) (_ runner.TestSpec, names map[string]*rerun, err error) {
	files, needsOwn := map[string][]byte{}, p.extrasNeedOwn()
	names = map[string]*rerun{}
	for _, file := range p.pkg.Files {
		here := slices.DeleteFunc(slices.Clone(reruns), func(e *rerun) bool { return e.File != file || e.unbuilt != "" })
		var entries []testfile.Entry
		for _, e := range here {
			entries, needsOwn = append(entries, e.test), needsOwn || e.test.Uses(p.ownNames)
		}
		spec := p.spec(file, entries...)
		content, err := p.render(spec)
		if err != nil {
			return runner.TestSpec{}, nil, err
		} else if content != nil {
			files[testfile.PathFor(file.Path)] = testfile.FailingOnSkip(content)
		}
		for i, name := range spec.TestNames() {
			if !here[i].compileOnly {
				names[name], names["Fuzz"+strings.TrimPrefix(name, "Test")] = here[i], here[i]
			}
		}
	}
	for _, extra := range p.extras() {
		for _, name := range extra.Names {
			names[regexp.QuoteMeta(name)] = nil
		}
	}
	if files, err = testfile.WithShared(p.pkg, files); err != nil {
		return runner.TestSpec{}, nil, err
	}
	hidden := slices.DeleteFunc(p.pkg.Hidden(), func(path string) bool { return files[path] != nil || needsOwn && !testfile.IsGenerated(path) })
	run := "^(" + strings.Join(slices.Sorted(maps.Keys(names)), "|") + ")$"
	return runner.TestSpec{Dir: p.pkg.Dir, Tags: p.Tags, Files: files, Hide: hidden, Run: run}, names, nil
}

func (p *plan) extras() (extras []testfile.Extra) {
	for _, a := range p.additions {
		extras = append(extras, a.extras...)
	}
	return extras
}

func (p *plan) hasExtraCode() bool { return slices.ContainsFunc(p.extras(), testfile.Extra.IsCode) }

func (p *plan) extrasNeedOwn() bool {
	return slices.ContainsFunc(p.extras(), func(e testfile.Extra) bool { return e.Uses(p.ownNames) })
}

// problemLine matches a line of the compiler's or vet's.
var problemLine = regexp.MustCompile(`(?m)^(?:vet: )?(\S.*?\.go):(\d+)(?::\d+)?: (.*)$`)

// blame sets aside what the compiler refused, and reports whether that is anything.
func (p *plan) blame(refused *runner.BuildError, files map[string][]byte, reruns []*rerun) (found bool) {
	for _, match := range problemLine.FindAllStringSubmatch(refused.Output, -1) {
		path := filepath.Join(p.pkg.Dir, filepath.Base(match[1]))
		line, _ := strconv.Atoi(match[2]) // It is digits.
		subject, names := testfile.DeclarationAt(files[path], line)
		for _, e := range reruns {
			if e.Name == subject && e.unbuilt == "" {
				e.unbuilt, found = match[3], true
			}
		}
		for _, a := range p.additions {
			count := len(a.extras)
			a.extras = slices.DeleteFunc(a.extras, func(e testfile.Extra) bool { return a.to == path && len(names) > 0 && slices.Equal(e.Names, names) })
			if len(a.extras) < count {
				a.isIncomplete, found = true, true
				p.noteStale(a.from+":1:1", "the generated tests no longer compile: %s: %s", names[0], match[3])
			}
		}
	}
	return found
}
