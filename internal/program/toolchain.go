package program

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os/exec"
	"runtime"
	"strings"
)

// checkToolchain refuses a Go that is newer than the one that built this program,
// whose parser and type checker would not know its language or library.
func checkToolchain(ctx context.Context, dir string) error {
	cmd := exec.CommandContext(ctx, "go", "env", "GOVERSION")
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return errors.New(strings.TrimSpace(string(exit.Stderr)))
	} else if err != nil {
		return fmt.Errorf("fencepost needs the go command: %w", err)
	}
	return compareToolchains(strings.TrimSpace(string(out)), runtime.Version())
}

func compareToolchains(found, own string) error {
	// A version may be followed by the experiments that it was built with.
	language := func(v string) string { return version.Lang(strings.Split(v, " ")[0]) }
	if language(own) != "" && version.Compare(language(found), language(own)) > 0 {
		return fmt.Errorf("the go command here is %s, and fencepost was built with %s: reinstall fencepost with the newer Go", found, own)
	}
	return nil
}
