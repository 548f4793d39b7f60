// Package goenv reads the go command's settings, so that fencepost builds what the
// user's own go test would.
//
// GOFLAGS is the awkward one. Some of its flags change what is built and must reach
// every build. Others only change what the go command reports, and would break
// fencepost's reading of it. [Env.Environ] keeps the first kind and drops the second.
package goenv

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Env holds the settings that fencepost needs.
type Env struct {
	Version  string `json:"GOVERSION"`
	Root     string `json:"GOROOT"`
	OS       string `json:"GOOS"`
	Arch     string `json:"GOARCH"`
	Cache    string `json:"GOCACHE"`
	ModCache string `json:"GOMODCACHE"`
	Temp     string `json:"GOTMPDIR"`
	Work     string `json:"GOWORK"`
	Debug    string `json:"GODEBUG"`
	RawFlags string `json:"GOFLAGS"`
}

// known holds each *Env, by the module and environment that it was read in.
var known sync.Map

// Read asks the go command in a folder, once for each module.
func Read(ctx context.Context, dir string) (*Env, error) {
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOVERSION", "GOROOT", "GOOS", "GOARCH", "GOCACHE", "GOMODCACHE", "GOTMPDIR", "GOWORK", "GODEBUG", "GOFLAGS")
	cmd.Dir = dir
	key := strings.Join(append(os.Environ(), rootOf(dir)), "\x00")
	if env, ok := known.Load(key); ok {
		return env.(*Env), nil
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		return nil, errors.New(strings.TrimSpace(string(exit.Stderr)))
	} else if err != nil {
		return nil, fmt.Errorf("fencepost needs the go command: %w", err)
	}
	env := new(Env)
	if err := json.Unmarshal(out, env); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	known.Store(key, env)
	return env, nil
}

// rootOf returns the nearest folder that has a module or a workspace, or else dir.
func rootOf(dir string) string {
	for at := dir; filepath.IsAbs(at) && at != filepath.Dir(at); at = filepath.Dir(at) {
		for _, name := range []string{"go.mod", "go.work"} {
			if _, err := os.Stat(filepath.Join(at, name)); err == nil {
				return at
			}
		}
	}
	return dir
}

// IsInModCache reports whether a path is where the go command accepts no overlay.
func (e *Env) IsInModCache(path string) bool {
	within, err := filepath.Rel(e.ModCache, path)
	return err == nil && filepath.IsLocal(within)
}

// word is a field as the go command splits them: quotes count only round a whole one.
var word = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// Split divides GOFLAGS, or the value of a flag such as -ldflags, into its fields.
func Split(text string) []string {
	fields := word.FindAllString(text, -1)
	for i, field := range fields {
		if len(field) > 1 && (field[0] == '"' || field[0] == '\'') {
			fields[i] = field[1 : len(field)-1]
		}
	}
	return fields
}

// Flag is one of GOFLAGS. Value is "true" where none is given.
type Flag struct{ Name, Value string }

func parseFlag(field string) Flag {
	name, value, hasValue := strings.Cut(strings.TrimLeft(field, "-"), "=")
	if !hasValue {
		value = "true"
	}
	return Flag{strings.TrimPrefix(name, "test."), value}
}

// Flags returns GOFLAGS, in order.
func (e *Env) Flags() (flags []Flag) {
	for _, field := range Split(e.RawFlags) {
		flags = append(flags, parseFlag(field))
	}
	return flags
}

// Has reports whether GOFLAGS has a flag.
func (e *Env) Has(name string) bool {
	return slices.ContainsFunc(e.Flags(), func(flag Flag) bool { return flag.Name == name })
}

// reporting are the flags that change what the go command prints or keeps, and not what the code does.
var reporting = strings.Fields(`a artifacts blockprofile cover covermode coverpkg coverprofile cpuprofile json memprofile
	mutexprofile n outputdir trace v work x`)

// Environ returns the environment for a go command whose work goes in a scratch folder,
// where it is removed even if the command is killed.
func (e *Env) Environ(scratch string) []string {
	kept := slices.DeleteFunc(word.FindAllString(e.RawFlags, -1), func(field string) bool {
		return slices.Contains(reporting, parseFlag(Split(field)[0]).Name)
	})
	// An empty variable would let the value from go env -w through.
	return append(os.Environ(), "GOFLAGS= "+strings.Join(kept, " "), "GOTMPDIR="+scratch)
}
