package pin

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// The goroutines of a search take turns, so it sees no data race. The tests that start any are
// therefore run as their user will run them.

func startsGoroutines(test *testfile.Test) bool {
	return slices.ContainsFunc(test.Rows, func(row testfile.Row) bool { return row.Want.Concurrent })
}

// findRaces gives a reason.Error to each test without a problem that fails so.
func findRaces(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test, problems map[*testfile.Test]error) {
	tests = slices.DeleteFunc(slices.Clone(tests), func(test *testfile.Test) bool { return problems[test] != nil || !startsGoroutines(test) })
	if len(tests) == 0 || ctx.Err() != nil {
		return
	}
	var names []string
	named := map[string]*testfile.Test{}
	for _, file := range pkg.Files {
		spec := Spec(pkg, file, tests)
		for i, name := range spec.TestNames() {
			names, named[name] = append(names, name), spec.Tests[i].(*testfile.Test)
		}
	}
	files, err := render(pkg, tests)
	var failed map[string]string
	if err == nil {
		failed, err = runner.RaceTests(ctx, s.Scratch, testSpec(s, pkg, files), names)
	}
	for name, test := range named {
		if output, fails := failed[name]; fails {
			problems[test] = reason.Error{Reason: whyRacy(pkg, output)}
		} else if err != nil {
			problems[test] = err
		}
	}
}

var (
	// access matches one of the two in a report of the detector, with its stack, and frame a line of that.
	access = regexp.MustCompile(`(?mi)^(?:previous )?(?:atomic )?(?:read|write) at .*\n(?:  .*\n)+`)
	frame  = regexp.MustCompile(`(?m)^ {6}(.+\.go):(\d+)`)
)

// whyRacy names the first line of the package's source that races, since the order of the reports may vary.
func whyRacy(pkg *load.Package, output string) reason.Reason {
	type place struct {
		file string
		line int
	}
	var places []place
	stacks := access.FindAllString(output, -1)
	for _, stack := range stacks {
		for _, match := range frame.FindAllStringSubmatch(stack, -1) {
			file := filepath.Base(match[1])
			if line, err := strconv.Atoi(match[2]); err == nil && slices.ContainsFunc(pkg.Files, func(f *load.File) bool { return f.Path == filepath.FromSlash(match[1]) }) {
				places = append(places, place{file, line})
				break
			}
		}
	}
	switch {
	case len(stacks) == 0:
		return reason.Unsteady
	case len(places) == 0:
		return reason.DataRace.Of("in what it is given")
	}
	first := slices.MinFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line)) })
	return reason.DataRace.Of("at " + first.file + ":" + strconv.Itoa(first.line))
}
