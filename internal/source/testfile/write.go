package testfile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write puts content in a file, all at once or not at all. It leaves alone a
// file that differs only in how it was saved, and refuses to replace one that
// fencepost did not write or that is in a newer format.
func Write(path string, content []byte) error {
	old, err := readOwn(path)
	if err != nil || old != nil && bytes.Equal(old, content) {
		return err
	}
	// The go command passes over names that begin with a dot.
	temp, err := os.CreateTemp(filepath.Dir(path), ".fencepost-*")
	if err != nil {
		return err
	}
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Chmod(0o644), temp.Sync(), temp.Close()); err == nil {
		err = robustio.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
