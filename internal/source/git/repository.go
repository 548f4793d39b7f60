package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// repository is where git runs.
type repository struct {
	dir string
	// gitDir is set for a repository within another, which the environment cannot mean.
	gitDir string
}

// open returns the repository around a folder, and the commit that a revision names in it.
func open(ctx context.Context, dir, revision string) (r repository, commit string, err error) {
	if r.dir, err = logicalRoot(ctx, dir); err == nil {
		commit, err = r.resolve(ctx, revision)
	}
	return r, commit, err
}

// logicalRoot returns the root of the repository by the path that the go command will use,
// which keeps the symbolic links in dir.
func logicalRoot(ctx context.Context, dir string) (string, error) {
	root, err := repository{dir: dir}.git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return "", fmt.Errorf("%w\nOutside a git repository, compare with another folder by --base-dir", err)
	}
	wanted, err := os.Stat(root)
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, wanted) {
			return dir, nil
		}
	}
	return filepath.Clean(root), err
}

// localVariables are those by which git tells a hook of its repository. They hold only in the
// folder where the hook starts.
var localVariables = strings.Fields("GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_PREFIX GIT_IMPLICIT_WORK_TREE")

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs"}, args...)...)
	cmd.Dir = r.dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(localVariables, name)
	})
	if r.gitDir != "" {
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.gitDir, "GIT_WORK_TREE="+r.dir)
	} else if gitDir, tree := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE"); gitDir != "" && !isDiscoverable(r.dir) {
		// A tree that is kept apart from its repository has nothing else to go by.
		gitDir, _ = filepath.Abs(gitDir) // Without a current folder, git fails too.
		tree, _ = filepath.Abs(tree)
		cmd.Env = append(cmd.Env, "GIT_DIR="+gitDir, "GIT_WORK_TREE="+tree)
	}
	return cmd
}

// isDiscoverable reports whether git finds a repository from a folder unaided.
func isDiscoverable(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	return dir != filepath.Dir(dir) && isDiscoverable(filepath.Dir(dir))
}

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// resolve returns the commit that a revision names. An error says what to do about it.
func (r repository) resolve(ctx context.Context, base string) (string, error) {
	commit, err := r.git(ctx, "rev-parse", "--verify", "--end-of-options", base+"^{commit}")
	if err == nil {
		return commit, nil
	}
	if shallow, _ := r.git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", errors.New("this shallow clone has no such revision: fetch it, or all history with git fetch --unshallow")
	}
	if first, err := r.git(ctx, "rev-list", "--max-count=1", "--all"); err == nil && first == "" {
		return "", errors.New("the repository has no commit yet")
	}
	return "", errors.New("the repository has no such revision")
}

func (r repository) readBlobs(ctx context.Context, objects []string) (contents [][]byte, err error) {
	if len(objects) == 0 {
		return nil, nil
	}
	cmd := r.command(ctx, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(strings.Join(objects, "\n") + "\n")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	for _, object := range objects {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header[bytes.LastIndexByte(header, ' ')+1:]))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("the repository lacks the object %s: a partial clone may have to fetch it", object)
		}
		contents, out = append(contents, rest[:size:size]), rest[size+1:]
	}
	return contents, nil
}
