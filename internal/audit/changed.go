package audit

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/program"
)

// hunk matches the start of a hunk, and gives the first new line and the count.
var hunk = regexp.MustCompile(`(?m)^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// changedLines returns a test of whether a line differs from a git revision. With no
// revision, every line does.
func changedLines(ctx context.Context, pkg *program.Package, base string) (func(file string, line int) bool, error) {
	if base == "" {
		return func(string, int) bool { return true }, nil
	}
	git := func(args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs"}, args...)...)
		cmd.Dir = pkg.Dir
		out, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			err = errors.New(strings.TrimSpace(string(exit.Stderr)))
		}
		if err != nil {
			return "", fmt.Errorf("--base %s: git %s: %w", base, args[0], err)
		}
		return string(out), nil
	}
	commit, err := git("rev-parse", "--verify", "--end-of-options", base+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("%w\nName a revision of the repository that holds the package. A shallow clone may have to fetch it", err)
	}
	commit = strings.TrimSpace(commit)
	old, err := git("ls-tree", "--name-only", "-z", commit)
	if err != nil {
		return nil, err
	}
	// spans holds the changed lines of the files that the revision has.
	spans := map[string][][2]int{}
	for _, file := range pkg.Files {
		name := filepath.Base(file.Path)
		if !slices.Contains(strings.Split(old, "\x00"), name) {
			continue
		}
		patch, err := git("diff-index", "--patch", "--unified=0", "--inter-hunk-context=0", "--text", "--ignore-cr-at-eol", commit, "--", name)
		if err != nil {
			return nil, err
		}
		spans[file.Path] = newLines(patch)
	}
	return func(file string, line int) bool {
		changed, existed := spans[file]
		return !existed || slices.ContainsFunc(changed, func(s [2]int) bool { return s[0] <= line && line < s[1] })
	}, nil
}

func newLines(patch string) (spans [][2]int) {
	for _, match := range hunk.FindAllStringSubmatch(patch, -1) {
		first, _ := strconv.Atoi(match[1]) // The pattern allows only digits.
		count, err := strconv.Atoi(match[2])
		if err != nil {
			count = 1
		}
		spans = append(spans, [2]int{first, first + count})
	}
	return spans
}
