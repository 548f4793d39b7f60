package runner

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject"
)

const (
	// injectedFolder is where the agent and what it imports seem to be, at the
	// root of the user's module. They are so compiled once for all its packages.
	injectedFolder = "_fencepost"
	ownRoot        = "github.com/fencepost-go/fencepost/internal/inject"
	// injectedHeader sets the language version, whatever the module's is.
	injectedHeader = "//go:build go1.22"
)

// InjectedFiles returns the injected packages as files for a module's overlay,
// and the import path that they are under there.
func InjectedFiles(moduleDir, modulePath string) (files map[string][]byte, root string, err error) {
	files, root = map[string][]byte{}, path.Join(modulePath, injectedFolder)
	err = fs.WalkDir(inject.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		content, err := inject.Source.ReadFile(name)
		moved := strings.ReplaceAll(string(content), `"`+ownRoot+"/", `"`+root+"/")
		joint := "\n\n"
		moved, constrained := strings.CutPrefix(moved, "//go:build ")
		if constrained {
			joint = " && "
		}
		files[filepath.Join(moduleDir, injectedFolder, filepath.FromSlash(name))] = []byte(injectedHeader + joint + moved)
		return err
	})
	return files, root, err
}
