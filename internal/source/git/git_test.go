package git

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRepository(t *testing.T) (dir string, git func(args ...string)) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	dir = t.TempDir()
	git = func(args ...string) {
		t.Helper()
		_, err := repository{dir: dir}.git(t.Context(), append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		must(t, err)
	}
	git("init", "-q")
	return dir, git
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

// files are those that an edit may make, and views all the paths by which one may then be seen.
var (
	files = strings.Fields("a/x a/y b/x b/z")
	views = append(strings.Fields("link/x link/y link/z alias"), files...)
)

func edit(t *testing.T, r *rand.Rand, dir string) {
	t.Helper()
	relink := func(name, target string) {
		if must(t, os.RemoveAll(filepath.Join(dir, name))); r.IntN(4) > 0 && os.Symlink(target, filepath.Join(dir, name)) != nil {
			t.Skip("needs symbolic links")
		}
	}
	switch file := files[r.IntN(len(files))]; r.IntN(6) {
	case 0:
		relink("link", filepath.Dir(file))
	case 1:
		relink("alias", file)
	case 2:
		must(t, os.RemoveAll(filepath.Join(dir, file)))
	default:
		write(t, filepath.Join(dir, file), strings.Repeat("line\n", r.IntN(3)))
	}
}

func look(dir string, overlay load.Overlay) map[string]string {
	seen := map[string]string{}
	for _, name := range views {
		if content, err := overlay.ReadFile(filepath.Join(dir, name)); err == nil {
			seen[name] = string(content)
		}
	}
	return seen
}

func anything(string) bool { return true }

// TestOverlayShowsTheOldFiles edits many folders of one repository at random, and stages half.
func TestOverlayShowsTheOldFiles(t *testing.T) {
	root, git := newRepository(t)
	dirs, twins := []string{}, t.TempDir()
	for i := range 40 {
		dirs = append(dirs, filepath.Join(fmt.Sprint(i%2), fmt.Sprint(i)))
		for _, top := range []string{root, twins} {
			write(t, filepath.Join(top, dirs[i], "kept"), "")
			for r, n := rand.New(rand.NewPCG(1, uint64(i))), 0; n < 10; n++ {
				edit(t, r, filepath.Join(top, dirs[i]))
			}
		}
	}
	git("add", ".")
	git("commit", "-qm", "first")
	for r, n := rand.New(rand.NewPCG(2, 0)), 0; n < 4*len(dirs); n++ {
		edit(t, r, filepath.Join(root, dirs[n%len(dirs)]))
	}
	git("add", "0")

	fromGit, _, err := At(t.Context(), root, "HEAD", anything)
	must(t, err)
	fromFolder, err := InFolder(root, twins, true, anything)
	must(t, err)
	for name, overlay := range map[string]load.Overlay{"At": fromGit, "InFolder": fromFolder} {
		for _, dir := range dirs {
			if got, want := look(filepath.Join(root, dir), overlay), look(filepath.Join(twins, dir), nil); !maps.Equal(got, want) {
				t.Errorf("%s shows %q in %s, want %q", name, got, dir, want)
			}
			if _, covered := overlay[filepath.Join(root, dir, "kept")]; covered {
				t.Errorf("%s covers a file in %s that has not changed", name, dir)
			}
		}
	}
}

func TestWhatTheIndexHides(t *testing.T) {
	root, git := newRepository(t)
	for _, name := range []string{"assumed", "skipped", "moved"} {
		write(t, filepath.Join(root, name), "old "+name)
	}
	write(t, filepath.Join(root, ".gitignore"), "ignored")
	git("add", ".")
	git("commit", "-qm", "first")
	git("update-index", "--assume-unchanged", "assumed")
	git("update-index", "--skip-worktree", "skipped")
	git("mv", "moved", "there")
	for _, name := range []string{"assumed", "skipped", "ignored"} {
		write(t, filepath.Join(root, name), "new")
	}

	overlay, _, err := At(t.Context(), root, "HEAD", anything)
	must(t, err)
	for name, want := range map[string]string{"assumed": "old assumed", "skipped": "old skipped", "moved": "old moved", "there": "", "ignored": "new"} {
		if got, _ := overlay.ReadFile(filepath.Join(root, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	moves, err := Moves(t.Context(), root, "HEAD")
	if want := map[string]string{filepath.Join(root, "there"): filepath.Join(root, "moved")}; err != nil || !maps.Equal(moves, want) {
		t.Errorf("got the moves %q, %v, want %q", moves, err, want)
	}
}
