package harness

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// openWork marks the work folder as ours to delete in, unless it holds someone's files.
func (e *Env) openWork() (err error) {
	if e.Work, err = filepath.Abs(e.Work); err != nil {
		return err
	}
	mark := filepath.Join(e.Work, "bench.stamp")
	if _, err := os.Stat(mark); err == nil {
		return nil
	}
	if entries, _ := os.ReadDir(e.Work); len(entries) > 0 {
		return fmt.Errorf("%s is neither empty nor an earlier work folder", e.Work)
	}
	return WriteFile(mark, nil)
}

// Copy replaces the named folder of the work with a copy of another, and returns its path.
func (e *Env) Copy(name, from string) (string, error) {
	dir := filepath.Join(e.Work, name)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, os.CopyFS(dir, os.DirFS(from))
}

// Keep has layOut make a folder of the work afresh, unless an earlier run made it from the same
// sources and the same Go.
func Keep(dir, sources string, layOut func() error) error {
	file, stamp := dir+".stamp", runtime.Version()+"\n"+sources
	if old, _ := os.ReadFile(file); string(old) == stamp {
		return nil
	}
	if err := errors.Join(os.RemoveAll(file), os.RemoveAll(dir)); err != nil {
		return err
	}
	if err := layOut(); err != nil {
		return err
	}
	return WriteFile(file, []byte(stamp))
}

// WriteFile also makes the file's folder.
func WriteFile(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
}

// NewModule writes the go.mod of a module in the language of this Go.
func NewModule(dir, path string) error {
	return WriteFile(filepath.Join(dir, "go.mod"), fmt.Appendf(nil, "module %s\n\ngo %s\n", path, strings.TrimPrefix(version.Lang(runtime.Version()), "go")))
}

// Git runs git without the user's hooks, name or key.
func Git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return Output(ctx, dir, "git", append([]string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false",
		"-c", "maintenance.auto=false", // It would still be writing when the folder is removed.
	}, args...)...)
}

// Commit commits all that is in a folder, ignored files too.
func Commit(ctx context.Context, dir string) error {
	_, err := Git(ctx, dir, "add", "--all", "--force", ".")
	if err == nil {
		_, err = Git(ctx, dir, "commit", "--quiet", "--allow-empty", "--message=bench")
	}
	return err
}
