package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// noRace overrules GOFLAGS, since the race detector needs more address space than
// a strictly confined process has.
const noRace = "-race=false"

// stripped makes a link quicker.
const stripped = "-ldflags=-s -w"

// BuildError is a package that the compiler or vet refused.
type BuildError struct {
	// Output is what the go command printed.
	Output string
}

func (e *BuildError) Error() string { return e.Output }

// FirstProblem returns the first line that is not a package's heading.
func (e *BuildError) FirstProblem() string {
	for line := range strings.Lines(e.Output) {
		if !strings.HasPrefix(line, "#") {
			return strings.TrimSpace(line)
		}
	}
	return e.Output
}

// packages returns the import paths in its headings.
func (e *BuildError) packages() (paths []string) {
	for line := range strings.Lines(e.Output) {
		if path, isHeading := strings.CutPrefix(line, "# "); isHeading {
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}

// names reports whether it may be about one of some files.
func (e *BuildError) names(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return strings.Contains(e.Output, filepath.Base(path)) })
}

// testBuild is a package as an overlay makes it seem.
type testBuild struct {
	dir, tags string
	hide      []string
	// files take the place of any that are hidden under the same name.
	files map[string][]byte
	// watching are the files by which packages hand their variables to the agent.
	watching map[string][]byte
	// flags and env are added to the go command's.
	flags, env []string
	noVet      bool
	// library holds files to add to the standard library, by their paths within GOROOT.
	library map[string][]byte
	// floored lays package floor over the standard library.
	floored bool
	// recorded does so if it can, since without it the runs' reads are only not recorded.
	recorded bool
	// grouped lets it be built with the others of the context's Group.
	grouped bool
}

// compile builds the test binary, in a new folder within scratchDir.
func (b *testBuild) compile(ctx context.Context, scratchDir string) (program, error) {
	defer debuglog.Phase(ctx, "compile")()
	scratchDir, err := filepath.Abs(scratchDir)
	if err != nil {
		return program{}, err
	}
	scratch, err := os.MkdirTemp(scratchDir, "build")
	if err != nil {
		return program{}, err
	}
	// Windows needs the extension, and the others do not mind it.
	p := program{path: filepath.Join(scratch, "test.exe"), dir: b.dir, scratch: scratch}
	if !b.buildInGroup(ctx, &p) {
		if err := b.buildTests(ctx, scratch, p.path); err != nil {
			return program{}, err
		}
	}
	return p, nil
}

// buildTests builds the tests of the package, or of those in some folders.
func (b *testBuild) buildTests(ctx context.Context, scratch, out string, dirs ...string) error {
	env, err := goenv.Read(ctx, b.dir)
	if err != nil {
		return err
	}
	args := []string{"test", "-c", "-o", out}
	if !env.Has("ldflags") {
		args = append(args, stripped)
	}
	if b.noVet {
		args = append(args, "-vet=off")
	}
	return b.runGo(ctx, scratch, nil, args, dirs)
}

// runGo runs a go command on the overlay, in a new folder within scratchDir. If stdout is nil,
// what it prints there is taken for a complaint too.
func (b *testBuild) runGo(ctx context.Context, scratchDir string, stdout io.Writer, args, patterns []string) error {
	env, err := goenv.Read(ctx, b.dir)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(scratchDir, "go")
	if err != nil {
		return err
	}
	cmd := exec.Command("go")
	cmd.Dir, cmd.Env = b.dir, slices.Concat(env.Environ(scratch), []string{"PWD=" + b.dir}, b.env)
	files, err := b.layLibrary(cmd, env, scratch)
	if err != nil {
		return err
	}
	maps.Copy(files, b.watching)
	maps.Copy(files, b.files)
	overlay, originals, err := b.writeOverlay(scratch, files)
	if err != nil {
		return err
	}
	cmd.Args = slices.Concat(cmd.Args, args, []string{"-overlay", overlay, "-pgo=off"})
	if b.tags != "" {
		cmd.Args = append(cmd.Args, "-tags", b.tags)
	}
	cmd.Args = slices.Concat(cmd.Args, b.flags, patterns)
	var output strings.Builder
	if cmd.Stdout, cmd.Stderr = stdout, &output; stdout == nil {
		cmd.Stdout = &output
	}
	child, err := start(cmd, (*exec.Cmd).Start)
	if err != nil {
		return err
	}
	err = child.wait(ctx)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && output.Len() > 0 {
		return &BuildError{Output: originals.Replace(strings.TrimSpace(output.String()))}
	}
	return err
}

// writeOverlay returns the overlay's file name, and what turns the names of its
// stand-ins in a message back into those that they stand for.
func (b *testBuild) writeOverlay(scratch string, files map[string][]byte) (string, *strings.Replacer, error) {
	replace := map[string]string{}
	for _, name := range b.hide {
		replace[name] = ""
	}
	var names []string
	for name, content := range files {
		standIn := filepath.Join(scratch, strconv.Itoa(len(names))+".go")
		if err := os.WriteFile(standIn, content, 0o600); err != nil {
			return "", nil, fmt.Errorf("writing the overlay: %w", err)
		}
		replace[name] = standIn
		// The go command prints a path as relative where that is shorter.
		relative, _ := filepath.Rel(b.dir, standIn)
		names = append(names, standIn, name, cmp.Or(relative, standIn), name)
	}
	content, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", nil, err
	}
	overlay := filepath.Join(scratch, "overlay.json")
	return overlay, strings.NewReplacer(names...), os.WriteFile(overlay, content, 0o600)
}
