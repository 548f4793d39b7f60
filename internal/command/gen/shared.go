package gen

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

const stubEdited = "had edits that cannot stay there"

// proposeShared adds the edits that give the package's shared stubs what its tests will then use.
func (p *plan) proposeShared() error {
	contents := map[string][]byte{}
	for _, edit := range p.edits {
		contents[edit.Path] = edit.Content
	}
	all, err := testfile.Shared(p.pkg, contents, func(string) bool { return true })
	for _, file := range all {
		old, missing := os.ReadFile(file.Path)
		if missing != nil && file.Content == nil {
			continue
		} else if missing == nil {
			p.onDisk[file.Path] = string(testfile.Clean(old))
		}
		edit := Edit{Path: file.Path, Name: p.Short(file.Path), Content: testfile.Clean(file.Content)}
		if file.IsEdited {
			edit.BackUp = stubEdited
		}
		// A test that is yet to be written says for itself that it is missing.
		if file.IsStale && !slices.ContainsFunc(p.edits, func(e Edit) bool { return p.onDisk[e.Path] != string(e.Content) }) {
			p.noteStale(file.Path+":1:1", "the stub no longer has what the generated tests need")
		}
		p.edits = append(p.edits, edit)
	}
	return err
}

// lastShared returns the edits that remove a shared stub from each folder in which some removals leave nothing else.
func lastShared(removals []Edit, short func(string) string) (edits []Edit) {
	for _, removal := range removals {
		dir := filepath.Dir(removal.Path)
		entries, _ := os.ReadDir(dir) // A file in it has just been read.
		var left []string
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == ".go" && !slices.ContainsFunc(slices.Concat(removals, edits), func(e Edit) bool { return e.Path == path }) {
				left = append(left, path)
			}
		}
		if len(left) == 1 && testfile.IsShared(left[0]) {
			if file, _ := testfile.Read(left[0]); file != nil {
				edit := Edit{Path: left[0], Name: short(left[0])}
				if file.IsEditedStub() {
					edit.BackUp = stubEdited
				}
				edits = append(edits, edit)
			}
		}
	}
	return edits
}
