package cache

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// irrelevant are the go command's settings that bear only on where things are fetched from and
// kept, or that differ in each run. Any other, including one that a later Go adds, counts.
var irrelevant = strings.Fields(`GOAUTH GOBIN GOCACHE GOCACHEPROG GOENV GOGCCFLAGS GOINSECURE GONOPROXY GONOSUMDB
	GOPATH GOPRIVATE GOPROXY GOSUMDB GOTELEMETRY GOTELEMETRYDIR GOTMPDIR GOVCS`)

// Environment is what the results for every package depend on.
type Environment struct {
	// Key covers this program, the go command's version and settings, and the workspace's file.
	Key      Key
	settings map[string]string
}

// ReadEnvironment asks the go command in a folder. The key is zero where it cannot say, or
// where its flags have it build something other than the files on disk.
func ReadEnvironment(ctx context.Context, dir string) (env Environment) {
	// Asked for every setting, the go command makes a work folder, which it leaves if it is killed.
	scratch, err := goenv.MakeScratch(ctx, dir)
	if err != nil {
		return env
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	cmd := exec.CommandContext(ctx, "go", "env", "-json")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOTMPDIR="+scratch)
	out, err := cmd.Output()
	self, selfErr := os.Executable()
	if errors.Join(err, selfErr, json.Unmarshal(out, &env.settings)) != nil {
		return env
	}
	for _, flag := range []string{"-overlay", "-modfile", "-toolexec"} {
		if strings.Contains(env.settings["GOFLAGS"], flag) {
			return env
		}
	}
	for _, name := range irrelevant {
		delete(env.settings, name)
	}
	parts := []Key{FileKey(self)}
	if work := env.settings["GOWORK"]; work != "" && work != "off" {
		parts = append(parts, FileKey(work))
	}
	env.Key = KeyOf(fmt.Sprintf("%q", env.settings), parts...)
	return env
}

// isFixed reports whether a folder's name, or Go's version, already says what is in it.
func (env Environment) isFixed(dir string) bool {
	within := func(name string) bool {
		return env.settings[name] != "" && strings.HasPrefix(dir, env.settings[name]+string(os.PathSeparator))
	}
	return within("GOMODCACHE") || within("GOROOT") && !strings.Contains(env.settings["GOVERSION"], "devel")
}
