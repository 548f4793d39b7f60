package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/fencepost-go/fencepost/internal/inject"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// suite is a package's tests, built with probes, and what is known of them.
type suite struct {
	Request
	flags testFlags
	sites []border.Site
	// requested holds the Mutants by site.
	requested map[border.ID][]border.Mutant
	scratch   string
	// binary is empty where there are no test files.
	binary string
	// withoutCgo builds another when it is first needed.
	withoutCgo func() (string, error)
	buildCache string
	traced     map[string]border.ID
	loops      []instrument.Exit
	// tests are listed by number. The first stands for the code outside any test.
	tests []*test
	recording
	historian *historian

	// confined says that writes can be refused, and inCopy that the tests run in a copy of their folder.
	confined, inCopy bool
	// beyond are the files and folders outside the module that such a copy needs.
	beyond []string
	// serial says that runs compete for a port, and so take turns.
	serial atomic.Bool
	turn   sync.RWMutex

	// usual holds each sandbox.Refusal of the unmutated tests. Slow holds each mutation that
	// a patient run settled, and unsettled each that it did not.
	usual, slow, unsettled sync.Map

	// mu guards what follows, each test's aside, and Warn.
	mu       sync.Mutex
	copies   []*folderCopy
	controls map[string]func() (bool, error)
}

// test is a top-level test, example or fuzz target, with its subtests.
type test struct {
	number int
	name   string
	ran    bool
	effort
	coverage coverage
	// aside says why the test is no longer run, if it is not.
	aside reason.Reason
}

func build(ctx context.Context, req Request, scratch string) (*suite, error) {
	pkg := req.Package
	scratch, err := filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}
	s := &suite{
		Request: req, sites: pkg.Sites.Sites, scratch: scratch, tests: []*test{{name: "TestMain"}},
		recording: recording{all: coverage{}}, confined: sandbox.ConfinesWrites(), inCopy: !sandbox.ConfinesWrites(),
		controls: map[string]func() (bool, error){}, requested: map[border.ID][]border.Mutant{},
	}
	for _, m := range req.Mutants {
		s.requested[m.Site] = append(s.requested[m.Site], m)
	}
	env, err := goenv.Read(ctx, pkg.Dir)
	if err != nil {
		return nil, err
	}
	// Tests that run the go command need to write there.
	s.buildCache = env.Cache
	if s.flags, err = parseFlags(req.Tags, append(inherited(env), req.TestFlags...), req.Warn); err != nil {
		return nil, err
	}
	if s.flags.uncached {
		transient.Note(ctx)
	}
	files, root, err := inject.Overlay(pkg.ModuleDir, pkg.ModulePath)
	if err != nil {
		return nil, err
	}
	testFiles := map[string][]byte{}
	for _, name := range pkg.TestFiles {
		if testFiles[name], err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	rewritten := pkg.Sites.RewriteTests(root, testFiles)
	maps.Copy(files, rewritten.Files)
	s.traced, s.loops = rewritten.Traced, rewritten.Loops
	s.historian = newHistorian(req.Earlier, rewritten.Funcs, s.sites)
	for _, name := range rewritten.Tests {
		s.tests = append(s.tests, &test{number: len(s.tests), name: name})
	}
	if s.beyond = mentionedBeyond(pkg); len(testFiles) == 0 {
		return s, nil
	}
	if s.binary, err = s.compile(ctx, files); err != nil {
		return nil, s.whyUnbuilt(ctx, err)
	}
	s.withoutCgo = sync.OnceValues(func() (string, error) { return s.compile(ctx, files, "CGO_ENABLED=0") })
	return s, nil
}

// compile returns no name where the build constraints leave no test files.
func (s *suite) compile(ctx context.Context, files map[string][]byte, env ...string) (string, error) {
	release, err := s.takeCore(ctx)
	if err != nil {
		return "", err
	}
	defer release()
	binary, err := runner.Compile(ctx, s.scratch, s.Package.Dir, files, append([]string{"-vet=off"}, s.flags.build...), env...)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(binary); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return binary, nil
}

// whyUnbuilt prefers what the compiler says of the files as they were written.
func (s *suite) whyUnbuilt(ctx context.Context, rewritten error) error {
	if _, refused := errors.AsType[*runner.BuildError](rewritten); !refused {
		return rewritten
	}
	if _, err := s.compile(ctx, nil); err != nil {
		return fmt.Errorf("the tests of %s do not build:\n%w", s.Package.Path, err)
	}
	return fmt.Errorf("the tests of %s build, but not with probes, which is a fault in fencepost:\n%w", s.Package.Path, rewritten)
}

func (s *suite) takeCore(ctx context.Context) (release func(), err error) {
	select {
	case s.Cores <- struct{}{}:
		return func() { <-s.Cores }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *suite) warn(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Warn(s.Package.Path + ": " + fmt.Sprintf(format, args...))
}

func names(tests []*test) []string {
	var names []string
	for _, t := range tests {
		names = append(names, t.name)
	}
	return names
}
