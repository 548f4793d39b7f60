package reach_test

import (
	"os"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/reach"
	"github.com/fencepost-go/fencepost/internal/testdir"
)

const starting = `
-- go.mod --
module m
go 1.24
-- files/files.go --
package files
import "os"
func Read() []byte { content, _ := os.ReadFile("settings"); return content }
-- later/later.go --
package later
import ("os"; "m/files")
var Debug = os.Getenv("DEBUG")
func Size() int { return len(files.Read()) }
-- early/early.go --
package early
import "m/files"
type source struct{}
func (source) Read() []byte { return files.Read() }
var Settings = interface{ Read() []byte }(source{}).Read()
-- user/user.go --
package user
import _ "m/early"
`

func TestReadsAtStart(t *testing.T) {
	dir, err := testdir.Make("reads at start")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	files, err := txtar.FS(txtar.Parse([]byte(starting)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	prog, err := load.Packages(t.Context(), load.Config{Dir: dir, Patterns: []string{"./..."}, StandIns: "package standin", Bare: true})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"m/files": "", "m/later": "", "m/early": "m/early", "m/user": "m/early"} {
		got := ""
		if reader := reach.ReadsAtStart(prog, prog.SSA.ImportedPackage(path).Pkg); reader != nil {
			got = reader.Path()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
