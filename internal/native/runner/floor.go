package runner

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/fencepost-go/fencepost/internal/native/floor"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// layFloor returns the floor as files of an overlay, with more by their paths within GOROOT, and
// readies a go command to take them.
func layFloor(cmd *exec.Cmd, env *goenv.Env, scratch string, more map[string][]byte) (map[string][]byte, error) {
	changed, err := floor.Files(floor.Target{Root: env.Root, OS: env.OS, Arch: env.Arch})
	if err != nil {
		return nil, err
	}
	root := env.Root
	// A toolchain that the go command has downloaded is there.
	if env.IsInModCache(root) {
		root = filepath.Join(scratch, "goroot")
		if err := linkFolder(env.Root, root); err != nil {
			return nil, fmt.Errorf("linking to %s: %w", env.Root, err)
		}
		if cmd.Path, err = exec.LookPath(filepath.Join(root, "bin", "go")); err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Env, "GOROOT="+root, "GOTOOLCHAIN=local")
	}
	files := map[string][]byte{}
	for _, added := range []map[string][]byte{changed, more} {
		for name, source := range added {
			files[filepath.Join(root, name)] = source
		}
	}
	return files, nil
}
