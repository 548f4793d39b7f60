// Package inject holds the source of the packages that are compiled into users' test binaries.
//
// They import only the standard library and each other, and keep to the language of Go 1.22,
// so that they build in any module. An overlay puts them there; no file is written.
package inject

import (
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

//go:embed */*.go
var source embed.FS

const (
	// folder is where the packages seem to be, at the root of the user's module or of the
	// standard library. They are so compiled once for all its packages.
	folder  = "_fencepost"
	ownRoot = "github.com/fencepost-go/fencepost/internal/inject"
	// header sets the language version, whatever the module's is.
	header = "//go:build go1.22"
)

// Overlay returns the packages as files for a module's overlay, and the import path
// that they are under there. Package probe is in the folder of each of its recorders,
// as monitor/probe and mapped/probe, and imports that one. The standard library's path is "".
func Overlay(moduleDir, modulePath string) (files map[string][]byte, root string, err error) {
	files, root = map[string][]byte{}, path.Join(modulePath, folder)
	add := func(name, content string) {
		joint := "\n\n"
		content, constrained := strings.CutPrefix(content, "//go:build ")
		if constrained {
			joint = " && "
		}
		content = strings.ReplaceAll(content, `"`+ownRoot+"/", `"`+root+"/")
		files[filepath.Join(moduleDir, folder, filepath.FromSlash(name))] = []byte(header + joint + content)
	}
	err = fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		content, err := source.ReadFile(name)
		if path.Dir(name) != "probe" {
			add(name, string(content))
			return err
		}
		for _, recorder := range []string{"monitor", "mapped"} {
			add(path.Join(recorder, name), strings.ReplaceAll(string(content), ownRoot+"/monitor", ownRoot+"/"+recorder))
		}
		return err
	})
	return files, root, err
}
