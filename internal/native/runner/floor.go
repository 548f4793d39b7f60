package runner

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/fencepost-go/fencepost/internal/native/floor"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// layLibrary returns what the build changes in the standard library, as files of an overlay, and
// readies a go command to take them.
func (b *testBuild) layLibrary(cmd *exec.Cmd, env *goenv.Env, scratch string) (map[string][]byte, error) {
	if b.floored || b.recorded {
		changed, err := floor.Files(floor.Target{Root: env.Root, OS: env.OS, Arch: env.Arch, IsKnown: env.IsKnown()})
		if err == nil {
			changed, err = layInRoot(cmd, env, scratch, changed, b.library)
		}
		if err == nil || b.floored {
			return changed, err
		}
	}
	if b.library == nil {
		return map[string][]byte{}, nil
	}
	return layInRoot(cmd, env, scratch, b.library)
}

// layInRoot takes files by their paths within GOROOT.
func layInRoot(cmd *exec.Cmd, env *goenv.Env, scratch string, layers ...map[string][]byte) (map[string][]byte, error) {
	root := env.Root
	// A toolchain that the go command has downloaded is there.
	if env.IsInModCache(root) {
		root = filepath.Join(scratch, "goroot")
		if err := linkFolder(env.Root, root); err != nil {
			return nil, fmt.Errorf("linking to %s: %w", env.Root, err)
		}
		path, err := exec.LookPath(filepath.Join(root, "bin", "go"))
		if err != nil {
			return nil, err
		}
		cmd.Path, cmd.Env = path, append(cmd.Env, "GOROOT="+root, "GOTOOLCHAIN=local")
	}
	files := map[string][]byte{}
	for _, added := range layers {
		for name, source := range added {
			files[filepath.Join(root, name)] = source
		}
	}
	return files, nil
}
