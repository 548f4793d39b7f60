package cache

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// Key is a digest. The zero Key stands for something that could not be read, and a key
// that is made from it is zero too.
type Key [sha256.Size]byte

// IsZero reports whether the key is unfit for use.
func (k Key) IsZero() bool { return k == Key{} }

// KeyOf digests a label and some other keys.
func KeyOf(label string, parts ...Key) Key {
	data := fmt.Appendf(nil, "%d:%s", len(label), label)
	for _, part := range parts {
		if part.IsZero() {
			return Key{}
		}
		data = append(data, part[:]...)
	}
	return sha256.Sum256(data)
}

// FileKey digests a file's content.
func FileKey(path string) Key {
	file, err := os.Open(path)
	if err != nil {
		return Key{}
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if errors.Join(err, file.Close()) != nil {
		return Key{}
	}
	return Key(hash.Sum(nil))
}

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
	cmd := exec.CommandContext(ctx, "go", "env", "-json")
	cmd.Dir = dir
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
