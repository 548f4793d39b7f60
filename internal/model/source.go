package model

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Source says how to run the real component: by Command, or as the Go code Func.
type Source struct {
	// Dir is where the command runs, or the package's folder. In a file it is relative to that file.
	Dir     string   `json:"dir"`
	Command []string `json:"command,omitempty"`
	Func    string   `json:"func,omitempty"`
	Tags    string   `json:"tags,omitempty"`
	// Timeout is the user's limit on a run, in seconds.
	Timeout float64 `json:"timeout,omitempty"`
	// Code holds the digest that each file of the component had when it was measured.
	Code map[string]string `json:"code,omitempty"`
}

// Note records the files of the component as they are now.
func (s *Source) Note(files []string) {
	s.Code = map[string]string{}
	for _, name := range files {
		if digest := Digest(s.Dir, name); digest != "" {
			s.Code[name] = digest
		}
	}
}

// Changed names the noted files that have since been edited or removed.
func (s *Source) Changed() (names []string) {
	if s == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.Code)) {
		if Digest(s.Dir, name) != s.Code[name] {
			names = append(names, filepath.Clean(name))
		}
	}
	return names
}

// Digest hashes a regular file, and is empty for anything else. As in a shell, a bare name is
// looked for in PATH, and any other from a folder.
func Digest(dir, name string) string {
	path := filepath.FromSlash(name)
	if filepath.Base(path) == path {
		path, _ = exec.LookPath(path)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
