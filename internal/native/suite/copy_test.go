package suite

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// This is the copy that systems without a sandbox get.
func TestUnconfinedCopy(t *testing.T) {
	top := t.TempDir()
	must(t, os.CopyFS(top, fstest.MapFS{
		"fixtures/a.txt":              {},
		"golden/b.txt":                {},
		"unrelated/c.txt":             {},
		"module/web/node_modules/big": {},
		"module/web/index.html":       {},
		"module/p/p_test.go":          {Data: []byte(`open("../../fixtures/a.txt", filepath.Join("..", "..", "golden"))`)},
	}))
	pkg := &load.Package{ModuleDir: filepath.Join(top, "module"), Dir: filepath.Join(top, "module", "p")}
	pkg.TestFiles = []string{filepath.Join(pkg.Dir, "p_test.go")}
	s := &suite{Request: Request{Package: pkg}, scratch: t.TempDir(), beyond: mentionedBeyond(pkg)}
	m, err := s.borrowCopy()
	must(t, err)
	for name, want := range map[string]string{
		"../../fixtures": "copied", "../../golden/b.txt": "copied", "../web/index.html": "copied",
		"../web/node_modules": "linked", "../../unrelated": "absent",
	} {
		got := "copied"
		if info, err := os.Lstat(filepath.Join(m.dir, name)); err != nil {
			got = "absent"
		} else if info.Mode()&fs.ModeSymlink != 0 {
			got = "linked"
		}
		if got != want {
			t.Errorf("%s is %s, and should be %s", name, got, want)
		}
	}
}
