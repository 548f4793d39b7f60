package module

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// goCache is what Go's build cache holds when a cold command starts.
type goCache string

const (
	warm  goCache = "warm"  // all that the same command left, run once before at the same path
	deps  goCache = "deps"  // the same from another path, which is all but the module's own packages
	empty goCache = "empty" // nothing
	asIs  goCache = "as-is" // whatever the user's holds, with nothing run before
)

var goCaches = []goCache{warm, deps, empty, asIs}

// A folder is a copy of a module, with the caches of the commands that run in it.
type folder struct {
	*module
	// root holds the copy, the caches and the reports, and dir is the copy's module.
	root, dir string
}

// A layOut puts a version of the module in a new folder, and returns where its go.mod is.
type layOut func(ctx context.Context, to string) (dir string, err error)

// newFolder replaces the folder of that name.
func (m *module) newFolder(ctx context.Context, name string, lay layOut) (f *folder, err error) {
	f = &folder{module: m, root: filepath.Join(m.work, name)}
	if err := errors.Join(os.RemoveAll(f.root), os.MkdirAll(f.root, 0o755)); err != nil {
		return nil, err
	}
	if f.dir, err = lay(ctx, filepath.Join(f.root, "module")); err != nil {
		return nil, err
	}
	// No timed command should wait for a download. If this fails, so does that, and it says why.
	_, _ = f.run(ctx, "go", "list", "-e", "-deps", "-test", "./...")
	return f, nil
}

// coldFolder returns a folder in which a command is about to run cold.
func (m *module) coldFolder(ctx context.Context, name string, lay layOut, program string, args ...string) (*folder, error) {
	if rehearsal, ok := map[goCache]string{warm: name, deps: name + "-rehearsal"}[m.opts.goCache]; ok {
		f, err := m.newFolder(ctx, rehearsal, lay)
		if err != nil {
			return nil, err
		}
		// How it fails is reported from the run that counts.
		_, _ = f.run(ctx, program, args...)
		if err := os.RemoveAll(f.root); err != nil {
			return nil, err
		}
	}
	return m.newFolder(ctx, name, lay)
}

var errLimit = errors.New("it had not ended within -limit")

// run keeps the user's settings, such as cgo, since the module may need them.
func (f *folder) run(ctx context.Context, program string, args ...string) (harness.Run, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, f.opts.limit, errLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = f.dir
	cmd.Env = append(cmd.Environ(), "FENCEPOST_CACHE="+filepath.Join(f.root, "fencepost-cache"))
	if f.opts.goCache == empty {
		cmd.Env = append(cmd.Env, "GOCACHE="+filepath.Join(f.root, "go-cache"))
	}
	run, err := harness.Measure(cmd)
	if err != nil && ctx.Err() != nil {
		run.Exit, err = -1, context.Cause(ctx)
	}
	return run, err
}

// An answer is one run of fencepost. Its report is empty if none was printed.
type answer struct {
	harness.Report
	timing
}

func wholeModule(command string, flags ...string) []string {
	return append(append([]string{command, "--json"}, flags...), "./...")
}

// ask runs a command of fencepost, and keeps its JSON. The answer holds what is known even if it fails.
func (f *folder) ask(ctx context.Context, args []string) (answer, error) {
	run, err := f.run(ctx, f.env.Fencepost, args...)
	a := answer{timing: timing{Cost: run.Cost, Unfinished: errors.Is(err, errLimit)}}
	unread := json.Unmarshal(run.Stdout, &a.Report)
	switch {
	case run.Exit == 0, run.Exit == 1 && args[0] != "gen":
		err = unread
	case run.Exit > 0:
		err = fmt.Errorf("exit code %d: %s", run.Exit, run.Stderr)
	}
	return a, errors.Join(err, os.WriteFile(filepath.Join(f.root, args[0]+".json"), run.Stdout, 0o644))
}

// askCold runs a command of fencepost cold. The folder is nil if it could not be laid out.
func (m *module) askCold(ctx context.Context, name string, lay layOut, args []string) (*folder, answer, error) {
	f, err := m.coldFolder(ctx, name, lay, m.env.Fencepost, args...)
	if err != nil {
		return nil, answer{}, err
	}
	a, err := f.ask(ctx, args)
	return f, a, err
}

// copySource is the layOut of the folder as it is now. Nothing in the copy leads back to the
// user's folder, so it has no .git, and its links point within itself.
func (m *module) copySource(_ context.Context, to string) (string, error) {
	work, err := filepath.EvalSymlinks(m.env.Work)
	if err != nil {
		return "", err
	}
	return to, filepath.WalkDir(m.source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(m.source, path)
		copied := filepath.Join(to, name)
		switch skip := entry.Name() == ".git" || path == work; {
		case skip && entry.IsDir():
			return fs.SkipDir
		case skip:
			return nil
		case entry.IsDir():
			return os.Mkdir(copied, 0o755)
		case entry.Type().IsRegular():
			return copyFile(path, copied)
		case entry.Type() == fs.ModeSymlink:
			target, err := filepath.EvalSymlinks(path)
			if err != nil {
				return nil // It leads nowhere.
			}
			if inside, err := filepath.Rel(m.source, target); err == nil && filepath.IsLocal(inside) {
				target = filepath.Join(to, inside)
			} else if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() {
				return copyFile(target, copied)
			}
			return os.Symlink(target, copied)
		}
		return nil
	})
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode().Perm()|0o600)
}
