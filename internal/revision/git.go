package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs"}, args...)...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// resolve returns the commit that a revision names. An error says what to do about it.
func resolve(ctx context.Context, root, base string) (string, error) {
	commit, err := git(ctx, root, "rev-parse", "--verify", "--end-of-options", base+"^{commit}")
	if err == nil {
		return commit, nil
	}
	if shallow, _ := git(ctx, root, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", errors.New("this shallow clone has no such revision: fetch it, or all history with git fetch --unshallow")
	}
	if first, err := git(ctx, root, "rev-list", "--max-count=1", "--all"); err == nil && first == "" {
		return "", errors.New("the repository has no commit yet")
	}
	return "", errors.New("the repository has no such revision")
}

func readBlobs(ctx context.Context, root string, objects []string) (contents [][]byte, err error) {
	if len(objects) == 0 {
		return nil, nil
	}
	cmd := exec.CommandContext(ctx, "git", "cat-file", "--batch")
	cmd.Dir, cmd.Stdin = root, strings.NewReader(strings.Join(objects, "\n")+"\n")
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
