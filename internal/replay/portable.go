package replay

import (
	"io/fs"
	"path"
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
	portableHeader = "//go:build go1.22"
)

// PortableFiles returns the portable packages as files for a module's overlay,
// and the import path that they are under there.
func PortableFiles(moduleDir, modulePath string) (files map[string][]byte, root string, err error) {
	files, root = map[string][]byte{}, path.Join(modulePath, portableFolder)
	err = fs.WalkDir(internal.Portable, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		content, err := internal.Portable.ReadFile(name)
		moved := strings.ReplaceAll(string(content), `"`+ownRoot+"/", `"`+root+"/")
		joint := "\n\n"
		moved, constrained := strings.CutPrefix(moved, "//go:build ")
		if constrained {
			joint = " && "
		}
		files[filepath.Join(moduleDir, portableFolder, filepath.FromSlash(name))] = []byte(portableHeader + joint + moved)
		return err
	})
	return files, root, err
}
