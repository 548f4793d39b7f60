package component_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
)

func TestChangedCode(t *testing.T) {
	for command, want := range map[string][]string{
		"./part {x}":                      {"part"},
		"./part table.csv {x}":            {"part", "table.csv"},
		"./part {x} run.log":              {"part"},
		"go part {x}":                     {"part"},
		"go -u price.py {x} run.log":      {"price.py"},
		"./part --rules ./price.py {x} 1": {"part", "price.py"},
	} {
		dir := t.TempDir()
		writeAll := func(content string) {
			for _, name := range []string{"part", "table.csv", "price.py", "run.log"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		writeAll("old")
		c, source := &component.Command{Args: strings.Fields(command), Dir: dir}, model.Source{Dir: dir}
		source.Note(c.Code())
		before := c.Identity()
		if got := source.Changed(); got != nil || len(source.Code) != len(want) {
			t.Errorf("%s: noted %v, and %q changed before any edit", command, source.Code, got)
		}
		writeAll("new")
		if got := source.Changed(); !slices.Equal(got, want) {
			t.Errorf("%s: %q changed; want %q", command, got, want)
		}
		if c.Identity() == before {
			t.Errorf("%s: an unfinished fit would be resumed", command)
		}
	}
}
