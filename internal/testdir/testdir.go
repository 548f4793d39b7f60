// Package testdir gives this project's tests temporary folders whose names recur.
//
// The go command keys its build cache on a package's folder, and the packages that run
// inside a user's module take seconds to compile. Under a random name, every test would
// compile them again.
package testdir

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
)

// Make makes an empty folder, which is the caller's to remove. It has the same name as
// the last one of its kind, unless that is still in use.
func Make(kind string) (string, error) {
	for n := 0; ; n++ {
		dir := filepath.Join(os.TempDir(), fmt.Sprintf("test-fencepost-%08x-%d", crc32.ChecksumIEEE([]byte(kind)), n))
		if err := os.Mkdir(dir, 0o700); err == nil {
			return filepath.EvalSymlinks(dir)
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}
