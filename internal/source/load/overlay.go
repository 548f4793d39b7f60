package load

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// Overlay holds files that are not as on disk, by absolute path. A nil one is absent.
// It lets another version of a module be loaded and built in place, so that all that
// has not changed comes from the build cache.
type Overlay map[string][]byte

// ReadFile returns a file as the overlay makes it seem.
func (o Overlay) ReadFile(path string) ([]byte, error) {
	content, covered := o[path]
	switch {
	case !covered:
		return os.ReadFile(path)
	case content == nil:
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return content, nil
}

// write returns a file for the go command's -overlay, or "" if none is needed.
func (o Overlay) write(scratch string) (string, error) {
	if len(o) == 0 {
		return "", nil
	}
	dir, err := os.MkdirTemp(scratch, "overlay")
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(o)) {
		if replace[path] = ""; o[path] != nil {
			replace[path] = filepath.Join(dir, standInName(i))
			err = errors.Join(err, os.WriteFile(replace[path], o[path], 0o600))
		}
	}
	content, _ := json.Marshal(struct{ Replace map[string]string }{replace}) // Strings always encode.
	file := filepath.Join(dir, "overlay.json")
	return file, errors.Join(err, os.WriteFile(file, content, 0o600))
}

func standInName(i int) string { return strconv.Itoa(i) + ".go" }

// unmask puts the real names in a message of the compiler, which names the stand-ins.
func (o Overlay) unmask(file, message string) string {
	for i, path := range slices.Sorted(maps.Keys(o)) {
		standIn := filepath.Join(filepath.Base(filepath.Dir(file)), standInName(i))
		message = regexp.MustCompile(`(?m)^.*`+regexp.QuoteMeta(standIn)).ReplaceAllLiteralString(message, path)
	}
	return message
}
