package replay

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/fencepost-go/fencepost/internal"
)

const (
	// portableFolder is where the agent and what it imports seem to be, at the
	// root of the user's module. They are so compiled once for all its packages.
	portableFolder = "_fencepost"
	ownRoot        = "github.com/fencepost-go/fencepost/internal"
	// portableHeader sets the language version, whatever the module's is.
	portableHeader = "//go:build go1.22\n\n"
)

// portableFiles returns the portable packages, moved to a folder and an import path.
func portableFiles(dir, root string) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(internal.Portable, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		content, err := internal.Portable.ReadFile(name)
		moved := strings.ReplaceAll(string(content), `"`+ownRoot+"/", `"`+root+"/")
		files[filepath.Join(dir, filepath.FromSlash(name))] = []byte(portableHeader + moved)
		return err
	})
	return files, err
}
